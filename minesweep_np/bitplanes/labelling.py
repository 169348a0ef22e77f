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

import math
from typing import NamedTuple

import numpy as np

from ..base.aliases import Indices, Labels, Mask
from ..base.cells import gather, starts_of
from ..base.chunks import Plan
from ..base.threads import run
from .graphs import components
from .planes import (
    Plane,
    keep_bits,
    set_bits,
    set_columns,
    shift_east,
    shift_west,
    unpack,
    word_bits,
)


class Striping(NamedTuple):
    """The rows in a strip, and whether cells that meet at a corner are joined."""

    height: int
    diagonal: bool


ZERO_CELLS = Striping(height=4, diagonal=True)
ANY_CELLS = {4: Striping(height=2, diagonal=False), 8: Striping(height=2, diagonal=True)}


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


# Label a plane of any size, in bands whose graphs stay in cache.
#
# Each band's last strip is also the next band's first. Both see the same chains there in the same
# order, and pairing those up joins the bands' regions.

BAND_TILES = 2  # a band has as many columns, over all its strips, as this many tiles have cells
LEAST_BAND_STRIPS = 8  # or the shared strip would be most of a very wide board's band


def connected_to(seeds: Plane, cells: Plane, striping: Striping, plan: Plan) -> Plane:
    """The regions of `cells` that hold any of `seeds`."""
    spans, bands = _label_bands(cells, striping, plan)
    count, regions = _join(bands)
    wanted = np.zeros(count, bool)
    for span, band, region in zip(spans, bands, regions, strict=True):
        if seeds[span].max():
            wanted[region.take(band.regions_at(seeds[span] & cells[span]))] = True
    connected = np.empty_like(cells)

    def select(index: int) -> None:  # neighbours write the same words to their shared strip
        bands[index].select(wanted.take(regions[index]), out=connected[spans[index]])

    run(select, range(len(bands)), plan.workers)
    return connected


def count_regions(cells: Plane, striping: Striping, plan: Plan) -> Indices:
    """The number of regions on each board."""
    if cells.shape[1] == 1:
        _, bands = _label_bands(cells, striping, plan)
        count, _ = _join(bands)
        return np.array([count])
    return np.bincount(Strips(cells, striping).boards(), minlength=cells.shape[1])


def label_regions(cells: Plane, striping: Striping, out: Labels, plan: Plan) -> Indices:
    """Number each board's regions from 1, in the order of their first cells, and count them."""
    spans, bands = _label_bands(cells, striping, plan)
    count, regions = _join(bands)
    corners = _corners(cells, striping.diagonal)
    board = np.empty(count, np.intp)
    met = []  # the region of each corner, in reading order
    for span, band, region in zip(spans, bands, regions, strict=True):
        board[region] = band.boards()
        met.append(gather(region, band.regions_at(corners[span])))
    in_order = np.concatenate(met)
    first_met = np.full(count, len(in_order))
    np.minimum.at(first_met, in_order, np.arange(len(in_order)))

    order = (board * len(in_order) + first_met).argsort()
    counts = np.bincount(board, minlength=cells.shape[1])
    labels = np.empty(count, np.int32)
    labels[order] = np.arange(1, count + 1) - starts_of(counts).repeat(counts)

    def paint(index: int) -> None:  # a shared strip is left to the band below
        stop = spans[index + 1].start if index + 1 < len(spans) else None
        bands[index].paint(gather(labels, regions[index]), out[:, spans[index].start : stop])

    run(paint, range(len(bands)), plan.workers)
    return counts


def _corners(cells: Plane, diagonal: bool) -> Plane:
    """The cells that touch none to the west or above: each region's first, and few others."""
    west = shift_east(cells)
    corners = cells & ~west
    touched_from_below = (cells | west | shift_west(cells)) if diagonal else cells
    corners[1:] &= ~touched_from_below[:-1]
    return corners


def _label_bands(cells: Plane, striping: Striping, plan: Plan) -> tuple[list[slice], list[Strips]]:
    """The rows of each band, and its regions."""
    strips = BAND_TILES * plan.tile_cells // (cells[0].size * word_bits(cells))
    step = max(strips, LEAST_BAND_STRIPS) * striping.height
    tops = range(0, max(len(cells) - striping.height, 1), step)
    spans = [slice(top, top + step + striping.height) for top in tops]
    return spans, run(lambda span: Strips(cells[span], striping), spans, plan.workers)


def _join(bands: list[Strips]) -> tuple[int, list[Indices]]:
    """Count the whole plane's regions, and map each band's own numbers to theirs."""
    if len(bands) == 1:
        return bands[0].count, [np.arange(bands[0].count)]
    offsets = np.cumsum([0] + [band.count for band in bands])
    upper, lower = [], []
    for band, offset in zip(bands, offsets, strict=False):
        second, last = band.first_chains()[[1, -2]]
        lower.append(band.region[:second] + offset)
        upper.append(band.region[last:] + offset)
    count, regions = components(offsets[-1], np.concatenate(upper[:-1]), np.concatenate(lower[1:]))
    return count, np.split(regions, offsets[1:-1])
