"""Try a click on a window around it, so that a small opening costs little more than a copy.

Mines beyond the window change only the counts on its rim, so an opening that stays off the rim
is exact.
"""

from collections.abc import Callable
from typing import TypeAlias

from ....base.cells import Cells

# Whether the board goes on beyond the window's top, bottom, left and right.
Rim: TypeAlias = tuple[bool, bool, bool, bool]
# Returns the window after the click, or None to give up, as it must if the opening meets the rim.
Technique: TypeAlias = Callable[[Cells, int, int, Rim], Cells | None]


def reveal_whole(technique: Technique, board: Cells, row: int, col: int, out: Cells) -> bool:
    """Reveal into `out` and return True, unless `technique` gives up."""
    revealed = technique(board, row, col, (False, False, False, False))
    if revealed is not None:
        out[...] = revealed
    return revealed is not None


def reveal_within(
    reach: int, technique: Technique, board: Cells, row: int, col: int, out: Cells
) -> bool:
    """Reveal into `out` and return True, if `technique` can within `reach` of the click."""
    rows, cols = board.shape
    top, bottom, left, right = (
        max(row - reach, 0),
        row + reach + 1,
        max(col - reach, 0),
        col + reach + 1,
    )
    rim = top > 0, bottom < rows, left > 0, right < cols
    revealed = technique(board[top:bottom, left:right], row - top, col - left, rim)
    if revealed is None:
        return False
    if any(rim):
        out[...] = board
    out[top:bottom, left:right] = revealed
    return True
