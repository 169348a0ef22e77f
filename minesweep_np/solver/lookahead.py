"""Score a guess by the chance of surviving both it and the click after it.

Two cells can be as safe as each other, while one would free a cell and the other would leave
another guess. So try each number that a cell could show. A cell that is a mine in 20% of the
layouts might go like this:

    it shows    in this share of layouts    and then the best click is    worth
    1           50%                         certainly safe                0.5 × (1 + a bonus)
    2           30%                         safe 7 times in 10            0.3 × 0.7

Each such number makes a position of its own, and all of those, for all the candidates of all the
boards, are counted as one stack.
"""

import numpy as np

from ..base.aliases import Floats, Indices, Mask
from ..base.cells import starts_of
from ..base.chunks import chunks
from ..bitplanes.planes import changed_boards
from .counting import Odds, settle_and_count
from .knowledge import Knowledge
from .shapes import dead_cells

CHUNK_CELLS = 1 << 21
PROGRESS, CAREFUL_PROGRESS = 0.05, 0.02  # the bonus for a certainly safe cell afterwards


def score_guesses(
    known: Knowledge, odds: Odds, totals: Indices, boards: Indices, cells: Indices, *, careful: bool
) -> Floats:
    """The score of each guess, which is one of `cells` on one of `boards`.

    A `careful` score passes over dead cells, now and afterwards: they are no way forward.
    """
    # An outcome is a guess and a number: from the mines known beside it, up to all that could be.
    least = known.count_around(known.mines)[boards, cells]
    outcomes = known.count_around(known.unknown)[boards, cells].astype(np.intp) + 1
    guess_of = np.arange(len(cells)).repeat(outcomes)
    numbers = least[guess_of] + np.arange(len(guess_of)) - starts_of(outcomes)[guess_of]

    chances, worths = np.empty((2, len(guess_of)))
    for (part,) in chunks(guess_of.shape, CHUNK_CELLS // known.board_cells):
        guesses = guess_of[part]
        their_boards = boards[guesses]
        after = known.take(their_boards)
        after.show(cells[guesses], numbers[part])
        log_layouts, worths[part] = _prospects(after, totals[their_boards], careful)
        chances[part] = np.nan_to_num(np.exp(log_layouts - odds.layouts[their_boards]))

    scores = np.bincount(guess_of, chances * worths, len(cells)).astype(float)
    if careful:  # a cell that can show only one number tells nothing
        possible_outcomes = np.bincount(guess_of[chances > 0], minlength=len(cells))
        scores[possible_outcomes == 1] /= 2
    return scores


def _prospects(known: Knowledge, totals: Indices, careful: bool) -> tuple[Floats, Floats]:
    """Each position's layouts, as in `Odds`, and what its next click is worth."""
    possible_before = known.possible.copy()
    odds = settle_and_count(known, totals, strict=False)
    risks = _least_risks(odds, known, slice(None))
    is_free = (risks == 0) | (risks == 1)  # a safe cell, or a won game
    is_free[changed_boards(possible_before, known.possible)] = True
    if careful:
        odds.mark_mines(known)
        is_live = ~known.to_mask(dead_cells(known)).take(odds.cells)
        live_risks = _least_risks(odds, known, is_live)
        risks = np.where(live_risks < 1, live_risks, risks)
    bonus = CAREFUL_PROGRESS if careful else PROGRESS
    return odds.layouts, np.where(is_free, 1 + bonus, 1 - risks)


def _least_risks(odds: Odds, known: Knowledge, among: slice | Mask) -> Floats:
    """On each board, of its interior and of some of the cells that `odds` lists."""
    risks = np.where(odds.has_interior, odds.interior, 1)
    np.minimum.at(risks, odds.cells[among] // known.board_cells, odds.chances[among])
    return risks
