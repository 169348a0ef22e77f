"""Counts for any stack, a padded tile at a time."""

import numpy as np

from ...cells import Cells, Mask
from ...chunks import Chunk
from .tiles import for_each_tile, neighbour_sums, pad, unpad


def count(mines: Mask, out: Cells, workers: int) -> None:
    boards, rows, cols = mines.shape

    def count_tile(tile: Chunk) -> None:
        buffer, body = pad(mines.view(np.int8), tile, cols + 1)
        unpad(neighbour_sums(buffer, cols + 1, centre=False).reshape(body.shape), out[tile])

    for_each_tile(count_tile, (boards, rows + 1, cols + 1), workers)
