"""Boards that need no guess. Lay some, keep those that pass, and lay more for the rest.

Plain rejection leaves every solvable layout as likely as any other, but dense ones are too rare for
it. The graded rules `repair` their boards first, and reject only those that come out too easy.

How many boards each round tries decides the boards that a seed gives. Tests pin them.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..base.cells import Indices, Mask
from ..bitplanes import count_cells
from ..errors import LimitError
from ..solver.knowledge import POSSIBLE, Knowledge
from ..solver.playing import play_without_guessing
from ..solver.reasons.grading import advance
from ..solver.reasons.logic import Logic
from .levels import Level
from .repair import repair

ROUND_CELLS = 1 << 23
FIRST_TRIES = 6  # for each board, until the share that passes is known; about right for Expert
# The failures in a row that end the search: this many cells' worth, within these bounds.
MOST_CELLS, LEAST_FAILURES, MOST_FAILURES = 50_000_000, 20, 200_000

GRADES = {"no_guess_easy": Logic.ONE, "no_guess_medium": Logic.TWO, "no_guess_hard": Logic.MANY}
HARD_TRIES = 40  # as FIRST_TRIES
# Graded rounds start small, so that a hopeless request fails soon, and grow by this factor.
FIRST_CELLS, GROWTH = 4000, 128
# The work without a board that ends the search, in cells played; and how many tries more.
MOST_WORK, MORE_TRIES = 30_000_000, 40
LONGEST_SIDE = 4096  # a repair takes a round for every few cells of it, each over the whole board
CROWDED = 0.25  # above this density, a request fails for too many mines and not too few

Lay: TypeAlias = Callable[[Mask, Indices, Indices], None]


def lay_solvable(
    boards: Mask,
    rows: Indices,
    cols: Indices,
    level: Level,
    lay: Lay,
) -> None:
    """Fill flat boards with solvable ones from `lay`. Those with one click share their tries."""
    size, clicks = boards.shape[1], rows * level.cols + cols
    patience = min(max(MOST_CELLS // size, LEAST_FAILURES), MOST_FAILURES)
    waiting, tried, passed, failures = clicks.argsort(kind="stable"), FIRST_TRIES, 1, 0
    while len(waiting):
        if failures >= patience:
            raise LimitError(
                f"{failures:,} boards in a row of {level.rows}×{level.cols} with {level.mines} "
                "mines all needed a guess; use fewer mines, or a rule that repairs its boards: "
                + ", ".join(map(repr, GRADES))
            )
        count = min(
            (len(waiting) + len(waiting) // 8) * -(-tried // passed), max(ROUND_CELLS // size, 1)
        )
        tries = clicks[waiting[np.arange(count) * len(waiting) // count]]
        laid, click = np.zeros((count, size), bool), np.divmod(tries, level.cols)
        lay(laid, *click)
        good = play_without_guessing(laid.reshape(count, *level[:2]), *click).won.nonzero()[0]
        waiting = _hand_out(laid[good], tries[good], boards, waiting, clicks)
        tried, passed = tried + count, passed + len(good)
        failures = 0 if len(good) else failures + count
        if not len(good):
            tried *= 2  # these clicks may be harder than those already served


def lay_graded(
    boards: Mask,
    rows: Indices,
    cols: Indices,
    level: Level,
    lay: Lay,
    rule: str,
    rng: np.random.Generator,
) -> None:
    """Fill flat boards with repaired ones from `lay`, whose grade is just that of `rule`."""
    size, clicks, logic = boards.shape[1], rows * level.cols + cols, GRADES[rule]
    if max(level[:2]) > LONGEST_SIDE:
        raise LimitError(
            f"rule {rule!r} takes sides up to {LONGEST_SIDE:,}, not {max(level[:2]):,}"
        )
    tries_each = HARD_TRIES if logic == Logic.MANY else 1
    waiting, most = clicks.argsort(kind="stable"), FIRST_CELLS * tries_each
    tried, passed, wasted = tries_each, 1, 0
    while len(waiting):
        patience = MOST_WORK + MORE_TRIES * tries_each * size - wasted
        if patience <= 0 or (logic > Logic.ONE and not level.mines):
            raise LimitError(_advice(level, rule))
        count = min((len(waiting) + len(waiting) // 8) * tried // passed, max(most // size, 1))
        tries = clicks[waiting[np.arange(count) * len(waiting) // count]]
        laid, click = np.zeros((count, size), bool), np.divmod(tries, level.cols)
        lay(laid, *click)
        mines = laid.reshape(count, *level[:2])
        is_good, work = repair(mines, click, logic, rng)
        if logic == Logic.TWO:
            known = Knowledge.after_click(mines, *click)
            advance(known, Logic.ONE)
            is_good &= count_cells(known.planes[POSSIBLE]) > level.mines
        waiting = _hand_out(laid[is_good], tries[is_good], boards, waiting, clicks)
        tried, passed = tried + count, passed + int(is_good.sum())
        wasted = 0 if is_good.any() else wasted + work
        most = min(most * GROWTH, ROUND_CELLS)
        if wasted:  # no round may cost much more than the patience that is left
            most = min(most, patience * laid.size // work // 2)


def _hand_out(
    good: Mask, offered: Indices, boards: Mask, waiting: Indices, clicks: Indices
) -> Indices:
    """Give `good` boards, laid for the `offered` clicks, to those waiting; return the rest."""
    # Both lists are in order of their clicks: the i-th to wait on a click gets its i-th board.
    wanted = clicks[waiting]
    match = offered.searchsorted(wanted) + np.arange(len(wanted)) - wanted.searchsorted(wanted)
    served = match < offered.searchsorted(wanted, "right")
    boards[waiting[served]] = good[match[served]]
    return waiting[~served]


def _advice(level: Level, rule: str) -> str:
    if level.mines > CROWDED * level.rows * level.cols:
        change = "fewer mines, or a larger board"
    else:
        change = "more mines, a wider and taller board, or another rule"
    return (
        f"found no {rule!r} board of {level.rows}×{level.cols} with {level.mines} mines; "
        f"use {change}"
    )
