"""3×3 sums on one-byte cells.

In C order a step along any axis is a fixed offset, so adding neighbours is one pass over
flat slices. That is wrong only at the two ends of the axis, which are then redone.
"""

import numpy as np

from ...cells import Cells, Mask


def box_sums(mines: Mask) -> Cells:
    """The mines in every cell's 3×3 square, its centre included."""
    cols = mines.shape[2]
    return _sums_of_three(_sums_of_three(mines.view(np.int8), axis=1, step=cols), axis=2, step=1)


def _sums_of_three(cells: Cells, axis: int, step: int) -> Cells:
    if cells.shape[axis] == 1:
        return cells.copy()
    sums = np.empty(cells.shape, np.int8)
    flat, middle = cells.ravel(), sums.ravel()[step:-step]
    np.add(flat[: -2 * step], flat[2 * step :], out=middle)
    middle += flat[step:-step]
    lines, line_sums = cells.swapaxes(0, axis), sums.swapaxes(0, axis)
    np.add(lines[0], lines[1], out=line_sums[0])
    np.add(lines[-1], lines[-2], out=line_sums[-1])
    return sums
