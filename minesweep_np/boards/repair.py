"""Make random boards solvable: play them, and `mend` them wherever the play is stuck.

A moved mine can spoil an earlier step, so a board is done only when it has been played from the
start without a move.

A hard step would seldom survive the moves around it. So a hard board starts as one whose first
stuck position happens to have such a step, and the moves spare all that this position rests on.
"""

import numpy as np

from ..base.aliases import Indices, Mask
from ..base.chunks import ALONE
from ..bitplanes.planes import Plane, count_cells, from_mask
from ..solver import rules
from ..solver.knowledge import Knowledge
from ..solver.reasons.grading import step_by_counting
from ..solver.reasons.logic import Logic
from .mending import mend

MOST_ROUNDS = 400  # and one more for each cell of the longer side
ROUNDS_A_CHECK = 100
# In cells played: what a round's calls cost, and what a board does however small it is.
WORK_A_ROUND, WORK_A_BOARD = 20_000, 100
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
    rounds = MOST_ROUNDS + max(mines.shape[1:])
    cost = WORK_A_BOARD + mines[0].size
    work = WORK_A_ROUND + len(mines) * cost
    for played in range(1, rounds + 1):
        if not stack.keep_going():
            break
        work += WORK_A_ROUND + len(stack.boards) * cost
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
        self.rules = RULES[logic]
        self.total = np.count_nonzero(mines[0])
        self.mines = from_mask(mines, ALONE)
        self.boards = np.arange(len(mines))
        self.known = Knowledge.after_click(mines, *clicks)
        clicked = self.known.shown
        self.start = self.known.compass.square(clicked)  # which must stay clear
        if logic == Logic.MANY:
            self.is_going, self.spared = _take_hard_step(self.known)
        else:
            self.is_going = np.ones(len(mines), bool)
            self.spared = np.zeros_like(clicked)
        self.known_at_first = self.known.conclusions.copy()
        self.is_done = np.zeros(len(mines), bool)
        self.is_moved = np.zeros(len(mines), bool)  # since its play last began
        self.was_cleared = np.zeros(len(mines), bool)

    def keep_going(self) -> bool:
        """Drop the boards that are done or given up, and say if any are left."""
        going = np.flatnonzero(self.is_going[self.boards])
        self.known = self.known.take(going)
        self.boards = self.boards[going]
        return len(going) > 0

    def play(self) -> tuple[Indices, Indices]:
        """The places in `known` of the boards that are then stuck, and of those cleared."""
        busy = rules.settle(self.known, self.rules, stragglers=len(self.boards) // STRAGGLERS)
        is_cleared = count_cells(self.known.possible) == self.total
        is_stuck = ~is_cleared
        is_stuck[busy] = False
        return is_stuck.nonzero()[0], is_cleared.nonzero()[0]

    def mend(self, stuck: Indices, rng: np.random.Generator) -> None:
        """A board is given up if a cell that it had to spare has changed."""
        known = self.known.take(stuck)
        boards = self.boards[stuck]
        mines = self.mines.take(boards, axis=1)
        start = self.start.take(boards, axis=1)
        spared = self.spared.take(boards, axis=1)
        moved = mend(mines, known, start, spared, rng)
        changes: Plane = moved ^ mines
        is_spoilt = count_cells(changes & (spared | start)) > 0
        self.is_going[boards] = ~is_spoilt & (count_cells(moved) == self.total)
        self.mines[:, boards] = moved
        self.is_moved[boards] = True
        self.known.put(stuck, known)

    def finish_or_restart(self, cleared: Indices) -> None:
        """A board that was cleared without a move is done. The others are played again."""
        boards = self.boards[cleared]
        was_moved = self.is_moved[boards]
        self.is_done[boards] = ~was_moved
        self.is_going[boards] = was_moved
        self.is_moved[boards] = False
        self.was_cleared[boards] = True
        self.known.conclusions[:, :, cleared] = self.known_at_first[:, :, boards]

    def give_up_below(self, share: float) -> None:
        """Give up the boards of which play has never settled that share."""
        _, rows, cols = self.known.shape
        is_behind = count_cells(self.known.unknown) > (1 - share) * rows * cols
        self.is_going[self.boards] &= ~is_behind | self.was_cleared[self.boards]


def _take_hard_step(known: Knowledge) -> tuple[Mask, Plane]:
    """Play until two numbers settle nothing more, and then count the layouts.

    Return the boards on which the count settles a cell, and the cells that its numbers touch.
    """
    rules.settle(known, rules.TWO_NUMBERS)
    grounds = known.compass.square(known.shown)
    is_freed, _ = step_by_counting(known)
    return is_freed, grounds
