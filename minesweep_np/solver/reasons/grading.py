"""`grade`: play each board with more and more logic, until it is cleared."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ...base.aliases import Cells, Indices, Mask
from ...base.chunks import ALONE
from ...bitplanes.planes import count_cells, from_mask
from .. import rules
from ..counting import count_odds
from ..knowledge import POSSIBLE, Knowledge
from ..playing import play_chunks, play_without_guessing, refuse_limited
from .logic import Logic


def grade(mines: ArrayLike, row: ArrayLike, col: ArrayLike, *, workers: int = 1) -> Logic | Cells:
    """The least logic that clears a board from a click, with each safe cell opened as it is found.

    The arguments and errors are those of `is_solvable`, which is false just where this is GUESS.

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
    limited, boards = np.zeros(known.shape[0], bool), np.arange(known.shape[0])
    if logic < Logic.MANY:
        rules.settle(known, rules.ONE_NUMBER if logic == Logic.ONE else rules.TWO_NUMBERS)
        return limited
    while len(boards):
        some = known.take(boards)
        rules.settle(some, rules.SIDE_BY_SIDE)
        is_freed, is_limited = step_by_counting(some)
        known.planes[:, :, boards] = some.planes
        limited[boards] |= is_limited
        boards = boards[is_freed]
    return limited


def step_by_counting(known: Knowledge) -> tuple[Mask, Mask]:
    """Settle all that the numbers prove. Return who gains a safe cell, and who meets the limit."""
    odds = count_odds(known, None, strict=False)
    safe = from_mask(odds.certain(known, 0), ALONE)
    odds.mark_mines(known)
    known.planes[POSSIBLE] ^= safe
    return count_cells(safe) > 0, odds.is_limited


def _grade(mines: Mask, rows: Indices, cols: Indices) -> tuple[Cells, Mask]:
    won, _, limited = play_without_guessing(mines, rows, cols)
    grades, boards = np.where(won, Logic.TOTAL, Logic.GUESS).astype(np.int8), won.nonzero()[0]
    if not len(boards):
        return grades, limited
    known = Knowledge.after_click(mines[boards], rows[boards], cols[boards])
    totals = np.count_nonzero(mines, axis=(1, 2))
    for logic in Logic.ONE, Logic.TWO, Logic.MANY:
        limited[boards] |= advance(known, logic)
        is_cleared = count_cells(known.planes[POSSIBLE]) == totals[boards]
        grades[boards[is_cleared]] = logic
        if is_cleared.all():
            break
        known, boards = known.take(np.flatnonzero(~is_cleared)), boards[~is_cleared]
    return grades, limited
