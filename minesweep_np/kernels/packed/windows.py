"""Try a window, and widen it, so that the cost follows the opening and not the board.

Mines beyond a window change only the counts on its *rim*, so an opening that stays off the rim is
exact. One that meets it goes on to the next step of its ladder, and at last to the whole board.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...base.cells import MINE, MINE_BYTE, Array, Board, Cells, Indices, Mask, mines_of
from ..patches import Patch, into
from .ladders import ladder_for

SAMPLE_CELLS = 1 << 14  # of one board, in which mines are counted: enough to tell 9% from 10%
SAMPLE_LINES = 16  # the boards of a stack, and the rows of each, in which they are counted
STACK_SHARE = 0.4  # a stack's window has at most this share of the board's cells


def reveal_one(board: Board, row: int, col: int) -> Patch | None:
    """A click on a zero; None if no step of its ladder holds the opening."""
    rows, cols = board.shape
    for technique, side in ladder_for(board.size, partial(_density_near, board, row)):
        (top, bottom), (left, right) = _span(row, side, rows), _span(col, side, cols)
        rim = top > 0, bottom < rows, left > 0, right < cols
        cells = technique(board[top:bottom, left:right], row - top, col - left, rim)
        if cells is not None:
            return Patch(cells, top, left)
    return None


def reveal_stack(
    technique: Callable[[Cells, tuple[Indices, Indices, Indices], Cells | None, bool], Cells],
    boards: Cells,
    clicks: tuple[Indices, Indices, Indices],
    out: Cells | None,
    is_unplayed: bool,
) -> Cells:
    """The boards after one click each. `technique` reveals any stack, windows or whole."""
    _, rows, cols = boards.shape
    waiting, row, col = clicks
    patches = []
    for _, side in ladder_for(rows * cols, partial(density_of, boards, MINE)):
        height, width = min(side, rows), min(side, cols)
        if height * width > STACK_SHARE * rows * cols:
            break
        top = (row - height // 2).clip(0, rows - height)
        left = (col - width // 2).clip(0, cols - width)
        cells = sliding_window_view(boards, (height, width), (1, 2))[waiting, top, left]
        # With nothing shown yet, the area is just what changes.
        hidden = cells if is_unplayed else np.negative((cells == MINE).view(np.int8))
        revealed = technique(hidden, (np.arange(len(cells)), row - top, col - left), None, True)
        area = revealed != hidden
        if not is_unplayed:
            revealed = np.where(area, revealed, cells)
        failed = _meets_rim(area, top > 0, top + height < rows, left > 0, left + width < cols)
        if not failed.all():
            patches.append(((waiting[~failed], top[~failed], left[~failed]), revealed[~failed]))
        waiting, row, col = waiting[failed], row[failed], col[failed]
        if not len(waiting):
            break
    if not patches:
        return technique(boards, clicks, out, is_unplayed)

    result = boards.copy() if out is None else into(out, boards)
    for places, revealed in patches:
        sliding_window_view(result, revealed.shape[1:], (1, 2), writeable=True)[places] = revealed
    if len(waiting):
        result[waiting] = technique(
            boards[waiting], (np.arange(len(row)), row, col), None, is_unplayed
        )
    return result


def density_of(cells: Array, mark: object) -> float:
    """The share of a stack's cells that equal `mark`, in a sample of its rows."""
    boards, rows, _ = cells.shape
    sample = cells[:: boards // SAMPLE_LINES + 1, :: rows // SAMPLE_LINES + 1, :4096]
    return float(np.count_nonzero(mines_of(sample, mark)) / sample.size)


def _meets_rim(area: Mask, top: Mask, bottom: Mask, left: Mask, right: Mask) -> Mask:
    """For each window of a stack, given on which of its sides the board goes on."""
    met: Mask = top & area[:, 0].any(axis=1) | bottom & area[:, -1].any(axis=1)
    met |= left & area[..., 0].any(axis=1) | right & area[..., -1].any(axis=1)
    return met


def _density_near(board: Board, row: int) -> float:
    """In whole rows, which NumPy reads several times as fast as a square."""
    top, bottom = _span(row, SAMPLE_CELLS // board.shape[1] + 1, len(board))
    sample = board[top:bottom, :SAMPLE_CELLS]
    return int(np.count_nonzero(sample == MINE_BYTE)) / sample.size


def _span(middle: int, length: int, limit: int) -> tuple[int, int]:
    """A window's side, shifted to fit. Comparing is several times quicker than min and max."""
    if length >= limit:
        return 0, limit
    start = middle - length // 2
    start = 0 if start < 0 else start if start + length <= limit else limit - length
    return start, start + length
