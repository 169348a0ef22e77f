"""How hard a board is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.aliases import Count, Indices, Mask
from ..base.cells import as_stack
from ..base.chunks import Plan, for_each_board
from ..base.inputs.boards import Mines, check_mines
from ..base.inputs.options import check_workers
from ..kernels import packed


@dataclass(frozen=True)
class BoardStats:
    """Ints for one board; for a stack, arrays shaped like its leading axes."""

    bbbv: Count
    """3BV, the fewest clicks that clear the board: openings, and safe cells in none."""
    openings: Count
    """The 8-connected regions of safe cells that have no adjacent mine."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BoardStats):
            return NotImplemented
        return np.array_equal(self.bbbv, other.bbbv) and np.array_equal(
            self.openings, other.openings
        )


def board_stats(mines: ArrayLike, *, workers: int = 1) -> BoardStats:
    """Measure the 3BV and count the openings of a board or stack.

    Only the mines matter: what a board already shows does not.

    Examples
    --------
    >>> ms.board_stats([[0, 0, 1, 0, 1, 0]])
    BoardStats(bbbv=3, openings=1)
    """
    workers, checked = check_workers(workers), check_mines(mines)
    is_small = checked.cells.ndim == 2 and 0 < checked.cells.size <= packed.SMALL_CELLS
    found = packed.measure_small(checked.mask()) if is_small else None
    openings, lone_cells = found or _measure(
        packed.count_openings_and_lone_cells, 2, checked, workers
    )
    return BoardStats(openings + lone_cells, openings)


def count_islands(mines: ArrayLike, *, workers: int = 1) -> Count:
    """Count the 8-connected groups of safe cells that no opening reveals.

    Returns an int for one board, and an array for a stack.

    Examples
    --------
    >>> ms.count_islands([[0, 0, 1, 0, 1, 0]])
    2
    """
    workers, checked = check_workers(workers), check_mines(mines)
    return _measure(lambda *args: [packed.count_islands(*args)], 1, checked, workers)[0]


def _measure(
    kernel: Callable[[Mask, Plan], Sequence[Indices]], outputs: int, checked: Mines, workers: int
) -> list[Count]:
    figures = for_each_board(
        lambda chunk, plan: kernel(as_stack(checked.mask(chunk)), plan),
        [np.int64] * outputs,
        checked.cells.shape,
        packed.CHUNK_CELLS,
        workers,
    )
    return [figure if figure.ndim else int(figure) for figure in figures]
