"""Where a game's mines come from, and how they are prepared so that a click costs what it opens.

A `Dealer` is the one owner of a game's randomness. Its stream never goes back, since a caller may
share it. To lay a board again after an undo, it keeps a bookmark of where that board began.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..base.aliases import Cell, Cells, Indices, Mask
from ..base.cells import BLANK
from ..boards.generation import Rule, lay_one
from ..boards.levels import Level
from ..kernels import ndimage, packed

FEW_ZEROS = 32  # up to here, one sort costs less than a pass for each neighbour
FRAME = 9  # fills the frame: neither hidden, nor a flag, nor a mine, nor blank
INSIDE = np.s_[1:-1, 1:-1]

Place = TypeVar("Place", int, Indices)


class Bookmark(NamedTuple):
    """A place in a generator's stream. Marking one is far quicker than copying the generator."""

    source: np.random.Generator
    state: Mapping[str, Any]

    @classmethod
    def of(cls, source: np.random.Generator) -> Bookmark:
        return cls(source, source.bit_generator.state)

    def open(self) -> np.random.Generator:
        """A generator of one's own, at that place."""
        generator = copy.deepcopy(self.source)
        generator.bit_generator.state = self.state
        return generator


class Dealer(NamedTuple):
    """The one owner of a game's randomness.

    The first click of a game draws its board from the `stream`, which a caller may share, and
    which therefore never goes back. After an undo, the same click lays the same board again from
    a bookmark. Any other click gets a generator of its own, and leaves the stream alone.
    """

    stream: np.random.Generator | Bookmark
    """What lays the next game's board."""
    laid_by: Bookmark | None = None
    """Where the stream stood at this game's first click, once that has been made."""
    first_click: Cell | None = None
    """That click. If a saved game does not state it, it is the first click that the game makes."""

    def generator(self) -> np.random.Generator:
        return self.stream.open() if isinstance(self.stream, Bookmark) else self.stream

    def apart(self) -> Dealer:
        """One that deals the same boards, and shares no stream with this one."""
        if isinstance(self.stream, Bookmark):
            return self
        return self._replace(stream=Bookmark.of(self.stream))

    def lay(
        self, level: Level, rule: Rule, click: Cell, play: Callable[[Mask, Dealer], int]
    ) -> int:
        """Call `play` with the mines and the next dealer. If it raises, nothing is dealt."""
        if self.laid_by:
            return play(*self.lay_again(level, rule, click))
        stream = self.generator()
        before = Bookmark.of(stream)
        try:
            return play(lay_one(level, click, rule, stream), Dealer(stream, before, click))
        except BaseException:
            stream.bit_generator.state = before.state
            raise

    def lay_again(self, level: Level, rule: Rule, click: Cell) -> tuple[Mask, Dealer]:
        """The mines for a first click that follows an undo, and the next dealer."""
        assert self.laid_by
        first_click = self.first_click or click
        source = self.laid_by.open()
        if click != first_click:
            entropy = source.integers(2**63, size=2).tolist()
            source = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=click))
        return lay_one(level, click, rule, source), self._replace(first_click=first_click)


def framed(cells: Cells) -> Cells:
    """The cells inside a frame of one cell, so that all eight neighbours are fixed flat offsets."""
    padded = np.empty((cells.shape[0] + 2, cells.shape[1] + 2), np.int8)
    padded.fill(FRAME)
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
    """Cells are flat indices into the framed board. Copies of a game share it."""

    def __init__(self, solution: Cells) -> None:
        self.solution = framed(solution)
        is_small = solution.size <= packed.SMALL_CELLS
        self._regions = None if is_small else _Regions(self.solution == BLANK)

    def opened_by(self, clicks: Indices) -> Indices:
        """The clicked cells and the openings of the zeros among them, each cell once."""
        solution, square = self.solution.ravel(), square_offsets(self.solution.shape[1])
        is_zero = solution[clicks] == BLANK
        if not np.count_nonzero(is_zero):
            return clicks
        if not self._regions:
            if (cells := packed.spread_small(clicks.tolist(), self.solution == BLANK)) is not None:
                return cells
            self._regions = _Regions(self.solution == BLANK)  # it is a maze
        zeros = self._regions.joined_to(clicks[is_zero])
        if len(zeros) <= FEW_ZEROS:
            return np.union1d(clicks, zeros[:, None] + square)
        around = (zeros + offset for offset in square)
        numbers = np.concatenate([clicks[~is_zero], *(c[solution[c] != BLANK] for c in around)])
        numbers.sort()
        return np.concatenate((zeros, numbers[np.diff(numbers, prepend=-1) > 0]))


class _Regions:
    """The zero cells of a board, sorted by their opening."""

    def __init__(self, is_zero: Mask) -> None:
        self.labels = ndimage.label(is_zero[None], connectivity=8).ravel()
        zeros = is_zero.ravel().nonzero()[0]
        labels = self.labels[zeros]
        self.zeros = zeros[labels.argsort(kind="stable")].astype(np.uint32)
        self.ends = np.bincount(labels).cumsum()

    def joined_to(self, cells: Indices) -> Indices:
        labels = np.unique(self.labels[cells])
        starts, ends = self.ends[labels - 1], self.ends[labels]
        sizes = ends - starts
        positions = np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)
        zeros: Indices = self.zeros.take(positions).astype(np.intp)
        return zeros
