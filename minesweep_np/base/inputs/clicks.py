"""The rules for clicks, and for masks that pick cells or games."""

import reprlib
from typing import Any

import numpy as np

from ...errors import BoardError, ClickError, ContradictionError, MineError
from ..aliases import Array, Clicks, Indices, Mask, Shape
from ..cells import MAX_CELLS, MINE, mines_of
from ..chunks import chunks
from .arrays import (
    CHUNK_CELLS,
    check_fits,
    check_readable,
    first_in_chunk,
    first_where,
    place,
    to_array,
)
from .options import check_integer

CHUNK_CLICKS = 1 << 14


def check_click(shape: Shape, row: object, col: object) -> tuple[int, int]:
    """One click on a board of `shape`."""
    row, col = check_integer(row, "row"), check_integer(col, "col")
    if not (0 <= row < shape[-2] and 0 <= col < shape[-1]):
        raise off_the_board((row, col), shape)
    return row, col


def check_clicks(shape: Shape, row: object, col: object) -> tuple[Array, Array]:
    """One click a board, as two integer arrays shaped like the stack's leading axes."""
    stack = shape[:-2]
    rows, cols = check_indices(row, stack, "row"), check_indices(col, stack, "col")
    if rows.size and not (_within(rows, shape[-2]) and _within(cols, shape[-1])):
        off = (rows < 0) | (rows >= shape[-2]) | (cols < 0) | (cols >= shape[-1])
        board = first_where(off, np.asarray) or ()
        raise off_the_board((*board, rows[board], cols[board]), shape)
    return rows, cols


def check_any_clicks(shape: Shape, row: object, col: object) -> tuple[Array, Array]:
    """As `check_clicks`, and for one board too, whose click comes back as two 0-d arrays."""
    check = check_click if len(shape) == 2 else check_clicks
    rows, cols = check(shape, row, col)
    return np.asarray(rows), np.asarray(cols)


def check_integer_clicks(shape: Shape, row: object, col: object) -> tuple[Array, Array]:
    """As `check_any_clicks`, but they may be off the board."""
    if len(shape) == 2:
        row, col = check_integer(row, "row"), check_integer(col, "col")
    return check_indices(row, shape[:-2], "row"), check_indices(col, shape[:-2], "col")


def onto_the_board(shape: Shape, rows: Array, cols: Array) -> tuple[Indices, Indices, Mask]:
    """Flat clicks, with (0, 0) for any that is off the board; and which of them were on it."""
    rows, cols = np.ravel(rows), np.ravel(cols)
    is_on_board = (rows >= 0) & (rows < shape[-2]) & (cols >= 0) & (cols < shape[-1])
    rows, cols = np.where(is_on_board, rows, 0), np.where(is_on_board, cols, 0)
    return flat(rows), flat(cols), is_on_board


def check_click_pair(
    board: Shape, given: object, stack: Shape | None, name: str
) -> tuple[Array, Array]:
    """Clicks given as one argument: a tuple (rows, cols), or an array or list of (row, col).

    Without a `stack`, there is one board for each click.
    """
    if isinstance(given, tuple) and len(given) == 2:
        row, col = given
        if isinstance(row, tuple) and isinstance(col, tuple) and reads_two_ways(given):
            raise ClickError(
                f"{name} is {reprlib.repr(given)}, which may be two clicks, or rows and columns; "
                "write clicks as a list, [(row, col), ...], or write (rows, cols) as two arrays"
            )
    else:
        given = check_readable(given, name)
        points = given if isinstance(given, np.ndarray) else np.asarray(given, object)
        if points.shape[-1:] != (2,):
            raise TypeError(
                f"{name} must be (row, col) or an array of them, not {reprlib.repr(given)}"
            )
        row, col = points[..., 0], points[..., 1]
    if stack is None:
        stack = max(np.shape(row), np.shape(col), key=len)
    check_fits((*stack, *board), "the stack")
    return check_clicks((*stack, *board), row, col)


