"""The three methods: checked arrays in, arrays out.

Each has the same three functions. Their arrays are C-ordered, non-empty stacks of shape
(boards, rows, cols): int8 for boards and counts, bool for mines and walls.
"""

from typing import Protocol

from ..cells import Cells, Indices, Mask


class Kernel(Protocol):
    def count(self, mines: Mask, out: Cells, workers: int) -> None:
        """Write every cell's number of adjacent mines into `out`."""

    def reveal(self, boards: Cells, rows: Indices, cols: Indices, workers: int) -> None:
        """Reveal, in place, one safe click on each board."""

    def capture(self, walls: Mask, connectivity: int, workers: int) -> None:
        """Wall in, in place, every open region that does not reach its board's edge."""
