"""Counts for any stack, a tile at a time and with no padding.

In the flat stack, a neighbour along either axis is a fixed offset. That is wrong only on a board's
edge, where the one true neighbour is copied in afterwards.
"""

import numpy as np

from ...base.cells import Cells, Mask
from ...base.chunks import Chunk, Plan
from .storage.tiles import for_each_tile


def count(mines: Mask, out: Cells, plan: Plan) -> None:
    def count_tile(tile: Chunk) -> None:
        stack, rows = tile
        halo = min(rows.start, 1)
        inner = np.s_[:, halo : halo + rows.stop - rows.start]
        cells = mines[stack, rows.start - halo : rows.stop + 1].view(np.int8)
        above_and_below = _either_side(cells, np.empty_like(cells))[inner]
        columns, counts = above_and_below + cells[inner], out[tile]
        by_row = -1, cells.shape[2], 1
        _either_side(columns.reshape(by_row), counts.reshape(by_row))
        counts += above_and_below

    for_each_tile(count_tile, mines.shape, plan)


def _either_side(cells: Cells, out: Cells) -> Cells:
    """Sum each cell's two neighbours along the middle axis. Both arrays are C-ordered."""
    _, length, step = cells.shape
    flat = cells.ravel()
    np.add(flat[: -2 * step], flat[2 * step :], out=out.ravel()[step:-step])
    out[:, 0], out[:, -1] = (cells[:, 1], cells[:, -2]) if length > 1 else (0, 0)
    return out
