"""Step 6: join each board's components, which share only its total.

Convolving two components' counts gives those of the pair. A tree of pairs ends in one root a board,
where the interior takes the mines that are left. Going back down the tree gives each component the
weight of everything else.

Every layout has the same total, so weighting each mine by one factor changes no probability. On a
large board the factor is chosen to make that total a likely one, which keeps all that matters in
the range of floats. Whatever is possible is kept above a floor, so zero always means impossible.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln

from ...base.cells import Floats, Indices, Mask
from .budget import Budget, OverBudget

FLOOR = 1e-150  # the product of two is still a normal float
LOG_FLOOR = np.log(FLOOR)
UNTILTED_CELLS = 490  # no layout of this many has a share below the floor
LEAST_EVIDENCE = 1e-120  # below this, the floor could show in an answer
SHORT_PAIR, PRODUCTS_A_STATE = 400, 500


class Counts(NamedTuple):
    component: Indices
    used: Indices
    log_layouts: Floats


class Whole(NamedTuple):
    posterior: Floats
    """The chance of each of the counts. The rest have an entry a board."""
    interior: tuple[Floats, Floats]
    """Its expected mines and safe cells."""
    layouts: Floats
    fewest: Indices
    most: Indices


class Ragged(NamedTuple):
    """Sequences laid end to end, board by board."""

    values: Floats
    length: Indices
    board: Indices


def floored(values: Floats) -> Floats:
    raised: Floats = np.maximum(values, FLOOR * (values > 0))
    return raised


def join(
    counts: Counts,
    board: Indices,
    unknown: Indices,
    interior: Indices,
    left: Indices | None,
    budget: Budget,
) -> Whole:
    """`board` is each component's. The others have an entry a board: `left` is its mines."""
    boards, (component, used, logs) = len(interior), counts
    low, high = np.full(len(board), used.max(initial=0)), np.zeros(len(board), np.intp)
    np.minimum.at(low, component, used)
    np.maximum.at(high, component, used)
    fewest, most = (np.bincount(board, end, boards).astype(np.intp) for end in (low, high))
    if left is None:
        half = np.full(boards, 0.5)
        return Whole(np.ones(len(used)), (half, half), np.zeros(boards), fewest, most + interior)

    extra, left = used - low.take(component), left - fewest
    counts, varies = Counts(component, extra, logs), (high > low).take(component)
    varying = Counts._make(array[varies] for array in counts)
    tilt = _tilt(varying, board, interior, left, unknown > UNTILTED_CELLS)
    weights, scale = _normalise(counts, tilt.take(board))

    # A component with one count changes nothing. A board with no other gets a lone 1 as its root.
    leaves = np.flatnonzero(high > low)
    bare = np.flatnonzero(np.bincount(board.take(leaves), minlength=boards) == 0)
    owner = np.concatenate((board.take(leaves), bare))
    length = np.concatenate(((high - low + 1).take(leaves), np.ones_like(bare)))
    order, start = owner.argsort(kind="stable"), np.empty_like(length)
    start[order] = _starts(length.take(order))
    low[leaves] = start[: len(leaves)]
    entry, values = low.take(varying.component) + varying.used, np.zeros(length.sum())
    values[entry], values[start[len(leaves) :]] = weights[varies], 1

    level, tree = Ragged(values, length.take(order), owner.take(order)), []
    while len(level.board) > boards:
        tree.append(Pairing(level, budget))
        level = tree[-1].forward()

    is_entry = np.arange(level.length.max()) < level.length[:, None]
    within = left[:, None] - np.arange(is_entry.shape[1])
    rest = _binomials(interior, within, tilt)
    joint = np.zeros(rest.shape)
    joint[is_entry] = level.values * (outside := rest[is_entry])
    evidence = joint.sum(axis=1)
    if (is_lost := (evidence > 0) & (evidence < LEAST_EVIDENCE) & (unknown > UNTILTED_CELLS)).any():
        raise OverBudget(int(is_lost.argmax()))
    for pairing in reversed(tree):
        outside = pairing.backward(outside)

    posterior, divisor = np.ones(len(used)), np.where(evidence > 0, evidence, 1)
    posterior[varies] = floored(
        weights[varies] * outside.take(entry) / divisor.take(board.take(varying.component))
    )
    layouts: Floats = np.log(divisor) + np.bincount(board, scale, boards)
    layouts += interior * np.logaddexp(0, tilt) - left * tilt
    layouts[evidence == 0] = -np.inf
    shares = (joint * within).sum(axis=1), (joint * (interior[:, None] - within)).sum(axis=1)
    return Whole(posterior, shares, layouts, fewest, most + interior)


