"""Join regions across the seams between blocks, from nothing but the blocks' rims.

. t t t .      A block's *rim* is its outermost cells. Its *halo* is the ring around it, which
l R R R r      is made of its neighbours' rims. The halo's top and bottom are two cells longer
l R . R r      than the block, because regions also meet at corners.
l R R R r
. b b b .      Every block is shaped (boards, rows, cols).
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..base.aliases import Array, Clicks, Mask
from ..bitplanes.graphs import components
from ..kernels import ndimage

Index: TypeAlias = tuple[int, ...]  # of a block


class Sides(NamedTuple):
    """A rim or a halo. Each side is shaped (boards, length)."""

    top: Array
    bottom: Array
    left: Array
    right: Array


class Regions(NamedTuple):
    """All that is kept of a block: the regions on its rim, from 1, and which of them are picked."""

    rim: Sides
    picked: Mask


def rim_of(block: Array) -> Sides:
    """Copies, which do not keep the block alive."""
    sides = block[:, 0], block[:, -1], block[..., 0], block[..., -1]
    return Sides(*(side.copy() for side in sides))


def neighbours(index: Index, blocks: Mapping[Index, Any]) -> dict[Index, Any]:
    """A block and those around it, by their offsets from it."""
    *stack, row, col = index
    around = {(i, j): (*stack, row + i, col + j) for i in (-1, 0, 1) for j in (-1, 0, 1)}
    return {offset: blocks[place] for offset, place in around.items() if place in blocks}


def halo_of(rims: Mapping[Index, Sides], beyond: int = 0) -> Sides:
    """From the `neighbours`' rims. Off the board it holds `beyond`."""
    own = rims[0, 0]

    def side(offset: Index, name: str, like: Array, part: slice = slice(None)) -> Array:
        cells: Array = getattr(rims[offset], name) if offset in rims else np.full_like(like, beyond)
        return cells[:, part]

    def across(i: int, name: str) -> Array:
        parts = {-1: slice(-1, None), 0: slice(None), 1: slice(1)}
        return np.hstack([side((i, j), name, own.top, part) for j, part in parts.items()])

    return Sides(
        across(-1, "bottom"),
        across(1, "top"),
        side((0, -1), "right", own.left),
        side((0, 1), "left", own.left),
    )


def framed(block: Array, halo: Sides | None, beyond: int = 0) -> Array:
    """The block inside its halo; one that holds whole boards has none."""
    padded = np.pad(block, [(0, 0), (1, 1), (1, 1)], constant_values=beyond)
    if halo:
        padded[:, 0], padded[:, -1], padded[:, 1:-1, 0], padded[:, 1:-1, -1] = halo
    return padded


def find_regions(cells: Mask, connectivity: int, picks: Clicks) -> Regions:
    labels = ndimage.label(cells, connectivity)
    rim = rim_of(labels)
    kept = np.union1d(np.hstack(rim), [0])  # the labels on the rim, to be numbered anew
    is_picked = np.isin(kept, labels[picks]) & (kept > 0)
    return Regions(Sides(*map(kept.searchsorted, rim)), is_picked)


def join(blocks: Mapping[Index, Regions], connectivity: int) -> dict[Index, Sides]:
    """Each block's rim, true where its region is picked in any block."""
    starts = np.cumsum([0, *(len(regions.picked) for regions in blocks.values())])
    nodes = {
        index: Sides(*(np.where(side, side + start, 0) for side in regions.rim))
        for (index, regions), start in zip(blocks.items(), starts, strict=False)
    }
    contacts = [
        _contacts(rim, halo_of(neighbours(index, nodes)), connectivity)
        for index, rim in nodes.items()
    ]
    low, high = np.sort(np.hstack(contacts), axis=0)
    count, component = components(int(starts[-1]), low, high)
    picked_nodes = np.concatenate([regions.picked for regions in blocks.values()])
    wanted = np.zeros(count, bool)
    wanted[component[picked_nodes]] = True
    is_picked = wanted[component]
    return {index: Sides(*(is_picked[side] for side in rim)) for index, rim in nodes.items()}


def _contacts(rim: Sides, halo: Sides, connectivity: int) -> Array:
    """The pairs of nodes that touch across a block's top and left, shaped (2, pairs)."""
    seams = (rim.top, halo.top), (rim.left, np.pad(halo.left, [(0, 0), (1, 1)]))
    shifts = (0, 1, 2) if connectivity == 8 else (1,)  # the halo starts a cell sooner
    pairs = np.hstack(
        [
            np.stack((own, beside[:, shift : shift + own.shape[1]])).reshape(2, -1)
            for own, beside in seams
            for shift in shifts
        ]
    )
    is_new = np.diff(pairs, prepend=0).any(axis=0)  # a seam repeats each pair along a stretch
    contacts: Array = pairs[:, is_new & pairs.all(axis=0)]
    return contacts
