"""Cut arrays into pieces of bounded size, and work through the pieces on threads."""

import itertools
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypeVar

from .cells import Shape

Chunk: TypeAlias = tuple[slice, ...]
Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK_CELLS = 1 << 20
# However tiny a board is, its scratch arrays cost about as much as this many cells.
LEAST_BOARD_CELLS = 32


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


def boards_per_chunk(rows: int, cols: int) -> int:
    return max(CHUNK_CELLS // max(rows * cols, LEAST_BOARD_CELLS), 1)


def run(task: Callable[[Item], Result], items: Sequence[Item], workers: int) -> list[Result]:
    """Map `task` over `items` on up to `workers` threads."""
    if workers == 1 or len(items) < 2:
        return [task(item) for item in items]
    with ThreadPoolExecutor(min(workers, len(items))) as pool:
        return list(pool.map(task, items))


def for_each_chunk(task: Callable[[Chunk, int], None], shape: Shape, workers: int) -> None:
    """Call `task(chunk, workers)` on groups of whole boards that cover a stack.

    Several chunks share the threads; a lone chunk is handed them all.
    """
    if 0 in shape:
        return
    stack = shape[:-2]
    if not stack or math.prod(stack) <= (limit := boards_per_chunk(*shape[-2:])):
        task((), workers)
    else:
        run(lambda chunk: task(chunk, 1), chunks(stack, limit), workers)
