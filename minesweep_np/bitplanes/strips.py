"""Find the regions of a bit plane, a strip of rows at a time.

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

import math
from typing import NamedTuple

import numpy as np

from ..base.aliases import Indices, Labels, Mask
from ..base.cells import gather
from .carries import before_and_at, first_from_each, runs_from
from .graphs import components
from .planes import Plane, keep_bits, set_bits, set_columns, shift_east, unpack, word_bits


class Striping(NamedTuple):
    """The rows in a strip, and whether cells that meet at a corner are joined."""

    height: int
    diagonal: bool


class Strips:
    """The regions of some rows of a plane."""

    def __init__(self, cells: Plane, striping: Striping) -> None:
        self.cells = cells
        self.height = striping.height
        self.words = cells[0].size  # in a row of the plane
        tops, bottoms, contacts = self._find_chains(striping.diagonal)
        chains, upper, lower = self._graph(tops, bottoms, contacts)
        # The number of regions, and the region of each chain.
        self.count, self.region = components(chains, upper, lower)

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
        # A chosen chain goes on after its start, or flows into a word at its first bit.
        flows_in = gather(chosen, self.last_chain[:-1])
        first_links = ((starts << 1) | flows_in) & self.links
        kept = (starts | runs_from(first_links, self.links)).reshape(-1, *out.shape[1:])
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
        # Copied first, since a product of two types would be far slower.
        rows[...] = cells[: len(rows), :, :cols].view(np.uint8)
        for index in range(self.height):
            nth_rows = rows[index :: self.height]
            nth_rows *= by_column[: len(nth_rows), :, :cols]

    def _by_row(self) -> Plane:
        """The strips' first rows, flat, then their second rows, and so on."""
        plane = self.cells
        strips = math.ceil(len(plane) / self.height)
        rows = np.zeros((self.height, strips, *plane.shape[1:]), plane.dtype)
        for index, row in enumerate(rows):
            nth_rows = plane[index :: self.height]
            row[: len(nth_rows)] = nth_rows
        return rows.reshape(self.height, -1)

    def _find_chains(self, diagonal: bool) -> tuple[Plane, Plane, Plane]:
        """Return the strips' top rows, their bottom rows, and the contacts between them."""
        rows = self._by_row()
        words = self.words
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
        """The chain of each given cell of `row` or, if that is clear, of the cell to its west.

        Chains are numbered in order, so that is a count of the starts up to there.
        """
        starts = before_and_at(bit, gather(row, word))
        starts &= gather(self.starts, word)
        chains: Indices = gather(self.last_chain, word)
        chains += np.bitwise_count(starts)
        return chains


def _first_of_each_pair(contacts: Plane, starts: Plane, rows: Plane, words: int) -> Plane:
    """Drop the contacts that, within a word, join the same two chains as the one before."""
    upper, lower = starts[:-words], starts[words:]
    # The pair can change only where a chain starts, above or below, or where a word does.
    # A chain that starts away from the seam has no contact there until its second column.
    away = (upper & ~rows[-1, :-words]) | (lower & ~rows[0, words:])
    changes = (upper & rows[-1, :-words]) | (lower & rows[0, words:]) | (away << 1) | 1
    return first_from_each(changes, contacts)
