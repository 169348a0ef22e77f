"""The defining pipeline: convolve, label, dilate.

SciPy runs each step on one thread, so a `plan` has nothing to share out here.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..base.cells import BLANK, MINE, Cells, Clicks, Labels, Mask, as_ones, one_click
from ..base.chunks import Plan
from .patches import into, reveal_number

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
    labels: Labels
    component: Mask
    area: Mask


def find_area(boards: Cells, clicks: Clicks) -> Steps:
    """Find what the clicks reveal."""
    mines = boards == MINE

    # 1. One convolution counts the mines around every cell.
    counts = convolve(mines)

    # 2. The zero cells fall into 8-connected regions; a click picks one, or none.
    labels = label((counts == 0) & ~mines, connectivity=8)
    component = pick(labels, clicks)

    # 3. One dilation adds those regions' numbered border.
    area = ndimage.binary_dilation(component, SQUARE)
    area[clicks] = True

    return Steps(mines, counts, labels, component, area)


def convolve(mines: Mask) -> Cells:
    return ndimage.convolve(as_ones(mines), RING, mode="constant")


def label(cells: Mask, connectivity: int) -> Labels:
    """Number the connected regions of `cells` from 1; other cells get 0."""
    labels = np.empty(cells.shape, np.int32)
    ndimage.label(cells, JOINED[connectivity], output=labels)
    return labels


def pick(labels: Labels, clicks: Clicks) -> Mask:
    """The regions that hold a click."""
    clicked = labels[clicks]
    if isinstance(clicks, tuple):  # one a board, and comparing is quicker than looking up
        same: Mask = labels == np.where(clicked, clicked, -1)[:, None, None]
        return same
    wanted = np.zeros(int(labels.max()) + 1, bool)
    wanted[clicked] = clicked > 0
    return wanted[labels]


def paint(boards: Cells, steps: Steps) -> Cells:
    """Inside the area, the boards show their counts."""
    result = np.where(steps.area, steps.counts, boards)
    np.copyto(result, BLANK, where=steps.component)
    return result


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    """The same idea: label the open regions, and let the edge pick among them."""
    edge = np.ones(walls.shape, bool)
    edge[:, 1:-1, 1:-1] = False
    return ~pick(label(~walls, connectivity), edge)


def count(mines: Mask, out: Cells, plan: Plan) -> None:
    out[...] = convolve(mines)


def reveal(board: Cells, row: int, col: int, out: Cells | None, plan: Plan, fresh: bool) -> Cells:
    if (done := reveal_number(board, row, col, out)) is not None:
        return done
    return into(out, paint(board[None], find_area(board[None], one_click(row, col)))[0])


def reveal_stack(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, fresh: bool
) -> Cells:
    return into(out, paint(boards, find_area(boards, clicks)))
