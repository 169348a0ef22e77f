"""What a user would write on CuPy's own `ndimage`. None of it checks its input."""

import cupy
import numpy as np
from cupyx.scipy import ndimage

from minesweep_np.kernels.ndimage import RING


def count_adjacent(boards):
    mines = (boards == -1).view(np.int8)
    return ndimage.convolve(
        mines, cupy.asarray(RING if boards.ndim == 3 else RING[0]), mode="constant"
    )


def reveal(board, row, col):
    """The README's pipeline, for a click on a zero."""
    square = np.ones((3, 3), bool)
    counts = count_adjacent(board)
    labels, _ = ndimage.label((counts == 0) & (board != -1), square)
    area = ndimage.binary_dilation(labels == labels[row, col], cupy.asarray(square))
    return cupy.where(area, cupy.where(counts, counts, np.int8(-2)), board)


def capture_surrounded(walls):
    return ndimage.binary_fill_holes(walls)
