"""The rule for arguments named `board` and `mines`.

A `check_` function judges a whole stack and returns it unconverted, so that
the caller can convert it a chunk at a time.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..cells import KNOWN, MAX_COUNT, MINE, Array, Board, Cells, Mask, marked
from .arrays import to_numbers
from .values import EXPECTED, check_range, examine, judge


class Mines(NamedTuple):
    """A checked `mines` argument, and the value that marks a mine in it."""

    cells: Array
    mark: int

    def mask(self, chunk: tuple[slice, ...] = ()) -> Mask:
        """The C-ordered mine mask of some of the boards."""
        return marked(self.cells[chunk], self.mark)

    def board(self) -> Cells:
        """All the boards as cells, with whatever they show."""
        return to_cells(self.cells if self.mark == MINE else self.mask())


def as_board(board: ArrayLike) -> Board:
    """Check a board, a bool mine mask or a stack of either, and return it as a board.

    A signed integer array comes back as it is, with no copy; anything else becomes int8.

    Examples
    --------
    >>> as_board([[True, False], [False, False]])
    array([[-1,  0],
           [ 0,  0]], dtype=int8)
    """
    checked = check_board(board)
    return checked if checked.dtype.kind == "i" else to_cells(checked)


def check_board(given: object, name: str = "board") -> Array:
    return judge_board(given, name)[0]


def judge_board(given: object, name: str = "board", workers: int = 1) -> tuple[Array, bool]:
    """The checked board, and whether it shows nothing yet."""
    array = to_numbers(given, name, EXPECTED)
    findings = examine(array, 0, workers)
    if not findings.has_mine:  # which is looked for only among good values
        judge([findings], name, masks=False)
    return array, findings.is_unplayed


def check_mines(given: object, name: str = "mines") -> Mines:
    array = to_numbers(given, name, EXPECTED)
    return Mines(array, judge([examine(array)], name, masks=True))


def check_drawable(given: object, name: str = "board") -> Array:
    """What can be drawn as it is: a board, a mine mask, a game's view or counts."""
    expected = "expected a whole number from -5 to 8, or a bool mine mask"
    array = to_numbers(given, name, expected)
    check_range(array, KNOWN, MAX_COUNT, name, expected)
    return array


def to_cells(checked: Array) -> Cells:
    """A checked board or mask as C-ordered int8 cells, with no copy if it is that already."""
    cells = np.ascontiguousarray(checked, np.int8)
    return np.negative(cells, out=cells) if checked.dtype.kind == "b" else cells


def result_type(checked: Array) -> np.dtype[np.signedinteger]:
    return checked.dtype if checked.dtype.kind == "i" else np.dtype(np.int8)
