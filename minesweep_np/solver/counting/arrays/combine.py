"""Step 6: join each board's components, which share only its total.

Convolving two components' counts gives those of the pair:

    mines used     0  1  2  3
    component A    .  2  1  .
    component B    1  3  .  .
    together       .  2  7  3

A tree of pairs ends in one root a board, where the interior takes the mines that are left. Going
back down the tree gives each component the weight of everything else.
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
    boards = len(interior)
    component, used, _ = counts
    low = np.full(len(board), used.max(initial=0))
    high = np.zeros(len(board), np.intp)
    np.minimum.at(low, component, used)
    np.maximum.at(high, component, used)
    fewest, most = (np.bincount(board, end, boards).astype(np.intp) for end in (low, high))
    posterior, half = np.ones(len(used)), np.full(boards, 0.5)
    if left is None:
        return Whole(posterior, (half, half), np.zeros(boards), fewest, most + interior)

    # Count only the mines beyond each component's fewest. One with a single count then drops out.
    counts = counts._replace(used=used - low[component])
    left = left - fewest
    varies = (high > low)[component]
    is_large = unknown > UNTILTED_CELLS
    varying = LogCounts._make(array[varies] for array in counts)
    tilt = find_tilt(varying, board, interior, left, is_large)
    weights, scale = normalise(counts, tilt[board])

    level, entry = _leaves(varying, weights[varies], high - low + 1, board, boards)
    tree = []
    while len(level.board) > boards:
        tree.append(Pairing(level, budget))
        level = tree[-1].forward()
    evidence, outside, shares = _meet_interior(level, interior, left, tilt)
    is_imprecise = is_large & (evidence > 0) & (evidence < LEAST_EVIDENCE)
    if is_imprecise.any():
        raise OverBudget(int(is_imprecise.argmax()))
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
    order = owner.argsort(kind="stable")
    start = np.empty_like(lengths)
    start[order] = starts_of(lengths[order])
    leaf_of_component = (length > 1).cumsum() - 1
    entry = start[leaf_of_component[counts.component]] + counts.used
    values = np.zeros(lengths.sum())
    values[entry] = weights
    values[start[len(leaves) :]] = 1
    return Ragged(values, lengths[order], owner[order]), entry


def _meet_interior(
    roots: Ragged, cells: Indices, left: Indices, tilt: Floats
) -> tuple[Floats, Floats, tuple[Floats, Floats]]:
    """Each board's weight; the interior's for each root entry; and its mines and safe cells."""
    is_entry = np.arange(roots.length.max()) < roots.length[:, None]
    mines = left[:, None] - np.arange(is_entry.shape[1])
    outside = binomials(cells, mines, tilt)[is_entry]
    joint = np.zeros(mines.shape)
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
        self.values = np.append(level.values, 1)  # the lone 1 is a last sequence
        length = np.append(level.length, 1)
        lone_one = len(level.board)

        sequences = np.bincount(level.board)
        rank = np.arange(len(level.board)) - starts_of(sequences)[level.board]
        firsts = np.flatnonzero(rank % 2 == 0)
        self.board = level.board[firsts]
        seconds = np.where(rank[firsts] + 1 < sequences[self.board], firsts + 1, lone_one)
        self.length = length[firsts] + length[seconds] - 1
        products = length[firsts] * length[seconds]
        if not budget.covers(int(products.sum()) // PRODUCTS_A_STATE + len(self.values)):
            raise OverBudget(int(np.bincount(self.board, products).argmax()))

        # Where each pair's first sequence is, its second, and their convolution.
        start = starts_of(length)
        starts = start[firsts], start[seconds], starts_of(self.length)
        lengths = length[firsts], length[seconds], self.length

        # Long pairs go through `numpy.convolve`, as three slices each.
        is_long = products > SHORT_PAIR
        self.long = [
            [
                slice(at[pair], at[pair] + size[pair])
                for at, size in zip(starts, lengths, strict=True)
            ]
            for pair in np.flatnonzero(is_long)
        ]
        # Short pairs list all their products, as three arrays of indices.
        products[is_long] = 0
        pair = np.arange(len(firsts)).repeat(products)
        i, j = np.divmod(np.arange(len(pair)) - starts_of(products)[pair], length[seconds][pair])
        self.short = [at[pair] + offset for at, offset in zip(starts, (i, j, i + j), strict=True)]

    def forward(self) -> Ragged:
        values = self.values
        firsts, seconds, pairs = self.short
        sums = np.zeros(self.length.sum())
        np.add.at(sums, pairs, values[firsts] * values[seconds])
        for first, second, pair in self.long:
            sums[pair] = np.convolve(values[first], values[second])
        return Ragged(floored(sums), self.length, self.board)

    def backward(self, outside: Floats) -> Floats:
        """From the weight of everything outside each pair, that outside each of its two."""
        values = self.values
        firsts, seconds, pairs = self.short
        weights = outside[pairs]
        sums = np.zeros(len(values))
        np.add.at(sums, firsts, weights * values[seconds])
        np.add.at(sums, seconds, weights * values[firsts])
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
    steps[:, 1:] = (ratios * (kept[:, 1:] < kept[:, :-1])).cumsum(axis=1)
    start = gammaln(cells + 1) - gammaln(first + 1) - gammaln(cells - first + 1)
    start += first * tilt - cells * np.logaddexp(0, tilt)
    chances: Floats = np.exp((start + steps).clip(min=LOG_FLOOR)) * (kept == mines)
    return chances
