"""Counts for any stack, in four additions of bytes.

A convolution visits nine cells for each count. But a 3×3 sum separates: add each cell's neighbours
above and below, then add those columns to the left and right.

    mines      above + below    + itself     left + right    counts
    1 0 0         0 1 0          1 1 0          1 1 1         1 2 1
    0 1 0         1 0 0          1 1 0          1 1 1         2 1 1
    0 0 0         0 1 0          0 1 0          1 0 1         1 1 1

The counts are the second array plus the fourth. In a flat tile, a neighbour along either axis is a
fixed offset, so each sum is one long addition. That is wrong only on a board's edge, where the one
true neighbour is copied in afterwards, so nothing is padded.
"""

import numpy as np

from ...base.aliases import Array, Cells
from ...base.cells import as_ones, marked, mines_of, whole_rows
from ...base.chunks import Chunk, Plan, for_each_tile
from . import integer

MANY_TILES = 8


def count(cells: Array, mark: int, out: Cells, plan: Plan) -> None:
    if len(cells) == 1 and cells.size <= integer.SMALL_CELLS:
        out[0] = integer.count(mines_of(cells[0], mark))
        return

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


def with_halo(boards: Array, tile: Chunk) -> tuple[Array, Chunk]:
    """A tile with the rows above and below it, and the index of the tile in that."""
    stack, rows = tile
    above = min(rows.start, 1)
    inner = slice(None), slice(above, above + rows.stop - rows.start)
    return boards[stack, rows.start - above : rows.stop + 1], inner


def above_and_below(cells: Cells) -> Cells:
    """The sum of each cell's two neighbours in its column."""
    if cells.shape[1] == 1:
        return np.zeros_like(cells)
    sums = _either_side(cells, cells.shape[2], np.empty(cells.shape, np.int8))
    source, target = whole_rows(cells), whole_rows(sums)
    target[:, 0], target[:, -1] = source[:, 1], source[:, -2]
    return sums


def left_and_right(cells: Cells, out: Cells) -> Cells:
    """The sum of each cell's two neighbours in its row."""
    _either_side(cells, 1, out)
    if cells.shape[2] == 1:
        out[...] = 0
    else:
        out[..., 0], out[..., -1] = cells[..., 1], cells[..., -2]
    return out


def square_sums(framed: Array, stride: int) -> Array:
    """The sum of each flat cell's 3×3 square; on bools, a dilation.

    A spare column parts the rows, and the `stride + 1` cells at either end are a frame.
    """
    columns = framed[: -2 * stride] + framed[2 * stride :]
    columns += framed[stride:-stride]
    sums: Array = columns[:-2] + columns[2:]
    sums += columns[1:-1]
    return sums


def _either_side(cells: Cells, step: int, out: Cells) -> Cells:
    flat = cells.ravel()
    np.add(flat[: -2 * step], flat[2 * step :], out=out.ravel()[step:-step])
    return out
