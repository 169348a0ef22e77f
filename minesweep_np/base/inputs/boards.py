"""The rule for arguments named `board` and `mines`: in memory, on a GPU and in Dask's blocks.

A `check_` function judges a whole stack and returns it unconverted, so that the caller can convert
it a chunk at a time. Each part of an array is examined where it lies, by methods that all such
arrays have, and only the findings travel to be judged. An array in memory is a single part.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ...errors import BoardError
from ..aliases import Array, Board, Cells, Mask, Shape
from ..cells import BLANK, HIDDEN, KNOWN, MAX_COUNT, MINE, marked
from ..threads import run
from .arrays import bad_cell, bad_value, check_axes, first_where, holds_text, to_array, to_numbers

FEW_CELLS = 1 << 17  # below this, a call to min() costs several times one to argmin()
FIRST_ROWS = 8
MINE_LETTERS = "M*XxmB#"  # as other programs write a mine, the likeliest first
EXPECTED = "expected a whole number from -2 to 8 (-1 is a mine), or a bool mine mask"
UNMARKED = (
    "but no mine anywhere. A board marks its mines with -1; "
    "if this is a mask of 0 and 1, pass it with .astype(bool)"
)

Spot: TypeAlias = tuple[Shape, Any]  # a position in the whole array, and the value there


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

    Parameters
    ----------
    board : array_like, shape (..., rows, cols)
        Whole numbers from -2 to 8, where -1 is a mine; or bools, where true is a mine.

    Returns
    -------
    ndarray
        A signed integer array comes back as it is, with no copy. Anything else becomes int8.

    Raises
    ------
    BoardError
        If a cell holds anything else, or if there are counts but no mine, as in a mask of 0 and 1.

    Examples
    --------
    >>> ms.as_board([[True, False], [False, False]])
    array([[-1,  0],
           [ 0,  0]], dtype=int8)
    """
    checked = check_board(board)
    return checked if checked.dtype.kind == "i" else to_cells(checked)


def check_board(given: object, name: str = "board") -> Array:
    return judge_board(given, name)[0]


def judge_board(given: object, name: str = "board", workers: int = 1) -> tuple[Array, bool]:
    """The checked board, and whether it shows nothing yet."""
    array = _to_board_numbers(given, name)
    findings = examine(array, 0, workers)
    if not findings.has_mine:  # a part with a bad value reports no mine
        judge_parts([findings], name, masks=False)
    return array, findings.is_unplayed


def check_mines(given: object, name: str = "mines") -> Mines:
    array = _to_board_numbers(given, name)
    if array.dtype.kind == "b":
        return Mines(array, True)
    return Mines(array, judge_parts([examine(array)], name, masks=True))


def _to_board_numbers(given: object, name: str) -> Array:
    """As `to_numbers`, but the error for a board in letters shows how to convert it."""
    try:
        return to_numbers(given, name, EXPECTED)
    except BoardError as error:
        refusal = error
    cells = to_array(given, name)  # if this is what refused it, it does so again
    if not holds_text(cells):
        raise refusal
    raise BoardError(f"{refusal}. {_conversion_of_text(cells, name, given is cells)}")


def _conversion_of_text(cells: Array, name: str, is_array: bool) -> str:
    if cells.ndim == 0:
        return f"To read a board from text, use parse({name})"
    sample = cells.flat[:FEW_CELLS].tolist()
    characters = set("".join(map(str, sample)))
    mine = next((letter for letter in MINE_LETTERS if letter in characters), MINE_LETTERS[0])
    if cells.dtype.kind == "S":
        name, is_array = f"np.array({name}, str)", True
    if cells.ndim == 1:  # a string for each row
        mask = f'[[cell == "{mine}" for cell in row] for row in {name}]'
    elif is_array:
        mask = f'{name} == "{mine}"'
    else:
        mask = f'np.array({name}) == "{mine}"'
    return f'If "{mine}" marks a mine, pass the mask {mask}'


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


