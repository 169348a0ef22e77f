"""The defining pipeline: convolve, label, dilate.

SciPy runs each step on one thread, so a `plan` has nothing to share out here.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..base.aliases import Array, Board, Cells, Clicks, Indices, Labels, Mask
from ..base.cells import BLANK, MINE, as_ones, marked, one_click
from ..base.chunks import Plan
from . import Patch, into, reveal_number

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
    area = dilate(component)
    area[clicks] = True

    return Steps(mines, counts, labels, component, area)


def convolve(mines: Mask) -> Cells:
    counts: Cells = ndimage.convolve(as_ones(mines), RING, mode="constant")
    return counts


def label(cells: Mask, connectivity: int) -> Labels:
    """Number the connected regions of `cells` from 1; other cells get 0."""
    labels: Labels = np.empty(cells.shape, np.int32)
    ndimage.label(cells, JOINED[connectivity], output=labels)
    return labels


def pick(labels: Labels, clicks: Clicks) -> Mask:
    """The regions that hold a click."""
    clicked = labels[clicks]
    if isinstance(clicks, tuple):  # one a board, and comparing is quicker than looking up
        same: Mask = labels == np.where(clicked, clicked, -1)[:, None, None]
        return same
    wanted: Mask = np.zeros(int(labels.max()) + 1, bool)
    wanted[clicked] = clicked > 0
    return wanted[labels]


def dilate(cells: Mask) -> Mask:
    """SciPy's `binary_dilation` by SQUARE, as four ORs of slices, which are far quicker."""
    tall = cells.copy()
    tall[:, 1:] |= cells[:, :-1]
    tall[:, :-1] |= cells[:, 1:]
    grown = tall.copy()
    grown[..., 1:] |= tall[..., :-1]
    grown[..., :-1] |= tall[..., 1:]
    return grown


def paint(boards: Cells, steps: Steps) -> Cells:
    """Inside the area, the boards show their counts. Unlike `where`, a product has no branch."""
    shown = steps.component.view(np.int8) * BLANK
    shown += steps.counts
    shown -= boards
    shown *= steps.area.view(np.int8)
    shown += boards
    return shown


def surround(walls: Mask, connectivity: int) -> Mask:
    """Capture is the same idea: label the open regions, and let the edge pick among them."""
    edge = np.ones(walls.shape, bool)
    edge[:, 1:-1, 1:-1] = False
    return ~pick(label(~walls, connectivity), edge)


# The rest makes this a `Kernel`.


def capture(walls: Mask, connectivity: int, out: Mask | None, plan: Plan) -> Mask:
    return into(out, surround(walls, connectivity))


def count(cells: Array, mark: int, out: Cells, plan: Plan) -> None:
    out[...] = convolve(marked(cells, mark))


def label_openings(mines: Mask, out: Labels, plan: Plan) -> Indices:
    labels = label((convolve(mines) == 0) & ~mines, connectivity=8)
    last = np.maximum.accumulate(labels.max(axis=(1, 2)))  # labels run on from board to board
    counts = np.diff(last, prepend=np.int32(0))
    labels -= (last - counts)[:, None, None]
    np.maximum(labels, 0, out=out)
    return counts.astype(np.intp)


def reveal(board: Board, row: int, col: int, plan: Plan, is_unplayed: bool) -> Patch:
    if number := reveal_number(board, row, col):
        return number
    boards = np.ascontiguousarray(board[None], np.int8)
    return Patch(paint(boards, find_area(boards, one_click(row, col)))[0])


def reveal_stack(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, is_unplayed: bool
) -> Cells:
    return into(out, paint(boards, find_area(boards, clicks)))