class Pairing:
    """One level of the tree: each board's sequences two by two, and an odd one with a lone 1."""

    def __init__(self, level: Ragged, budget: Budget) -> None:
        sequences, index = np.bincount(level.board), np.arange(len(level.board))
        rank = index - _starts(sequences).take(level.board)
        one = np.flatnonzero(rank & 1 == 0)
        self.board = level.board.take(one)
        other = np.where(rank.take(one) + 1 < sequences.take(self.board), one + 1, len(index))
        self.values, length = np.append(level.values, 1), np.append(level.length, 1)
        start = _starts(length)
        self.length = length[one] + length[other] - 1
        products = length[one] * length[other]
        if not budget.covers(int(products.sum()) // PRODUCTS_A_STATE + len(self.values)):
            raise OverBudget(int(np.bincount(self.board, products).argmax()))

        # Short pairs list all their products, and long ones go through `numpy.convolve`.
        spans = (
            (start[one], length[one]),
            (start[other], length[other]),
            (_starts(self.length), self.length),
        )
        is_long = products > SHORT_PAIR
        self.long = [
            [slice(at[pair], at[pair] + size[pair]) for at, size in spans]
            for pair in is_long.nonzero()[0]
        ]
        products[is_long] = 0
        pair = np.arange(len(one)).repeat(products)
        i, j = np.divmod(
            np.arange(len(pair)) - _starts(products).take(pair), length[other].take(pair)
        )
        self.short = [
            at.take(pair) + offset for (at, _), offset in zip(spans, (i, j, i + j), strict=True)
        ]

    def forward(self) -> Ragged:
        values, (one, other, both) = self.values, self.short
        sums = np.zeros(self.length.sum())
        np.add.at(sums, both, values.take(one) * values.take(other))
        for first, second, pair in self.long:
            sums[pair] = np.convolve(values[first], values[second])
        return Ragged(floored(sums), self.length, self.board)

    def backward(self, outside: Floats) -> Floats:
        """From the weight of everything outside each pair, that outside each of its two."""
        values, (one, other, both) = self.values, self.short
        sums, weights = np.zeros(len(values)), outside.take(both)
        np.add.at(sums, one, weights * values.take(other))
        np.add.at(sums, other, weights * values.take(one))
        for first, second, pair in self.long:
            sums[first] = np.correlate(outside[pair], values[second])
            sums[second] = np.correlate(outside[pair], values[first])
        return floored(sums[:-1])


def _starts(lengths: Indices) -> Indices:
    starts: Indices = lengths.cumsum() - lengths
    return starts


def _normalise(counts: Counts, tilt: Floats) -> tuple[Floats, Floats]:
    """Each component's tilted counts as shares of their sum, and the logarithm of that."""
    logs = counts.log_layouts + counts.used * tilt.take(counts.component)
    largest = np.full(len(tilt), -1e300)
    np.maximum.at(largest, counts.component, logs)
    weights = np.exp((logs - largest.take(counts.component)).clip(min=LOG_FLOOR))
    sums = np.bincount(counts.component, weights, len(tilt)).clip(min=1)
    return weights / sums.take(counts.component), largest + np.log(sums)


def _tilt(counts: Counts, board: Indices, interior: Indices, left: Indices, wanted: Mask) -> Floats:
    """The logarithm of each board's factor, bisected until the mines expected are those `left`."""
    angle, reach = np.zeros(len(left)), 4.0  # through sinh, which is fine near 0 and reaches far
    owner = board.take(counts.component)
    while wanted.any() and reach > 1e-9:
        tilt = np.sinh(angle)
        mines = _normalise(counts, tilt.take(board))[0] * counts.used
        excess = np.bincount(owner, mines, len(left)) + interior * expit(tilt) - left
        wanted = wanted & (
            abs(excess) > 0.5 + np.sqrt(np.minimum(left, interior - left).clip(0)) / 2
        )
        angle, reach = angle - reach * np.sign(excess) * wanted, reach / 2
    return np.sinh(angle)


def _binomials(cells: Indices, mines: Indices, tilt: Floats) -> Floats:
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
