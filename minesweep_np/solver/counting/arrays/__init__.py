"""The count in `integers`, for all the components of all the boards at once.

A stack has thousands of small components, and a Python loop over them would take all the time. So
they are laid side by side, and each NumPy call takes one step in every one of them:

    component 0   a b c d          step 0 places mines in a, e and g,
    component 1   e f              step 1 in b, f and h,
    component 2   g h i            and so on, until the longest is done

    1      frontier    list the clues, and group their cells
    2, 3   schedule    order the groups, and give each open number a slot in the state
    4, 5   sweep       go forward, counting the layouts that reach each state
    6      combine     join each board's components, through its total
    7      sweep       go back, for each group's share of the mines
"""

import numpy as np

from ....base.aliases import Floats, Indices
from ....bitplanes.planes import count_cells
from ...knowledge import MINES as MINES
from ...knowledge import Knowledge
from ..odds import Odds, chance
from .combine import join
from .frontier import find_frontier
from .schedule import make_schedule
from .sweep import Budget, Sweeps


def count_stack(known: Knowledge, totals: Indices | None) -> Odds:
    """Raises `OverBudget` if the boards together are too much work."""
    frontier = find_frontier(known)
    schedule = make_schedule(frontier)
    budget = Budget(known.shape[0])
    sweeps = Sweeps(frontier, schedule, budget)

    boards, rows, cols = known.shape
    unknown, known_mines = count_cells(known.unknown), count_cells(known.mines)
    interior = unknown - np.bincount(frontier.cells // (rows * cols), minlength=boards)
    left = None if totals is None else totals - known_mines
    whole = join(sweeps.counts, schedule.board, unknown, interior, left, budget)

    fault = np.full(boards, -1)
    for cells in sweeps.unmet_numbers(), frontier.broken:
        board, cell = np.divmod(cells[::-1], rows * cols)  # backwards, so that the first is kept
        fault[board] = cell
    chances: Floats = chance(*sweeps.backward(whole.posterior)).repeat(frontier.sizes)
    layouts = np.where(fault < 0, whole.layouts, -np.inf)
    fitting = np.stack((whole.fewest, whole.most), axis=1) + known_mines[:, None]
    return Odds(
        cells=frontier.cells,
        chances=chances,
        interior=chance(*whole.interior),
        has_interior=interior > 0,
        layouts=layouts,
        fault=fault,
        fitting=fitting,
    )
