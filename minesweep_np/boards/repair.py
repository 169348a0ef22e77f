"""Make random boards solvable: play them, and `mend` them wherever the play is stuck.

A move can spoil an earlier step, so a board is done only when it has been played from the start
without one.

A hard step would seldom survive the moves around it. So a hard board starts as one whose first
stuck position happens to have such a step, and the moves spare all that this position rests on.
"""

import numpy as np

from ..base.cells import Indices, Mask
from ..base.chunks import ALONE
from ..bitplanes import Compass, Plane, count_cells, from_mask
from ..solver import rules
from ..solver.knowledge import POSSIBLE, SPEAKS, Knowledge
from ..solver.reasons.grading import step_by_counting
from ..solver.reasons.logic import Logic
from .mending import mend

MOST_ROUNDS = 400  # and one more for each cell of the longer side
# In cells played: what a round's calls cost, and what a board does however small it is.
ROUND_CELLS, BOARD_CELLS = 20_000, 100
STRAGGLERS = 2  # a round does not wait for one board in this many

# Numbers side by side are enough to go on with, and far quicker than all pairs.
ROUNDS = {
    Logic.ONE: rules.ONE_NUMBER,
    Logic.TWO: rules.SIDE_BY_SIDE,
    Logic.MANY: rules.SIDE_BY_SIDE,
}


def repair(
    mines: Mask, clicks: tuple[Indices, Indices], logic: Logic, rng: np.random.Generator
) -> tuple[Mask, int]:
    """Mend a stack in place. Return which boards `logic` now clears, and the work, in cells."""
    total, cost = np.count_nonzero(mines[0]), BOARD_CELLS + mines[0].size
    work = ROUND_CELLS + len(mines) * cost
    known = Knowledge.after_click(mines, *clicks)
    start = Compass.for_planes(known.planes).square(known.planes[SPEAKS] ^ known.planes[POSSIBLE])
    is_going, spared = np.ones(len(mines), bool), np.zeros_like(start)
    if logic == Logic.MANY:
        is_going, spared = _take_hard_step(known)
    first, boards = known.planes[:SPEAKS].copy(), np.arange(len(mines))
    is_done, is_moved = np.zeros((2, len(mines)), bool)

    for _ in range(MOST_ROUNDS + max(mines.shape[1:])):
        if not len(going := np.flatnonzero(is_going[boards])):
            break
        known, boards = known.take(going), boards[going]
        work += ROUND_CELLS + len(boards) * cost
        busy = rules.exhaust(known, ROUNDS[logic], stragglers=len(boards) // STRAGGLERS)
        is_cleared = count_cells(known.planes[POSSIBLE]) == total
        is_stuck = ~is_cleared
        is_stuck[busy] = False

        if len(stuck := is_stuck.nonzero()[0]):
            some, which = known.take(stuck), boards[stuck]
            moved = mend(mines[which], some, start.take(which, 1), spared.take(which, 1), rng)
            changes = from_mask(moved ^ mines[which], ALONE)
            is_going[which] = count_cells(changes & (spared | start)[:, which]) == 0
            mines[which], known.planes[:, :, stuck], is_moved[which] = moved, some.planes, True

        cleared, which = is_cleared.nonzero()[0], boards[is_cleared]
        is_done[which], is_going[which], is_moved[which] = ~is_moved[which], is_moved[which], False
        known.planes[:SPEAKS, :, cleared] = first[:, :, which]
    return is_done, work


def _take_hard_step(known: Knowledge) -> tuple[Mask, Plane]:
    """Play until two numbers stall, then count. Return who is freed, and the cells that it took."""
    rules.exhaust(known, rules.TWO_NUMBERS)
    grounds = Compass.for_planes(known.planes).square(
        known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    )
    is_freed, _ = step_by_counting(known)
    return is_freed, grounds
