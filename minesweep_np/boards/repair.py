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
ROUNDS_A_CHECK = 100
# In cells played: what a round's calls cost, and what a board does however small it is.
ROUND_CELLS, BOARD_CELLS = 20_000, 100
STRAGGLERS = 2  # a round does not wait for one board in this many

# Numbers side by side are enough to go on with, and far quicker than all pairs.
RULES = {
    Logic.ONE: rules.ONE_NUMBER,
    Logic.TWO: rules.SIDE_BY_SIDE,
    Logic.MANY: rules.SIDE_BY_SIDE,
}


def repair(
    mines: Mask, clicks: tuple[Indices, Indices], logic: Logic, rng: np.random.Generator
) -> tuple[Mask, int]:
    """Mend a stack in place. Return which boards `logic` now clears, and the work, in cells."""
    stack = _Repair(mines, clicks, logic)
    rounds, cost = MOST_ROUNDS + max(mines.shape[1:]), BOARD_CELLS + mines[0].size
    work = ROUND_CELLS + len(mines) * cost
    for played in range(1, rounds + 1):
        if not stack.keep_going():
            break
        work += ROUND_CELLS + len(stack.boards) * cost
        stuck, cleared = stack.play()
        if len(stuck):
            stack.mend(stuck, rng)
        stack.finish_or_restart(cleared)
        if played % ROUNDS_A_CHECK == 0:  # a front clears at most as the square of the time
            stack.give_up_below((played / rounds) ** 2)
    mines[...] = stack.known.to_mask(stack.mines)
    return stack.is_done, work


class _Repair:
    """`known` has just the `boards` still in play; the other attributes have them all."""

    def __init__(self, mines: Mask, clicks: tuple[Indices, Indices], logic: Logic) -> None:
        self.rules, self.total = RULES[logic], np.count_nonzero(mines[0])
        self.mines, self.boards = from_mask(mines, ALONE), np.arange(len(mines))
        self.known = known = Knowledge.after_click(mines, *clicks)
        clicked = known.planes[SPEAKS] ^ known.planes[POSSIBLE]
        self.start = Compass.for_planes(clicked).square(clicked)
        self.is_going, self.spared = np.ones(len(mines), bool), np.zeros_like(clicked)
        if logic == Logic.MANY:
            self.is_going, self.spared = _take_hard_step(known)
        self.known_at_first = known.planes[:SPEAKS].copy()
        self.is_done, self.is_moved, self.was_cleared = np.zeros((3, len(mines)), bool)

    def keep_going(self) -> bool:
        going = np.flatnonzero(self.is_going[self.boards])
        self.known, self.boards = self.known.take(going), self.boards[going]
        return len(going) > 0

    def play(self) -> tuple[Indices, Indices]:
        """The places in `known` of the boards that are then stuck, and of those cleared."""
        busy = rules.settle(self.known, self.rules, stragglers=len(self.boards) // STRAGGLERS)
        is_cleared = count_cells(self.known.planes[POSSIBLE]) == self.total
        is_stuck = ~is_cleared
        is_stuck[busy] = False
        return is_stuck.nonzero()[0], is_cleared.nonzero()[0]

    def mend(self, stuck: Indices, rng: np.random.Generator) -> None:
        """A board is given up if a cell that it had to spare has changed."""
        known, boards = self.known.take(stuck), self.boards[stuck]
        mines, start, spared = (
            all_.take(boards, 1) for all_ in (self.mines, self.start, self.spared)
        )
        moved = mend(mines, known, start, spared, rng)
        changes: Plane = moved ^ mines
        is_spoilt = count_cells(changes & (spared | start)) > 0
        self.is_going[boards] = ~is_spoilt & (count_cells(moved) == self.total)
        self.mines[:, boards], self.is_moved[boards] = moved, True
        self.known.planes[:, :, stuck] = known.planes

    def finish_or_restart(self, cleared: Indices) -> None:
        boards = self.boards[cleared]
        was_moved = self.is_moved[boards]
        self.is_done[boards], self.is_going[boards] = ~was_moved, was_moved
        self.is_moved[boards], self.was_cleared[boards] = False, True
        self.known.planes[:SPEAKS, :, cleared] = self.known_at_first[:, :, boards]

    def give_up_below(self, share: float) -> None:
        """Give up the boards of which play has never settled that share."""
        _, rows, cols = self.known.shape
        is_behind = count_cells(self.known.unknown) > (1 - share) * rows * cols
        self.is_going[self.boards] &= ~is_behind | self.was_cleared[self.boards]


def _take_hard_step(known: Knowledge) -> tuple[Mask, Plane]:
    """Play until two numbers stall, then count. Return who is freed, and the cells that it took."""
    rules.settle(known, rules.TWO_NUMBERS)
    grounds = Compass.for_planes(known.planes).square(
        known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    )
    is_freed, _ = step_by_counting(known)
    return is_freed, grounds
