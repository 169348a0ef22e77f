r"""Convolve all of each board's components, two by two, and carry weights back down to them.

The convolution of two components' counts gives those of the pair:

    mines used     0  1  2  3              root
    component A    .  2  1  .             /    \
    component B    1  3  .  .           A*B    C*1       An odd one out is paired with a lone 1,
    together       .  2  7  3           / \     |        which changes nothing.
                                       A   B    C

Each level is one set of calls, for all the boards. Going down, each entry gets the weight of
everything *outside* it: that of its pair's outside, correlated with its partner.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....base.aliases import Floats, Indices
from ....base.cells import starts_of
from .budget import Budget, OverBudget
from .weights import LogCounts, floored

SHORT_PAIR = 400  # products, up to which listing them beats a call
PRODUCTS_A_STATE = 500  # for the budget


class Ragged(NamedTuple):
    """Sequences laid end to end, board by board."""

    values: Floats
    length: Indices
    """How many values each sequence has."""
    board: Indices
    """The board that each sequence belongs to."""


class Tree:
    """Its `roots` have one sequence a board: the convolution of all its leaves."""

    def __init__(self, leaves: Ragged, boards: int, budget: Budget) -> None:
        self.levels: list[Pairing] = []
        self.roots = leaves
        while len(self.roots.board) > boards:
            self.levels.append(Pairing(self.roots, budget))
            self.roots = self.levels[-1].forward()

    def outside_leaves(self, outside_roots: Floats) -> Floats:
        outside = outside_roots
        for level in reversed(self.levels):
            outside = level.backward(outside)
        return outside


def to_leaves(
    counts: LogCounts, weights: Floats, length: Indices, board: Indices, boards: int
) -> tuple[Ragged, Indices]:
    """A sequence for each component whose `length` is over 1, and each count's place in those.

    `board` is each component's. A board with no such component gets a lone 1.
    """
    leaves = np.flatnonzero(length > 1)
    bare_boards = np.flatnonzero(np.bincount(board[leaves], minlength=boards) == 0)
    owner = np.concatenate((board[leaves], bare_boards))
    lengths = np.concatenate((length[leaves], np.ones_like(bare_boards)))
    by_board = owner.argsort(kind="stable")
    start = np.empty_like(lengths)
    start[by_board] = starts_of(lengths[by_board])

    leaf_of_component = (length > 1).cumsum() - 1
    places = start[leaf_of_component[counts.component]] + counts.used
    values = np.zeros(lengths.sum())
    values[places] = weights
    values[start[len(leaves) :]] = 1
    return Ragged(values, lengths[by_board], owner[by_board]), places


class Pairing:
    """One level of the tree: each board's sequences two by two, and an odd one with a lone 1."""

    def __init__(self, level: Ragged, budget: Budget) -> None:
        self.values = np.append(level.values, 1)  # the lone 1 is a last sequence
        length = np.append(level.length, 1)
        start = starts_of(length)
        firsts, seconds = _two_by_two(level.board, lone_one=len(level.board))
        self.board = level.board[firsts]
        self.length = length[firsts] + length[seconds] - 1
        products = length[firsts] * length[seconds]
        if not budget.covers(int(products.sum()) // PRODUCTS_A_STATE + len(self.values)):
            raise OverBudget(int(np.bincount(self.board, products).argmax()))

        first = _Spans(start[firsts], length[firsts])
        second = _Spans(start[seconds], length[seconds])
        both = _Spans(starts_of(self.length), self.length)
        is_long = products > SHORT_PAIR
        # Long pairs go through `numpy.convolve`, and short ones list all their products.
        self.long = [(first[pair], second[pair], both[pair]) for pair in np.flatnonzero(is_long)]
        self.short = _each_product(first, second, both, np.where(is_long, 0, products))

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


def _two_by_two(board: Indices, lone_one: int) -> tuple[Indices, Indices]:
    """The first and the second sequence of each pair. No pair spans two boards."""
    sequences = np.bincount(board)
    rank = np.arange(len(board)) - starts_of(sequences)[board]
    firsts = np.flatnonzero(rank % 2 == 0)
    has_partner = rank[firsts] + 1 < sequences[board[firsts]]
    return firsts, np.where(has_partner, firsts + 1, lone_one)


@dataclass
class _Spans:
    """Where one sequence of each pair lies among the flat values."""

    start: Indices
    length: Indices

    def __getitem__(self, pair: np.intp) -> slice:
        return slice(self.start[pair], self.start[pair] + self.length[pair])


def _each_product(
    first: _Spans, second: _Spans, both: _Spans, products: Indices
) -> tuple[Indices, Indices, Indices]:
    """Entry i of a first, times entry j of its second, goes to entry i + j. All three, as flat."""
    pair = np.arange(len(products)).repeat(products)
    i, j = np.divmod(np.arange(len(pair)) - starts_of(products)[pair], second.length[pair])
    return first.start[pair] + i, second.start[pair] + j, both.start[pair] + i + j
