"""Order each board's cells from the best guess to the worst.

A rank is one int32, so that `argmin` finds the best cell. From its top bit down:

    NEVER     set unless the cell is unknown and might be safe
    DEAD      set, by the strongest strategy, if the cell would tell nothing
    25 bits   its chance of a mine, in STEPS
    4 bits    its unknown neighbours: with fewer, it is likelier to open a zero
"""

import numpy as np

from ...base.cells import Array, Floats, Indices
from ..counting import Odds
from ..knowledge import Knowledge

NEVER, DEAD, RISK_UNIT = 1 << 30, 1 << 29, 1 << 4

# Chances are compared in this many steps, so that rounding errors, which differ between the two
# counts, break no tie. No simple fraction falls halfway between two steps.
STEPS = 2**25 - 2**0.5
NEARLY_AS_SAFE = 0.9  # as the safest cell, to be a candidate


def rank_cells(known: Knowledge, odds: Odds) -> Array:
    """The ranks of each board's flat cells."""
    neighbours = known.count_around(known.unknown)
    is_unknown = known.to_mask(known.unknown).reshape(neighbours.shape)
    # A product is several times quicker than `where`.
    rank: Array = NEVER - is_unknown * (NEVER - _by_risk(odds.interior))[:, None]
    rank.ravel()[odds.cells] = _by_risk(odds.chances)
    rank += neighbours
    return rank


def take_candidates(rank: Array, count: int) -> tuple[Indices, Array]:
    """Strike out each board's best cells. Return them, and which are close to its first."""
    boards = np.arange(len(rank))
    cells, ranks = np.empty((2, len(rank), count), np.intp)
    for place in range(count):
        cells[:, place] = best = rank.argmin(axis=1)
        ranks[:, place] = rank[boards, best]
        rank[boards, best] = NEVER
    safety = STEPS - ranks // RISK_UNIT  # below zero with DEAD or NEVER, and so never close
    return cells, safety >= NEARLY_AS_SAFE * safety[:, :1]


def _by_risk(chances: Floats) -> Array:
    return np.where(chances < 1, np.rint(chances * STEPS) * RISK_UNIT, NEVER).astype(np.int32)