class Findings(NamedTuple):
    """What `examine` learns of one part of an array."""

    low: int = 0
    high: int = 0
    has_mine: bool = False
    bad: Spot | None = None
    """The first cell that no board can hold."""
    unmarked: Spot | None = None
    """The first positive cell, if this part has no mine."""

    @property
    def is_unplayed(self) -> bool:
        """Whether the part shows nothing yet."""
        return self.low >= MINE and self.high <= HIDDEN


def examine(cells: Any, corner: Shape | int = 0, workers: int = 1) -> Findings:
    """Look over one part, whose first cell is at `corner` in the whole array."""
    if cells.dtype.kind == "b":
        return Findings()
    low, high, bad = _range_of(cells, BLANK, MAX_COUNT, workers)
    if bad:
        return Findings(bad=_spot(cells, bad, corner))
    if low == MINE or (low < MINE and _has_mine(cells)):
        return Findings(low, high, True)
    number = first_where(cells, lambda part: part > 0) if high > 0 else None
    return Findings(low, high, unmarked=_spot(cells, number, corner) if number else None)


def judge_parts(parts: Sequence[Findings], name: str, *, masks: bool) -> int:
    """Raise for the first bad cell, or return what marks a mine: with `masks`, that may be 1."""
    if bad := [part.bad for part in parts if part.bad]:
        position, value = min(bad)
        raise bad_value(value, position, name, _expected_in_place_of(value, name))
    for part in parts:
        if part.has_mine:
            return MINE
    if masks and all(part.low >= 0 and part.high <= 1 for part in parts):
        return 1
    if numbers := [part.unmarked for part in parts if part.unmarked]:
        position, value = min(numbers)
        raise bad_value(value, position, name, UNMARKED)
    return MINE


def _expected_in_place_of(value: float, name: str) -> str:
    """Other programs mark a mine with a number that no count can be, such as 9."""
    is_of_a_view = KNOWN <= value < BLANK
    if is_of_a_view or not float(value).is_integer():
        return EXPECTED
    mark = int(value)
    return f"{EXPECTED}. If {mark} marks a mine, pass the mask np.array({name}) == {mark}"


def check_range(cells: Any, least: int, most: int, name: str, expected: str) -> None:
    """For what is not a board: require whole numbers from `least` to `most`."""
    _, _, bad = _range_of(cells, least, most, workers=1)
    if bad:
        raise bad_cell(cells, bad, name, expected)


def check_type(array: Any, name: str, *, bools: bool = False) -> None:
    """For arrays that are not in memory, and so cannot be converted."""
    check_axes(array.shape, name)
    if array.dtype.kind not in ("b" if bools else "bifu"):
        expected = "expected bools, where true is X" if bools else EXPECTED
        raise BoardError(f"{name} has dtype {array.dtype}; {expected}")


def _has_mine(cells: Any) -> bool:
    """The first rows are tried first, since on a board in play they nearly always have one."""
    start = cells[(0,) * (cells.ndim - 2)][:FIRST_ROWS]
    return bool((start == MINE).any() or first_where(cells, lambda part: part == MINE))


def _range_of(cells: Any, least: int, most: int, workers: int) -> tuple[Any, Any, Shape | None]:
    """The lowest and the highest value, and the first cell that is not a whole number in range."""
    if not cells.size:
        return 0, 0, None
    if cells.size < FEW_CELLS and type(cells) is np.ndarray:
        low, high = cells.item(cells.argmin()), cells.item(cells.argmax())
    elif workers == 1:
        low, high = cells.min().item(), cells.max().item()
    else:
        low, high = run(lambda extreme: extreme().item(), (cells.min, cells.max), workers)
    if least <= low and high <= most:
        fraction = first_where(cells, _is_fraction) if cells.dtype.kind == "f" else None
        return low, high, fraction
    floor = max(least, 0) if cells.dtype.kind == "u" else least  # CuPy would wrap a negative one
    bad = first_where(cells, lambda part: (part < floor) | (part > most) | _is_fraction(part))
    return low, high, bad


def _is_fraction(cells: Any) -> Any:
    """NaN counts as one."""
    return cells != cells.round()


def _spot(cells: Any, position: Shape, corner: Shape | int) -> Spot:
    return tuple(np.add(corner, position).tolist()), cells[position].item()
