"""Boards that need no guess. Lay some, keep those that pass, and lay more for the rest.

Plain rejection leaves every solvable layout as likely as any other, but dense ones are too rare for
it. The graded rules `repair` their boards first, and reject only those that come out too easy.

How many boards each round tries decides the boards that a seed gives. Tests pin them.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..base.aliases import Indices, Mask
from ..bitplanes.planes import count_cells
from ..errors import LimitError
from ..solver.knowledge import Knowledge
from ..solver.playing import play_without_guessing
from ..solver.reasons.grading import advance
from ..solver.reasons.logic import Logic
from .levels import Level
from .repair import repair

ROUND_CELLS = 1 << 23
FIRST_TRIES = 6  # for each board, until the share that passes is known; about right for Expert
# The failures in a row that end the search: this many cells' worth, within these bounds. They are
# counted between rounds, so the last round can add up to ROUND_CELLS.
MOST_CELLS = 50_000_000
LEAST_FAILURES, MOST_FAILURES = 20, 200_000

GRADES = {"no_guess_easy": Logic.ONE, "no_guess_medium": Logic.TWO, "no_guess_hard": Logic.MANY}
HARD_TRIES = 40  # as FIRST_TRIES
FIRST_CELLS = 4000  # graded rounds start small, so that a hopeless request fails soon
GROWTH = 128  # of each round over the last
MOST_WORK = 30_000_000  # without a board, in cells played, before the search ends
MORE_TRIES = 40  # beyond that, so that large boards get a few
LONGEST_SIDE = 4096  # a repair takes a round for every few cells of it, each over the whole board
CROWDED = 0.25  # above this density, a request fails for too many mines and not too few

Lay: TypeAlias = Callable[[Mask, Indices, Indices], None]


class Queue:
    """Flat boards that wait for their mines. Those with one click share their tries."""

    def __init__(self, boards: Mask, clicks: Indices, level: Level, lay: Lay) -> None:
        self.boards = boards
        self.clicks = clicks
        self.level = level
        self.lay = lay
        self.waiting = clicks.argsort(kind="stable")

    def wanted(self) -> int:
        """The boards to aim for. Some are to spare, as a further round would cost more."""
        return len(self.waiting) + len(self.waiting) // 8

    def draw(self, count: int) -> tuple[Mask, tuple[Indices, Indices]]:
        """New boards and their clicks, shared evenly among those that wait."""
        meant_for = self.waiting[np.arange(count) * len(self.waiting) // count]
        self.offered = self.clicks[meant_for]
        mines = np.zeros((count, *self.level[:2]), bool)
        rows, cols = np.divmod(self.offered, self.level.cols)
        self.lay(mines.reshape(count, -1), rows, cols)
        return mines, (rows, cols)

    def hand_out(self, mines: Mask, is_good: Mask) -> int:
        """Give the good ones of the last draw to those that wait, and count them."""
        # Both lists are in order of their clicks: the i-th to wait on a click gets its i-th board.
        offered = self.offered[is_good]
        wanted = self.clicks[self.waiting]
        place_in_line = np.arange(len(wanted)) - wanted.searchsorted(wanted)
        match = offered.searchsorted(wanted) + place_in_line
        served = match < offered.searchsorted(wanted, "right")
        good_boards = mines.reshape(len(mines), -1)[is_good]
        self.boards[self.waiting[served]] = good_boards[match[served]]
        self.waiting = self.waiting[~served]
        return len(offered)


def lay_solvable(queue: Queue) -> None:
    """Uniform boards, among those that need no guess."""
    rows, cols, total = queue.level
    patience = min(max(MOST_CELLS // (rows * cols), LEAST_FAILURES), MOST_FAILURES)
    most_boards = max(ROUND_CELLS // (rows * cols), 1)
    tried, passed = FIRST_TRIES, 1
    failures = 0  # in a row
    while len(queue.waiting):
        if failures >= patience:
            raise LimitError(
                f"{failures:,} boards in a row of {rows}×{cols} with {total} "
                "mines all needed a guess; use fewer mines, or a rule that repairs its boards: "
                + ", ".join(map(repr, GRADES))
            )
        count = min(queue.wanted() * math.ceil(tried / passed), most_boards)
        mines, clicks = queue.draw(count)
        good = queue.hand_out(mines, play_without_guessing(mines, *clicks).won)
        tried += count
        passed += good
        if good:
            failures = 0
        else:
            failures += count
            tried *= 2  # these clicks may be harder than those already served


def lay_graded(queue: Queue, rule: str, rng: np.random.Generator) -> None:
    """Repaired boards, whose grade is just that of `rule`."""
    rows, cols, total = queue.level
    logic = GRADES[rule]
    if (side := max(rows, cols)) > LONGEST_SIDE:
        raise LimitError(f"rule {rule!r} takes sides up to {LONGEST_SIDE:,}, not {side:,}")
    tries_each = HARD_TRIES if logic == Logic.MANY else 1
    most_cells = FIRST_CELLS * tries_each  # of a round
    tried, passed = tries_each, 1
    wasted = 0  # the work since the last good board
    while len(queue.waiting):
        patience = MOST_WORK + MORE_TRIES * tries_each * rows * cols - wasted
        is_hopeless = logic > Logic.ONE and total == 0
        if patience <= 0 or is_hopeless:
            raise LimitError(_advice(queue.level, rule))
        count = min(queue.wanted() * tried // passed, max(most_cells // (rows * cols), 1))
        mines, clicks = queue.draw(count)
        is_good, work = repair(mines, clicks, logic, rng)
        if logic == Logic.TWO:
            is_good &= _outlasts_one_number(mines, clicks, total)
        good = queue.hand_out(mines, is_good)
        tried += count
        passed += good
        wasted = 0 if good else wasted + work
        most_cells = min(most_cells * GROWTH, ROUND_CELLS)
        if wasted:  # no round may cost much more than the patience that is left
            most_cells = min(most_cells, patience * mines.size // work // 2)


def _outlasts_one_number(mines: Mask, clicks: tuple[Indices, Indices], total: int) -> Mask:
    """The boards that single numbers do not clear, and so are not too easy."""
    known = Knowledge.after_click(mines, *clicks)
    advance(known, Logic.ONE)
    return count_cells(known.possible) > total


def _advice(level: Level, rule: str) -> str:
    if level.mines > CROWDED * level.rows * level.cols:
        change = "fewer mines, or a larger board"
    else:
        change = "more mines, a wider and taller board, or another rule"
    return (
        f"found no {rule!r} board of {level.rows}×{level.cols} with {level.mines} mines; "
        f"use {change}"
    )
