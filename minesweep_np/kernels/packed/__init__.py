"""The tuned method: sums on bytes, connectivity on bits. This module only chooses a technique."""

from ...base.cells import Array, Cells, Clicks, Mask, one_click
from ...base.chunks import Plan
from .. import ndimage
from ..patches import into, reveal_number
from . import byte_strips, integer, openings, regions
from .counts import count
from .difficulty import count_islands, count_openings_and_lone_cells
from .openings import spread
from .windows import reveal_within

__all__ = [
    "CHUNK_CELLS",
    "capture",
    "count",
    "count_islands",
    "count_openings_and_lone_cells",
    "reveal",
    "reveal_stack",
    "spread",
]

CHUNK_CELLS = 1 << 23  # planes are small, and calls on them must be long for threads to overlap

# The largest boards that each technique takes whole. On larger ones it gets a window.
INTEGER_CELLS, BYTE_CELLS = 64**2, 500**2
BYTE_REACH = 256
CELLS_PER_REACH, LEAST_REACH, MOST_REACH = 2**16, 8, 48
# Planes take hundreds of NumPy calls; on fewer cells than this, SciPy's pipeline is done sooner.
PLANE_CELLS = {"reveal": 15_000, "capture": 50_000}
NARROW_COLS, TALL_ROWS = 12, 24


def reveal(board: Cells, row: int, col: int, out: Cells | None, plan: Plan, fresh: bool) -> Cells:
    """Try the cheapest techniques first, until one holds the opening."""
    size, done = board.size, reveal_number(board, row, col, out)
    if done is None:
        reach = size if size <= INTEGER_CELLS else _integer_reach(size)
        done = reveal_within(reach, integer.reveal, board, row, col, out)
    if done is None and not _is_narrow(board):
        reach = size if size <= BYTE_CELLS else BYTE_REACH
        done = reveal_within(reach, byte_strips.reveal, board, row, col, out)
    if done is None:
        target = None if out is None else out[None]
        done = reveal_stack(board[None], one_click(row, col), target, plan, fresh)[0]
    return done


def reveal_stack(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, fresh: bool
) -> Cells:
    if boards.size < PLANE_CELLS["reveal"]:
        return ndimage.reveal_stack(boards, clicks, out, plan, fresh)
    if _is_narrow(boards):
        turned = (
            (clicks[0], clicks[2], clicks[1]) if isinstance(clicks, tuple) else clicks.mT.copy()
        )
        return into(out, openings.reveal(boards.mT.copy(), turned, None, plan, fresh).mT)
    return openings.reveal(boards, clicks, out, plan, fresh)


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    if min(walls.shape[1:]) <= 2:  # every cell is on the edge
        return walls
    if walls.size < PLANE_CELLS["capture"]:
        return ndimage.capture(walls, connectivity, plan)
    if _is_narrow(walls):
        return regions.capture(walls.mT.copy(), connectivity, plan).mT
    return regions.capture(walls, connectivity, plan)


def _integer_reach(cells: int) -> int:
    """The window grows with the board, so that a failed attempt is a small part of the cost."""
    return min(max(cells // CELLS_PER_REACH, LEAST_REACH), MOST_REACH)


def _is_narrow(boards: Array) -> bool:
    """Every row costs a trip through NumPy, so few long rows beat many short ones."""
    return bool(boards.shape[-1] < NARROW_COLS and boards.shape[-2] > TALL_ROWS)
