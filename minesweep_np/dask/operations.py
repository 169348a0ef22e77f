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
from numpy.typing import ArrayLike

from .. import operations
from ..base.aliases import Array, Mask, Shape
from ..base.cells import BLANK, as_stack, mines_of
from ..base.inputs.boards import Findings, examine, judge_parts, result_type, to_cells
from ..base.inputs.clicks import check_any_clicks, flat, on_a_mine
from ..base.inputs.options import check_connectivity
from ..kernels.packed import spread
from . import seams
from .blocks import Blocks, Layer, first_pass_name
from .seams import Index, Regions, Sides, framed, halo_of, neighbours

INSIDE = np.s_[:, 1:-1, 1:-1]

_count = partial(operations.count_adjacent, method="packed")


def count_adjacent(mines: ArrayLike) -> da.Array:
    """Count, for every cell, the mines among its eight neighbours.

    Parameters
    ----------
    mines : array_like, shape (..., rows, cols)
        A board or a mask, in any chunks. Unless it is bools, the call makes one pass to check it.

    Returns
    -------
    dask.array.Array of int8
        Lazy, in the chunks of `mines`.

    Examples
    --------
    >>> count_adjacent(da.from_array([[1, 0, 0], [0, 0, 0]], chunks=1)).compute()
    array([[0, 1, 0],
           [1, 1, 0]], dtype=int8)
    """
    blocks = Blocks(mines, "mines")
    if not blocks.corners:
        return blocks.zeros(np.int8)
    mark = 1 if blocks.array.dtype.kind == "b" else _find_mark(blocks)
    marking = dict.fromkeys(blocks.corners, partial(mines_of, mark=mark))
    mask = blocks.map(blocks.name("mines"), marking, bool)
    # A block needs a line of its neighbours' cells, along the axes on which boards are cut.
    overlaps = [1 if count > 1 else 0 for count in mask.numblocks[-2:]]
    depth = (0,) * (mask.ndim - 2) + tuple(overlaps)
    meta = np.empty((0,) * mask.ndim, np.int8)
    return blocks.rechunked(mask.map_overlap(_count, depth=depth, boundary="none", meta=meta))


def _find_mark(blocks: Blocks) -> int:
    """Check every block, and return the value that marks a mine."""
    name = first_pass_name("examine")
    keys = {index: (name, *index) for index in blocks.corners}
    layer = {
        keys[index]: (partial(examine, corner=corner), blocks.key(index))
        for index, corner in blocks.corners.items()
    }
    (findings,) = blocks.compute(layer, keys)
    return judge_parts(list(findings.values()), "mines", masks=True)


def reveal(board: ArrayLike, row: ArrayLike, col: ArrayLike) -> da.Array:
    """Show the clicked cell's count or, where that is zero, its whole opening.

    Parameters
    ----------
    board : array_like, shape (..., rows, cols)
        In any chunks. The call makes one pass over it, and computing the result makes another.
    row, col : int or array_like of int
        As in `minesweep_np.reveal`.

    Returns
    -------
    dask.array.Array
        The board after the click: lazy, in the chunks of `board`.

    Examples
    --------
    >>> reveal(da.from_array([[0, 0, 0, -1, 0]], chunks=2), 0, 0).compute()
    array([[-2, -2,  1, -1,  0]])
    """
    blocks = Blocks(board, "board")
    # Copies, since the result is computed later, when the caller's arrays may have changed.
    rows, cols = map(np.array, check_any_clicks(blocks.given.shape, row, col))
    if not blocks.corners:
        return blocks.zeros(result_type(blocks.given))
    clicks = {
        index: _Clicks(rows[blocks.stack_slices(index)], cols[blocks.stack_slices(index)], corner)
        for index, corner in blocks.corners.items()
    }
    verdicts, halos, regions = _first_pass(blocks, clicks)
    judge_parts([findings for findings, _ in verdicts.values()], "board", masks=False)
    if hits := [hit for _, hit in verdicts.values() if hit]:
        raise on_a_mine(min(hits))
    picked = _picked_halos(regions, 8, beyond=False)
    tasks = {
        index: partial(_reveal_block, clicks[index], halos.get(index), picked.get(index))
        for index in clicks
    }
    name = blocks.name("reveal", flat(rows), flat(cols))
    return blocks.rechunked(blocks.map(name, tasks, result_type(blocks.given)))


