"""Padded tiles: one-byte cells laid out like a bit plane, a cache-sized piece at a time.

With spare cells after every row and a spare row after every board, each neighbour is a fixed
offset in one flat buffer. A 3×3 sum is then four passes over slices, with no edge cases.
"""

from collections.abc import Callable

import numpy as np

from ....base.cells import Array, Shape
from ....base.chunks import Chunk, Plan, chunks
from ....base.threads import run

LONG_ROW = 256


def for_each_tile(task: Callable[[Chunk], None], shape: Shape, plan: Plan) -> None:
    """Call `task` on each (boards, rows) index: several whole boards, or a band of one."""
    boards, rows, stride = shape
    if boards * rows * stride <= plan.tile_cells:
        task((slice(0, boards), slice(0, rows)))
    else:
        run(task, chunks((boards, rows), plan.tile_cells // stride), plan.workers)


def pad(boards: Array, tile: Chunk, stride: int) -> tuple[Array, Array]:
    """Copy a tile into a flat buffer, between the rows above and below it and one more cell.

    Returns the buffer, and the tile's part of it as (boards, rows, stride).
    """
    stack, span = tile
    _, rows, cols = boards.shape
    shape = stack.stop - stack.start, span.stop - span.start, stride
    buffer = np.zeros((shape[0] * shape[1] + 2) * stride + 2, boards.dtype)
    body = buffer[stride + 1 : -stride - 1].reshape(shape)
    cells = boards[tile]
    _whole_rows(body[:, : cells.shape[1], :cols])[...] = _whole_rows(cells)
    if 0 < span.start <= rows:
        buffer[1 : 1 + cols] = boards[stack.start, span.start - 1]
    if span.stop < rows:
        buffer[-stride - 1 :][:cols] = boards[stack.start, span.stop]
    return buffer, body


def unpad(body: Array, out: Array) -> None:
    """Copy a padded tile's real cells into `out`, which has the same one-byte dtype."""
    _whole_rows(out)[...] = _whole_rows(body[:, : out.shape[1], : out.shape[2]])


def square_sums(buffer: Array, stride: int) -> Array:
    """For each cell of a padded tile, flat, the sum of its 3×3 square. On bools, a dilation."""
    columns = buffer[: -2 * stride] + buffer[2 * stride :]
    columns += buffer[stride:-stride]
    sums: Array = columns[:-2] + columns[2:]
    sums += columns[1:-1]
    return sums


def _whole_rows(cells: Array) -> Array:
    """Each short row as one opaque item, which NumPy copies far faster than a run of cells.

    Long rows stay as they are: NumPy holds the GIL through a copy of few items, however large.
    """
    return cells.view(f"V{cells.shape[-1]}") if cells.shape[-1] < LONG_ROW else cells
