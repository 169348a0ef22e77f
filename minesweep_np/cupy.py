"""The three operations on a GPU: the lines of `kernels.ndimage`, with CuPy's modules in them.

They take an array with `__cuda_array_interface__`, such as a PyTorch CUDA tensor, or one on the
host, and return CuPy arrays. The arguments, results and errors are otherwise those of the top-level
functions.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from .base.aliases import Shape
from .base.cells import MINE, as_stack, mines_of
from .base.chunks import chunks
from .base.extras import require
from .base.inputs.arrays import check_shape, to_numbers
from .base.inputs.boards import EXPECTED, check_type, examine, judge_parts, result_type
from .base.inputs.clicks import check_any_clicks, flat, on_a_mine
from .base.inputs.options import check_connectivity
from .kernels import ndimage

__all__ = ["capture_surrounded", "count_adjacent", "reveal"]

cupy = require("cupy", "cupy")
GPU = ndimage.Modules(cupy, require("cupyx.scipy.ndimage", "cupy"))

DeviceArray: TypeAlias = Any  # a cupy.ndarray; as an argument, whatever can become one

CHUNK_CELLS = 1 << 28  # a call costs a millisecond however small, but its scratch is 9 bytes a cell


def count_adjacent(mines: DeviceArray) -> DeviceArray:
    """Count, for every cell, the mines among its eight neighbours.

    Parameters
    ----------
    mines : array, shape (..., rows, cols)
        A board or a mask, as in `minesweep_np.count_adjacent`.

    Returns
    -------
    cupy.ndarray of int8

    Examples
    --------
    >>> count_adjacent(cupy.array([[1, 0, 0]]))
    array([[0, 1, 0]], dtype=int8)
    """
    cells = _to_device(mines, "mines")
    mark = judge_parts([examine(cells)], "mines", masks=True)

    def count_chunk(boards: DeviceArray, chunk: slice) -> DeviceArray:
        return ndimage.convolve(mines_of(boards, mark), GPU)

    return _in_chunks(count_chunk, cells, np.int8)


def reveal(board: DeviceArray, row: DeviceArray, col: DeviceArray) -> DeviceArray:
    """Show the clicked cell's count or, where that is zero, its whole opening.

    Parameters
    ----------
    board, row, col
        As in `minesweep_np.reveal`. Each may be on the device or on the host.

    Returns
    -------
    cupy.ndarray
        The board after the click.

    Examples
    --------
    >>> reveal(cupy.array([[0, 0, -1]]), 0, 0)
    array([[-2,  1, -1]])
    """
    cells = _to_device(board, "board")
    judge_parts([examine(cells)], "board", masks=False)
    # CuPy would wrap an index that is off the board, so the clicks are checked before any use.
    host_rows, host_cols = check_any_clicks(cells.shape, _to_host(row), _to_host(col))
    rows, cols = cupy.asarray(flat(host_rows)), cupy.asarray(flat(host_cols))
    if (hit := _first_hit(cells, rows, cols)) is not None:
        raise on_a_mine((*hit, host_rows[hit], host_cols[hit]))

    def reveal_chunk(given: DeviceArray, chunk: slice) -> DeviceArray:
        boards = given.astype(np.int8, copy=False)
        if given.dtype.kind == "b":
            boards *= MINE
        clicks = cupy.arange(len(boards)), rows[chunk], cols[chunk]
        return ndimage.paint(boards, ndimage.find_area(boards, clicks, GPU))

    return _in_chunks(reveal_chunk, cells, result_type(cells))


def _first_hit(cells: DeviceArray, rows: DeviceArray, cols: DeviceArray) -> Shape | None:
    """The place in its stack of the first board whose click is on a mine."""
    if not cells.size:
        return None
    is_hit = mines_of(as_stack(cells)[cupy.arange(len(rows)), rows, cols])
    if not is_hit.any():
        return None
    return tuple(map(int, np.unravel_index(int(is_hit.argmax()), cells.shape[:-2])))


def capture_surrounded(grid: DeviceArray, *, connectivity: Literal[4, 8] = 4) -> DeviceArray:
    """Turn true every region of false cells that does not reach the edge.

    Parameters
    ----------
    grid : array of bool, shape (..., rows, cols)
        True is a wall.
    connectivity : {4, 8}
        With 8, false cells that touch at a corner are one region.

    Returns
    -------
    cupy.ndarray of bool

    Examples
    --------
    >>> ring = cupy.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], bool)
    >>> bool(capture_surrounded(ring).all())
    True
    """
    neighbours = check_connectivity(connectivity)
    walls = _to_device(grid, "grid", bools=True)

    def capture_chunk(grids: DeviceArray, chunk: slice) -> DeviceArray:
        return ndimage.surround(grids, neighbours, GPU)

    return _in_chunks(capture_chunk, walls, bool)


def _to_device(given: object, name: str, *, bools: bool = False) -> DeviceArray:
    if not _is_on_device(given):
        given = to_numbers(given, name, "expected bools" if bools else EXPECTED)
    array = cupy.asarray(given)
    check_type(array, name, bools=bools)
    check_shape(array.shape, name)
    return cupy.ascontiguousarray(array)


def _to_host(given: object) -> object:
    return cupy.asnumpy(cupy.asarray(given)) if _is_on_device(given) else given


def _is_on_device(given: object) -> bool:
    return hasattr(given, "__cuda_array_interface__")


def _in_chunks(
    task: Callable[[DeviceArray, slice], DeviceArray], cells: DeviceArray, dtype: object
) -> DeviceArray:
    """Whole boards at a time, so that int32 can number a chunk's regions."""
    result = cupy.empty(cells.shape, dtype)
    if cells.size:
        stack, target = as_stack(cells), as_stack(result)
        for (chunk,) in chunks(stack.shape[:1], CHUNK_CELLS // stack[0].size):
            target[chunk] = task(stack[chunk], chunk)
    return result
