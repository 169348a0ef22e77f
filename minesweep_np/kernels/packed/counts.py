"""Counts for any stack, in four additions a tile."""

import numpy as np

from ...base.cells import Array, Cells, as_ones, marked
from ...base.chunks import Chunk, Plan, for_each_tile
from .sums import above_and_below, left_and_right, with_halo

MANY_TILES = 8


def count(cells: Array, mark: int, out: Cells, plan: Plan) -> None:
    def count_tile(tile: Chunk) -> None:
        part, inner = with_halo(cells, tile)
        mines = marked(part, mark)
        ones = as_ones(mines) if part.dtype.kind == "b" else mines.view(np.int8)
        vertical = above_and_below(ones)[inner]
        counts = left_and_right(vertical + ones[inner], out[tile])
        counts += vertical

    # A small board pays most for its scratch's new pages, and a large one for each tile's calls.
    least, most = plan.tile_cells // 2, plan.tile_cells * 2
    tile_cells = min(max(cells.size // MANY_TILES, least), most)
    for_each_tile(count_tile, cells.shape, plan._replace(tile_cells=tile_cells))
