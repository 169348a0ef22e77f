"""The count in `integers`, for all the components of all the boards at once, in seven steps."""

import numpy as np

from ....base.aliases import Floats, Indices
from ....bitplanes.planes import count_cells
from ...knowledge import MINES, Knowledge
from ..odds import Odds, chance
from .combine import join
from .frontier import find_frontier, make_schedule
from .sweep import Budget, Sweeps


def count_stack(known: Knowledge, totals: Indices | None) -> Odds:
    """Raises `OverBudget` if the boards together are too much work."""
    frontier = find_frontier(known)
    schedule = make_schedule(frontier)
    budget = Budget(known.shape[0])
    sweeps = Sweeps(frontier, schedule, budget)

    boards, rows, cols = known.shape
    unknown, found = count_cells(known.unknown), count_cells(known.planes[MINES])
    interior = unknown - np.bincount(frontier.cells // (rows * cols), minlength=boards)
    left = None if totals is None else totals - found
    whole = join(sweeps.counts, schedule.board, unknown, interior, left, budget)

    fault = np.full(boards, -1)
    for cells in sweeps.unmet_numbers(), frontier.broken:
        fault[cells[::-1] // (rows * cols)] = cells[::-1] % (rows * cols)
    chances: Floats = chance(*sweeps.backward(whole.posterior)).repeat(frontier.sizes)
    layouts = np.where(fault < 0, whole.layouts, -np.inf)
    fitting = np.stack((whole.fewest, whole.most), axis=1) + found[:, None]
    return Odds(
        cells=frontier.cells,
        chances=chances,
        interior=chance(*whole.interior),
        has_interior=interior > 0,
        layouts=layouts,
        fault=fault,
        fitting=fitting,
    )
