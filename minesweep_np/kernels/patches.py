"""A click changes only a patch of its board. The rest is copied as it is, or left alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.cells import MINE, Board, Cells, around


class Patch(NamedTuple):
    """New cells for a part of a board, and the place of the first."""

    cells: Cells
    top: int = 0
    left: int = 0

    def write(self, board: Board) -> Board:
        rows, cols = self.cells.shape
        board[self.top : self.top + rows, self.left : self.left + cols] = self.cells
        return board

    def copy_around(self, board: Board, out: Board) -> None:
        """Copy the rest of `board`, so that each cell of `out` is written only once."""
        above, left = slice(self.top), slice(self.left)
        bottom, right = self.top + len(self.cells), self.left + self.cells.shape[1]
        rows = slice(self.top, bottom)
        for side in above, (rows, left), (rows, slice(right, None)), slice(bottom, None):
            out[side] = board[side]


def reveal_number(board: Board, row: int, col: int) -> Patch | None:
    """A click on a number, which never spreads; None for a zero cell."""
    count = board[around(row, col)].flatten().tolist().count(MINE)
    return Patch(np.array([[count]], np.int8), row, col) if count else None


def into(out: Cells | None, result: ArrayLike) -> Cells:
    """The C-ordered `result`, in `out` if that is given."""
    if out is None:
        return np.ascontiguousarray(result, np.int8)
    out[...] = result
    return out
