"""Two passes, with no block kept between them.

The first runs when the function is called. It checks each block, labels it, and keeps only its
rim; `seams` joins those. The second is the lazy result: each block inside its halo, flooded from
the picked cells there.
"""

from __future__ import annotations

from functools import partial
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import dask.array as da
import numpy as np
from dask.base import compute
from dask.delayed import delayed
from numpy.typing import ArrayLike

from .. import operations
from ..base.cells import BLANK, Array, Mask, Shape, as_stack, mines_of
from ..base.inputs import values
from ..base.inputs.boards import result_type, to_cells
from ..base.inputs.clicks import check_any_clicks, flat, on_a_mine
from ..base.inputs.options import check_connectivity
from ..kernels.packed import spread
from . import seams
from .blocks import Blocks
from .seams import Index, Regions, Sides, framed, halo_of, neighbours

INSIDE = np.s_[:, 1:-1, 1:-1]

_count = partial(operations.count_adjacent, method="packed")
_task = partial(delayed, pure=False, traverse=False)


def count_adjacent(mines: ArrayLike) -> da.Array:
    """Count, for every cell, the mines among its eight neighbours.

    Unless `mines` is bools, the call makes one pass to check it.

    Examples
    --------
    >>> count_adjacent(da.from_array([[1, 0, 0], [0, 0, 0]], chunks=1)).compute()
    array([[0, 1, 0],
           [1, 1, 0]], dtype=int8)
    """
    blocks = Blocks(mines, "mines")
    if not blocks.corners:
        return blocks.map({}, np.int8)
    mask = blocks.array
    if mask.dtype.kind != "b":
        parts = (
            _task(values.examine)(block, blocks.corners[index])
            for index, block in blocks.delayed().items()
        )
        mask = mask == values.judge(compute(*parts), "mines", masks=True)
    depth = (0,) * (mask.ndim - 2) + tuple(int(count > 1) for count in mask.numblocks[-2:])
    meta = np.empty((0,) * mask.ndim, np.int8)
    return blocks.rechunked(mask.map_overlap(_count, depth=depth, boundary="none", meta=meta))


def reveal(board: ArrayLike, row: ArrayLike, col: ArrayLike) -> da.Array:
    """Show the clicked cell's count or, where that is zero, its whole opening.

    The call makes one pass over `board`, and computing the result makes another.

    Examples
    --------
    >>> reveal(da.from_array([[0, 0, 0, -1, 0]], chunks=2), 0, 0).compute()
    array([[-2, -2,  1, -1,  0]])
    """
    blocks = Blocks(board, "board")
    rows, cols = check_any_clicks(blocks.given.shape, row, col)
    clicks = {
        index: _Clicks(rows[blocks.stack_slices(index)], cols[blocks.stack_slices(index)], corner)
        for index, corner in blocks.corners.items()
    }
    digests = {
        index: _task(_digest)(block, _task(clicks[index]), blocks.is_cut)
        for index, block in blocks.delayed().items()
    }
    verdicts = [_task(attrgetter("findings", "hit"))(digest) for digest in digests.values()]
    halos, regions = {}, {}
    if blocks.is_cut:
        rims = {index: _task(attrgetter("rim"))(digest) for index, digest in digests.items()}
        halos = {index: _task(halo_of)(neighbours(index, rims)) for index in digests}
        regions = {
            index: _task(_zero_regions)(digests[index], halos[index], _task(clicks[index]))
            for index in digests
        }
    verdicts, halos, regions = compute(verdicts, halos, regions)

    values.judge([findings for findings, _ in verdicts], "board", masks=False)
    if hits := [hit for _, hit in verdicts if hit]:
        raise on_a_mine(min(hits))
    picked = _picked_halos(regions, 8, beyond=False)
    tasks = {
        index: partial(_reveal_block, clicks[index], halos.get(index), picked.get(index))
        for index in clicks
    }
    return blocks.map(tasks, result_type(blocks.given))


