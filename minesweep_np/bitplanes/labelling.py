"""Label a bit plane of any size, in bands whose graphs stay in cache.

band 0    strip 0   aa..bb      `strips` labels each band. A band's last strip is also the next
          strip 1   aa..bb      band's first. Both see the same chains there, in the same order,
band 1    strip 1   cc..cc      and pairing those up joins the bands' regions: a is c, and so
          strip 2   cccccc      is b.
"""

import numpy as np

from ..base.aliases import Indices, Labels
from ..base.cells import gather, starts_of
from ..base.chunks import Plan
from ..base.threads import run
from .graphs import components
from .planes import Plane, shift_east, shift_west, word_bits
from .strips import Striping, Strips

ZERO_CELLS = Striping(height=4, diagonal=True)
ANY_CELLS = {4: Striping(height=2, diagonal=False), 8: Striping(height=2, diagonal=True)}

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
