"""The rule for arguments named `board` and `mines`.

A `check_` function judges a whole stack and returns it unconverted, so that
the caller can convert it a chunk at a time.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..cells import BLANK, EXPLODED, HIDDEN, MAX_COUNT, MINE, Array, Board, Cells, Mask, marked
from ..threads import run
from .arrays import first_where, refuse_cells, to_numbers

_FEW_CELLS = 1 << 17
EXPECTED = "expected a whole number from -2 to 8 (-1 is a mine), or a bool mine mask"
UNMARKED = (
    "but no mine anywhere. A board marks its mines with -1; "
    "if this is a mask of 0 and 1, pass it with .astype(bool)"
)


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
    """The checked board, and whether it is fresh: whether it shows nothing yet."""
    array = to_numbers(given, name, EXPECTED)
    if array.dtype.kind == "b":
        return array, True
    low, high = check_range(array, BLANK, MAX_COUNT, name, EXPECTED, workers)
    if high > 0:
        _require_a_mine(array, name)
    return array, low >= MINE and high <= HIDDEN


def check_mines(given: object, name: str = "mines") -> Mines:
    array = to_numbers(given, name, EXPECTED)
    if array.dtype.kind == "b":
        return Mines(array, True)
    low, high = check_range(array, BLANK, MAX_COUNT, name, EXPECTED)
    if low >= 0 and high <= 1:
        return Mines(array, 1)
    if high > 0:
        _require_a_mine(array, name)
    return Mines(array, MINE)


def check_drawable(given: object, name: str = "board") -> Array:
    """What can be drawn as it is: a board, a mine mask, a game's view or counts."""
    expected = "expected a whole number from -4 to 8, or a bool mine mask"
    array = to_numbers(given, name, expected)
    check_range(array, EXPLODED, MAX_COUNT, name, expected)
    return array


def check_range(
    array: Array, least: int, most: int, name: str, expected: str, workers: int = 1
) -> tuple[int, int]:
    """Require whole numbers from `least` to `most`; return the lowest and highest found."""
    if not array.size:
        return 0, 0
    if array.size < _FEW_CELLS:  # here a call to min() costs several times one to argmin()
        low, high = array.item(array.argmin()), array.item(array.argmax())
    else:
        low, high = run(lambda extreme: extreme(array), (np.min, np.max), workers)
    if array.dtype.kind == "f" or low < least or high > most:

        def is_bad(cells: Array) -> Any:
            return (cells < least) | (cells > most) | (cells != np.round(cells))

        refuse_cells(array, is_bad, name, expected)
    return int(low), int(high)


def to_cells(checked: Array) -> Cells:
    """A checked board or mask as C-ordered int8 cells, with no copy if it is that already."""
    cells = np.ascontiguousarray(checked, np.int8)
    return np.negative(cells, out=cells) if checked.dtype.kind == "b" else cells


def result_type(checked: Array) -> np.dtype[np.signedinteger]:
    return checked.dtype if checked.dtype.kind == "i" else np.dtype(np.int8)


def _require_a_mine(array: Array, name: str) -> None:
    if first_where(array, lambda cells: cells == MINE) is None:
        refuse_cells(array, lambda cells: cells > 0, name, UNMARKED)
