"""The three operations. Each checks its input, picks the method, and calls it a chunk at a time.

The work itself is in `kernels/`. Begin with `kernels/ndimage.py`, which is the default pipeline.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .base.aliases import Array, Board, Clicks
from .base.cells import as_stack
from .base.chunks import Chunk, Plan, for_each_chunk, plan_for
from .base.inputs.boards import check_mines, judge_board, result_type, to_cells
from .base.inputs.clicks import check_safe_clicks, check_safe_mask, one_a_board
from .base.inputs.grids import Grid, check_grid, write_walls
from .base.inputs.options import (
    check_choice,
    check_connectivity,
    check_out,
    check_workers,
    safe_to_read,
)
from .kernels import Kernel, loop, ndimage, packed

Method: TypeAlias = Literal["ndimage", "packed", "loop"]

KERNELS: dict[str, Kernel] = {"ndimage": ndimage, "packed": packed, "loop": loop}


def count_adjacent(
    mines: ArrayLike, *, method: Method = "ndimage", workers: int = 1, out: Board | None = None
) -> Board:
    """Count, for every cell, the mines among its eight neighbours.

    Parameters
    ----------
    mines : array_like, shape (..., rows, cols)
        A board, or a mask of bools or of 0 and 1. A Dask array is loaded whole: see
        `minesweep_np.dask`.
    method : {"ndimage", "packed", "loop"}
        SciPy's pipeline, the fastest kernel, or plain Python. All give the same result.
    workers : int
        Threads to use; -1 for all cores. At most four run, since more are slower.
    out : ndarray of signed integers, optional
        Where to write the result.

    Returns
    -------
    ndarray of int8
        Mines get a count too, which leaves out the mine itself.

    Raises
    ------
    BoardError
        If `mines` is neither a board nor a mask. The error names the first bad cell.

    Examples
    --------
    >>> ms.count_adjacent([[1, 0, 0], [0, 1, 0], [0, 0, 0]])
    array([[1, 2, 1],
           [2, 1, 1],
           [1, 1, 1]], dtype=int8)
    """
    kernel, workers = check_method(method), check_workers(workers)
    cells, mark = check_mines(mines)
    cells, target, is_transposed = _in_memory_order(cells, out, "i")
    counts = np.empty(cells.shape, np.int8) if target is None else target
    if out is None and _is_one_board(cells):
        kernel.count(cells[None], mark, counts[None], plan_for(workers))
        return _hand_back(counts, is_transposed, out)

    def count_chunk(chunk: Chunk, plan: Plan) -> None:
        # Kernels keep partial sums where they write, and `out` must never hold those.
        sums = counts[chunk] if out is None else np.empty(counts[chunk].shape, np.int8)
        kernel.count(as_stack(cells[chunk]), mark, as_stack(sums), plan)
        if out is not None:
            counts[chunk] = sums

    for_each_chunk(count_chunk, counts.shape, kernel.CHUNK_CELLS, workers)
    return _hand_back(counts, is_transposed, out)


def reveal(
    board: ArrayLike,
    row: ArrayLike,
    col: ArrayLike,
    *,
    method: Method = "ndimage",
    workers: int = 1,
    out: Board | None = None,
) -> Board:
    """Show the clicked cell's count or, where that is zero, its whole opening.

    Parameters
    ----------
    board : array_like, shape (..., rows, cols)
        A board, fresh or partly revealed, or a bool mine mask. A Dask array is loaded whole: see
        `minesweep_np.dask`.
    row, col : int or array_like of int
        The click. For a stack they broadcast to its leading axes, one click a board.
    method, workers
        As in `count_adjacent`.
    out : ndarray of signed integers, optional
        Where to write the result; ``out=board`` works in place.

    Returns
    -------
    ndarray
        The board after the click: in its own dtype if that is a signed integer, else int8.

    Raises
    ------
    BoardError
        If `board` is not a board. The error names the first bad cell.
    ClickError
        If a click is off the board.
    MineError
        If a click is on a mine.

    See Also
    --------
    reveal_cells : Several clicks on each board.
    reveal_steps : The arrays on the way to the result.

    Notes
    -----
    In a board, -1 is a mine, 0 is hidden, -2 is a revealed blank, and 1 to 8 are revealed counts.

    An opening depends on the mines alone, so it spreads through cells that are revealed already.
    A count that the click reaches is written anew, and every other cell is left as it is.

    Examples
    --------
    >>> ms.reveal([[0, 0, -1], [0, 0, 0], [0, 0, 0]], 2, 0)
    array([[-2,  1, -1],
           [-2,  1,  1],
           [-2, -2, -2]])
    """
    kernel, workers = check_method(method), check_workers(workers)
    boards, is_unplayed = judge_board(board, "board", workers)
    rows, cols = check_safe_clicks(boards, row, col)
    boards, target, is_transposed = _in_memory_order(boards, out, "i")
    if is_transposed:
        rows, cols = cols, rows

    def clicks_in(chunk: Chunk) -> Clicks:
        return one_a_board(rows[chunk], cols[chunk])

    if boards.ndim == 2:
        result = _reveal_one(kernel, boards, rows, cols, is_unplayed, workers, target)
    else:
        result = _reveal_stack(kernel, boards, clicks_in, is_unplayed, workers, target)
    return _hand_back(result, is_transposed, out)


def reveal_cells(
    board: ArrayLike,
    mask: ArrayLike,
    *,
    method: Method = "ndimage",
    workers: int = 1,
    out: Board | None = None,
) -> Board:
    """Click every cell of a mask, for the price of one labelling.

    Parameters
    ----------
    board, method, workers, out
        As in `reveal`.
    mask : array_like of bool
        The cells to click. It broadcasts to the shape of `board`.

    Returns
    -------
    ndarray
        The board after all the clicks, as `reveal` would give it after each in turn.

    Raises
    ------
    MineError
        If a clicked cell is a mine.

    Examples
    --------
    >>> ms.reveal_cells([[0, 0, -1, 0, 0]], [[True, False, False, True, False]])
    array([[-2,  1, -1,  1,  0]])
    """
    kernel, workers = check_method(method), check_workers(workers)
    boards, is_unplayed = judge_board(board, "board", workers)
    clicks = check_safe_mask(boards, mask, "mask")
    boards, target, is_transposed = _in_memory_order(boards, out, "i")
    if is_transposed:
        clicks = clicks.mT
    if target is not None:
        clicks = safe_to_read(clicks, target)

    def clicks_in(chunk: Chunk) -> Clicks:
        return as_stack(np.ascontiguousarray(clicks[chunk]))

    result = _reveal_stack(kernel, boards, clicks_in, is_unplayed, workers, target)
    return _hand_back(result, is_transposed, out)


def _reveal_one(
    kernel: Kernel,
    board: Array,
    row: int,
    col: int,
    is_unplayed: bool,
    workers: int,
    out: Board | None,
) -> Board:
    """A board of signed integers is read where it lies, and only its patch is converted."""
    cells = board if board.dtype.kind == "i" else to_cells(board)
    patch = kernel.reveal(cells, row, col, plan_for(workers), is_unplayed)
    if out is not None:
        patch.copy_around(cells, out)
        return patch.write(out)
    if patch.cells.size == cells.size:  # the patch is the whole board
        return patch.cells.astype(cells.dtype, "C", copy=False)
    is_callers = cells is board
    return patch.write(cells.copy() if is_callers else cells)


def _reveal_stack(
    kernel: Kernel,
    boards: Array,
    clicks_in: Callable[[Chunk], Clicks],
    is_unplayed: bool,
    workers: int,
    out: Board | None,
) -> Board:
    result = np.empty(boards.shape, result_type(boards)) if out is None else out
    is_scratch = out is None and result.itemsize == 1  # so the kernel may work in it

    def reveal_chunk(chunk: Chunk, plan: Plan) -> None:
        cells = as_stack(to_cells(boards[chunk]))
        target = result[chunk]
        scratch = as_stack(target) if is_scratch else None
        revealed = kernel.reveal_stack(cells, clicks_in(chunk), scratch, plan, is_unplayed)
        if not is_scratch:
            target[...] = revealed.reshape(target.shape)

    for_each_chunk(reveal_chunk, boards.shape, kernel.CHUNK_CELLS, workers)
    return result


def capture_surrounded(
    grid: ArrayLike,
    *,
    connectivity: Literal[4, 8] = 4,
    method: Method = "ndimage",
    workers: int = 1,
    out: Array | None = None,
) -> Array:
    """Turn to X every region of O that does not reach the edge.

    Parameters
    ----------
    grid : array_like, shape (..., rows, cols)
        X and O characters, a list of strings of them, or bools, 0 and 1 or 0 and 255, where
        true is X. A Dask array is loaded whole: see `minesweep_np.dask`.
    connectivity : {4, 8}
        With 8, O cells that touch at a corner are one region.
    method, workers
        As in `count_adjacent`.
    out : ndarray, optional
        Where to write the result; ``out=grid`` works in place.

    Returns
    -------
    ndarray
        In the dtype and the values of `grid`.

    Raises
    ------
    BoardError
        If `grid` holds anything else. The error names the first bad cell.

    Notes
    -----
    On a mask this fills holes, as `scipy.ndimage.binary_fill_holes` does for one grid.

    Examples
    --------
    >>> print(ms.capture_surrounded(["XXXX", "XOOX", "XXOX", "XOXX"]))
    [['X' 'X' 'X' 'X']
     ['X' 'X' 'X' 'X']
     ['X' 'X' 'X' 'X']
     ['X' 'O' 'X' 'X']]
    """
    kernel, workers = check_method(method), check_workers(workers)
    neighbours = check_connectivity(connectivity)
    cells, wall = check_grid(grid)
    out_kinds = "SU" if cells.dtype.kind in "SU" else "biuf"
    cells, target, is_transposed = _in_memory_order(cells, out, out_kinds)
    if target is not None and target.dtype == np.int8 and wall > 1:
        raise TypeError(f"out has dtype int8, which cannot hold the grid's {wall}")

    is_new_mask = out is None and cells.dtype == bool  # which the kernel can write by itself
    if is_new_mask and _is_one_board(cells):
        walls = Grid(cells).walls()
        captured = kernel.capture(walls[None], neighbours, None, plan_for(workers))
        return _hand_back(captured[0], is_transposed, out)
    result = np.empty(cells.shape, cells.dtype) if target is None else target

    def capture_chunk(chunk: Chunk, plan: Plan) -> None:
        walls = Grid(cells).walls(chunk)
        if is_new_mask:
            kernel.capture(as_stack(walls), neighbours, as_stack(result[chunk]), plan)
        else:
            captured = kernel.capture(as_stack(walls), neighbours, None, plan)
            write_walls(captured.reshape(walls.shape), result[chunk], wall)

    for_each_chunk(capture_chunk, cells.shape, kernel.CHUNK_CELLS, workers)
    return _hand_back(result, is_transposed, out)


def check_method(method: str) -> Kernel:
    return KERNELS[check_choice(method, KERNELS, "method")]


def _is_one_board(cells: Array) -> bool:
    """One board needs no chunks, whose upkeep would be much of a small board's time."""
    return cells.ndim == 2 and cells.size > 0


def _in_memory_order(cells: Array, out: object, kinds: str) -> tuple[Array, Array | None, bool]:
    """The cells to read, the checked `out` to write, and whether both have been transposed.

    The kernels read a row at a time. Boards that are stored a column at a time, as a DataFrame's
    are, go through their transposes, which spares a slow copy.
    """
    target = None
    if out is not None:
        target = check_out(out, cells.shape, kinds)
        cells = safe_to_read(cells, target)
    is_by_column = not cells.flags.c_contiguous and cells.mT.flags.c_contiguous
    if not is_by_column:
        return cells, target, False
    return cells.mT, None if target is None else target.mT, True


def _hand_back(result: Array, is_transposed: bool, out: Array | None) -> Array:
    """The caller's own `out`, if there is one; or else the result, the right way round."""
    if out is not None:
        return out
    return result.mT if is_transposed else result
