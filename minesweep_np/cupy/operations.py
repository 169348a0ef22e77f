"""The front door: check the input, and run the kernels on it a chunk at a time."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from ..base.aliases import Shape
from ..base.cells import as_stack
from ..base.chunks import chunks
from ..base.inputs.boards import examine, judge_parts, result_type
from ..base.inputs.options import check_connectivity
from . import counts, holes, openings
from .compiling import DeviceArray, cupy
from .inputs import check_clicks_on_device, on_device_of, to_device
from .layout import BITS, Planes

# A word has 16 nodes, which int32 must number, and up to 80 bytes of scratch.
CHUNK_WORDS = 1 << 25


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
    with on_device_of(mines):
        cells = to_device(mines, "mines")
        mark = judge_parts([examine(cells)], "mines", masks=True)
        if cells.dtype.kind == "b":
            cells = _ones_of(cells)
        elif cells.itemsize > 1:  # the kernel reads each cell several times
            cells, mark = cells == mark, 1
        result = cupy.empty(cells.shape, np.int8)
        for chunk in _chunks_of(cells.shape):
            counts.count(as_stack(cells)[chunk].view(np.int8), mark, as_stack(result)[chunk])
    return result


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
    with on_device_of(board):
        cells = to_device(board, "board")
        judge_parts([examine(cells)], "board", masks=False)
        result = _copy_as_board(cells)
        rows, cols = check_clicks_on_device(result, row, col)
        for chunk in _chunks_of(cells.shape):
            boards = as_stack(result)[chunk]
            if _is_too_tall(boards):
                lying = _transposed(boards)
                openings.reveal_in_place(lying, cols[chunk], rows[chunk])
                boards[...] = lying.swapaxes(1, 2)
            else:
                openings.reveal_in_place(boards, rows[chunk], cols[chunk])
    return result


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
    with on_device_of(grid):
        walls = to_device(grid, "grid", bools=True)
        result = cupy.empty(walls.shape, bool)
        for chunk in _chunks_of(walls.shape):
            grids, out = as_stack(walls)[chunk], as_stack(result)[chunk]
            if _is_too_tall(grids):
                lying = _transposed(grids)
                holes.capture(lying, neighbours, out=lying)
                out[...] = lying.swapaxes(1, 2)
            else:
                holes.capture(grids, neighbours, out)
    return result


def _ones_of(mask: DeviceArray) -> DeviceArray:
    """As int8. In a mask from an image, true may be any byte but 0."""
    return (mask.view(np.int8) != 0).view(np.int8)


def _copy_as_board(cells: DeviceArray) -> DeviceArray:
    if cells.dtype.kind == "b":
        return -_ones_of(cells)
    board = cupy.empty(cells.shape, result_type(cells))
    cupy.copyto(board, cells, casting="unsafe")  # a memcpy if it can be, which `copy` is not
    return board


def _chunks_of(shape: Shape) -> list[slice]:
    """Slices of the flat stack: whole boards, and at least one."""
    if 0 in shape:
        return []
    board_words = Planes((1, *shape[-2:])).words
    return [part for (part,) in chunks((math.prod(shape[:-2]),), CHUNK_WORDS // board_words)]


def _is_too_tall(stack: DeviceArray) -> bool:
    """A narrow board takes a word for each row. On its side, any board has few enough."""
    _, rows, cols = stack.shape
    return bool(rows > CHUNK_WORDS and cols < BITS)


def _transposed(stack: DeviceArray) -> DeviceArray:
    return stack.swapaxes(1, 2).copy(order="C")
