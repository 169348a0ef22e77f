"""The tuned method: sums on bytes, connectivity on bits. `ladders` chooses the technique."""

from functools import partial

import numpy as np

from ...base.cells import Array, Board, Cells, Clicks, Indices, Labels, Mask, one_click
from ...base.chunks import Plan
from .. import ndimage
from ..patches import Patch, into, reveal_number
from . import labels, openings, regions, windows
from .counts import count
from .difficulty import count_islands, count_openings_and_lone_cells
from .openings import spread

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

# Planes take hundreds of NumPy calls; on fewer cells than this, SciPy's pipeline is done sooner.
PLANE_CELLS = {"reveal": 15_000, "capture": 50_000, "label": 15_000}
NARROW_COLS, TALL_ROWS = 12, 24


def reveal(board: Board, row: int, col: int, plan: Plan, is_unplayed: bool) -> Patch:
    if patch := reveal_number(board, row, col) or windows.reveal_one(board, row, col):
        return patch
    boards = np.ascontiguousarray(board[None], np.int8)
    return Patch(_reveal_whole(boards, one_click(row, col), None, is_unplayed, plan)[0])


def reveal_stack(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, is_unplayed: bool
) -> Cells:
    if isinstance(clicks, tuple) and boards.size >= PLANE_CELLS["reveal"]:
        whole = partial(_reveal_whole, plan=plan)
        return windows.reveal_stack(whole, boards, clicks, out, is_unplayed)
    return _reveal_whole(boards, clicks, out, is_unplayed, plan)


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


def _reveal_whole(
    boards: Cells, clicks: Clicks, out: Cells | None, is_unplayed: bool, plan: Plan
) -> Cells:
    if boards.size < PLANE_CELLS["reveal"]:
        return ndimage.reveal_stack(boards, clicks, out, plan, is_unplayed)
    if _is_narrow(boards):
        turned = (
            (clicks[0], clicks[2], clicks[1]) if isinstance(clicks, tuple) else clicks.mT.copy()
        )
        return into(out, openings.reveal(boards.mT.copy(), turned, None, plan, is_unplayed).mT)
    return openings.reveal(boards, clicks, out, plan, is_unplayed)


def _is_narrow(boards: Array) -> bool:
    """Every row costs a trip through NumPy, so few long rows beat many short ones."""
    return bool(boards.shape[-1] < NARROW_COLS and boards.shape[-2] > TALL_ROWS)
