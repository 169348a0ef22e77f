"""One board's solution and openings, prepared once so that a click costs only what it opens."""

from functools import lru_cache
from typing import TypeVar

import numpy as np

from ..base.cells import BLANK, MINE, Cells, Indices
from ..kernels import ndimage

FEW_ZEROS = 32  # up to here, one sort costs less than a pass for each neighbour
FRAME = 9  # fills the frame: neither hidden, nor a flag, nor a mine, nor blank
INSIDE = np.s_[1:-1, 1:-1]

Place = TypeVar("Place", int, Indices)


def framed(cells: Cells) -> Cells:
    """The cells inside a frame of one cell, so that all eight neighbours are fixed flat offsets."""
    padded = np.full((cells.shape[0] + 2, cells.shape[1] + 2), FRAME, np.int8)
    padded[1:-1, 1:-1] = cells
    return padded


def in_frame(cells: Place, cols: int) -> Place:
    """From ``row * cols + col`` to a flat index into the framed board."""
    return cells + 2 * (cells // cols) + cols + 3


def from_frame(cells: Place, cols: int) -> Place:
    return cells - 2 * (cells // (cols + 2)) - cols - 1


@lru_cache(maxsize=16)
def square_offsets(stride: int) -> Indices:
    return np.add.outer([-stride, 0, stride], [-1, 0, 1]).ravel()


class Minefield:
    """Cells are flat indices into the framed board. It never changes, so copies share it."""

    def __init__(self, solution: Cells) -> None:
        self.solution = framed(solution)
        self._square = square_offsets(self.solution.shape[1])
        is_zero = self.solution == BLANK
        self._labels = ndimage.label(is_zero[None], connectivity=8).ravel()
        zeros = is_zero.ravel().nonzero()[0]
        labels = self._labels[zeros]
        self._zeros_by_label = zeros[labels.argsort(kind="stable")].astype(np.uint32)
        self._ends = np.bincount(labels).cumsum()

    def is_clear(self, cell: int, side: int) -> bool:
        """Whether the square of that side around a cell, which is 0, 1 or 3, has no mine."""
        shown = self.solution.item(cell)
        return shown == BLANK or not side or (side == 1 and shown != MINE)

    def opened_by(self, clicks: Indices) -> Indices:
        """The clicked cells and the openings of the zeros among them, each cell once."""
        solution = self.solution.ravel()
        is_zero = solution[clicks] == BLANK
        if not is_zero.any():
            return clicks
        zeros = self._zeros_joined_to(clicks[is_zero])
        if len(zeros) <= FEW_ZEROS:
            return np.union1d(clicks, zeros[:, None] + self._square)
        around = (zeros + offset for offset in self._square)
        numbers = np.concatenate([clicks[~is_zero], *(c[solution[c] != BLANK] for c in around)])
        numbers.sort()
        return np.concatenate((zeros, numbers[np.diff(numbers, prepend=-1) > 0]))

    def _zeros_joined_to(self, cells: Indices) -> Indices:
        labels = np.unique(self._labels[cells])
        starts, ends = self._ends[labels - 1], self._ends[labels]
        sizes = ends - starts
        positions = np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)
        zeros: Indices = self._zeros_by_label.take(positions).astype(np.intp)
        return zeros
