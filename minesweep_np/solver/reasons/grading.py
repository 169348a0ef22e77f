"""`grade`: how hard a board is, as the hardest logic that it needs.

    _ _ 1 *        single numbers clear this one from the left: ONE
    _ 1 * .        here only the total shows that the last cell is safe: TOTAL

Boards that need a guess are set aside first. The others are played with more and more logic, each
level going on from where the last one stalled, until they are cleared.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ...base.aliases import Cells, Indices, Mask
from ...base.chunks import ALONE
from ...bitplanes.planes import count_cells, from_mask
from .. import rules
from ..counting import count_odds
from ..knowledge import Knowledge
from ..playing import play_chunks, play_without_guessing, refuse_limited
from .logic import Logic


def grade(mines: ArrayLike, row: ArrayLike, col: ArrayLike, *, workers: int = 1) -> Logic | Cells:
    """The least logic that clears a board from a click, with each safe cell opened as it is found.

    Parameters
    ----------
    mines, row, col, workers
        As in `is_solvable`, which has the same errors, and is false just where this is GUESS.

    Returns
    -------
    Logic
        For a stack, their values as int8, shaped like its leading axes.

    Examples
    --------
    >>> ms.grade([[0, 0, 0, 1]], 0, 0), ms.grade([[0, 0, 1, 0]], 0, 0)
    (<Logic.ONE: 1>, <Logic.TOTAL: 4>)
    """
    grades, limited = play_chunks(_grade, (np.int8, bool), mines, row, col, workers)
    refuse_limited(limited)
    return grades if grades.ndim else Logic(int(grades))


def advance(known: Knowledge, logic: Logic) -> Mask:
    """Play in place as far as `logic`, up to MANY, goes. Return which boards met the limit."""
    boards = np.arange(known.shape[0])
    limited = np.zeros(len(boards), bool)
    if logic < Logic.MANY:
        rules.settle(known, rules.ONE_NUMBER if logic == Logic.ONE else rules.TWO_NUMBERS)
        return limited
    while len(boards):
        playing = known.take(boards)
        rules.settle(playing, rules.SIDE_BY_SIDE)
        is_freed, is_limited = step_by_counting(playing)
        known.put(boards, playing)
        limited[boards] |= is_limited
        boards = boards[is_freed]
    return limited


def step_by_counting(known: Knowledge) -> tuple[Mask, Mask]:
    """Settle all that the numbers prove. Return who gains a safe cell, and who meets the limit."""
    odds = count_odds(known, None, strict=False)
    safe = from_mask(odds.certain(known, 0), ALONE)
    odds.mark_mines(known)
    known.clear(safe)
    return count_cells(safe) > 0, odds.is_limited


def _grade(mines: Mask, rows: Indices, cols: Indices) -> tuple[Cells, Mask]:
    won, _, limited = play_without_guessing(mines, rows, cols)
    grades = np.where(won, Logic.TOTAL, Logic.GUESS).astype(np.int8)
    boards = np.flatnonzero(won)
    if not len(boards):
        return grades, limited
    known = Knowledge.after_click(mines[boards], rows[boards], cols[boards])
    totals = np.count_nonzero(mines, axis=(1, 2))
    for logic in Logic.ONE, Logic.TWO, Logic.MANY:
        limited[boards] |= advance(known, logic)
        is_cleared = count_cells(known.possible) == totals[boards]
        grades[boards[is_cleared]] = logic
        if is_cleared.all():
            break
        known, boards = known.take(np.flatnonzero(~is_cleared)), boards[~is_cleared]
    return grades, limited
