"""Tiles: pieces of a stack small enough that a run of passes over one stays in cache."""

from collections.abc import Callable

from ...cells import Shape
from ...chunks import Chunk, chunks, run

TILE_CELLS = 1 << 18


def for_each_tile(task: Callable[[Chunk], None], shape: Shape, workers: int) -> None:
    """Call `task` on each (boards, rows) index: several whole boards, or a band of one."""
    boards, rows, cols = shape
    run(task, chunks((boards, rows), TILE_CELLS // cols), workers)


def with_halo(tile: Chunk) -> tuple[Chunk, Chunk]:
    """The tile with one more row above and below it, and the tile's index within that."""
    boards, rows = tile
    top = max(rows.start - 1, 0)
    inner = slice(rows.start - top, rows.stop - top)
    return (boards, slice(top, rows.stop + 1)), (slice(None), inner)
