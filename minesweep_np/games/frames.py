"""One game's board, prepared so that a click costs what it opens, and not a pass over the board.

The board lies flat inside a frame of one cell. So a cell is one integer, and its eight neighbours
are at fixed offsets from it, even on the edge:

     0  1  2  3  4        With three columns the stride is 5. The cell (0, 0) is 6, and its
     5 [6  7  8] 9        neighbours are 1, 4, 5 and 6 away from it, on either side.
    10 11 12 13 14
"""

from functools import lru_cache
from typing import TypeVar

import numpy as np

from ..base.aliases import Cells, Indices, Mask
from ..base.cells import BLANK, HIDDEN, starts_of
from ..kernels import ndimage, packed

FEW_ZEROS = 32  # up to here, one sort costs less than a pass for each neighbour
FRAME = 9  # fills the frame: neither hidden, nor a flag, nor a mine, nor blank
INSIDE = np.s_[1:-1, 1:-1]

Place = TypeVar("Place", int, Indices)


def framed(cells: Cells) -> Cells:
    padded = np.empty((cells.shape[0] + 2, cells.shape[1] + 2), np.int8)
    padded.fill(FRAME)
    padded[INSIDE] = cells
    return padded


def in_frame(cells: Place, cols: int) -> Place:
    """From ``row * cols + col`` to ``(row + 1) * (cols + 2) + col + 1``."""
    rows = cells // cols
    return cells + 2 * rows + cols + 3


def from_frame(cells: Place, cols: int) -> Place:
    framed_rows = cells // (cols + 2)
    return cells - 2 * framed_rows - cols - 1


@lru_cache(maxsize=16)
def square_offsets(stride: int) -> Indices:
    """From a cell to each cell of its 3×3 square."""
    return np.add.outer([-stride, 0, stride], [-1, 0, 1]).ravel()


class Minefield:
    """A board with every cell revealed, in its frame. Copies of a game share it."""

    def __init__(self, solution: Cells) -> None:
        self.solution = framed(solution)
        # A small board is flooded at each click, which is quicker than labelling it once.
        is_small = solution.size <= packed.SMALL_CELLS
        self._regions = None if is_small else _Regions(self.solution == BLANK)

    def opened_by(self, clicks: Indices) -> Indices:
        """The clicked cells and the openings of the zeros among them, each cell once."""
        is_zero = self.solution.ravel()[clicks] == BLANK
        if not np.count_nonzero(is_zero):
            return clicks
        if self._regions is None:
            opened = packed.spread_small(clicks.tolist(), self.solution == BLANK)
            if opened is not None:
                return opened
            self._regions = _Regions(self.solution == BLANK)  # it is a maze
        return self._with_border(self._regions.joined_to(clicks[is_zero]), clicks[~is_zero])

    def opened_over_hidden(self, clicks: Indices, view: Cells) -> Indices:
        """The hidden cells that clicks open, if an opening spreads over no other kind of zero."""
        cells = self.opened_by(clicks)
        is_hidden = view[cells] == HIDDEN
        is_zero = self.solution.ravel()[cells] == BLANK
        if (is_zero & ~is_hidden).any():  # a flag or an open zero is in the way
            is_hidden &= self._are_reached(cells, clicks, cells[is_zero & is_hidden])
        opened: Indices = cells[is_hidden]
        return opened

    def _are_reached(self, cells: Indices, clicks: Indices, zeros: Indices) -> Mask:
        """Which `cells` the clicks reach over just those zeros: the usual pipeline, on a band."""
        stride = self.solution.shape[1]
        top, bottom = cells.min() // stride, cells.max() // stride
        start = top * stride
        is_clicked, is_zero = np.zeros((2, 1, bottom - top + 1, stride), bool)
        is_clicked.put(clicks - start, True)
        is_zero.put(zeros - start, True)
        # Not `packed.spread`, which takes zeros to be as mines leave them, and not cut by flags.
        opening = ndimage.pick(ndimage.label(is_zero, connectivity=8), is_clicked)
        area = ndimage.dilate(opening) | is_clicked
        are_reached: Mask = area.take(cells - start)
        return are_reached

    def _with_border(self, zeros: Indices, clicked_numbers: Indices) -> Indices:
        solution = self.solution.ravel()
        offsets = square_offsets(self.solution.shape[1])
        if len(zeros) <= FEW_ZEROS:
            return np.union1d(clicked_numbers, zeros[:, None] + offsets)
        neighbours = (zeros + offset for offset in offsets)
        borders = (cells[solution[cells] != BLANK] for cells in neighbours)
        numbers = np.concatenate([clicked_numbers, *borders])
        numbers.sort()
        is_new = np.diff(numbers, prepend=-1) > 0
        return np.concatenate((zeros, numbers[is_new]))


class _Regions:
    """The zero cells of a board, sorted by their opening."""

    def __init__(self, is_zero: Mask) -> None:
        self.labels = ndimage.label(is_zero[None], connectivity=8).ravel()
        zeros = np.flatnonzero(is_zero)
        labels = self.labels[zeros]
        self.zeros = zeros[labels.argsort(kind="stable")].astype(np.uint32)
        self.ends = np.bincount(labels).cumsum()

    def joined_to(self, cells: Indices) -> Indices:
        """All the zeros in the openings of some zero cells."""
        labels = np.unique(self.labels[cells])
        starts = self.ends[labels - 1]
        sizes = self.ends[labels] - starts
        positions = np.arange(sizes.sum()) + np.repeat(starts - starts_of(sizes), sizes)
        zeros: Indices = self.zeros.take(positions).astype(np.intp)
        return zeros
