"""Reveal a zero cell on a mid-sized board, with a byte for each cell.

Bytes move more memory than bit planes, but take far fewer NumPy calls, and at this size the calls
are what costs. The clicked region comes from `strip_flood` or, on more cells, `strip_graph`.
"""

from collections.abc import Callable
from itertools import compress

import numpy as np

from ...base.cells import MINE_BYTE, Board, Cells, Mask
from .integer import Rim
from .sums import square_sums


def reveal(
    keep_region: Callable[[Mask, int, int], None], board: Board, row: int, col: int, rim: Rim
) -> Cells | None:
    """None if the opening meets the `rim`."""
    rows, cols = board.shape
    stride = cols + 2  # two spare columns keep even lengthened runs of different rows apart
    framed = np.zeros((rows + -rows % 4 + 2) * stride + 2, np.int8)  # in whole strips
    inner = slice(stride + 1, -stride - 1)
    cells = framed[inner].reshape(-1, stride)
    cells[:rows, :cols] = board
    marks = framed == MINE_BYTE
    change = square_sums(marks.view(np.int8), stride).reshape(cells.shape)
    change[:, cols] = change[:, -1] = change[rows:] = 1  # spares are not zero cells

    component = np.logical_not(change.view(bool), out=marks[inner].reshape(cells.shape))
    keep_region(component, row, col)
    area = square_sums(marks, stride).reshape(cells.shape)
    if any(rim) and _meets_rim(area[:rows, :cols], rim):
        return None
    change -= cells
    change -= (ones := component.view(np.int8))
    change -= ones  # twice, since a zero shows as BLANK, which is -2
    change *= area.view(np.int8)
    cells += change
    return cells[:rows, :cols]


def _meets_rim(area: Mask, rim: Rim) -> bool:
    """Searching bytes is far quicker than a call to `any`."""
    sides = compress((area[0], area[-1], area[:, 0], area[:, -1]), rim)
    return 1 in b"".join([side.tobytes() for side in sides])
