"""The tuned method: sums on bytes, connectivity on bits. This module only chooses a technique."""

from functools import partial

from ...base.cells import Array, Cells, Clicks, Indices, Labels, Mask, one_click
from ...base.chunks import Plan
from .. import ndimage
from ..patches import into, reveal_number
from . import byte_strips, integer, labels, openings, regions, windows
from .counts import count
from .difficulty import count_islands, count_openings_and_lone_cells
from .openings import spread
from .windows import NO_RIM, Rim

__all__ = [
    "CHUNK_CELLS",
    "capture",
    "count",
    "count_islands",
    "count_openings_and_lone_cells",
    "label_openings",
    "reveal",
    "reveal_stack",
    "spread",
]

CHUNK_CELLS = 1 << 23  # planes are small, and calls on them must be long for threads to overlap

# The largest board that is not worth a window, and the largest windows for each technique.
SMALL_CELLS, INTEGER_CELLS, BYTE_CELLS = 64**2, 100**2, 500**2
# Planes take hundreds of NumPy calls; on fewer cells than this, SciPy's pipeline is done sooner.
PLANE_CELLS = {"reveal": 15_000, "capture": 50_000, "label": 15_000}
NARROW_COLS, TALL_ROWS = 12, 24


def reveal(board: Cells, row: int, col: int, out: Cells | None, plan: Plan, fresh: bool) -> Cells:
    """Try the cheapest techniques first, until one holds the opening."""
    if (done := reveal_number(board, row, col, out)) is not None:
        return done
    if board.size <= SMALL_CELLS:
        if (done := integer.reveal(board, row, col, NO_RIM)) is not None:
            return into(out, done)
    elif (done := windows.reveal_one(_reveal_window, board, row, col, out)) is not None:
        return done
    if not _is_narrow(board) and (done := _reveal_bytes(board, row, col, NO_RIM)) is not None:
        return into(out, done)
    target = None if out is None else out[None]
    whole: Cells = _reveal_whole(board[None], one_click(row, col), target, fresh, plan)[0]
    return whole


def reveal_stack(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, fresh: bool
) -> Cells:
    if isinstance(clicks, tuple) and boards.size >= PLANE_CELLS["reveal"]:
        return windows.reveal_stack(partial(_reveal_whole, plan=plan), boards, clicks, out, fresh)
    return _reveal_whole(boards, clicks, out, fresh, plan)


def label_openings(mines: Mask, out: Labels, plan: Plan) -> Indices:
    if mines.size < PLANE_CELLS["label"] or _is_narrow(mines):
        return ndimage.label_openings(mines, out, plan)
    return labels.label_openings(mines, out, plan)


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    if min(walls.shape[1:]) <= 2:  # every cell is on the edge
        return walls
    if walls.size < PLANE_CELLS["capture"]:
        return ndimage.capture(walls, connectivity, plan)
    if _is_narrow(walls):
        return regions.capture(walls.mT.copy(), connectivity, plan).mT
    return regions.capture(walls, connectivity, plan)


def _reveal_window(window: Cells, row: int, col: int, rim: Rim) -> Cells | None:
    if window.size <= INTEGER_CELLS:
        return integer.reveal(window, row, col, rim)
    return _reveal_bytes(window, row, col, rim)


def _reveal_bytes(window: Cells, row: int, col: int, rim: Rim) -> Cells | None:
    return byte_strips.reveal(window, row, col, rim) if window.size <= BYTE_CELLS else None


def _reveal_whole(
    boards: Cells, clicks: Clicks, out: Cells | None, fresh: bool, plan: Plan
) -> Cells:
    if boards.size < PLANE_CELLS["reveal"]:
        return ndimage.reveal_stack(boards, clicks, out, plan, fresh)
    if _is_narrow(boards):
        turned = (
            (clicks[0], clicks[2], clicks[1]) if isinstance(clicks, tuple) else clicks.mT.copy()
        )
        return into(out, openings.reveal(boards.mT.copy(), turned, None, plan, fresh).mT)
    return openings.reveal(boards, clicks, out, plan, fresh)


def _is_narrow(boards: Array) -> bool:
    """Every row costs a trip through NumPy, so few long rows beat many short ones."""
    return bool(boards.shape[-1] < NARROW_COLS and boards.shape[-2] > TALL_ROWS)
