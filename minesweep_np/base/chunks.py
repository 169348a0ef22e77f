"""Cut arrays into pieces of bounded size, and work through the pieces on threads."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .aliases import Array, Shape
from .threads import checkpoint, run

Chunk: TypeAlias = tuple[slice, ...]

# However tiny a board is, its scratch arrays cost about as much as this many cells.
LEAST_BOARD_CELLS = 32
TILE_CELLS = 1 << 18  # a tile and its scratch arrays fit a 1 MiB cache
THREAD_FACTOR = 4  # but threads overlap only in long calls, which is worth more


class Plan(NamedTuple):
    """How a kernel divides its work: among how many threads, and into tiles of what size."""

    workers: int
    tile_cells: int
    has_company: bool = False
    """Whether other threads are at work on other chunks, and so wait for the GIL between calls."""


ALONE = Plan(1, TILE_CELLS)


def plan_for(workers: int) -> Plan:
    return ALONE if workers == 1 else Plan(workers, TILE_CELLS * THREAD_FACTOR)


def chunks(shape: Shape, limit: int) -> list[Chunk]:
    """Slices that cover `shape` in C order, at most `limit` items (and at least one) each.

    Slicing never copies, as reshaping a strided array would.
    """
    if 0 in shape:
        return []
    cuts = []
    for length in reversed(shape):
        step = max(limit, 1)
        cuts.append([slice(start, min(start + step, length)) for start in range(0, length, step)])
        limit //= length
    return list(itertools.product(*reversed(cuts)))


def for_each_chunk(
    task: Callable[[Chunk, Plan], None], shape: Shape, chunk_cells: int, workers: int
) -> None:
    """Call `task(chunk, plan)` on groups of whole boards that cover a stack.

    Several chunks share the threads; a lone chunk is handed them all.
    """
    if 0 in shape:
        return
    if len(shape) == 2:
        task((), plan_for(workers))
        return
    *stack, rows, cols = shape
    boards = math.prod(stack)
    per_chunk = _boards_per_chunk(boards, rows * cols, chunk_cells, workers)
    if boards <= per_chunk:
        task((), plan_for(workers))
    else:
        plan = plan_for(workers)._replace(workers=1, has_company=workers > 1)
        run(lambda chunk: task(chunk, plan), chunks(tuple(stack), per_chunk), workers)


def _boards_per_chunk(boards: int, board_cells: int, chunk_cells: int, workers: int) -> int:
    """Equal shares, for as many threads as have enough to do, within what a chunk holds."""
    most = max(chunk_cells // max(board_cells, LEAST_BOARD_CELLS), 1)
    worth_a_thread = max(most // 4, 1)
    threads = min(max(boards // worth_a_thread, 1), workers)
    return min(math.ceil(boards / threads), most)


def for_each_board(
    task: Callable[[Chunk, Plan], Sequence[Array]],
    dtypes: Sequence[DTypeLike],
    shape: Shape,
    chunk_cells: int,
    workers: int,
) -> list[Array]:
    """Gather the figures that `task` gives for a chunk's boards, shaped like the leading axes."""
    figures: list[Array] = [np.zeros(shape[:-2], dtype) for dtype in dtypes]

    def gather(chunk: Chunk, plan: Plan) -> None:
        for whole, part in zip(figures, task(chunk, plan), strict=True):
            whole[chunk] = part.reshape(whole[chunk].shape)

    for_each_chunk(gather, shape, chunk_cells, workers)
    return figures


def for_each_tile(task: Callable[[Chunk], None], shape: Shape, plan: Plan) -> None:
    """Call `task` on each cache-sized (boards, rows) index: whole boards, or a band of one."""
    boards, rows, cols = shape
    checkpoint()
    if boards * rows * cols <= plan.tile_cells:
        task((slice(0, boards), slice(0, rows)))
    else:
        run(task, chunks((boards, rows), plan.tile_cells // cols), plan.workers)
