"""Step 6: join each board's components, which share only its total.

Convolving two components' counts gives those of the pair. A tree of pairs ends in one root a board,
where the interior takes the mines that are left. Going back down the tree gives each component the
weight of everything else.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln

from ....base.aliases import Floats, Indices, Mask
from ....base.cells import starts_of
from .sweep import LOG_FLOOR, Budget, LogCounts, OverBudget, floored

UNTILTED_CELLS = 490  # no layout of this many has a share below the floor
LEAST_EVIDENCE = 1e-120  # below this, the floor could show in an answer


class Whole(NamedTuple):
    posterior: Floats
    """The chance of each of the counts. The rest have an entry a board."""
    interior: tuple[Floats, Floats]
    """Its expected mines and safe cells."""
    layouts: Floats
    fewest: Indices
    most: Indices


def join(
    counts: LogCounts,
    board: Indices,
    unknown: Indices,
    interior: Indices,
    left: Indices | None,
    budget: Budget,
) -> Whole:
    """`board` is each component's. The others have an entry a board: `left` is its mines."""
    boards, (component, used, _) = len(interior), counts
    low, high = np.full(len(board), used.max(initial=0)), np.zeros(len(board), np.intp)
    np.minimum.at(low, component, used)
    np.maximum.at(high, component, used)
    fewest, most = (np.bincount(board, end, boards).astype(np.intp) for end in (low, high))
    posterior, half = np.ones(len(used)), np.full(boards, 0.5)
    if left is None:
        return Whole(posterior, (half, half), np.zeros(boards), fewest, most + interior)

    # Count only the mines beyond each component's fewest. One with a single count then drops out.
    counts, left = counts._replace(used=used - low[component]), left - fewest
    varies, is_large = (high > low)[component], unknown > UNTILTED_CELLS
    varying = LogCounts._make(array[varies] for array in counts)
    tilt = find_tilt(varying, board, interior, left, is_large)
    weights, scale = normalise(counts, tilt[board])

    level, entry = _leaves(varying, weights[varies], high - low + 1, board, boards)
    tree = []
    while len(level.board) > boards:
        tree.append(Pairing(level, budget))
        level = tree[-1].forward()
    evidence, outside, shares = _meet_interior(level, interior, left, tilt)
    if (is_lost := is_large & (evidence > 0) & (evidence < LEAST_EVIDENCE)).any():
        raise OverBudget(int(is_lost.argmax()))
    for pairing in reversed(tree):
        outside = pairing.backward(outside)

    divisor = np.where(evidence > 0, evidence, 1)
    joint = weights[varies] * outside[entry]
    posterior[varies] = floored(joint / divisor[board[varying.component]])
    untilt = np.bincount(board, scale, boards) + interior * np.logaddexp(0, tilt) - left * tilt
    layouts = np.where(evidence > 0, np.log(divisor) + untilt, -np.inf)
    return Whole(posterior, shares, layouts, fewest, most + interior)


def _leaves(
    counts: LogCounts, weights: Floats, length: Indices, board: Indices, boards: int
) -> tuple[Ragged, Indices]:
    """The components' weights as sequences, and where each count is among those."""
    leaves = np.flatnonzero(length > 1)
    bare = np.flatnonzero(np.bincount(board[leaves], minlength=boards) == 0)  # get a lone 1
    owner = np.concatenate((board[leaves], bare))
    lengths = np.concatenate((length[leaves], np.ones_like(bare)))
    order, start = owner.argsort(kind="stable"), np.empty_like(lengths)
    start[order] = starts_of(lengths[order])
    entry = start[(length > 1).cumsum()[counts.component] - 1] + counts.used
    values = np.zeros(lengths.sum())
    values[entry], values[start[len(leaves) :]] = weights, 1
    return Ragged(values, lengths[order], owner[order]), entry


def _meet_interior(
    roots: Ragged, cells: Indices, left: Indices, tilt: Floats
) -> tuple[Floats, Floats, tuple[Floats, Floats]]:
    """Each board's weight; the interior's for each root entry; and its mines and safe cells."""
    is_entry = np.arange(roots.length.max()) < roots.length[:, None]
    mines = left[:, None] - np.arange(is_entry.shape[1])
    outside, joint = binomials(cells, mines, tilt)[is_entry], np.zeros(mines.shape)
    joint[is_entry] = roots.values * outside
    shares = (joint * mines).sum(axis=1), (joint * (cells[:, None] - mines)).sum(axis=1)
    return joint.sum(axis=1), outside, shares


# Convolve each board's sequences two by two, and carry weights back down to them.

SHORT_PAIR = 400  # products, up to which listing them beats a call
PRODUCTS_A_STATE = 500  # for the budget


class Ragged(NamedTuple):
    """Sequences laid end to end, board by board."""

    values: Floats
    length: Indices
    board: Indices


class Pairing:
    """One level of the tree: each board's sequences two by two, and an odd one with a lone 1."""

    def __init__(self, level: Ragged, budget: Budget) -> None:
        sequences, index = np.bincount(level.board), np.arange(len(level.board))
        rank = index - starts_of(sequences)[level.board]
        one = np.flatnonzero(rank & 1 == 0)
        self.board = level.board[one]
        other = np.where(rank[one] + 1 < sequences[self.board], one + 1, len(index))
        self.values, length = np.append(level.values, 1), np.append(level.length, 1)
        start = starts_of(length)
        self.length = length[one] + length[other] - 1
        products = length[one] * length[other]
        if not budget.covers(int(products.sum()) // PRODUCTS_A_STATE + len(self.values)):
            raise OverBudget(int(np.bincount(self.board, products).argmax()))

        # Short pairs list all their products, and long ones go through `numpy.convolve`.
        spans = (
            (start[one], length[one]),
            (start[other], length[other]),
            (starts_of(self.length), self.length),
        )
        is_long = products > SHORT_PAIR
        self.long = [
            [slice(at[pair], at[pair] + size[pair]) for at, size in spans]
            for pair in is_long.nonzero()[0]
        ]
        products[is_long] = 0
        pair = np.arange(len(one)).repeat(products)
        i, j = np.divmod(np.arange(len(pair)) - starts_of(products)[pair], length[other][pair])
        self.short = [
            at[pair] + offset for (at, _), offset in zip(spans, (i, j, i + j), strict=True)
        ]

    def forward(self) -> Ragged:
        values, (one, other, both) = self.values, self.short
        sums = np.zeros(self.length.sum())
        np.add.at(sums, both, values[one] * values[other])
        for first, second, pair in self.long:
            sums[pair] = np.convolve(values[first], values[second])
        return Ragged(floored(sums), self.length, self.board)

    def backward(self, outside: Floats) -> Floats:
        """From the weight of everything outside each pair, that outside each of its two."""
        values, (one, other, both) = self.values, self.short
        sums, weights = np.zeros(len(values)), outside[both]
        np.add.at(sums, one, weights * values[other])
        np.add.at(sums, other, weights * values[one])
        for first, second, pair in self.long:
            sums[first] = np.correlate(outside[pair], values[second])
            sums[second] = np.correlate(outside[pair], values[first])
        return floored(sums[:-1])


# Counts as weights that stay in the range of floats, on a board of any size.
#
# Every layout has the same total, so weighting each mine by one factor, the *tilt*, changes no
# probability. On a large board it is chosen to make that total a likely one, so all that matters is
# far from underflow.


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
