"""Label the regions of a bit plane, a strip of rows at a time.

Within a strip, the cells of one column must be a single run, which is then connected. Any two
rows are such a strip. For zero cells four rows are: the other cells are a union of 3×3 squares,
so at least three of them lie between two runs of zeros.

A *chain* is a stretch of a strip's columns, each touching the last. Chains are the nodes of a
graph whose edges are the contacts between one strip's bottom row and the next one's top row.
"""

from typing import NamedTuple

import numpy as np

from ...cells import Indices, Mask
from .graph import components
from .planes import Plane, from_bools, shift_east, to_bools, word_bits


class Layout(NamedTuple):
    """The rows in a strip, and whether cells that meet at a corner are joined."""

    height: int
    diagonal: bool


ZERO_CELLS = Layout(height=4, diagonal=True)
ANY_CELLS = {4: Layout(height=2, diagonal=False), 8: Layout(height=2, diagonal=True)}


class Strips:
    """The regions of some whole strips, given as a (rows, words) array."""

    def __init__(self, cells: Plane, layout: Layout) -> None:
        self.cells = cells.reshape(-1, layout.height, cells.shape[1])
        words = cells.shape[1]
        rows = self._by_row(cells)
        west = shift_east(rows, words > 1)  # each cell's western neighbour
        reach = west
        if layout.diagonal:
            reach = west.copy()
            reach[1:] |= west[:-1]
            reach[:-1] |= west[1:]
        # One bit for each column of each strip: it continues a chain, starts one, or is empty.
        self.links: Plane = np.bitwise_or.reduce(rows & reach)
        self.starts: Plane = np.bitwise_or.reduce(rows) ^ self.links
        # The last chain to start before each word, and after them the last of all.
        self.last_chain = np.empty(len(self.starts) + 1, np.intp)
        self.last_chain[0], self.last_chain[1:] = -1, np.bitwise_count(self.starts)
        self.last_chain.cumsum(out=self.last_chain)

        above, below = (-1, slice(None, -words)), (0, slice(words, None))
        contacts = _contacts(rows[above], west[above], rows[below], west[below], layout.diagonal)
        word, bit = _set_bits(contacts)
        upper, lower = self._chains(rows[-1], word, bit), self._chains(rows[0], word + words, bit)
        self.count, self.region = components(int(self.last_chain[-1]) + 1, upper, lower)

    def first_chains(self) -> Indices:
        """The number of each strip's first chain, and after them the number of chains."""
        return self.last_chain[:: self.cells.shape[2]] + 1

    def regions_at(self, seeds: Plane) -> Indices:
        """The regions, with repeats, that hold `seeds`, which are some of the cells."""
        if not seeds.any():
            return np.empty(0, np.intp)
        columns = np.bitwise_or.reduce(self._by_row(seeds))
        return self.region.take(self._chains(columns, *_set_bits(columns)))

    def select(self, wanted: Mask, out: Plane) -> None:
        """Write the cells of the `wanted` regions into `out`, a clear array like `cells`."""
        if not wanted.any():
            return
        chosen = wanted.take(self.region)
        starts = to_bools(self.starts)
        starts[starts.nonzero()[0]] = chosen
        seeds = from_bools(starts, self.starts)
        # Adding one to the bottom of a run of links clears the whole run. A run's bottom
        # follows its chain's start, or is the first bit of a word that the chain flows into.
        bottoms = ((seeds + seeds) | chosen.take(self.last_chain[:-1])) & self.links
        columns = seeds | (self.links & ~(self.links + bottoms))
        columns = columns.reshape(len(self.cells), 1, -1)
        np.bitwise_and(self.cells, columns, out=out.reshape(self.cells.shape))

    def _by_row(self, cells: Plane) -> Plane:
        """Every strip's first row end to end, then every second row, and so on."""
        rows = cells.reshape(self.cells.shape).swapaxes(0, 1)
        return np.ascontiguousarray(rows).reshape(len(rows), -1)

    def _chains(self, row: Plane, word: Indices, bit: Plane) -> Indices:
        """The chain of each given cell of `row` or, if that is clear, of the cell to its west."""
        so_far = (bit - 1) | (bit & row.take(word))
        chains: Indices = self.last_chain.take(word)
        chains += np.bitwise_count(self.starts.take(word) & so_far)
        return chains


def _contacts(
    above: Plane, above_west: Plane, below: Plane, below_west: Plane, diagonal: bool
) -> Plane:
    """A bit where each stretch of contact between two rows begins."""
    if diagonal:
        return (
            (above | above_west)
            & (below | below_west)
            & (above | below)
            & ~(above_west & below_west)
        )
    return above & below & ~(above_west & below_west)


def _set_bits(words: Plane) -> tuple[Indices, Plane]:
    """For each set bit, the index of its word and a word with that bit alone."""
    positions = to_bools(words).nonzero()[0]
    bits = word_bits(words)
    within = positions.astype(words.dtype) & (bits - 1)
    return positions >> (bits.bit_length() - 1), words.dtype.type(1) << within
