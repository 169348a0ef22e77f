"""The count in `integers`, for all the components of all the boards at once.

A stack has thousands of small components, and a Python loop over them would take all the time. So
they are laid side by side, and each NumPy call takes one step in every one of them:

    component 0   a b c d          step 0 places mines in a, e and g,
    component 1   e f              step 1 in b, f and h,
    component 2   g h i            and so on, until the longest is done

The modules follow one example, from the folder above. It has 3 mines, and an interior of 4 cells:

    a 1 b 1 c i i
    a a b c c i i

    step   module      does                                          in the example
    1      frontier    lists the clues, and groups their cells       a, b and c
    2, 3   schedule    orders the groups, and gives numbers slots    three steps, two slots
    4      keys        writes a state as one integer
    5      sweep       goes forward, counting layouts                2 use one mine, 9 use two
    6      combine     joins the components, through the total       chances of 0.25 and 0.75
    7      sweep       goes back, for each group's mines             0.75, 0.25 and 0.75
"""

import numpy as np

from ....base.aliases import Floats, Indices
from ....bitplanes.planes import count_cells
from ...knowledge import Knowledge
from ..odds import Odds, chance
from .budget import Budget, OverBudget
from .combine import Leftovers, Usage, Whole, join
from .frontier import Frontier, find_frontier
from .schedule import make_schedule
from .sweep import Sweeps

__all__ = ["OverBudget", "count_stack"]


def count_stack(known: Knowledge, totals: Indices | None) -> Odds:
    """Raises `OverBudget` if the boards together are too much work."""
    boards = known.shape[0]
    budget = Budget(boards)
    frontier = find_frontier(known)
    schedule = make_schedule(frontier)
    sweeps = Sweeps(frontier, schedule, budget)

    unknown, known_mines = count_cells(known.unknown), count_cells(known.mines)
    interior = unknown - np.bincount(frontier.cells // known.board_cells, minlength=boards)
    usage = Usage.of(sweeps.counts, schedule.board)
    if totals is None:
        whole = Whole.without_total(sweeps.counts, boards)
    else:
        left = Leftovers(unknown, interior, mines=totals - known_mines)
        whole = join(sweeps.counts, usage, left, budget)

    chances: Floats = chance(*sweeps.backward(whole.posterior)).repeat(frontier.sizes)
    fault = _first_faults(frontier, sweeps, known)
    fewest, most = usage.by_board(boards)
    return Odds(
        cells=frontier.cells,
        chances=chances,
        interior=chance(*whole.interior),
        has_interior=interior > 0,
        layouts=np.where(fault < 0, whole.layouts, -np.inf),
        fault=fault,
        fitting=np.stack((fewest, most + interior), axis=1) + known_mines[:, None],
    )


def _first_faults(frontier: Frontier, sweeps: Sweeps, known: Knowledge) -> Indices:
    """For each board, the flat cell of a number that cannot be met, or -1."""
    fault = np.full(known.shape[0], -1)
    for cells in sweeps.unmet_numbers(), frontier.broken:
        board, cell = np.divmod(cells[::-1], known.board_cells)  # backwards, so the first is kept
        fault[board] = cell
    return fault
