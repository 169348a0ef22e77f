"""Clicks that change only a patch of the board, and so need no pass over it but a copy."""

import numpy as np
from numpy.typing import ArrayLike

from ..base.cells import MINE, Cells, around


def reveal_number(board: Cells, row: int, col: int, out: Cells | None) -> Cells | None:
    """The board after a click on a number, which never spreads; None for a zero cell."""
    count = board[around(row, col)].tobytes().count(MINE % 256)
    return paste(count, (slice(row, row + 1), slice(col, col + 1)), board, out) if count else None


def paste(
    patch: Cells | int, window: tuple[slice, slice], board: Cells, out: Cells | None
) -> Cells:
    """The board with `patch` in its window. Each cell of a given `out` is written once."""
    rows, cols = window
    if out is None:
        out = board.copy()
    else:
        above, below = slice(rows.start), slice(rows.stop, None)
        for side in above, (rows, slice(cols.start)), (rows, slice(cols.stop, None)), below:
            out[side] = board[side]
    out[window] = patch
    return out


def into(out: Cells | None, result: ArrayLike) -> Cells:
    """The C-ordered `result`, in `out` if that is given."""
    if out is None:
        cells = np.ascontiguousarray(result, np.int8)
        return cells if cells.flags.writeable else cells.copy()
    out[...] = result
    return out