def capture_surrounded(grid: ArrayLike, *, connectivity: Literal[4, 8] = 4) -> da.Array:
    """Turn true every region of false cells that does not reach the edge. `grid` is bools.

    If its boards are cut, the call makes one pass over `grid`; computing the result makes another.
    """
    joined, blocks = check_connectivity(connectivity), Blocks(grid, "grid", bools=True)
    regions = {}
    if blocks.is_cut:
        regions = {
            index: _task(_open_regions)(block, joined, list(neighbours(index, blocks.corners)))
            for index, block in blocks.delayed().items()
        }
    free = _picked_halos(compute(regions)[0], joined, beyond=True)
    return blocks.map(
        {index: partial(_capture_block, connectivity, free.get(index)) for index in blocks.corners},
        bool,
    )


class _Clicks:
    """The clicks on the boards that a block has a part of."""

    def __init__(self, rows: Array, cols: Array, corner: Shape) -> None:
        self.rows, self.cols, self.corner = rows, cols, corner

    def within(self, shape: Shape) -> tuple[Array, Array, Array]:
        """Those that fall in the block, as an index into it."""
        rows, cols = flat(self.rows) - self.corner[-2], flat(self.cols) - self.corner[-1]
        boards = np.flatnonzero((rows >= 0) & (rows < shape[-2]) & (cols >= 0) & (cols < shape[-1]))
        return boards, rows[boards], cols[boards]


class _Digest(NamedTuple):
    findings: values.Findings
    hit: Shape | None
    """The first click on a mine."""
    rim: Sides | None
    mines: Array | None
    """As bits, since they wait in memory until the blocks around have been read."""


def _digest(block: Array, clicks: _Clicks, is_cut: bool) -> _Digest:
    mines, hit = as_stack(mines_of(block)), None
    if (is_hit := mines[inside := clicks.within(block.shape)]).any():
        board, row, col = (part[is_hit.argmax()] for part in inside)
        position = *np.unravel_index(board, block.shape[:-2]), row, col
        hit = tuple(np.add(clicks.corner, position).tolist())
    kept = (seams.rim_of(mines), np.packbits(mines, axis=-1)) if is_cut else (None, None)
    return _Digest(values.examine(block, clicks.corner), hit, *kept)


def _zero_regions(digest: Any, halo: Sides, clicks: _Clicks) -> Regions:
    mines = np.unpackbits(digest.mines, axis=-1, count=digest.rim.top.shape[1]).view(bool)
    zeros = (_count(framed(mines, halo))[INSIDE] == 0) & ~mines
    return seams.find_regions(zeros, 8, clicks.within(mines.shape))


def _reveal_block(clicks: _Clicks, halo: Sides | None, picked: Sides | None, block: Array) -> Array:
    cells = as_stack(to_cells(block))
    mines = mines_of(cells)
    shown = _count(framed(mines, halo))[INSIDE]
    zeros, seeds = (shown == 0) & ~mines, framed(np.zeros_like(mines), picked)
    seeds[INSIDE][clicks.within(cells.shape)] = True
    area = spread(seeds, framed(zeros, picked))[INSIDE]
    shown = shown + zeros * np.int8(BLANK)
    result: Array = cells + (shown - cells) * area
    return result.reshape(block.shape).astype(result_type(block), copy=False)


def _open_regions(block: Mask, connectivity: int, around: list[Index]) -> Regions:
    edge = np.zeros(as_stack(block).shape, bool)
    sides = {(-1, 0): edge[:, 0], (1, 0): edge[:, -1], (0, -1): edge[..., 0], (0, 1): edge[..., -1]}
    for offset, side in sides.items():
        side |= offset not in around
    return seams.find_regions(~as_stack(block), connectivity, edge)


def _capture_block(connectivity: Literal[4, 8], free: Sides | None, block: Mask) -> Array:
    """The halo is the edge of a grid of its own, open where it leads to the board's edge."""
    walls = ~framed(~as_stack(block), free, beyond=True)
    captured = operations.capture_surrounded(walls, connectivity=connectivity, method="packed")
    return captured[INSIDE].reshape(block.shape)


def _picked_halos(
    regions: dict[Index, Regions], connectivity: int, *, beyond: bool
) -> dict[Index, Sides]:
    rims = seams.join(regions, connectivity) if regions else {}
    return {index: halo_of(neighbours(index, rims), beyond) for index in rims}
