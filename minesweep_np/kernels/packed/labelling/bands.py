"""Label a plane of any size, in bands whose graphs stay in cache.

Each band's last strip is also the next band's first. Both see the same chains there in the same
order, and pairing those up joins the bands' regions.
"""

import numpy as np

from ....base.cells import Indices
from ....base.chunks import Plan
from ....base.threads import run
from ..storage.planes import Plane, word_bits
from .graph import components
from .strips import Layout, Strips

BAND_COLUMNS = 1 << 20  # summed over a band's strips
LEAST_BAND_STRIPS = 8  # or the shared strip would be most of a very wide board's band


def connected_to(seeds: Plane, cells: Plane, layout: Layout, plan: Plan) -> Plane:
    """The regions of `cells` that hold any of `seeds`."""
    strips, seeds = _as_strips(cells, layout), _as_strips(seeds, layout)
    spans, bands = _label_bands(strips, layout, plan)
    count, regions = _join(bands)
    wanted = np.zeros(count, bool)
    for span, band, region in zip(spans, bands, regions, strict=True):
        if seeds[span].max():
            wanted[region.take(band.regions_at(seeds[span]))] = True
    found = np.empty_like(strips)

    def select(index: int) -> None:  # neighbours write the same words to their shared strip
        found[spans[index]] = bands[index].select(wanted.take(regions[index]))

    run(select, range(len(bands)), plan.workers)
    return found.reshape(len(cells), -1, cells.shape[2])[:, : cells.shape[1]]


def count_regions(cells: Plane, layout: Layout, plan: Plan) -> Indices:
    """The number of regions on each board."""
    strips = _as_strips(cells, layout)
    if len(cells) == 1:
        return np.array([_join(_label_bands(strips, layout, plan)[1])[0]])
    # Regions are numbered in order, so a board's first chain tells how many came before it.
    band = Strips(strips, layout.diagonal)
    first_chains = band.first_chains()[:: len(strips) // len(cells)]
    return np.diff(np.append(band.region, band.count)[first_chains])


def _as_strips(plane: Plane, layout: Layout) -> Plane:
    """A plane as (strips, height, words), with spare rows added so that boards share no strip."""
    boards, rows, words = plane.shape
    if missing := -rows % layout.height:
        plane = np.concatenate((plane, np.zeros((boards, missing, words), plane.dtype)), axis=1)
    return plane.reshape(-1, layout.height, words)


def _label_bands(strips: Plane, layout: Layout, plan: Plan) -> tuple[list[slice], list[Strips]]:
    columns = BAND_COLUMNS * min(plan.workers, 2)  # threads overlap only in long calls
    step = max(columns // (strips.shape[2] * word_bits(strips)), LEAST_BAND_STRIPS)
    spans = [slice(top, top + step + 1) for top in range(0, max(len(strips) - 1, 1), step)]
    return spans, run(lambda span: Strips(strips[span], layout.diagonal), spans, plan.workers)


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
