"""The tuned method: sums on bytes, connectivity on bits."""

import numpy as np

from ...cells import MINE, Cells, Indices, Mask
from ...chunks import Chunk
from . import planes
from .flood import flood
from .strips import ANY_CELLS, ZERO_CELLS
from .sums import box_sums
from .tiles import for_each_tile, with_halo
from .window import reveal_nearby


def count(mines: Mask, out: Cells, workers: int) -> None:
    def count_tile(tile: Chunk) -> None:
        halo, inner = with_halo(tile)
        np.subtract(box_sums(mines[halo])[inner], mines[tile].view(np.int8), out=out[tile])

    for_each_tile(count_tile, mines.shape, workers)


def reveal(boards: Cells, rows: Indices, cols: Indices, workers: int) -> None:
    if len(boards) == 1 and reveal_nearby(boards[0], rows.item(), cols.item()):
        return
    changes = np.empty(boards.shape, np.int8)
    zeros = planes.empty(boards.shape)

    def prepare(tile: Chunk) -> None:
        halo, inner = with_halo(tile)
        sums = box_sums(boards[halo] == MINE)[inner]
        is_zero = sums == 0
        planes.pack(is_zero, zeros[tile])
        sums -= is_zero.view(np.int8)
        sums -= is_zero.view(np.int8)
        np.subtract(sums, boards[tile], out=changes[tile])

    for_each_tile(prepare, boards.shape, workers)
    clicks = planes.empty(boards.shape)
    word, bit = np.divmod(cols, planes.word_bits(clicks))
    at = np.arange(len(boards)), rows, word
    bits = (1 << bit).astype(clicks.dtype)
    clicks[at] = bits & zeros[at]
    area = planes.dilate(flood(clicks, zeros, ZERO_CELLS, workers))
    area[at] |= bits

    def paint(tile: Chunk) -> None:
        shown = planes.unpack(area[tile], boards.shape[2]).view(np.int8)
        shown *= changes[tile]
        np.add(boards[tile], shown, out=boards[tile])

    for_each_tile(paint, boards.shape, workers)


def capture(walls: Mask, connectivity: int, workers: int) -> None:
    _, rows, cols = walls.shape
    cells = planes.empty(walls.shape)
    for_each_tile(lambda tile: planes.pack(~walls[tile], cells[tile]), walls.shape, workers)
    edge = planes.empty((1, rows, cols))
    word, bit = divmod(cols - 1, planes.word_bits(edge))
    edge[0, [0, rows - 1]] = np.iinfo(edge.dtype).max
    edge[0, :, 0] |= 1
    edge[0, :, word] |= 1 << bit
    free = flood(cells & edge, cells, ANY_CELLS[connectivity], workers)

    def paint(tile: Chunk) -> None:
        np.logical_not(planes.unpack(free[tile], cols), out=walls[tile])

    for_each_tile(paint, walls.shape, workers)