def reads_two_ways(pair: object) -> bool:
    """Whether a pair such as ((0, 1), (2, 3)) may be two clicks, or else (rows, cols).

    It does not matter for ((0, 1), (1, 3)), which gives the same two clicks either way.
    """
    both = np.asarray(pair, object)
    is_square = both.ndim > 1 and len(both) == both.shape[-1] == 2
    return is_square and not np.array_equal(both, np.moveaxis(both, -1, 0))


def flat(indices: object) -> Indices:
    """Checked rows or columns, as the kernels take them."""
    return np.ascontiguousarray(indices, np.intp).ravel()


def one_a_board(rows: object, cols: object) -> Clicks:
    """Checked clicks as an index into their stack."""
    flat_rows = flat(rows)
    return np.arange(len(flat_rows)), flat_rows, flat(cols)


def check_indices(given: object, stack: Shape, name: str) -> Array:
    """Integers of any size, broadcast to one a board."""
    given = check_readable(given, name)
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


def check_totals(given: object, shape: Shape) -> Array:
    """A number of mines for each board of a stack."""
    try:
        if len(shape) == 2:
            totals = np.asarray(check_integer(given, "total"))
        else:
            totals = check_indices(given, shape[:-2], "total")
    except ClickError as error:
        raise BoardError(str(error)) from None
    is_huge_unsigned = totals.dtype.kind == "u" and totals.max(initial=0) > MAX_CELLS
    if totals.dtype.kind == "O" or is_huge_unsigned:  # neither fits the solver's int64
        raise ContradictionError(f"total is {reprlib.repr(given)}, which no board can hold")
    return totals


def check_safe_clicks(boards: Array, row: object, col: object) -> tuple[Any, Any]:
    """Clicks that miss the mines of checked boards: two ints for one board, arrays for a stack."""
    mine = True if boards.dtype.kind == "b" else MINE
    if boards.ndim == 2:
        click = check_click(boards.shape, row, col)
        if boards.item(click) == mine:
            raise on_a_mine(click)
        return click
    rows, cols = check_clicks(boards.shape, row, col)
    for chunk in chunks(rows.shape, CHUNK_CLICKS):
        each_board = np.indices(rows[chunk].shape, sparse=True)
        is_hit = boards[chunk][*each_board, rows[chunk], cols[chunk]] == mine
        if is_hit.any():
            board = first_in_chunk(is_hit, chunk)
            raise on_a_mine((*board, rows[board], cols[board]))
    return rows, cols


def check_safe_mask(boards: Array, given: object, name: str) -> Mask:
    """A mask of clicks that miss the mines of checked boards."""
    clicks = check_mask(given, boards.shape, name)
    for chunk in chunks(boards.shape, CHUNK_CELLS):
        is_hit = clicks[chunk] & mines_of(boards[chunk])
        if is_hit.any():
            raise on_a_mine(first_in_chunk(is_hit, chunk))
    return clicks


def check_mask(given: object, shape: Shape, name: str) -> Mask:
    """Bools that pick cells or games, broadcast to `shape`."""
    mask = to_array(given, name)
    if mask.dtype.kind != "b" and mask.size:
        raise TypeError(f"{name} has dtype {mask.dtype}; expected a mask of bools")
    try:
        return np.broadcast_to(mask.astype(bool, copy=False), shape)
    except ValueError:
        raise BoardError(f"{name} has shape {mask.shape}; expected {shape}") from None


def on_a_mine(position: Shape) -> MineError:
    return MineError(f"the click at {place(position)} is on a mine; reveal shows only safe cells")


def _within(indices: Array, length: int) -> Any:
    return indices.min() >= 0 and indices.max() < length


def off_the_board(position: Shape, shape: Shape) -> ClickError:
    rows, cols = shape[-2:]
    return ClickError(
        f"the click at {place(position)} is off the {rows}×{cols} board; "
        f"expected 0 <= row < {rows} and 0 <= col < {cols}"
    )
