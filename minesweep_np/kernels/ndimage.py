"""The defining pipeline: convolve, label, dilate.

SciPy runs each step on one thread, so `plan.workers` has nothing to share out here.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ..base.cells import BLANK, MINE, Cells, Indices, Mask
from ..base.chunks import Plan
from .number import reveal_number

CHUNK_CELLS = 1 << 20

# Each 3×3 pattern is one board deep, so that the boards of a stack never touch.
RING = np.array([[[1, 1, 1], [1, 0, 1], [1, 1, 1]]], np.int8)
SQUARE = np.array([[[1, 1, 1], [1, 1, 1], [1, 1, 1]]], bool)
CROSS = np.array([[[0, 1, 0], [1, 1, 1], [0, 1, 0]]], bool)
# `label` wants 3×3×3: the pattern between two empty planes.
JOINED = {n: np.pad(pattern, [(1, 1), (0, 0), (0, 0)]) for n, pattern in [(4, CROSS), (8, SQUARE)]}


class Steps(NamedTuple):
    mines: Mask
    counts: Cells
    labels: NDArray[np.int32]
    component: Mask
    area: Mask


def find_area(boards: Cells, rows: Indices, cols: Indices) -> Steps:
    """Find what each board's click reveals."""
    click = np.arange(len(boards)), rows, cols
    mines = boards == MINE

    # 1. One convolution counts the mines around every cell.
    counts = convolve(mines)

    # 2. The zero cells fall into 8-connected regions; the click picks one, or none.
    labels = label((counts == 0) & ~mines, connectivity=8)
    clicked = labels[click][:, None, None]
    component = labels == np.where(clicked, clicked, -1)

    # 3. One dilation adds that region's numbered border.
    area = ndimage.binary_dilation(component, SQUARE)
    area[click] = True

    return Steps(mines, counts, labels, component, area)


def convolve(mines: Mask) -> Cells:
    return ndimage.convolve(mines.view(np.int8), RING, mode="constant")


def label(cells: Mask, connectivity: int) -> NDArray[np.int32]:
    """Number the connected regions of `cells` from 1; other cells get 0."""
    labels = np.empty(cells.shape, np.int32)
    ndimage.label(cells, JOINED[connectivity], output=labels)
    return labels


def paint(boards: Cells, steps: Steps) -> None:
    np.copyto(boards, steps.counts, where=steps.area)
    np.copyto(boards, BLANK, where=steps.component)


def count(mines: Mask, out: Cells, plan: Plan) -> None:
    out[...] = convolve(mines)


def reveal(board: Cells, row: int, col: int, out: Cells, plan: Plan) -> None:
    if not reveal_number(board, row, col, out):
        reveal_stack(board[None], np.array([row]), np.array([col]), out[None], plan)


def reveal_stack(boards: Cells, rows: Indices, cols: Indices, out: Cells, plan: Plan) -> None:
    out[...] = boards
    paint(out, find_area(boards, rows, cols))


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    """The same idea: label the open regions, and keep those that the edge picks."""
    labels = label(~walls, connectivity)
    surrounded = np.ones(labels.max() + 1, bool)
    surrounded[labels[:, [0, -1], :]] = False
    surrounded[labels[:, :, [0, -1]]] = False
    return walls | surrounded[labels]
