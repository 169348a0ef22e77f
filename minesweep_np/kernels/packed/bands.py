"""Label a plane of any size, in bands whose graphs stay in cache.

Each band's last strip is also the next band's first. Both see the same chains there in the same
order, and pairing those up joins the bands' regions.
"""

import numpy as np

from ...cells import Indices
from ...chunks import run
from .graph import components
from .planes import Plane, word_bits
from .strips import Layout, Strips

BAND_COLUMNS = 1 << 19  # summed over a band's strips
LEAST_BAND_STRIPS = 8  # or the shared strip would be most of a very wide board's band


def connected_to(seeds: Plane, cells: Plane, layout: Layout, workers: int) -> Plane:
    """The regions of `cells` that hold any of `seeds`."""
    found = np.zeros(cells.shape, cells.dtype)
    spans, bands = _label_bands(cells, layout, workers)
    count, regions = _join(bands)
    wanted = np.zeros(count, bool)
    for span, band, region in zip(spans, bands, regions, strict=True):
        wanted[region.take(band.regions_at(_rows(seeds)[span]))] = True

    def select(index: int) -> None:
        bands[index].select(wanted.take(regions[index]), _rows(found)[spans[index]])

    run(select, range(len(bands)), workers)
    return found


def count_regions(cells: Plane, layout: Layout, workers: int) -> Indices:
    """The number of regions on each board."""
    if len(cells) == 1:
        return np.array([_join(_label_bands(cells, layout, workers)[1])[0]])
    # Regions are numbered in order, so a board's first chain tells how many came before.
    strips = Strips(_rows(cells), layout)
    first_chains = strips.first_chains()[:: cells.shape[1] // layout.height]
    return np.diff(np.append(strips.region, strips.count)[first_chains])


def _label_bands(cells: Plane, layout: Layout, workers: int) -> tuple[list[slice], list[Strips]]:
    rows, height = _rows(cells), layout.height
    step = height * max(BAND_COLUMNS // (rows.shape[1] * word_bits(rows)), LEAST_BAND_STRIPS)
    spans = [slice(top, top + step + height) for top in range(0, max(len(rows) - height, 1), step)]
    return spans, run(lambda span: Strips(rows[span], layout), spans, workers)


def _join(bands: list[Strips]) -> tuple[int, list[Indices]]:
    """Count the whole plane's regions, and map each band's own numbers to theirs."""
    if len(bands) == 1:
        return bands[0].count, [np.arange(bands[0].count)]
    offsets = np.cumsum([0] + [band.count for band in bands])
    numbered = list(zip(bands, offsets, strict=False))
    ends = [band.region[band.first_chains()[-2] :] + offset for band, offset in numbered[:-1]]
    starts = [band.region[: band.first_chains()[1]] + offset for band, offset in numbered[1:]]
    count, regions = components(offsets[-1], np.concatenate(ends), np.concatenate(starts))
    return count, np.split(regions, offsets[1:-1])


def _rows(plane: Plane) -> Plane:
    return plane.reshape(-1, plane.shape[2])
