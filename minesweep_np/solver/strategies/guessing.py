"""Where to click when no cell is safe."""

from typing import Literal, TypeAlias, get_args

import numpy as np
from scipy import ndimage

from ...base.cells import Array, Floats, Indices
from ...base.inputs.options import check_choice
from ...bitplanes import count_cells
from .. import rules
from ..counting import ALMOST_1, Odds
from ..knowledge import MINES, NUMBER, SPEAKS, Knowledge
from . import endgame, lookahead

Strategy: TypeAlias = Literal["safest", "lookahead", "strongest"]
STRATEGIES = get_args(Strategy)

CANDIDATES = {"lookahead": 3, "strongest": 6}
NEARLY_AS_SAFE = 0.9  # as the safest cell, to be a candidate
ENDGAME_LAYOUTS = 400

# Chances are compared in this many steps, so that rounding errors, which differ between the two
# counts, break no tie. No simple fraction falls halfway between two steps.
STEPS = 2**25 - 2**0.5
DEAD, NEVER = 2**29, 2**30  # added to a rank


def check_strategy(strategy: Strategy) -> Strategy:
    return check_choice(strategy, STRATEGIES, "strategy")


def guess(known: Knowledge, odds: Odds, totals: Indices, strategy: Strategy) -> Indices:
    """A flat cell for each board. `known` holds what a player sees, and all certain mines."""
    is_counted = ~odds.is_limited
    if not is_counted.all():
        odds = _with_local_evidence(known, odds, totals)
    rank, is_strongest = _rank(known, odds), strategy == "strongest"
    if strategy == "safest":
        safest: Indices = rank.argmin(axis=1)
        return safest

    forced = np.full(len(totals), -1)
    if is_strongest:
        forced = _forced(known, odds, totals, rank)
        rank += np.int32(DEAD) * known.to_mask(rules.dead_cells(known)).reshape(rank.shape)
    cells, is_close = _candidates(rank, CANDIDATES[strategy])
    is_close &= ((is_close.sum(axis=1) > 1) & is_counted & (forced < 0))[:, None]
    scores = np.zeros(cells.shape)
    scores[is_close] = lookahead.score(
        known, odds, totals, is_close.nonzero()[0], cells[is_close], careful=is_strongest
    )
    best = cells[np.arange(len(cells)), np.rint(scores * STEPS).argmax(axis=1)]
    return np.where(forced < 0, best, forced)


def _rank(known: Knowledge, odds: Odds) -> Array:
    """For each board's flat cells: the risk, then the unknown neighbours. Lowest is best."""

    def of(chances: Floats) -> Array:
        return np.where(chances < 1, np.rint(chances * STEPS) * 16 - NEVER, 0).astype(np.int32)

    near = known.count_around(known.unknown)
    rank: Array = known.to_mask(known.unknown).reshape(near.shape) * of(odds.interior)[:, None]
    rank.ravel()[odds.cells] = of(odds.chances)
    rank += near
    rank += NEVER
    return rank


def _candidates(rank: Array, count: int) -> tuple[Indices, Array]:
    """Each board's best cells, and which of them are nearly as safe as its first."""
    boards, cells, ranks = np.arange(len(rank)), [], []
    for _ in range(count):
        cells.append(rank.argmin(axis=1))
        ranks.append(rank[boards, cells[-1]])
        rank[boards, cells[-1]] = NEVER
    risks = np.transpose(ranks) >> 4
    safety = np.where(risks < DEAD >> 4, STEPS - risks, -1)
    return np.transpose(cells), safety >= NEARLY_AS_SAFE * safety[:, :1].clip(min=0)


def _forced(known: Knowledge, odds: Odds, totals: Indices, rank: Array) -> Indices:
    """A click that no other can beat, or -1: from an endgame's search, or else a coin flip."""
    flips = known.to_mask(rules.coin_flips(known)).reshape(rank.shape) & (rank < NEVER)
    cells = np.where(flips.any(axis=1), flips.argmax(axis=1), -1)
    for board in np.flatnonzero(odds.layouts < np.log(ENDGAME_LAYOUTS + 0.5)).tolist():
        if (
            cell := endgame.best_cell(known.take(np.array([board])), int(totals[board]))
        ) is not None:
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
