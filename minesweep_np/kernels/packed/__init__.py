"""The tuned method. This module chooses among its techniques.

The default pipeline touches every cell several times, though most clicks open only a few. So a
click here tries a window, and widens it, and its cost follows the opening and not the board:

    . . . . . . . .
    . r r r r r . .      Mines beyond a window change only the counts on its *rim*, r. So an
    . r 1 1 1 r . .      opening that stays off the rim is exact. One that meets it goes on to
    . r 1 _ 1 r . .      the next step of its ladder, and at last to the whole board.
    . r 1 1 1 r . .
    . r r r r r . .

`integer` and `bytewise` reveal one window, and `ladders` says which to try. Whole boards go to bit
planes, in `openings` and `regions`, and stacks of small boards go to `lanes`.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...base.aliases import Array, Board, Cells, Clicks, Indices, Labels, Mask
from ...base.cells import MINE, MINE_BYTE, one_click
from ...base.chunks import Plan
from .. import Patch, into, ndimage, reveal_number
from . import lanes, openings, regions
from .counts import count
from .integer import SMALL_CELLS, measure_small, spread_small
from .ladders import ladder_for
from .openings import count_islands, count_openings_and_lone_cells
from .regions import density_of

__all__ = [
    "CHUNK_CELLS",
    "SMALL_CELLS",
    "capture",
    "count",
    "count_islands",
    "count_openings_and_lone_cells",
    "label_openings",
    "measure_small",
    "reveal",
    "reveal_stack",
    "spread",
    "spread_small",
]

CHUNK_CELLS = 1 << 23  # planes are small, and calls on them must be long for threads to overlap

# Planes and lanes take hundreds of NumPy calls. On fewer cells, SciPy's pipeline is done sooner.
PLANE_CELLS = {"reveal": 15_000, "capture": 50_000, "label": 15_000, "lanes": 10_000}
NARROW_COLS, TALL_ROWS = 12, 24
SAMPLE_CELLS = 1 << 14  # of one board, in which mines are counted: enough to tell 9% from 10%
STACK_SHARE = 0.4  # a stack's window has at most this share of the board's cells


def reveal(board: Board, row: int, col: int, plan: Plan, is_unplayed: bool) -> Patch:
    if patch := reveal_number(board, row, col) or _reveal_in_windows(board, row, col):
        return patch
    boards = np.ascontiguousarray(board[None], np.int8)
    return Patch(_reveal_whole(boards, one_click(row, col), None, is_unplayed, plan)[0])


def reveal_stack(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, is_unplayed: bool
) -> Cells:
    if isinstance(clicks, tuple) and boards.size >= PLANE_CELLS["reveal"]:
        return _reveal_stack_in_windows(boards, clicks, out, is_unplayed, plan)
    return _reveal_whole(boards, clicks, out, is_unplayed, plan)


def label_openings(mines: Mask, out: Labels, plan: Plan) -> Indices:
    if mines.size < PLANE_CELLS["label"] or _is_narrow(mines):
        return ndimage.label_openings(mines, out, plan)
    return openings.label_openings(mines, out, plan)


def capture(walls: Mask, connectivity: int, out: Mask | None, plan: Plan) -> Mask:
    if min(walls.shape[1:]) <= 2:  # every cell is on the edge
        return np.logical_or(walls, False, out=out)
    if walls.size >= PLANE_CELLS["lanes"] and lanes.suit_capture(walls):
        return lanes.capture(walls, connectivity, out, plan)
    if walls.size < PLANE_CELLS["capture"]:
        return ndimage.capture(walls, connectivity, out, plan)
    if _is_narrow(walls):
        return into(out, regions.capture(walls.mT.copy(), connectivity, plan).mT)
    return into(out, regions.capture(walls, connectivity, plan))


def spread(clicks: Mask, zeros: Mask) -> Mask:
    """The `clicks`, any number a board, and the openings of those that are among the `zeros`."""
    technique = lanes.spread if lanes.suit_reveal(zeros) else openings.spread
    return technique(np.ascontiguousarray(clicks), np.ascontiguousarray(zeros))


def _reveal_whole(
    boards: Cells, clicks: Clicks, out: Cells | None, is_unplayed: bool, plan: Plan
) -> Cells:
    if boards.size >= PLANE_CELLS["lanes"] and lanes.suit_reveal(boards):
        return lanes.reveal(boards, clicks, out, plan, is_unplayed)
    if boards.size < PLANE_CELLS["reveal"]:
        return ndimage.reveal_stack(boards, clicks, out, plan, is_unplayed)
    if _is_narrow(boards):
        revealed = openings.reveal(boards.mT.copy(), _transposed(clicks), None, plan, is_unplayed)
        return into(out, revealed.mT)
    return openings.reveal(boards, clicks, out, plan, is_unplayed)


def _transposed(clicks: Clicks) -> Clicks:
    if not isinstance(clicks, tuple):
        return clicks.mT.copy()
    boards, rows, cols = clicks
    return boards, cols, rows


def _is_narrow(boards: Array) -> bool:
    """Every row costs a trip through NumPy, so few long rows beat many short ones."""
    return bool(boards.shape[-1] < NARROW_COLS and boards.shape[-2] > TALL_ROWS)


def _reveal_in_windows(board: Board, row: int, col: int) -> Patch | None:
    """A click on a zero; None if no step of its ladder holds the opening."""
    rows, cols = board.shape
    for technique, side in ladder_for(board.size, partial(_density_near, board, row)):
        top, bottom = _span(row, side, rows)
        left, right = _span(col, side, cols)
        rim = top > 0, bottom < rows, left > 0, right < cols
        cells = technique(board[top:bottom, left:right], row - top, col - left, rim)
        if cells is not None:
            return Patch(cells, top, left)
    return None


def _reveal_stack_in_windows(
    boards: Cells,
    clicks: tuple[Indices, Indices, Indices],
    out: Cells | None,
    is_unplayed: bool,
    plan: Plan,
) -> Cells:
    """The boards after one click each. The windows of a step are revealed as one stack."""
    _, rows, cols = boards.shape
    waiting, row, col = clicks  # of the boards whose openings no window has held yet
    patches = []
    for height, width in _stack_windows(boards):
        top = (row - height // 2).clip(0, rows - height)
        left = (col - width // 2).clip(0, cols - width)
        windows = sliding_window_view(boards, (height, width), (1, 2))[waiting, top, left]
        revealed, area = _reveal_each_window(windows, row - top, col - left, is_unplayed, plan)
        fits = ~_meets_rim(area, top > 0, top + height < rows, left > 0, left + width < cols)
        if fits.any():
            places = waiting[fits], top[fits], left[fits]
            patches.append((places, revealed[fits]))
        waiting, row, col = waiting[~fits], row[~fits], col[~fits]
        if not len(waiting):
            break
    if not patches:
        return _reveal_whole(boards, clicks, out, is_unplayed, plan)

    result = boards.copy() if out is None else into(out, boards)
    for places, revealed in patches:
        sliding_window_view(result, revealed.shape[1:], (1, 2), writeable=True)[places] = revealed
    if len(waiting):
        clicks_left = np.arange(len(waiting)), row, col
        result[waiting] = _reveal_whole(boards[waiting], clicks_left, None, is_unplayed, plan)
    return result


def _stack_windows(boards: Cells) -> Iterator[tuple[int, int]]:
    """The shapes of the ladder's windows, while they are small enough to save anything."""
    _, rows, cols = boards.shape
    for _, side in ladder_for(rows * cols, partial(density_of, boards, MINE)):
        height, width = min(side, rows), min(side, cols)
        if height * width > STACK_SHARE * rows * cols:
            return
        yield height, width


