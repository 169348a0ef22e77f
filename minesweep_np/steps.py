"""The default pipeline's intermediate arrays, for those who teach it or build on it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .base.aliases import Board, Cells, Count, Indices, Labels, Mask
from .base.cells import as_stack
from .base.chunks import Chunk, Plan, for_each_board
from .base.inputs.boards import check_board, check_mines, result_type, to_cells
from .base.inputs.clicks import check_safe_clicks, one_a_board
from .base.inputs.options import check_workers
from .kernels import ndimage
from .operations import Method, check_method


@dataclass(frozen=True, eq=False)
class RevealSteps:
    """The default pipeline's intermediate arrays, each shaped like the board.

    Attributes
    ----------
    mines : ndarray of bool
        Where the mines are.
    counts : ndarray of int8
        The convolution: every cell's number of adjacent mines.
    labels : ndarray of int32
        The regions of zero cells, numbered from 1; other cells are 0.
    component : ndarray of bool
        The clicked region; empty if the click is on a number.
    area : ndarray of bool
        The component dilated by one cell, and the click.
    result : ndarray
        What `reveal` returns.

    Examples
    --------
    >>> ms.reveal_steps([[0, 0, 0, -1]], 0, 0).component
    array([[ True,  True, False, False]])
    """

    mines: Mask
    counts: Cells
    labels: Labels
    component: Mask
    area: Mask
    result: Board


def reveal_steps(board: ArrayLike, row: ArrayLike, col: ArrayLike) -> RevealSteps:
    """Run the default `reveal`, and keep every intermediate array.

    Parameters
    ----------
    board, row, col
        As in `reveal`.

    Returns
    -------
    RevealSteps
        With `mines`, `counts`, `labels`, `component`, `area` and `result`. `show` draws them all.

    Examples
    --------
    >>> steps = ms.reveal_steps([[0, 0, 0, -1, 0, 0]], 0, 0)
    >>> steps.counts
    array([[0, 0, 1, 0, 1, 0]], dtype=int8)
    >>> steps.labels
    array([[1, 1, 0, 0, 0, 2]], dtype=int32)
    >>> steps.area
    array([[ True,  True,  True, False, False, False]])
    """
    boards = check_board(board)
    rows, cols = check_safe_clicks(boards, row, col)
    stack = as_stack(to_cells(boards)) if boards.size else np.empty((0, 1, 1), np.int8)
    steps = ndimage.find_area(stack, one_a_board(rows, cols))
    result = ndimage.paint(stack, steps).astype(result_type(boards))
    arrays = steps._asdict() | {"result": result}
    return RevealSteps(**{name: array.reshape(boards.shape) for name, array in arrays.items()})


class Openings(NamedTuple):
    """What `label_openings` returns: a pair that `show` draws as coloured regions.

    Attributes
    ----------
    labels : ndarray of int32
        On each zero cell, the number of its opening, from 1 on each board. Every other cell has 0,
        the numbers on an opening's border too, since two openings may share those.
    count : int or ndarray
        How many openings the board has, or each board of a stack.

    Examples
    --------
    >>> labels, count = ms.label_openings([[0, 0, 0, -1, 0, 0]])
    >>> count
    2
    """

    labels: Labels
    count: Count  # type: ignore[assignment]


def label_openings(mines: ArrayLike, *, method: Method = "ndimage", workers: int = 1) -> Openings:
    """Number the 8-connected regions of zero cells: the pipeline's second step.

    Parameters
    ----------
    mines, method, workers
        As in `count_adjacent`.

    Returns
    -------
    labels : ndarray of int32
        From 1 on each board, in the reading order of the regions' first cells; 0 elsewhere.
    count : int or ndarray
        The number of regions on the board, or on each board of a stack.

    Examples
    --------
    >>> ms.label_openings([[0, 0, 0, -1, 0, 0]])
    Openings(labels=array([[1, 1, 0, 0, 0, 2]], dtype=int32), count=2)
    """
    kernel, workers = check_method(method), check_workers(workers)
    checked = check_mines(mines)
    labels = np.empty(checked.cells.shape, np.int32)

    def label(chunk: Chunk, plan: Plan) -> list[Indices]:
        stack = as_stack(checked.mask(chunk))
        return [kernel.label_openings(stack, as_stack(labels[chunk]), plan)]

    (counts,) = for_each_board(label, [np.int64], labels.shape, kernel.CHUNK_CELLS, workers)
    return Openings(labels, counts if counts.ndim else int(counts))
