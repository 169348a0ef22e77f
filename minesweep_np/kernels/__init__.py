"""The three methods: checked arrays in, arrays out.

Each has the same functions. Their arrays are C-ordered, non-empty stacks of shape
(boards, rows, cols): int8 for boards and counts, bool for walls. A kernel never sees a caller's
`out`, so its own `out` is a new array that it may use as scratch.

`is_unplayed` promises that the boards hold only 0 and -1, which makes them their own mine masks.
"""

from typing import NamedTuple, Protocol

import numpy as np

from ..base.aliases import Array, Board, Cells, Clicks, Indices, Labels, Mask
from ..base.cells import MINE, around
from ..base.chunks import Plan


class Patch(NamedTuple):
    """What a click changes: new cells for a part of its board, and the place of the first."""

    cells: Cells
    top: int = 0
    left: int = 0

    def write(self, board: Board) -> Board:
        rows, cols = self.cells.shape
        board[self.top : self.top + rows, self.left : self.left + cols] = self.cells
        return board

    def copy_around(self, board: Board, out: Board) -> None:
        """Copy the rest of `board`, so that each cell of `out` is written only once."""
        top, left = self.top, self.left
        bottom, right = top + self.cells.shape[0], left + self.cells.shape[1]
        out[:top] = board[:top]
        out[top:bottom, :left] = board[top:bottom, :left]
        out[top:bottom, right:] = board[top:bottom, right:]
        out[bottom:] = board[bottom:]


class Kernel(Protocol):
    CHUNK_CELLS: int
    """How much of a stack to hand over at a time."""

    def count(self, cells: Array, mark: int, out: Cells, plan: Plan) -> None:
        """Write into `out` how many of each cell's neighbours equal `mark`, in any dtype."""

    def reveal(self, board: Board, row: int, col: int, plan: Plan, is_unplayed: bool) -> Patch:
        """What a safe click changes on one 2-D board, which is in any dtype and layout."""

    def reveal_stack(
        self, boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, is_unplayed: bool
    ) -> Cells:
        """The boards after safe clicks: in `out` or, without one, in a new array."""

    def capture(self, walls: Mask, connectivity: int, out: Mask | None, plan: Plan) -> Mask:
        """The walls and the open regions that do not reach the edge: in `out`, or a new array."""

    def label_openings(self, mines: Mask, out: Labels, plan: Plan) -> Indices:
        """Number each board's regions of zero cells from 1, in reading order; count them."""


def reveal_number(board: Board, row: int, col: int) -> Patch | None:
    """A click on a number, which never spreads; None for a zero cell."""
    count = board[around(row, col)].flatten().tolist().count(MINE)
    return Patch(np.array([[count]], np.int8), row, col) if count else None


def into(out: Array | None, result: Array) -> Array:
    """The C-ordered `result`, in `out` if that is given."""
    if out is None:
        return np.ascontiguousarray(result)
    out[...] = result
    return out
