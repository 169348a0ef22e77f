"""The three methods: checked arrays in, arrays out.

Each has the same functions. Their arrays are C-ordered, non-empty stacks of shape
(boards, rows, cols): int8 for boards and counts, bool for walls.

A reveal returns its result: a new array, or `out` if that is given. `out` may be the boards
themselves, so each of its cells is written once, with its final value. `fresh` promises that the
boards hold only 0 and -1, and that `out` is a new array, which no caller sees yet.
"""

from typing import Protocol

from ..base.cells import Array, Cells, Clicks, Indices, Labels, Mask
from ..base.chunks import Plan


class Kernel(Protocol):
    CHUNK_CELLS: int
    """How much of a stack to hand over at a time."""

    def count(self, cells: Array, mark: int, out: Cells, plan: Plan) -> None:
        """Write into `out` how many of each cell's neighbours equal `mark`, in any dtype."""

    def reveal(
        self, board: Cells, row: int, col: int, out: Cells | None, plan: Plan, fresh: bool
    ) -> Cells:
        """Reveal a safe click on one 2-D board."""

    def reveal_stack(
        self, boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, fresh: bool
    ) -> Cells:
        """The same, for safe clicks on a stack."""

    def capture(self, walls: Mask, connectivity: int, plan: Plan) -> Mask:
        """The walls, and every open region that does not reach its board's edge."""

    def label_openings(self, mines: Mask, out: Labels, plan: Plan) -> Indices:
        """Number each board's regions of zero cells from 1, in reading order; count them."""
