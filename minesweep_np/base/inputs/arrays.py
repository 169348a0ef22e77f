"""Turn what a caller passes into an array of boards, and point at the first bad cell."""

import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...errors import BoardError
from ..aliases import Array, Mask, Shape
from ..cells import MAX_CELLS
from ..chunks import Chunk, chunks

CHUNK_CELLS = 1 << 20
MOST_AXES = 64  # as NumPy has it
_PROTOCOLS = "__dask_graph__", "__dlpack__", "__cuda_array_interface__"


def to_array(given: Any, name: str) -> Array:
    """`given` as a plain ndarray, with no copy if it is one."""
    if isinstance(given, np.ndarray) and 0 in given.strides:  # it may be broadcast
        check_fits(given.shape, name)
    if type(given) is np.ndarray:
        return given
    given = check_readable(given, name)
    try:
        return np.asarray(given)
    except ValueError as error:
        raise BoardError(f"{name} is ragged: {_raggedness(given) or error}") from None


def check_readable(given: Any, name: str) -> Any:
    """`given`, in a form that NumPy reads truly. It would drop a mask, and read what lies under."""
    if hasattr(given, "todense"):
        raise BoardError(f"{name} is a sparse array; make it dense, with .toarray() or .todense()")
    given = _loaded(given, name)
    if (position := _first_masked(given)) is not None:
        raise BoardError(f"{name} has a masked cell at {position}; fill it first, with .filled()")
    return given


def check_axes(shape: Shape, name: str) -> None:
    if len(shape) < 2:
        raise BoardError(
            f"{name} has shape {shape}; expected (rows, cols), or (..., rows, cols) for a stack"
        )


def check_shape(shape: Shape, name: str) -> None:
    check_axes(shape, name)
    if shape[-2] * shape[-1] > MAX_CELLS:
        raise BoardError(f"{name} is {shape[-2]}×{shape[-1]}; a board has at most 2**30 cells")


def check_fits(shape: Shape, name: str) -> None:
    """Refuse, before any pass over it, a stack that memory could not hold at a byte a cell."""
    if math.prod(shape) > MAX_CELLS:
        try:
            np.empty(shape, np.int8)  # never touched, so it costs nothing
        except (MemoryError, ValueError):
            raise MemoryError(f"{name} has shape {shape}, which is too large for memory") from None


def check_single(shape: Shape, name: str) -> None:
    if len(shape) != 2:
        raise BoardError(f"{name} has shape {shape}; expected one board, (rows, cols), not a stack")


def to_numbers(given: object, name: str, expected: str) -> Array:
    """`given` as a board or stack of bools, integers or floats."""
    array = to_array(given, name)
    if not array.ndim and isinstance(getattr(given, "view", None), np.ndarray):
        raise BoardError(
            f"{name} is a {type(given).__name__}, not an array; pass game.view for what the "
            "player sees, or game.board for its mines"
        )
    check_shape(array.shape, name)
    if array.dtype.kind in "bifu":
        return array
    if array.dtype.kind in "SU" and not isinstance(given, np.ndarray):
        array = np.asarray(given, object)  # NumPy made strings of the good cells too
    if array.dtype.kind in "SUT" and array.size:
        raise bad_cell(array, (0,) * array.ndim, name, expected)
    if array.dtype.kind != "O" and array.size:  # such as bfloat16, whose cells print as numbers
        raise BoardError(
            f"{name} has dtype {array.dtype}; expected NumPy's bools, integers or floats, "
            "so convert it with .astype"
        )
    refuse_cells(array, np.vectorize(_is_not_a_small_integer, [bool]), name, expected)
    values = np.array(array.tolist()).reshape(array.shape)
    return values.astype(np.int8) if values.dtype.kind == "O" else values


def holds_text(array: Array) -> bool:
    if array.dtype.kind in "OT":
        return array.size > 0 and isinstance(array.flat[0], str | bytes)
    return array.dtype.kind in "SU"


