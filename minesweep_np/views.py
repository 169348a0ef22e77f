"""Tell a view, which is what a player sees, from a board, which holds its mines."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .base.cells import BLANK, EXPLODED, MAX_COUNT, MINE, Array, Board, Cells, Mask, mines_of
from .base.inputs.arrays import bad_cell, check_shape, first_where, to_array
from .base.inputs.boards import check_drawable, to_cells
from .base.inputs.clicks import check_totals
from .base.inputs.options import check_integer
from .errors import BoardError
from .operations import count_adjacent

Symbols: TypeAlias = Mapping[Any, int]

_UNNAMED = MAX_COUNT + 1


def as_view(board: ArrayLike, *, symbols: Symbols | None = None) -> Board:
    """What a player sees, as a new array: a board loses its mines, and a view stays as it is.

    Parameters
    ----------
    board : array_like, shape (..., rows, cols)
        Boards or views. One that shows mines is a view only if a mine has exploded, or if some
        number has not got all of its mines in sight.
    symbols : mapping, optional
        For another encoding: the cell that each of its values stands for. 1 to 8 are counts unless
        they are named, and any other value that is not named is refused.

    Examples
    --------
    >>> as_view([[-2, 1, -1, 0]])
    array([[-2,  1,  0,  0]])
    >>> as_view([[0, 1, 9]], symbols={0: BLANK, 9: 0})
    array([[-2,  1,  0]], dtype=int8)
    """
    cells = check_drawable(board) if symbols is None else _decoded(board, check_symbols(symbols))
    cells = cells if cells.dtype.kind == "i" else to_cells(cells)
    return _without_mines(cells, _could_be_boards(cells))


def check_view(view: object, total: object) -> tuple[Array, Array | None]:
    """What a player sees of each view or board, and the totals."""
    views = check_drawable(view, "view")
    totals = None if total is None else check_totals(total, views.shape)
    if not np.count_nonzero(mines_of(views)):
        return views, totals
    if totals is not None:
        return _without_mines(views, are_boards(views, totals)), totals
    if (either := _could_be_boards(to_cells(views))).any():
        which = f"board {', '.join(map(str, np.argwhere(either)[0]))} of " if either.ndim else ""
        raise BoardError(
            f"{which}view may be a board with all its mines, or a view with some that are known; "
            "pass the total, or hide the mines with as_view"
        )
    return views, None


def are_boards(cells: Array, totals: Array | int) -> Mask:
    """Which have all of their total in sight, and none exploded."""
    shown = np.count_nonzero(mines_of(cells), axis=(-2, -1))
    found: Mask = (shown > 0) & (shown == totals) & ~(cells == EXPLODED).any(axis=(-2, -1))
    return found


def check_symbols(symbols: object) -> dict[Any, int]:
    if not isinstance(symbols, Mapping):
        raise TypeError(f"symbols must be a dict, not {reprlib.repr(symbols)}")
    cells = {key: check_integer(cell, f"symbols[{key!r}]") for key, cell in symbols.items()}
    for key, cell in cells.items():
        if not EXPLODED <= cell <= MAX_COUNT:
            expected = "expected HIDDEN, BLANK, FLAG, MINE, EXPLODED or a count"
            raise ValueError(f"symbols[{key!r}] is {cell}; {expected}")
    return cells


def _could_be_boards(cells: Array) -> Mask:
    counts = count_adjacent(cells == MINE, method="packed")
    is_unmet = (cells > 0) & (cells != counts) | (cells == BLANK) & (counts > 0)
    is_view = (is_unmet | (cells == EXPLODED)).any(axis=(-2, -1))
    found: Mask = (cells == MINE).any(axis=(-2, -1)) & ~is_view
    return found


def _without_mines(cells: Array, boards: Mask) -> Array:
    hidden: Array = cells * ~(mines_of(cells) & boards[..., None, None])
    return hidden


def _decoded(given: object, symbols: dict[Any, int]) -> Cells:
    array = to_array(given, "board")
    check_shape(array.shape, "board")
    counts: dict[Any, int] = {count: count for count in range(1, MAX_COUNT + 1)}
    if array.dtype.kind == "U":
        counts = {str(count): count or BLANK for count in range(MAX_COUNT + 1)}
        symbols = {str(symbol): cell for symbol, cell in symbols.items()}
    cells = np.full(array.shape, _UNNAMED, np.int8)
    for symbol, cell in (counts | symbols).items():
        cells[array == symbol if symbol == symbol else array != array] = cell  # NaN is no equal
    if (position := first_where(cells, lambda some: some == _UNNAMED)) is not None:
        raise bad_cell(array, position, "board", "expected 1 to 8, or a value that symbols names")
    return cells
