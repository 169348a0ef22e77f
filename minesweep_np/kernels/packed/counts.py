"""Counts for any stack, in four additions a tile."""

import numpy as np

from ...base.cells import Cells, Mask, as_ones
from ...base.chunks import Chunk, Plan
from .storage.tiles import above_and_below, for_each_tile, left_and_right, with_halo


def count(mines: Mask, out: Cells, plan: Plan) -> None:
    def count_tile(tile: Chunk) -> None:
        cells, inner = with_halo(mines, tile)
        cells = as_ones(cells)
        vertical = above_and_below(cells)[inner]
        np.add(left_and_right(vertical + cells[inner]), vertical, out=out[tile])

    for_each_tile(count_tile, mines.shape, plan)