def refuse_cells(array: Array, is_bad: Callable[[Array], Mask], name: str, expected: str) -> None:
    """Raise for the first cell that `is_bad`, if there is one."""
    if (position := first_where(array, is_bad)) is not None:
        raise bad_cell(array, position, name, expected)


def first_where(array: Array, test: Callable[[Array], Mask]) -> Shape | None:
    """The position of the first cell that passes `test`, which sees a chunk at a time."""
    for chunk in chunks(array.shape, CHUNK_CELLS):
        passes = test(array[chunk])
        if passes.any():
            return first_in_chunk(passes, chunk)
    return None


def first_in_chunk(mask: Mask, chunk: Chunk) -> Shape:
    """The position, in the whole array, of the first true cell in the `mask` of one chunk."""
    inner = np.unravel_index(int(mask.argmax()), mask.shape)
    return tuple(int(cut.start + index) for cut, index in zip(chunk, inner, strict=True))


def bad_cell(array: Array, position: Shape, name: str, expected: str) -> BoardError:
    return bad_value(array.item(position), position, name, expected)


def bad_value(value: object, position: Shape, name: str, expected: str) -> BoardError:
    return BoardError(f"{name} has {value!r} at {place(position)}; {expected}")


def place(position: Shape) -> str:
    """Such as "(1, 2)" or, in a stack, "(1, 2) of board 7"."""
    *stack, row, col = position
    if not stack:
        return f"({row}, {col})"
    return f"({row}, {col}) of board {stack[0] if len(stack) == 1 else tuple(stack)}"


def _loaded(given: Any, name: str) -> Any:
    """Another library's array, or a list of them, in the host's memory."""
    if isinstance(given, list | tuple):
        is_foreign = given and _is_foreign(given[0])
        return [_loaded(item, name) for item in given] if is_foreign else given
    if not _is_foreign(given):
        return given
    if hasattr(given, "__dask_graph__"):
        return given.compute()
    try:
        array = np.asarray(given)
        is_merely_wrapped = array.dtype.kind == "O" and array.ndim == 0
        if not is_merely_wrapped:
            return array
        cause = ""
    except (TypeError, RuntimeError) as error:
        cause = f" ({error})"
    raise TypeError(
        f"{name} is an array that NumPy cannot read{cause}. If it is on another device, copy it "
        "to the host, with .get() or .cpu(), or use minesweep_np.cupy"
    )


def _is_foreign(given: object) -> bool:
    is_ours = isinstance(given, int | list | tuple | np.ndarray | np.generic)
    return not is_ours and any(hasattr(given, protocol) for protocol in _PROTOCOLS)


def _first_masked(given: Any, depth: int = 0) -> Shape | None:
    """Look in an array, or in nested lists as far down as their rows."""
    if isinstance(given, np.ma.MaskedArray):
        if not np.ma.is_masked(given):
            return None
        return first_where(np.ma.getmaskarray(given), np.asarray) or ()
    if _is_nested(given) and depth < MOST_AXES:  # a list can contain itself
        for index, item in enumerate(given):
            if (position := _first_masked(item, depth + 1)) is not None:
                return index, *position
    return None


def _is_nested(given: object) -> bool:
    if not isinstance(given, list | tuple) or not given:
        return False
    return isinstance(given[0], list | tuple | np.ndarray)


def _is_not_a_small_integer(cell: Any) -> bool:
    is_number = isinstance(cell, numbers.Real | np.bool_)
    return not (is_number and -128 < cell < 128 and cell == int(cell))


def _raggedness(nested: Any, path: str = "") -> str | None:
    """Say which item of nested sequences first differs in shape from the one beside it."""
    if not isinstance(nested, Sequence) or len(path) > 200:  # a list can contain itself
        return None
    shapes = []
    for index, item in enumerate(nested):
        try:
            shapes.append(np.shape(item))
        except ValueError:
            return _raggedness(item, f"{path}[{index}]")
        if shapes[-1] != shapes[0]:
            return f"item {path}[{index}] has shape {shapes[-1]}, but {path}[0] has {shapes[0]}"
    return None
