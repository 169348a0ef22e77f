"""The three strategies, each the one before with more care."""

from typing import Literal, TypeAlias, get_args

import numpy as np
from scipy import ndimage

from ...base.cells import Cells, Indices, Mask, is_covered
from ...base.chunks import ALONE
from ...base.inputs.options import check_choice
from ...bitplanes import Plane, count_cells, from_mask
from .. import rules
from ..counting import ALMOST_1, Odds
from ..knowledge import MINES, NUMBER, POSSIBLE, SPEAKS, Knowledge
from . import endgame, lookahead
from .callers import Chooser, ask
from .ranking import DEAD, STEPS, rank_cells, take_candidates

Name: TypeAlias = Literal["safest", "lookahead", "strongest"]
Strategy: TypeAlias = Name | Chooser
STRATEGIES = get_args(Name)

CANDIDATES = {"lookahead": 3, "strongest": 6}
ENDGAME_LAYOUTS = 400


def check_strategy(strategy: Strategy) -> Strategy:
    return strategy if callable(strategy) else check_choice(strategy, STRATEGIES, "strategy")


def choose(
    known: Knowledge,
    odds: Odds,
    totals: Indices,
    strategy: Strategy | None,
    views: Cells | None = None,
) -> tuple[Plane, Mask]:
    """Every safe cell to click on each board, or else a guess; and which boards guess.

    `known` gains the certain mines. Without `views`, the cells that it has cleared are open.
    """
    clicks = from_mask(odds.certain(known, 0), ALONE)
    if views is not None:
        clicks |= from_mask(is_covered(views), ALONE) & ~known.planes[POSSIBLE]
    odds.mark_mines(known)
    is_unfinished = count_cells(known.planes[POSSIBLE]) > totals
    is_guess = (count_cells(clicks) == 0) & is_unfinished & (strategy is not None)
    if strategy and len(stuck := is_guess.nonzero()[0]):
        seen, odds = known.take(stuck).seen(), odds.take(stuck, known.shape[1] * known.cols)
        cells = _guess(seen, odds, totals[stuck], strategy, None if views is None else views[stuck])
        clicks[:, stuck] = seen.to_plane(cells)
    return clicks, is_guess


def _guess(
    known: Knowledge, odds: Odds, totals: Indices, strategy: Strategy, views: Cells | None
) -> Indices:
    """A flat cell for each board."""
    if callable(strategy):
        return ask(strategy, known.to_views() if views is None else views, totals, known, odds)
    is_counted = ~odds.is_limited
    if not is_counted.all():
        odds = _with_local_evidence(known, odds, totals)
    rank, is_strongest = rank_cells(known, odds), strategy == "strongest"
    if strategy == "safest":
        safest: Indices = rank.argmin(axis=1)
        return safest

    forced = np.full(len(totals), -1)
    if is_strongest:
        forced = _forced(known, odds, totals)
        rank += np.int32(DEAD) * known.to_mask(rules.dead_cells(known)).reshape(rank.shape)
    cells, is_close = take_candidates(rank, CANDIDATES[strategy])
    is_close &= ((is_close.sum(axis=1) > 1) & is_counted & (forced < 0))[:, None]
    scores = np.zeros(cells.shape)
    scores[is_close] = lookahead.score(
        known, odds, totals, is_close.nonzero()[0], cells[is_close], careful=is_strongest
    )
    best = cells[np.arange(len(cells)), np.rint(scores * STEPS).argmax(axis=1)]
    return np.where(forced < 0, best, forced)


def _forced(known: Knowledge, odds: Odds, totals: Indices) -> Indices:
    """A click that no other can beat, or -1: from an endgame's search, or else a coin flip."""
    flips = known.to_mask(rules.coin_flips(known)).reshape(len(totals), -1)
    cells = np.where(flips.any(axis=1), flips.argmax(axis=1), -1)
    for board in np.flatnonzero(odds.layouts < np.log(ENDGAME_LAYOUTS + 0.5)).tolist():
        cell = endgame.best_cell(known.take(np.array([board])), int(totals[board]))
        if cell is not None:
            cells[board] = cell
    return cells


def _with_local_evidence(known: Knowledge, odds: Odds, totals: Indices) -> Odds:
    """Past the limit, take a cell to be as risky as the neediest number beside it says."""
    unknown, shape = known.to_mask(known.unknown), known.shape
    number = known.to_numbers(known.planes[NUMBER:])
    mines, room = (
        known.count_around(plane).reshape(shape) for plane in (known.planes[MINES], known.unknown)
    )
    shares = known.to_mask(known.planes[SPEAKS]) * (number - mines) / room.clip(min=1)
    risks = ndimage.maximum_filter(shares, (1, 3, 3), mode="constant")
    is_limited = odds.is_limited
    cells = np.flatnonzero(unknown & (risks > 0) & is_limited[:, None, None])
    density = (totals - count_cells(known.planes[MINES])) / count_cells(known.unknown)
    return odds._replace(
        cells=np.append(odds.cells, cells),
        chances=np.append(odds.chances, risks.take(cells).clip(max=ALMOST_1)),
        interior=np.where(is_limited, density, odds.interior),
    )
