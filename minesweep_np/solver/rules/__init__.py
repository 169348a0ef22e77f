"""What one or two numbers settle, and shapes that no number can."""

from .local import clues
from .patterns import coin_flips, dead_cells, swappable
from .settling import ONE_NUMBER, SIDE_BY_SIDE, TWO_NUMBERS, glance, glance_at_integers, settle

__all__ = [
    "ONE_NUMBER",
    "SIDE_BY_SIDE",
    "TWO_NUMBERS",
    "clues",
    "coin_flips",
    "dead_cells",
    "glance",
    "glance_at_integers",
    "settle",
    "swappable",
]
