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
    """What `board_stats` measures: ints for one board, and arrays for a stack.

    Attributes
    ----------
    bbbv : int or ndarray
        3BV, the fewest clicks that clear the board: the openings, and the safe cells in none.
    openings : int or ndarray
        The 8-connected regions of safe cells that have no adjacent mine.

    Examples
    --------
    >>> ms.board_stats([[[0, 0, 1]], [[0, 1, 0]]]).bbbv
    array([1, 2])
    """

    bbbv: Count
    openings: Count

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BoardStats):
            return NotImplemented
        has_same_bbbv = np.array_equal(self.bbbv, other.bbbv)
        return has_same_bbbv and np.array_equal(self.openings, other.openings)


def board_stats(mines: ArrayLike, *, workers: int = 1) -> BoardStats:
    """Measure the 3BV and count the openings of a board or stack.

    Parameters
    ----------
    mines, workers
        As in `count_adjacent`. Only the mines matter, and not what a board already shows.

    Returns
    -------
    BoardStats
        With `bbbv` and `openings`.

    Examples
    --------
    >>> ms.board_stats([[0, 0, 1, 0, 1, 0]])
    BoardStats(bbbv=3, openings=1)
    """
    workers = check_workers(workers)
    checked = check_mines(mines)
    is_small = checked.cells.ndim == 2 and 0 < checked.cells.size <= packed.SMALL_CELLS
    counts: Sequence[Count] | None = packed.measure_small(checked.mask()) if is_small else None
    if counts is None:
        counts = _measure(packed.count_openings_and_lone_cells, 2, checked, workers)
    openings, lone_cells = counts
    return BoardStats(openings + lone_cells, openings)


def count_islands(mines: ArrayLike, *, workers: int = 1) -> Count:
    """Count the 8-connected groups of safe cells that no opening reveals.

    Parameters
    ----------
    mines, workers
        As in `count_adjacent`.

    Returns
    -------
    int or ndarray
        An int for one board. For a stack, an array shaped like its leading axes.

    Examples
    --------
    >>> ms.count_islands([[0, 0, 1, 0, 1, 0]])
    2
    """
    workers = check_workers(workers)
    checked = check_mines(mines)

    def count(mask: Mask, plan: Plan) -> list[Indices]:
        return [packed.count_islands(mask, plan)]

    (islands,) = _measure(count, 1, checked, workers)
    return islands


def _measure(
    kernel: Callable[[Mask, Plan], Sequence[Indices]], outputs: int, checked: Mines, workers: int
) -> list[Count]:
    """The kernel's `outputs` figures for each board: ints for one board, and arrays for a stack."""
    figures = for_each_board(
        lambda chunk, plan: kernel(as_stack(checked.mask(chunk)), plan),
        [np.int64] * outputs,
        checked.cells.shape,
        packed.CHUNK_CELLS,
        workers,
    )
    return [figure if figure.ndim else int(figure) for figure in figures]
