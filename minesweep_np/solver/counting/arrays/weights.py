"""Counts as weights that stay in the range of floats, on a board of any size.

A large board has more layouts than a float can hold, so counts come as logarithms. But they must be
added and multiplied, and so become *weights*, which sum to 1 in each component:

    mines used        1      2
    layouts           2      9
    times 0.5 each    1      2.25      Every whole layout has the same total. So weighting each mine
    weights           0.31   0.69      by one factor, the *tilt*, changes no probability.

On a large board, the tilt is chosen to make that total a likely one. Then all that matters is far
from underflow, and what is possible but tiny is held at a floor.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln

from ....base.aliases import Array, Floats, Indices, Mask

FLOOR = 1e-150  # the product of two is still a normal float
LOG_FLOOR = np.log(FLOOR)


class LogCounts(NamedTuple):
    """An entry for each number of mines that each component can use."""

    component: Indices
    used: Indices
    log_layouts: Floats
    """The logarithm of how many of that component's layouts use that many."""

    def where(self, is_kept: Mask) -> LogCounts:
        return LogCounts(self.component[is_kept], self.used[is_kept], self.log_layouts[is_kept])


def floored(values: Array) -> Floats:
    """Whatever is possible stays above a floor, so that zero always means impossible."""
    raised: Floats = np.maximum(values, FLOOR * (values > 0))
    return raised


def normalise(counts: LogCounts, tilt: Floats) -> tuple[Floats, Floats]:
    """Each component's tilted counts as shares of their sum, and the logarithm of that."""
    logs = counts.log_layouts + counts.used * tilt[counts.component]
    largest = np.full(len(tilt), -1e300)
    np.maximum.at(largest, counts.component, logs)
    weights = np.exp((logs - largest[counts.component]).clip(min=LOG_FLOOR))
    sums = np.bincount(counts.component, weights, len(tilt)).clip(min=1)
    return weights / sums[counts.component], largest + np.log(sums)


def find_tilt(
    counts: LogCounts, board: Indices, interior: Indices, left: Indices, wanted: Mask
) -> Floats:
    """The logarithm of each board's factor, bisected until the mines expected are those `left`."""
    angle = np.zeros(len(left))
    reach = 4.0  # through sinh, which is fine near 0 and reaches far
    owner = board[counts.component]
    while wanted.any() and reach > 1e-9:
        tilt = np.sinh(angle)
        weights, _ = normalise(counts, tilt[board])
        mines = weights * counts.used
        excess = np.bincount(owner, mines, len(left)) + interior * expit(tilt) - left
        tolerance = 0.5 + np.sqrt(np.minimum(left, interior - left).clip(0)) / 2
        wanted = wanted & (abs(excess) > tolerance)
        angle[wanted] -= reach * np.sign(excess[wanted])
        reach /= 2
    return np.sinh(angle)


def binomials(cells: Indices, mines: Indices, tilt: Floats) -> Floats:
    """The tilted chance of each row's falling numbers of `mines` among its `cells`.

    Each comes from the one before by a ratio: on a large board, gammaln alone would lose digits.
    """
    cells, tilt = cells[:, None], tilt[:, None]
    kept = mines.clip(0, cells)
    first, steps = kept[:, :1], np.zeros(mines.shape)
    ratios = np.log(kept[:, :-1].clip(min=1) / (cells - kept[:, 1:]).clip(min=1)) - tilt
    has_one_fewer = kept[:, 1:] < kept[:, :-1]  # which it has not where `mines` is clipped
    steps[:, 1:] = np.where(has_one_fewer, ratios, 0).cumsum(axis=1)
    start = gammaln(cells + 1) - gammaln(first + 1) - gammaln(cells - first + 1)
    start += first * tilt - cells * np.logaddexp(0, tilt)
    return np.where(kept == mines, np.exp((start + steps).clip(min=LOG_FLOOR)), 0)
