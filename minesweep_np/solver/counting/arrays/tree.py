"""Convolve each board's sequences two by two, and carry weights back down to them."""

from typing import NamedTuple

import numpy as np

from ....base.cells import Floats, Indices, starts_of
from .budget import Budget, OverBudget
from .weights import floored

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
