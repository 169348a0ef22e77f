"""Label the regions of a bit plane, a strip of rows at a time.

Within a strip, the cells of one column must be a single run, which is then connected. Any two
rows are such a strip. For zero cells four rows are: the other cells are a union of 3×3 squares,
so at least three of them lie between two runs of zeros.

A *chain* is a stretch of a strip's columns, each touching the last. Chains are the nodes of a
graph whose edges are the contacts between one strip's bottom row and the next one's top row.

    strip 0   aaaa...bb      Each letter is a cell of one chain. Here a and b both touch
              aaa....bb      c across the seam, so the graph has four nodes and two
              aa.....bb      edges, and the plane has two regions: abc, and d.
              aa....bbb
    strip 1   .ccccccc.
              ...cc....
              .........
              d........
"""

from typing import NamedTuple

import numpy as np

from ....base.cells import Indices, Mask
from ..storage.planes import Plane, lowest_bits, shift_east
from .graph import components


class Layout(NamedTuple):
    """The rows in a strip, and whether cells that meet at a corner are joined."""

    height: int
    diagonal: bool


ZERO_CELLS = Layout(height=4, diagonal=True)
ANY_CELLS = {4: Layout(height=2, diagonal=False), 8: Layout(height=2, diagonal=True)}


class Strips:
    """The regions of `cells`: words of a plane, shaped (strips, height, words)."""

    def __init__(self, cells: Plane, diagonal: bool) -> None:
        self.cells = cells
        _, height, words = cells.shape
        rows = cells.swapaxes(0, 1).copy().reshape(height, -1)  # all first rows, all second...
        west = shift_east(rows, words > 1)  # each cell's western neighbour
        touching = west.copy()
        if diagonal:
            touching[1:] |= west[:-1]
            touching[:-1] |= west[1:]
        touching &= rows

        # One bit for each column of each strip: it continues a chain, starts one, or is empty.
        self.links: Plane = np.bitwise_or.reduce(touching)
        self.starts: Plane = np.bitwise_or.reduce(rows) ^ self.links
        # For each word, and for the end, the number of the last chain to start before it.
        self.last_chain: Indices = np.concatenate(([-1], np.bitwise_count(self.starts))).cumsum()

        above, below = rows[-1, :-words], rows[0, words:]
        above_west, below_west = west[-1, :-words], west[0, words:]
        contact = above & below
        if diagonal:
            contact |= (above & below_west) | (below & above_west)
        contact &= ~(above_west & below_west)  # one bit for each stretch of contact
        word, bit = _each_bit(_first_of_each_pair(contact, self.starts, rows, words))
        upper, lower = self._chains(rows[-1], word, bit), self._chains(rows[0], word + words, bit)
        self.count, self.region = components(int(self.last_chain[-1]) + 1, upper, lower)

    def first_chains(self) -> Indices:
        """The number of each strip's first chain, and after them the number of chains."""
        return self.last_chain[:: self.cells.shape[2]] + 1

    def regions_at(self, seeds: Plane) -> Indices:
        """The regions, with repeats, that hold `seeds`, which are some of the cells."""
        columns = np.bitwise_or.reduce(seeds, axis=1).ravel()
        regions: Indices = self.region.take(self._chains(columns, *_each_bit(columns)))
        return regions

    def select(self, wanted: Mask) -> Plane:
        """The cells of the `wanted` regions."""
        if not wanted.any():
            return np.zeros_like(self.cells)
        chosen = wanted.take(self.region)
        starts = np.zeros_like(self.starts)
        first_chain = self.last_chain + 1
        for rank, (word, bit) in enumerate(lowest_bits(self.starts)):
            bit *= chosen[rank:].take(first_chain.take(word))
            starts[word] = starts.take(word) | bit
        # Adding one to the bottom of a run of links clears the whole run. A run's bottom
        # follows its chain's start, or is the first bit of a word that the chain flows into.
        bottoms = ((starts << 1) | chosen.take(self.last_chain[:-1])) & self.links
        columns = starts | (self.links & ~(self.links + bottoms))
        return self.cells & columns.reshape(len(self.cells), 1, -1)

    def _chains(self, row: Plane, word: Indices, bit: Plane) -> Indices:
        """The chain of each given cell of `row` or, if that is clear, of the cell to its west."""
        starts = row.take(word) & bit
        starts |= bit - 1
        starts &= self.starts.take(word)
        chains: Indices = self.last_chain.take(word)
        chains += np.bitwise_count(starts)
        return chains


def _first_of_each_pair(contacts: Plane, starts: Plane, rows: Plane, words: int) -> Plane:
    """Drop the contacts that, within a word, join the same two chains as the one before."""
    upper, lower = starts[:-words], starts[words:]
    # A chain that starts away from the seam has no contact there until its second column.
    away = (upper & ~rows[-1, :-words]) | (lower & ~rows[0, words:])
    changes = (upper & rows[-1, :-words]) | (lower & rows[0, words:]) | (away << 1) | 1
    gaps = ~contacts
    carried: Plane = gaps + (changes & gaps)  # a carry runs through a gap to the next contact
    carried |= changes
    return contacts & carried


def _each_bit(words: Plane) -> tuple[Indices, Plane]:
    """For each set bit, in no order, the index of its word and a word with that bit alone."""
    indices, bits = zip(*lowest_bits(words), strict=True)
    return np.concatenate(indices), np.concatenate(bits)
