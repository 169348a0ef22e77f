"""The tuned method: sums on bytes, connectivity on bits. This module only chooses a technique."""

import numpy as np

from ...base.cells import Array, Cells, Indices, Mask
from ...base.chunks import Plan
from .. import ndimage
from ..number import reveal_number
from . import openings, regions
from .counts import count
from .small import byte_strips, integer
from .small.window import reveal_whole, reveal_within

__all__ = ["CHUNK_CELLS", "capture", "count", "reveal", "reveal_stack"]

CHUNK_CELLS = 1 << 22  # planes are small, and calls on them must be long for threads to overlap

# The largest boards that each technique takes whole. On larger ones it gets a window.
INTEGER_CELLS, BYTE_CELLS = 64**2, 600**2
# The integer's window grows with the board, so that a failed attempt is a small part of the cost.
CELLS_PER_REACH, LEAST_REACH, MOST_REACH = 2**16, 8, 48
BYTE_REACH = 256
# Planes take hundreds of NumPy calls; on fewer cells than this, SciPy's pipeline is done sooner.
PLANE_CELLS = {"reveal": 20_000, "capture": 150_000}
NARROW_COLS, TALL_ROWS = 12, 24


def reveal(board: Cells, row: int, col: int, out: Cells, plan: Plan) -> None:
    """Try the cheapest techniques first, until one holds the opening."""
    click, size = (board, row, col, out), board.size
    if reveal_number(*click):
        return
    if size <= INTEGER_CELLS:
        done = reveal_whole(integer.reveal, *click)
    else:
        near = min(max(size // CELLS_PER_REACH, LEAST_REACH), MOST_REACH)
        done = reveal_within(near, integer.reveal, *click)
    if done:
        return
    if _is_narrow(board):
        lying = _transposed(board)
        reveal(lying, col, row, lying, plan)
        out[...] = lying.T
    elif not reveal_within(size if size <= BYTE_CELLS else BYTE_REACH, byte_strips.reveal, *click):
        openings.reveal(board[None], np.array([row]), np.array([col]), out[None], plan)


def reveal_stack(boards: Cells, rows: Indices, cols: Indices, out: Cells, plan: Plan) -> None:
    if len(boards) == 1:
        reveal(boards[0], rows.item(), cols.item(), out[0], plan)
    elif boards.size < PLANE_CELLS["reveal"]:
        ndimage.reveal_stack(boards, rows, cols, out, plan)
    elif _is_narrow(boards):
        lying = _transposed(boards)
        openings.reveal(lying, cols, rows, lying, plan)
        out[...] = lying.mT
    else:
        openings.reveal(boards, rows, cols, out, plan)


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    if min(walls.shape[1:]) <= 2:  # every cell is on the edge
        return walls
    if walls.size < PLANE_CELLS["capture"]:
        return ndimage.capture(walls, connectivity, plan)
    if _is_narrow(walls):
        return regions.capture(_transposed(walls), connectivity, plan).mT
    return regions.capture(walls, connectivity, plan)


def _is_narrow(boards: Array) -> bool:
    """Every row costs padding and a trip through NumPy, so few long rows beat many short ones."""
    return bool(boards.shape[-1] < NARROW_COLS and boards.shape[-2] > TALL_ROWS)


def _transposed(boards: Array) -> Array:
    return boards.mT.copy()
