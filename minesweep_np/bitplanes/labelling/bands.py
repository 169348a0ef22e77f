"""Label a plane of any size, in bands whose graphs stay in cache.

Each band's last strip is also the next band's first. Both see the same chains there in the same
order, and pairing those up joins the bands' regions.
"""

import numpy as np

from ...base.cells import Indices
from ...base.chunks import Plan
from ...base.threads import run
from ..planes import Plane, word_bits
from .graph import components
from .strips import Layout, Strips

BAND_TILES = 2  # a band has as many columns, over all its strips, as this many tiles have cells
LEAST_BAND_STRIPS = 8  # or the shared strip would be most of a very wide board's band


def connected_to(seeds: Plane, cells: Plane, layout: Layout, plan: Plan) -> Plane:
    """The regions of `cells` that hold any of `seeds`."""
    spans, bands = _label_bands(cells, layout, plan)
    count, regions = _join(bands)
    wanted = np.zeros(count, bool)
    for span, band, region in zip(spans, bands, regions, strict=True):
        if seeds[span].max():
            wanted[region.take(band.regions_at(seeds[span] & cells[span]))] = True
    found = np.empty_like(cells)

    def select(index: int) -> None:  # neighbours write the same words to their shared strip
        bands[index].select(wanted.take(regions[index]), out=found[spans[index]])

    run(select, range(len(bands)), plan.workers)
    return found


def count_regions(cells: Plane, layout: Layout, plan: Plan) -> Indices:
    """The number of regions on each board."""
    if cells.shape[1] == 1:
        return np.array([_join(_label_bands(cells, layout, plan)[1])[0]])
    return Strips(cells, layout).count_by_board()


def _label_bands(cells: Plane, layout: Layout, plan: Plan) -> tuple[list[slice], list[Strips]]:
    strips = BAND_TILES * plan.tile_cells // (cells[0].size * word_bits(cells))
    step = max(strips, LEAST_BAND_STRIPS) * layout.height
    tops = range(0, max(len(cells) - layout.height, 1), step)
    spans = [slice(top, top + step + layout.height) for top in tops]
    return spans, run(lambda span: Strips(cells[span], layout), spans, plan.workers)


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
