"""What one or two numbers settle, and shapes that no number can."""

from .local import clues, settle, settle_integers
from .patterns import coin_flips, dead_cells, swappable

__all__ = ["clues", "coin_flips", "dead_cells", "settle", "settle_integers", "swappable"]
