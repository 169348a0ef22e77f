"""Try a window, and widen it, so that the cost follows the opening and not the board.

Mines beyond a window change only the counts on its *rim*, so an opening that stays off the rim is
exact. One that meets it is tried again at twice the reach, and at last on the whole board. The
failures together cost about as much as the last of them.

Openings percolate: below a critical density of mines one of them spans the board, and above it
their reach falls roughly as 1 / (density - critical). So the density says where to begin. A wrong
density costs time, and never changes a result.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...base.cells import MINE, MINE_BYTE, Array, Cells, Indices, Mask, mines_of
from ..patches import into, paste

# Whether the board goes on beyond the window's top, bottom, left and right: bools, or masks.
Rim: TypeAlias = tuple[Any, Any, Any, Any]
NO_RIM: Rim = False, False, False, False

SAMPLE_REACH = 20  # of the square around a click in which mines are counted
DOUBT = 0.018  # this near the critical density, a wider square is worth its cost
SAMPLE_LINES = 16  # the boards of a stack, and the rows of each, in which they are counted


class Ladder(NamedTuple):
    """Which windows are worth a try."""

    least: float
    """Below this density, none."""
    critical: float
    scale: float
    """The first reach is this, divided by the density's excess over the critical one."""
    widest_first: int
    share: float
    """A window has at most this share of the board's cells."""

    def first_reach(self, density: float) -> int:
        """0 if no window is worth a try."""
        if density < self.least:
            return 0
        return int(self.scale / max(density - self.critical, self.scale / self.widest_first)) + 1


ONE_BOARD = Ladder(least=0.095, critical=0.097, scale=1.1, widest_first=36, share=0.6)
STACK = Ladder(least=0.105, critical=0.097, scale=0.9, widest_first=30, share=0.4)


def reveal_one(
    technique: Callable[[Cells, int, int, Rim], Cells | None],
    board: Cells,
    row: int,
    col: int,
    out: Cells | None,
) -> Cells | None:
    """The board after a click on a zero; None if no window holds its opening.

    `technique` returns a window after the click, or None if the opening meets its rim.
    """
    rows, cols = board.shape
    density = _density_near(board, row, col, SAMPLE_REACH)
    if abs(density - ONE_BOARD.critical) < DOUBT:
        density = _density_near(board, row, col, 3 * SAMPLE_REACH)
    reach = ONE_BOARD.first_reach(density)
    for height, width in _sizes(reach, rows, cols, ONE_BOARD.share):
        top, left = _start(row, height, rows), _start(col, width, cols)
        window = slice(top, top + height), slice(left, left + width)
        rim = top > 0, top + height < rows, left > 0, left + width < cols
        revealed = technique(board[window], row - top, col - left, rim)
        if revealed is not None:
            return paste(revealed, window, board, out)
    return None


def reveal_stack(
    technique: Callable[[Cells, tuple[Indices, Indices, Indices], Cells | None, bool], Cells],
    boards: Cells,
    clicks: tuple[Indices, Indices, Indices],
    out: Cells | None,
    fresh: bool,
) -> Cells:
    """The boards after one click each. `technique` reveals any stack, windows or whole."""
    _, rows, cols = boards.shape
    waiting, row, col = clicks
    patches = []
    reach = STACK.first_reach(density_of(boards, MINE))
    for height, width in _sizes(reach, rows, cols, STACK.share):
        top = (row - height // 2).clip(0, rows - height)
        left = (col - width // 2).clip(0, cols - width)
        cells = sliding_window_view(boards, (height, width), (1, 2))[waiting, top, left]
        # With nothing shown yet, the area is just what changes.
        hidden = cells if fresh else np.negative((cells == MINE).view(np.int8))
        revealed = technique(hidden, (np.arange(len(cells)), row - top, col - left), None, True)
        area = revealed != hidden
        if not fresh:
            revealed = np.where(area, revealed, cells)
        failed = meets_rim(area, (top > 0, top + height < rows, left > 0, left + width < cols))
        if not failed.all():
            patches.append(((waiting[~failed], top[~failed], left[~failed]), revealed[~failed]))
        waiting, row, col = waiting[failed], row[failed], col[failed]
        if not len(waiting):
            break
    if not patches:
        return technique(boards, clicks, out, fresh)

    # A caller's `out` may never hold the copy, which is neither its old value nor its final one.
    result = into(out, boards) if fresh and out is not None else boards.copy()
    for places, revealed in patches:
        sliding_window_view(result, revealed.shape[1:], (1, 2), writeable=True)[places] = revealed
    if len(waiting):
        result[waiting] = technique(boards[waiting], (np.arange(len(row)), row, col), None, fresh)
    return result if result is out else into(out, result)


def density_of(cells: Array, mark: object) -> float:
    """The share of a stack's cells that equal `mark`, in a sample of its rows."""
    boards, rows, _ = cells.shape
    sample = cells[:: boards // SAMPLE_LINES + 1, :: rows // SAMPLE_LINES + 1, :4096]
    return float(np.count_nonzero(mines_of(sample, mark)) / sample.size)


def meets_rim(area: Mask, rim: Rim) -> Mask:
    """For a window, or for each of a stack."""
    top, bottom, left, right = rim
    met: Mask = top & area[..., 0, :].any(axis=-1) | bottom & area[..., -1, :].any(axis=-1)
    met |= left & area[..., 0].any(axis=-1) | right & area[..., -1].any(axis=-1)
    return met


def _density_near(board: Cells, row: int, col: int, reach: int) -> float:
    sample = board[max(row - reach, 0) : row + reach, max(col - reach, 0) : col + reach]
    return int(np.count_nonzero(sample == MINE_BYTE)) / sample.size


def _start(middle: int, length: int, limit: int) -> int:
    """Of a window's side, shifted to fit. Comparing is several times quicker than min and max."""
    start = middle - length // 2
    return 0 if start < 0 else start if start + length <= limit else limit - length


@lru_cache(maxsize=256)
def _sizes(reach: int, rows: int, cols: int, share: float) -> tuple[tuple[int, int], ...]:
    """The windows to try, each reaching twice as far as the last."""
    height, width = min(2 * reach + 1, rows), min(2 * reach + 1, cols)
    if not reach or height * width >= share * rows * cols:
        return ()
    return (height, width), *_sizes(2 * reach, rows, cols, share)
