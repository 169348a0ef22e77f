"""The three methods: checked arrays in, arrays out.

Each has the same functions. Their arrays are C-ordered, non-empty stacks of shape
(boards, rows, cols): int8 for boards and counts, bool for walls. A kernel never sees a caller's
`out`, so its own `out` is a new array that it may use as scratch.

`is_unplayed` promises that the boards hold only 0 and -1, which makes them their own mine masks.
"""

from typing import Protocol

from ..base.cells import Array, Board, Cells, Clicks, Indices, Labels, Mask
from ..base.chunks import Plan
from .patches import Patch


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

    def capture(self, walls: Mask, connectivity: int, plan: Plan) -> Mask:
        """The walls, and every open region that does not reach its board's edge."""

    def label_openings(self, mines: Mask, out: Labels, plan: Plan) -> Indices:
        """Number each board's regions of zero cells from 1, in reading order; count them."""
