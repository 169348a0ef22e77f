"""From bytes to bit planes and back, a tile at a time."""

import numpy as np

from ..base.cells import Array, Clicks, Mask, Shape, whole_rows
from ..base.chunks import Chunk, Plan, for_each_tile
from .planes import Plane, empty, locate, unpack

# NumPy packs a row at a time only slowly, so shorter rows are padded and packed as one.
LONG_ROW = 512


def from_mask(cells: Array, plan: Plan, equal_to: int | None = None) -> Plane:
    """The plane of the nonzero bytes of a stack or, if it is given, of those `equal_to` a value."""
    plane = empty(cells.shape)

    def pack_tile(tile: Chunk) -> None:
        mask = (cells[tile] if equal_to is None else cells[tile] == equal_to).view(bool)
        _pack_rows(mask, plane[tile[::-1]].swapaxes(0, 1).view(np.uint8))

    for_each_tile(pack_tile, cells.shape, plan)
    return plane


def from_clicks(clicks: Clicks, shape: Shape, plan: Plan) -> Plane:
    if not isinstance(clicks, tuple):
        return from_mask(clicks, plan)
    plane, (boards, rows, cols) = empty(shape), clicks
    word, bit = locate(cols, plane)
    plane[rows, boards, word] = bit
    return plane


def to_mask(plane: Plane, cols: int, plan: Plan) -> Mask:
    mask = np.empty((plane.shape[1], len(plane), cols), bool)
    for_each_tile(lambda tile: np.copyto(mask[tile], to_tile(plane, cols, tile)), mask.shape, plan)
    return mask


def to_tile(plane: Plane, cols: int, tile: Chunk) -> Mask:
    """A tile of the plane as a mask, shaped (boards, rows, cols)."""
    words = plane[tile[::-1]]
    if cols >= LONG_ROW:
        octets = words.swapaxes(0, 1).view(np.uint8)
        return np.unpackbits(octets, -1, cols, bitorder="little").view(bool)
    padded = unpack(words).reshape(*words.shape[:2], -1)
    return whole_rows(padded[..., :cols].swapaxes(0, 1)).copy().view(bool)


def to_integer(plane: Plane) -> int:
    """The same bits as one Python integer, which has none of NumPy's cost for a call."""
    return int.from_bytes(plane.tobytes(), "little")


def from_integer(cells: int, like: Plane) -> Plane:
    return np.ndarray(like.shape, like.dtype, cells.to_bytes(like.nbytes, "little"))


def _pack_rows(mask: Mask, octets: Array) -> None:
    cols = mask.shape[2]
    if cols >= LONG_ROW:
        octets[..., : -(-cols // 8)] = np.packbits(mask, -1, bitorder="little")
    else:
        padded = np.zeros((*mask.shape[:2], 8 * octets.shape[2]), bool)
        whole_rows(padded[..., :cols])[...] = whole_rows(mask)
        packed = np.packbits(padded, bitorder="little").reshape(octets.shape)
        whole_rows(octets)[...] = whole_rows(packed)
