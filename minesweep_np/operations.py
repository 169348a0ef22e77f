"""The three operations: check the input, pick the method, call it a chunk at a time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .base.cells import Array, Board, Cells, Mask
from .base.chunks import Chunk, Plan, for_each_chunk, plan_for
from .base.inputs.boards import check_board, check_mines, to_cells
from .base.inputs.clicks import check_safe_clicks, flat
from .base.inputs.grids import Grid, check_grid, write_walls
from .base.inputs.options import check_choice, check_integer, check_out, check_workers, safe_to_read
from .kernels import Kernel, loop, ndimage, packed

Method: TypeAlias = Literal["ndimage", "packed", "loop"]

KERNELS: dict[str, Kernel] = {"ndimage": ndimage, "packed": packed, "loop": loop}


def count_adjacent(mines: ArrayLike, *, method: Method = "ndimage", workers: int = 1) -> Cells:
    """Count, for every cell, the mines among its eight neighbours.

    Parameters
    ----------
    mines : array_like, shape (..., rows, cols)
        A board, or a mask of bools or of 0 and 1.
    method : {"ndimage", "packed", "loop"}
        SciPy's pipeline, the fastest kernel, or plain Python. All give the same result.
    workers : int
        Threads to use; -1 for all cores. At most four run, since more are slower.

    Returns
    -------
    ndarray of int8
        Mines get a count too, which leaves out the mine itself.

    Examples
    --------
    >>> count_adjacent([[1, 0, 0], [0, 1, 0], [0, 0, 0]])
    array([[1, 2, 1],
           [2, 1, 1],
           [1, 1, 1]], dtype=int8)
    """
    kernel, workers = _kernel(method), check_workers(workers)
    checked = check_mines(mines)
    counts = np.empty(checked.cells.shape, np.int8)

    def count_chunk(chunk: Chunk, plan: Plan) -> None:
        kernel.count(as_stack(checked.mask(chunk)), as_stack(counts[chunk]), plan)

    for_each_chunk(count_chunk, counts.shape, kernel.CHUNK_CELLS, workers)
    return counts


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
        A board, fresh or partly revealed, or a bool mine mask.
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
    ClickError
        If a click is off the board.
    MineError
        If a click is on a mine.

    Examples
    --------
    >>> reveal([[0, 0, -1], [0, 0, 0], [0, 0, 0]], 2, 0)
    array([[-2,  1, -1],
           [-2,  1,  1],
           [-2, -2, -2]])
    """
    kernel, workers = _kernel(method), check_workers(workers)
    boards = check_board(board, "board", workers)
    rows, cols = check_safe_clicks(boards, row, col)
    if out is None:
        out = result = np.empty(boards.shape, _result_type(boards))
    else:
        result = check_out(out, boards.shape, "i")
        boards = safe_to_read(boards, result)

    if boards.ndim == 2:
        _reveal_into(result, kernel, boards, rows, cols, plan_for(workers))
        return out

    def reveal_chunk(chunk: Chunk, plan: Plan) -> None:
        _reveal_into(result[chunk], kernel, boards[chunk], rows[chunk], cols[chunk], plan)

    for_each_chunk(reveal_chunk, boards.shape, kernel.CHUNK_CELLS, workers)
    return out


def _reveal_into(
    target: Board, kernel: Kernel, boards: Array, rows: Any, cols: Any, plan: Plan
) -> None:
    """Kernels read and write C-ordered int8, so anything else goes through a copy."""
    cells = to_cells(boards)
    direct = target.itemsize == 1 and target.flags.c_contiguous
    out = target if direct else np.empty_like(cells)
    if cells.ndim == 2:
        kernel.reveal(cells, rows, cols, out, plan)
    else:
        kernel.reveal_stack(as_stack(cells), flat(rows), flat(cols), as_stack(out), plan)
    if not direct:
        target[...] = out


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
        X and O characters, a list of strings of them, or bools or 0 and 1, where true is X.
    connectivity : {4, 8}
        With 8, O cells that touch at a corner are one region.
    method, workers
        As in `count_adjacent`.
    out : ndarray, optional
        Where to write the result; ``out=grid`` works in place.

    Returns
    -------
    ndarray
        Characters for characters; otherwise the dtype of `grid`.

    Examples
    --------
    >>> print(capture_surrounded(["XXXX", "XOOX", "XXOX", "XOXX"]))
    [['X' 'X' 'X' 'X']
     ['X' 'X' 'X' 'X']
     ['X' 'X' 'X' 'X']
     ['X' 'O' 'X' 'X']]
    """
    kernel, workers = _kernel(method), check_workers(workers)
    neighbours = check_choice(check_integer(connectivity, "connectivity"), (4, 8), "connectivity")
    cells = check_grid(grid).cells
    if out is None:
        out = result = np.empty(cells.shape, cells.dtype)
    else:
        result = check_out(out, cells.shape, "SU" if cells.dtype.kind in "SU" else "biuf")
        cells = safe_to_read(cells, result)

    def capture_chunk(chunk: Chunk, plan: Plan) -> None:
        walls = Grid(cells).walls(chunk)
        captured = kernel.capture(as_stack(walls), neighbours, plan)
        write_walls(captured.reshape(walls.shape), result[chunk])

    for_each_chunk(capture_chunk, cells.shape, kernel.CHUNK_CELLS, workers)
    return out


@dataclass(frozen=True, eq=False)
class RevealSteps:
    """The default pipeline's intermediate arrays, each shaped like the board."""

    mines: Mask
    """Where the mines are."""
    counts: Cells
    """The convolution: every cell's number of adjacent mines."""
    labels: NDArray[np.int32]
    """The regions of zero cells, numbered from 1; other cells are 0."""
    component: Mask
    """The clicked region; empty if the click is on a number."""
    area: Mask
    """The component dilated by one cell, and the click."""
    result: Board
    """What `reveal` returns."""


def reveal_steps(board: ArrayLike, row: ArrayLike, col: ArrayLike) -> RevealSteps:
    """Run the default `reveal`, and keep every intermediate array.

    Examples
    --------
    >>> steps = reveal_steps([[0, 0, 0, -1, 0, 0]], 0, 0)
    >>> steps.counts
    array([[0, 0, 1, 0, 1, 0]], dtype=int8)
    >>> steps.labels
    array([[1, 1, 0, 0, 0, 2]], dtype=int32)
    >>> steps.area
    array([[ True,  True,  True, False, False, False]])
    """
    boards = check_board(board)
    rows, cols = check_safe_clicks(boards, row, col)
    cells = to_cells(boards).copy()
    stack = as_stack(cells) if cells.size else np.empty((0, 1, 1), np.int8)
    steps = ndimage.find_area(stack, flat(rows), flat(cols))
    ndimage.paint(stack, steps)
    arrays = {name: array.reshape(boards.shape) for name, array in steps._asdict().items()}
    return RevealSteps(**arrays, result=cells.astype(_result_type(boards), copy=False))


def as_stack(boards: Array) -> Array:
    """C-ordered boards, viewed with exactly one leading axis."""
    return boards.reshape(-1, *boards.shape[-2:])


def _kernel(method: str) -> Kernel:
    return KERNELS[check_choice(method, KERNELS, "method")]


def _result_type(boards: Array) -> np.dtype[np.signedinteger]:
    return boards.dtype if boards.dtype.kind == "i" else np.dtype(np.int8)
