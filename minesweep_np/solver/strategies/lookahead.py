"""Score a guess by the chance of surviving both it and the click after it.

Each number that the cell could show makes a position of its own, and all of those are counted as
one stack. A position's share of the layouts is the chance that the cell is safe and shows that.
"""

import numpy as np

from ...base.cells import Floats, Indices, Mask, starts_of
from ...base.chunks import chunks
from ...bitplanes import changed_boards
from .. import rules
from ..counting import Odds, settle_and_count
from ..knowledge import MINES, NUMBER, POSSIBLE, SPEAKS, Knowledge

CHUNK_CELLS = 1 << 21
PROGRESS, CAREFUL_PROGRESS = 0.05, 0.02  # the bonus for a certainly safe cell afterwards


def score(
    known: Knowledge, odds: Odds, totals: Indices, boards: Indices, cells: Indices, *, careful: bool
) -> Floats:
    """The score of each of `cells` on its one of `boards`.

    A `careful` score passes over dead cells, now and afterwards: they are no way forward.
    """
    ways = known.count_around(known.unknown)[boards, cells].astype(np.intp) + 1
    least = known.count_around(known.planes[MINES])[boards, cells]
    click = np.arange(len(cells)).repeat(ways)
    number = np.arange(len(click)) - (starts_of(ways) - least).repeat(ways)

    chance, worth = np.empty((2, len(click)))
    for (part,) in chunks(click.shape, CHUNK_CELLS // (known.shape[1] * known.cols)):
        board = boards[click[part]]
        after = _showing(known.take(board), cells[click[part]], number[part])
        layouts, worth[part] = _prospects(after, totals[board], careful)
        chance[part] = np.nan_to_num(np.exp(layouts - odds.layouts[board]))
    scores = np.bincount(click, chance * worth, len(cells)).astype(float)
    if careful:  # a cell that can show only one number tells nothing
        scores[np.bincount(click[chance > 0], minlength=len(cells)) == 1] /= 2
    return scores


def _showing(known: Knowledge, cells: Indices, numbers: Indices) -> Knowledge:
    """Reveal a number on each board, in place."""
    click = known.to_plane(cells)
    known.planes[POSSIBLE] ^= click
    known.planes[SPEAKS] |= click
    for digit, plane in enumerate(known.planes[NUMBER:]):
        plane |= click * (numbers >> digit & 1).astype(click.dtype)[:, None]
    return known


def _prospects(known: Knowledge, totals: Indices, careful: bool) -> tuple[Floats, Floats]:
    """Each position's layouts, as in `Odds`, and how safe its next click is."""
    before = known.planes[POSSIBLE].copy()
    odds = settle_and_count(known, totals, strict=False)
    boards, chances = odds.cells // (known.shape[1] * known.cols), odds.chances
    interior = np.where(odds.has_interior, odds.interior, 1)

    def least(among: slice | Mask) -> Floats:
        risk = interior.copy()
        np.minimum.at(risk, boards[among], chances[among])
        return risk

    risk = least(slice(None))
    is_free = (risk == 0) | (risk == 1)  # a safe cell, or a won game
    is_free[changed_boards(before, known.planes[POSSIBLE])] = True
    if careful:
        odds.mark_mines(known)
        is_live = ~known.to_mask(rules.dead_cells(known)).take(odds.cells)
        live_risk = least(is_live)
        risk = np.where(live_risk < 1, live_risk, risk)
    bonus = CAREFUL_PROGRESS if careful else PROGRESS
    return odds.layouts, np.where(is_free, 1 + bonus, 1 - risk)
