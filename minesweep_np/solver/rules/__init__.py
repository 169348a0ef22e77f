"""What one or two numbers settle, and shapes that no number can."""

from .levels import ONE_NUMBER, SIDE_BY_SIDE, TWO_NUMBERS, Round, exhaust
from .local import clues, settle, settle_integers
from .patterns import coin_flips, dead_cells, swappable

__all__ = [
    "ONE_NUMBER",
    "SIDE_BY_SIDE",
    "TWO_NUMBERS",
    "Round",
    "clues",
    "coin_flips",
    "dead_cells",
    "exhaust",
    "settle",
    "settle_integers",
    "swappable",
]
