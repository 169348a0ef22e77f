"""A NumPy-vectorized Minesweeper kernel: count, reveal and capture on ndarray boards.

The names in `__all__` here, in `puzzles` and in `env` are the API; the rest may change.
"""

from . import puzzles
from .cells import BLANK, EXPLODED, FLAG, HIDDEN, MINE
from .display.picture import show
from .errors import BoardError, ClickError, FormatError, MineError, MinesweepError
from .formats.text import to_text
from .inputs.boards import as_board
from .operations import capture_surrounded, count_adjacent, reveal, reveal_steps
from .puzzles import revealMinesweeper

__version__ = "0.1.0"

__all__ = [
    "BLANK",
    "EXPLODED",
    "FLAG",
    "HIDDEN",
    "MINE",
    "BoardError",
    "ClickError",
    "FormatError",
    "MineError",
    "MinesweepError",
    "as_board",
    "capture_surrounded",
    "count_adjacent",
    "puzzles",
    "reveal",
    "revealMinesweeper",
    "reveal_steps",
    "show",
    "to_text",
]
