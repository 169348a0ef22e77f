"""Counts as weights that stay in the range of floats, on a board of any size.

Every layout has the same total, so weighting each mine by one factor, the *tilt*, changes no
probability. On a large board it is chosen to make that total a likely one, so all that matters is
far from underflow. Whatever is possible is kept above a floor, so zero always means impossible.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln

from ....base.cells import Array, Floats, Indices, Mask

FLOOR = 1e-150  # the product of two is still a normal float
LOG_FLOOR = np.log(FLOOR)


class Counts(NamedTuple):
    component: Indices
    used: Indices
    log_layouts: Floats


def floored(values: Array) -> Floats:
    raised: Floats = np.maximum(values, FLOOR * (values > 0))
    return raised


def normalise(counts: Counts, tilt: Floats) -> tuple[Floats, Floats]:
    """Each component's tilted counts as shares of their sum, and the logarithm of that."""
    logs = counts.log_layouts + counts.used * tilt[counts.component]
    largest = np.full(len(tilt), -1e300)
    np.maximum.at(largest, counts.component, logs)
    weights = np.exp((logs - largest[counts.component]).clip(min=LOG_FLOOR))
    sums = np.bincount(counts.component, weights, len(tilt)).clip(min=1)
    return weights / sums[counts.component], largest + np.log(sums)


def find_tilt(
    counts: Counts, board: Indices, interior: Indices, left: Indices, wanted: Mask
) -> Floats:
    """The logarithm of each board's factor, bisected until the mines expected are those `left`."""
    angle, reach = np.zeros(len(left)), 4.0  # through sinh, which is fine near 0 and reaches far
    owner = board[counts.component]
    while wanted.any() and reach > 1e-9:
        tilt = np.sinh(angle)
        mines = normalise(counts, tilt[board])[0] * counts.used
        excess = np.bincount(owner, mines, len(left)) + interior * expit(tilt) - left
        wanted = wanted & (
            abs(excess) > 0.5 + np.sqrt(np.minimum(left, interior - left).clip(0)) / 2
        )
        angle, reach = angle - reach * np.sign(excess) * wanted, reach / 2
    return np.sinh(angle)


def binomials(cells: Indices, mines: Indices, tilt: Floats) -> Floats:
    """The tilted chance of each row's falling numbers of `mines` among its `cells`.

    Each comes from the one before by a ratio: on a large board, gammaln alone would lose digits.
    """
    cells, tilt = cells[:, None], tilt[:, None]
    kept = mines.clip(0, cells)
    first, steps = kept[:, :1], np.zeros(mines.shape)
    ratios = np.log(kept[:, :-1].clip(min=1) / (cells - kept[:, 1:]).clip(min=1)) - tilt
    steps[:, 1:] = (ratios * (kept[:, 1:] < kept[:, :-1])).cumsum(axis=1)
    start = gammaln(cells + 1) - gammaln(first + 1) - gammaln(cells - first + 1)
    start += first * tilt - cells * np.logaddexp(0, tilt)
    chances: Floats = np.exp((start + steps).clip(min=LOG_FLOOR)) * (kept == mines)
    return chances
