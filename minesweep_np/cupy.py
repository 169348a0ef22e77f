"""The three operations on a GPU: the lines of `kernels.ndimage`, with CuPy's modules in them.

They take an array with `__cuda_array_interface__`, such as a PyTorch CUDA tensor, or one on the
host, and return CuPy arrays. The arguments, results and errors are otherwise those of the top-level
functions.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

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
    """Count, for every cell, the mines among its eight neighbours."""
    cells = _to_device(mines, "mines")
    mark = judge_parts([examine(cells)], "mines", masks=True)
    return _in_chunks(lambda some, _: ndimage.convolve(mines_of(some, mark), GPU), cells, np.int8)


def reveal(board: DeviceArray, row: DeviceArray, col: DeviceArray) -> DeviceArray:
    """Show the clicked cell's count or, where that is zero, its whole opening."""
    cells = _to_device(board, "board")
    judge_parts([examine(cells)], "board", masks=False)
    # CuPy would wrap an index that is off the board, so the clicks are checked before any use.
    clicks = check_any_clicks(cells.shape, _to_host(row), _to_host(col))
    rows, cols = (cupy.asarray(flat(part)) for part in clicks)
    if cells.size and (hit := mines_of(as_stack(cells)[cupy.arange(len(rows)), rows, cols])).any():
        which = tuple(map(int, np.unravel_index(int(hit.argmax()), cells.shape[:-2])))
        raise on_a_mine((*which, clicks[0][which], clicks[1][which]))

    def reveal_chunk(some: DeviceArray, chunk: slice) -> DeviceArray:
        boards = (
            some.astype(np.int8) * MINE
            if some.dtype.kind == "b"
            else some.astype(np.int8, copy=False)
        )
        steps = ndimage.find_area(boards, (cupy.arange(len(some)), rows[chunk], cols[chunk]), GPU)
        return ndimage.paint(boards, steps)

    return _in_chunks(reveal_chunk, cells, result_type(cells))


def capture_surrounded(grid: DeviceArray, *, connectivity: Literal[4, 8] = 4) -> DeviceArray:
    """Turn true every region of false cells that does not reach the edge. `grid` is bools."""
    neighbours, walls = check_connectivity(connectivity), _to_device(grid, "grid", bools=True)
    return _in_chunks(lambda some, _: ndimage.surround(some, neighbours, GPU), walls, bool)


def _to_device(given: object, name: str, *, bools: bool = False) -> DeviceArray:
    is_there = hasattr(given, "__cuda_array_interface__")
    array = cupy.asarray(
        given if is_there else to_numbers(given, name, "expected bools" if bools else EXPECTED)
    )
    check_type(array, name, bools=bools)
    check_shape(array.shape, name)
    return cupy.ascontiguousarray(array)


def _to_host(given: object) -> object:
    return (
        cupy.asnumpy(cupy.asarray(given)) if hasattr(given, "__cuda_array_interface__") else given
    )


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
