"""Try a click on a window around it, so that a small opening costs little more than a copy.

Mines beyond the window change only the counts on its rim, so an opening that stays off the rim
is exact.
"""

from collections.abc import Callable
from typing import TypeAlias

from ...base.cells import Cells
from ..patches import into, paste

# Whether the board goes on beyond the window's top, bottom, left and right.
Rim: TypeAlias = tuple[bool, bool, bool, bool]
# Returns the window after the click, or None to give up, as it must if the opening meets the rim.
Technique: TypeAlias = Callable[[Cells, int, int, Rim], Cells | None]


def reveal_within(
    reach: int, technique: Technique, board: Cells, row: int, col: int, out: Cells | None
) -> Cells | None:
    """The board after the click, if `technique` can reveal it within `reach` of the click."""
    if reach >= board.size:  # the whole board, in fewer calls
        revealed = technique(board, row, col, (False, False, False, False))
        return None if revealed is None else into(out, revealed)
    top, bottom = max(row - reach, 0), row + reach + 1
    left, right = max(col - reach, 0), col + reach + 1
    rim = top > 0, bottom < board.shape[0], left > 0, right < board.shape[1]
    window = slice(top, bottom), slice(left, right)
    revealed = technique(board[window], row - top, col - left, rim)
    return None if revealed is None else paste(revealed, window, board, out)
