"""Order each board's cells from the best guess to the worst, for a whole stack at once.

The safest cell comes first. Among equals, the one with the fewest unknown neighbours does, since
it is the likeliest to be a zero. On an untouched board, that is a corner:

    3 5 5 3
    5 8 8 5
    3 5 5 3

All of this goes into one int32, the *rank*, so that `argmin` finds the best cell. From the top:

    NEVER     set unless the cell is unknown and might be safe
    DEAD      set, by the strongest strategy, if the cell would tell nothing
    25 bits   its chance of a mine, in STEPS
    4 bits    its unknown neighbours. The strongest strategy adds FLAGGED for a flag, which a
              player would have to take off
"""

import numpy as np

from ..base.aliases import Array, Floats, Indices, Mask
from .counting import Odds
from .knowledge import Knowledge

NEVER = 1 << 30
DEAD = 1 << 29
RISK_UNIT = 1 << 4
FLAGGED = 7

# Chances are compared in this many steps, so that rounding errors, which differ between the two
# counts, break no tie. No simple fraction falls halfway between two steps.
STEPS = 2**25 - 2**0.5
NEARLY_AS_SAFE = 0.9  # as the safest cell, to be a candidate


def rank_cells(known: Knowledge, odds: Odds) -> Array:
    """The ranks of each board's flat cells."""
    neighbours = known.count_around(known.unknown)
    is_unknown = known.to_mask(known.unknown).reshape(neighbours.shape)
    # Plainly, where(is_unknown, the interior's rank, NEVER). A product is several times as fast.
    ranks: Array = NEVER - is_unknown * (NEVER - _by_risk(odds.interior))[:, None]
    ranks.ravel()[odds.cells] = _by_risk(odds.chances)
    ranks += neighbours
    return ranks


def take_candidates(ranks: Array, count: int) -> tuple[Indices, Mask]:
    """Strike out each board's best cells. Return them, and which are about as safe as the first."""
    boards = np.arange(len(ranks))
    cells, their_ranks = np.empty((2, len(ranks), count), np.intp)
    for place in range(count):
        best = ranks.argmin(axis=1)
        cells[:, place] = best
        their_ranks[:, place] = ranks[boards, best]
        ranks[boards, best] = NEVER
    safety = STEPS - their_ranks // RISK_UNIT  # below zero with DEAD or NEVER, and so never close
    return cells, safety >= NEARLY_AS_SAFE * safety[:, :1]


def _by_risk(chances: Floats) -> Array:
    return np.where(chances < 1, np.rint(chances * STEPS) * RISK_UNIT, NEVER).astype(np.int32)
