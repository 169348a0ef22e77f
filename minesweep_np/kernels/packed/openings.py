"""Reveal on any stack: count on padded tiles, find the area on a bit plane, then blend.

The blend is `cell + (shown - cell) * area`, which has no branch to mispredict. The bracket waits
in `out` while the area is found, so the only scratch as large as the stack is planes.
"""

import numpy as np

from ...base.cells import MINE, Cells, Indices, Mask
from ...base.chunks import ALONE, Chunk, Plan
from .labelling.flood import flood
from .labelling.strips import ZERO_CELLS
from .storage import planes
from .storage.planes import Plane
from .storage.tiles import for_each_tile, pad, square_sums, unpad


def reveal(boards: Cells, rows: Indices, cols: Indices, out: Cells, plan: Plan) -> None:
    if np.may_share_memory(boards, out):
        boards = boards.copy()
    zeros = _count(boards, out, plan)
    clicks = planes.from_points(zeros, rows, cols)
    component = flood(clicks & zeros, zeros, ZERO_CELLS, plan)

    def blend(tile: Chunk) -> None:
        halo = min(tile[1].start, 1)
        grown = planes.dilate(component[tile[0], tile[1].start - halo : tile[1].stop + 1])
        area = clicks[tile] | grown[:, halo:][:, : tile[1].stop - tile[1].start]
        change, shown = out[tile], np.empty_like(out[tile])
        unpad(planes.unpack(area).view(np.int8), shown)
        change *= shown
        change += boards[tile]

    for_each_tile(blend, planes.padded_shape(zeros), plan)


def spread(clicks: Mask, zeros: Mask) -> Mask:
    """The openings of those `clicks` that are among the `zeros`, any number a board."""
    cells, seeds = planes.from_mask(zeros, plan=ALONE), planes.from_mask(clicks, plan=ALONE)
    area = planes.dilate(flood(seeds & cells, cells, ZERO_CELLS, plan=ALONE))
    return planes.to_mask(area, zeros.shape, plan=ALONE)


def _count(boards: Cells, out: Cells, plan: Plan) -> Plane:
    """Write what revealing each cell would add to it into `out`; return the zero cells."""
    near_mines = planes.empty(boards.shape)
    shape = planes.padded_shape(near_mines)

    def count_tile(tile: Chunk) -> None:
        buffer, body = pad(boards, tile, shape[2])
        mines = (buffer == MINE).view(np.int8)
        sums = square_sums(mines, shape[2]).reshape(body.shape)
        near_mines[tile] = planes.pack(sums, near_mines[tile])
        change = out[tile]
        unpad(sums, change)
        is_zero = (change == 0).view(np.int8)
        change -= is_zero
        change -= is_zero  # twice, since a zero shows as BLANK, which is -2
        change -= boards[tile]

    for_each_tile(count_tile, shape, plan)
    return planes.invert(near_mines, *boards.shape[1:])
