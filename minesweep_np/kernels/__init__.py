"""The three methods: checked arrays in, arrays out.

Each has the same functions. Their arrays are C-ordered, non-empty stacks of shape
(boards, rows, cols): int8 for boards and counts, bool for mines and walls.
"""

from typing import Protocol

from ..base.cells import Cells, Indices, Mask
from ..base.chunks import Plan


class Kernel(Protocol):
    CHUNK_CELLS: int
    """How much of a stack to hand over at a time."""

    def count(self, mines: Mask, out: Cells, plan: Plan) -> None:
        """Write every cell's number of adjacent mines into `out`."""

    def reveal(self, board: Cells, row: int, col: int, out: Cells, plan: Plan) -> None:
        """Reveal a safe click on one 2-D board into `out`, which may be `board`."""

    def reveal_stack(
        self, boards: Cells, rows: Indices, cols: Indices, out: Cells, plan: Plan
    ) -> None:
        """The same, for a click on each board."""

    def capture(self, walls: Mask, connectivity: int, plan: Plan) -> Mask:
        """The walls, and every open region that does not reach its board's edge."""
