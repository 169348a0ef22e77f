"""The rule for X/O grids."""

from typing import Any, NamedTuple

import numpy as np

from ...errors import BoardError
from ..aliases import Array, Mask
from .arrays import check_shape, first_where, holds_text, refuse_cells, to_array, to_numbers
from .boards import check_range

IMAGE_WALL = 255  # as OpenCV and image files have it
_EXPECTED = "expected 'X' and 'O', or bools, or 0 and 1, or 0 and 255"


class Grid(NamedTuple):
    """A checked grid: one character, bool or number a cell."""

    cells: Array
    wall: int = 1
    """Among numbers, the one that is X."""

    def walls(self, chunk: tuple[slice, ...] = ()) -> Mask:
        """The C-ordered mask of the X cells in some of the grids."""
        cells = self.cells[chunk]
        if cells.dtype.kind in "SU":
            return np.ascontiguousarray(_codes(cells) == ord("X"))
        return np.ascontiguousarray(cells, bool)


def check_grid(given: object, name: str = "grid") -> Grid:
    array = to_array(given, name)
    if not holds_text(array):
        array = to_numbers(array, name, _EXPECTED)
        if array.dtype.kind == "b" or not array.size:
            return Grid(array)
        if array.max().item() != IMAGE_WALL:
            check_range(array, 0, 1, name, _EXPECTED)
            return Grid(array)
        refuse_cells(array, _is_neither_black_nor_white, name, _EXPECTED)
        return Grid(array, IMAGE_WALL)
    if array.dtype.kind in "OT":
        array = np.array(array.tolist(), "S" if isinstance(array.flat[0], bytes) else "U")
    array = _one_character_a_cell(array, name)
    check_shape(array.shape, name)
    refuse_cells(array, _is_neither_x_nor_o, name, _EXPECTED)
    return Grid(array)


def is_grid(array: Array) -> bool:
    """Whether it is characters, or 0 and 255, and so can be no board. 0 and 1 may be either."""
    if holds_text(array):
        return True
    if array.dtype.kind not in "iuf" or array.max(initial=0).item() != IMAGE_WALL:
        return False
    return first_where(array, _is_neither_black_nor_white) is None


def write_walls(walls: Mask, target: Array, wall: int) -> None:
    """Write a mask into `target` in its own terms: characters, bools or numbers."""
    if target.dtype.kind in "SU":
        # Plainly, np.where(walls, "X", "O"). Arithmetic on the codes is several times as fast.
        codes = np.uint8(ord("O")) + np.uint8(ord("X") - ord("O")) * walls
        is_bytes = target.dtype.kind == "S"
        target[...] = codes.view("S1") if is_bytes else codes.astype("u4").view("U1")
    elif wall == IMAGE_WALL:  # which is -1 in a byte
        np.negative(walls.view(np.uint8), out=target, dtype=np.uint8, casting="unsafe")
    else:
        target[...] = walls


def _one_character_a_cell(array: Array, name: str) -> Array:
    """Split strings that stand for whole rows."""
    character = np.dtype(f"{array.dtype.kind}1")
    is_split_already = array.ndim > 1 and array.itemsize == character.itemsize
    if array.ndim == 0 or is_split_already:
        return array
    lengths = np.strings.str_len(array)
    width = int(lengths.flat[0]) if array.size else 0
    if array.ndim > 1 and width <= 1:
        return array
    if (row := first_where(lengths, lambda length: length != width)) is not None:
        raise BoardError(
            f"{name} is ragged: row {list(row)} has {lengths[row]} characters, "
            f"but the first has {width}"
        )
    rows = array.astype(f"{array.dtype.kind}{max(width, 1)}")
    return rows[..., None].view(character)[..., :width]


def _codes(cells: Array) -> Array:
    """The cells' first characters as integers, which compare far faster than strings."""
    if cells.dtype.kind == "S":
        return cells.astype("S1", copy=False).view(np.uint8)
    return cells.astype("U1", copy=False).view(np.uint32)


def _is_neither_black_nor_white(cells: Array) -> Any:
    return (cells != 0) & (cells != IMAGE_WALL)


def _is_neither_x_nor_o(cells: Array) -> Any:
    codes = _codes(cells)
    bad = (codes != ord("X")) & (codes != ord("O"))
    if cells.itemsize > codes.itemsize:  # a cell has room for more than one character
        bad |= np.strings.str_len(cells) > 1
    return bad