def capture_surrounded(grid: ArrayLike, *, connectivity: Literal[4, 8] = 4) -> da.Array:
    """Turn true every region of false cells that does not reach the edge.

    Parameters
    ----------
    grid : array_like of bool, shape (..., rows, cols)
        True is a wall. If the chunks cut its boards, the call makes one pass over it, and computing
        the result makes another.
    connectivity : {4, 8}
        With 8, false cells that touch at a corner are one region.

    Returns
    -------
    dask.array.Array of bool
        Lazy, in the chunks of `grid`.

    Examples
    --------
    >>> ring = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], bool)
    >>> bool(capture_surrounded(da.from_array(ring, chunks=2)).all())
    True
    """
    joined = check_connectivity(connectivity)
    blocks = Blocks(grid, "grid", bools=True)
    if not blocks.corners:
        return blocks.zeros(bool)
    regions: dict[Index, Regions] = {}
    if blocks.is_cut:
        first = first_pass_name("regions")
        keys = {index: (first, *index) for index in blocks.corners}
        layer = {
            key: (partial(_open_regions, joined, [*neighbours(index, keys)]), blocks.key(index))
            for index, key in keys.items()
        }
        (regions,) = blocks.compute(layer, keys)
    free = _picked_halos(regions, joined, beyond=True)
    tasks = {
        index: partial(_capture_block, connectivity, free.get(index)) for index in blocks.corners
    }
    return blocks.rechunked(blocks.map(blocks.name("capture", joined), tasks, bool))


def _first_pass(blocks: Blocks, clicks: dict[Index, _Clicks]) -> list[dict[Index, Any]]:
    """Each block's verdict and, if the boards are cut, its halo and its regions of zeros."""
    name = first_pass_name("reveal")
    digest, verdict, rim, halo, regions = (
        {index: (f"{step}-{name}", *index) for index in clicks}
        for step in ("digest", "verdict", "rim", "halo", "regions")
    )
    layer: Layer = {}
    for index, its_clicks in clicks.items():
        layer[digest[index]] = partial(_digest, its_clicks, blocks.is_cut), blocks.key(index)
        layer[verdict[index]] = attrgetter("findings", "hit"), digest[index]
        if blocks.is_cut:
            around = neighbours(index, rim)
            layer[rim[index]] = attrgetter("rim"), digest[index]
            layer[halo[index]] = partial(_halo, [*around]), *around.values()
            layer[regions[index]] = partial(_zero_regions, its_clicks), digest[index], halo[index]
    if not blocks.is_cut:
        halo, regions = {}, {}
    return blocks.compute(layer, verdict, halo, regions)


def _halo(offsets: list[Index], *rims: Sides) -> Sides:
    return halo_of(dict(zip(offsets, rims, strict=True)))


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
    """All that the first pass keeps of a block."""

    findings: Findings
    hit: Shape | None
    """The first click on a mine."""
    rim: Sides | None
    mines: Array | None
    """As bits, since they wait in memory until the blocks around have been read."""


def _digest(clicks: _Clicks, is_cut: bool, block: Array) -> _Digest:
    mines = as_stack(mines_of(block))
    inside = clicks.within(block.shape)
    is_hit = mines[inside]
    hit = None
    if is_hit.any():
        board, row, col = (part[is_hit.argmax()] for part in inside)
        position = *np.unravel_index(board, block.shape[:-2]), row, col
        hit = tuple(np.add(clicks.corner, position).tolist())
    findings = examine(block, clicks.corner)
    if not is_cut:
        return _Digest(findings, hit, rim=None, mines=None)
    return _Digest(findings, hit, seams.rim_of(mines), np.packbits(mines, axis=-1))


def _zero_regions(clicks: _Clicks, digest: Any, halo: Sides) -> Regions:
    mines = np.unpackbits(digest.mines, axis=-1, count=digest.rim.top.shape[1]).view(bool)
    zeros = (_count(framed(mines, halo))[INSIDE] == 0) & ~mines
    return seams.find_regions(zeros, 8, clicks.within(mines.shape))


def _reveal_block(clicks: _Clicks, halo: Sides | None, picked: Sides | None, block: Array) -> Array:
    cells = as_stack(to_cells(block))
    mines = mines_of(cells)
    shown = _count(framed(mines, halo))[INSIDE]
    zeros = (shown == 0) & ~mines
    seeds = framed(np.zeros_like(mines), picked)
    seeds[INSIDE][clicks.within(cells.shape)] = True
    area = spread(seeds, framed(zeros, picked))[INSIDE]
    # Plainly, where(area, where(zeros, BLANK, shown), cells). Products have no branch.
    shown = shown + zeros * np.int8(BLANK)
    result: Array = cells + (shown - cells) * area
    return result.reshape(block.shape).astype(result_type(block), copy=False)


def _open_regions(connectivity: int, around: list[Index], block: Mask) -> Regions:
    edge = np.zeros(as_stack(block).shape, bool)
    sides = {(-1, 0): edge[:, 0], (1, 0): edge[:, -1], (0, -1): edge[..., 0], (0, 1): edge[..., -1]}
    for offset, side in sides.items():
        if offset not in around:  # so this side is the board's edge
            side[...] = True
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
