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

from ...base.cells import Indices, Labels, Mask, gather
from ..planes import Plane, keep_bits, set_bits, set_columns, shift_east, unpack, word_bits
from .graph import components


class Layout(NamedTuple):
    """The rows in a strip, and whether cells that meet at a corner are joined."""

    height: int
    diagonal: bool


ZERO_CELLS = Layout(height=4, diagonal=True)
ANY_CELLS = {4: Layout(height=2, diagonal=False), 8: Layout(height=2, diagonal=True)}


class Strips:
    """The regions of some rows of a plane."""

    def __init__(self, cells: Plane, layout: Layout) -> None:
        self.cells, self.height, self.words = cells, layout.height, cells[0].size
        self.count, self.region = components(*self._graph(*self._find_chains(layout.diagonal)))

    def first_chains(self) -> Indices:
        """The number of each strip's first chain, and after them the number of chains."""
        return self.last_chain[:: self.words] + 1

    def boards(self) -> Indices:
        """The board of each region."""
        _, boards, words = self.cells.shape
        if boards == 1:
            return np.zeros(self.count, np.intp)
        chains = np.diff(self.last_chain[::words])  # of each board in each strip
        board = np.empty(self.count, np.intp)
        board[self.region] = np.resize(np.arange(boards), len(chains)).repeat(chains)
        return board

    def regions_at(self, seeds: Plane) -> Indices:
        """The regions, with repeats, that hold `seeds`, which are some of the cells."""
        word, bit = set_bits(seeds.ravel())
        row, word = np.divmod(word, self.words)
        word += row // self.height * self.words
        return gather(self.region, self._chains(self.starts, word, bit))

    def select(self, wanted: Mask, out: Plane) -> None:
        """Write the cells of the `wanted` regions."""
        if not wanted.any():
            out[...] = 0
            return
        chosen = gather(wanted, self.region)
        starts = keep_bits(self.starts, chosen)
        # Adding one to the bottom of a run of links clears the whole run. A run's bottom
        # follows its chain's start, or is the first bit of a word that the chain flows into.
        bottoms = ((starts << 1) | gather(chosen, self.last_chain[:-1])) & self.links
        kept = (starts | (self.links & ~(self.links + bottoms))).reshape(-1, *out.shape[1:])
        np.bitwise_and(self.cells, kept.repeat(self.height, axis=0)[: len(out)], out=out)

    def paint(self, labels: Labels, out: Labels) -> None:
        """Write each region's label on its cells, and 0 elsewhere, into (boards, rows, cols)."""
        starts = set_columns(self.starts)
        lengths = np.diff(starts, prepend=0, append=len(self.starts) * word_bits(self.starts))
        by_chain = np.concatenate((np.zeros(1, np.int32), gather(labels, self.region)))
        boards, _, cols = out.shape
        # A chain's label runs on to the next chain, over columns that have no cell.
        cells = unpack(self.cells).reshape(len(self.cells), boards, -1)
        by_column = by_chain.repeat(lengths).reshape(-1, *cells.shape[1:])
        rows = out.swapaxes(0, 1)
        rows[...] = cells[: len(rows), :, :cols].view(
            np.uint8
        )  # a product of two types would be far slower
        for index in range(self.height):
            some = rows[index :: self.height]
            some *= by_column[: len(some), :, :cols]

    def _by_row(self) -> Plane:
        """The strips' first rows, flat, then their second rows, and so on."""
        plane = self.cells
        rows = np.zeros((self.height, -(-len(plane) // self.height), *plane.shape[1:]), plane.dtype)
        for index, row in enumerate(rows):
            some = plane[index :: self.height]
            row[: len(some)] = some
        return rows.reshape(self.height, -1)

    def _find_chains(self, diagonal: bool) -> tuple[Plane, Plane, Plane]:
        """Return the strips' top rows, their bottom rows, and the contacts between them."""
        rows, words = self._by_row(), self.words
        west = shift_east(rows)  # each cell's western neighbour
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
        contacts = above & below
        if diagonal:
            contacts |= (above & below_west) | (below & above_west)
        contacts &= ~(above_west & below_west)  # one bit for each stretch of contact
        return rows[0], rows[-1], _first_of_each_pair(contacts, self.starts, rows, words)

    def _graph(self, tops: Plane, bottoms: Plane, contacts: Plane) -> tuple[int, Indices, Indices]:
        """The number of chains, and the upper and the lower chain of each contact."""
        word, bit = set_bits(contacts)
        upper = self._chains(bottoms, word, bit)
        word += self.words
        return int(self.last_chain[-1]) + 1, upper, self._chains(tops, word, bit)

    def _chains(self, row: Plane, word: Indices, bit: Plane) -> Indices:
        """The chain of each given cell of `row` or, if that is clear, of the cell to its west."""
        starts = gather(row, word) & bit
        starts |= bit - 1
        starts &= gather(self.starts, word)
        chains: Indices = gather(self.last_chain, word)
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
