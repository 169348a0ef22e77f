"""The rule for clicks."""

from typing import Any

import numpy as np

from ..cells import MINE, Array, Indices, Shape
from ..errors import ClickError, MineError
from .arrays import first_where, place
from .options import check_integer


def check_click(shape: Shape, row: object, col: object) -> tuple[int, int]:
    """One click on a board of `shape`."""
    row, col = check_integer(row, "row"), check_integer(col, "col")
    if not (0 <= row < shape[-2] and 0 <= col < shape[-1]):
        raise _off_the_board((row, col), shape)
    return row, col


def check_clicks(shape: Shape, row: object, col: object) -> tuple[Indices, Indices]:
    """One click a board, as two arrays shaped like the stack's leading axes."""
    stack = shape[:-2]
    if not stack:
        row, col = check_click(shape, row, col)
        return np.array(row), np.array(col)
    rows, cols = check_indices(row, stack, "row"), check_indices(col, stack, "col")
    if rows.size and not (_within(rows, shape[-2]) and _within(cols, shape[-1])):
        off = (rows < 0) | (rows >= shape[-2]) | (cols < 0) | (cols >= shape[-1])
        board = first_where(off, np.asarray) or ()
        raise _off_the_board((*board, rows[board], cols[board]), shape)
    return rows.astype(np.intp, copy=False), cols.astype(np.intp, copy=False)


def check_indices(given: object, stack: Shape, name: str) -> Array:
    """Integers of any size, broadcast to one a board."""
    # As objects, because NumPy would quietly read [1, True] as integers.
    array = np.asarray(given, object if isinstance(given, int | list | tuple) else None)
    if array.dtype.kind not in "iu":
        integers = [check_integer(item, name) for item in array.ravel().tolist()]
        fits = all(abs(integer) < 2**62 for integer in integers)
        array = np.array(integers, np.intp if fits else object).reshape(array.shape)
    try:
        return array if array.shape == stack else np.broadcast_to(array, stack)
    except ValueError:
        raise ClickError(
            f"{name} has shape {array.shape}; expected one integer, or one a board: {stack}"
        ) from None


def refuse_clicked_mines(boards: Array, rows: Indices, cols: Indices) -> None:
    """Raise if a click on some checked boards is on a mine."""
    mine = True if boards.dtype.kind == "b" else MINE
    if boards.ndim == 2:
        board: Shape | None = () if boards.item(rows, cols) == mine else None
    else:
        clicked = boards[*np.indices(rows.shape, sparse=True), rows, cols]
        board = first_where(clicked, lambda cells: cells == mine)
    if board is not None:
        where = place((*board, rows[board], cols[board]))
        raise MineError(f"the click at {where} is on a mine; reveal shows only safe cells")


def _within(indices: Array, length: int) -> Any:
    return indices.min() >= 0 and indices.max() < length


def _off_the_board(position: Shape, shape: Shape) -> ClickError:
    rows, cols = shape[-2:]
    return ClickError(
        f"the click at {place(position)} is off the {rows}×{cols} board; "
        f"expected 0 <= row < {rows} and 0 <= col < {cols}"
    )