def _reveal_each_window(
    windows: Cells, rows: Indices, cols: Indices, is_unplayed: bool, plan: Plan
) -> tuple[Cells, Mask]:
    """The windows after one click each, and the area that each click opens."""
    # On a window that shows nothing, the area is just what changes.
    unplayed = windows if is_unplayed else np.negative((windows == MINE).view(np.int8))
    revealed = _reveal_whole(unplayed, (np.arange(len(windows)), rows, cols), None, True, plan)
    area = revealed != unplayed
    return (revealed if is_unplayed else np.where(area, revealed, windows)), area


def _meets_rim(area: Mask, top: Mask, bottom: Mask, left: Mask, right: Mask) -> Mask:
    """Which windows' areas touch a side beyond which, as the four masks say, the board goes on."""
    met: Mask = top & area[:, 0].any(axis=1) | bottom & area[:, -1].any(axis=1)
    met |= left & area[..., 0].any(axis=1) | right & area[..., -1].any(axis=1)
    return met


def _density_near(board: Board, row: int) -> float:
    """The share of mines in nearby rows, which NumPy reads several times as fast as a square."""
    top, bottom = _span(row, SAMPLE_CELLS // board.shape[1] + 1, len(board))
    sample = board[top:bottom, :SAMPLE_CELLS]
    return int(np.count_nonzero(sample == MINE_BYTE)) / sample.size


def _span(middle: int, length: int, limit: int) -> tuple[int, int]:
    """A window's side, shifted to fit. Comparing is several times quicker than min and max."""
    if length >= limit:
        return 0, limit
    start = middle - length // 2
    if start < 0:
        start = 0
    elif start + length > limit:
        start = limit - length
    return start, start + length
