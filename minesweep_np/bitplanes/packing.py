"""From bytes to bit planes and back, a tile at a time."""

from collections.abc import Callable

import numpy as np

from ..base.cells import Array, Clicks, Mask, Shape, whole_rows
from ..base.chunks import Chunk, Plan, for_each_tile
from . import streams
from .planes import Plane, empty, locate, unpack

# NumPy packs a row at a time only slowly, so shorter rows are padded and packed as one.
LONG_ROW = 512


def from_mask(cells: Array, plan: Plan, equal_to: int | None = None) -> Plane:
    """The plane of the nonzero bytes of a stack or, if it is given, of those `equal_to` a value."""
    plane, cols = empty(cells.shape), cells.shape[2]
    stream = streams.empty(cells.shape) if streams.suits(cells.shape) else None

    def pack_tile(tile: Chunk) -> None:
        mask = (cells[tile] if equal_to is None else cells[tile] == equal_to).view(bool)
        if stream is None:
            _pack_rows(mask, plane[tile[::-1]].swapaxes(0, 1).view(np.uint8))
        else:
            stream[tile[0]] = np.packbits(mask, bitorder="little").reshape(len(mask), -1)

    for_each_tile(pack_tile, cells.shape, plan)
    if stream is not None:
        streams.to_rows(stream, cols, out=plane[..., 0])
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
    tile_of = unpacker(plane, cols)
    for_each_tile(lambda tile: np.copyto(mask[tile], tile_of(tile)), mask.shape, plan)
    return mask


def unpacker(plane: Plane, cols: int) -> Callable[[Chunk], Mask]:
    """A function that gives a tile of the plane as a mask, shaped (boards, rows, cols)."""
    rows, boards, _ = plane.shape
    if streams.suits((boards, rows, cols)):
        stream = streams.from_rows(plane[..., 0], cols)
        return lambda tile: unpack(stream[tile[0]]).reshape(-1, rows, cols)
    return lambda tile: _unpack_rows(plane[tile[::-1]], cols)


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


def _unpack_rows(words: Plane, cols: int) -> Mask:
    if cols >= LONG_ROW:
        octets = words.swapaxes(0, 1).view(np.uint8)
        return np.unpackbits(octets, -1, cols, bitorder="little").view(bool)
    padded = unpack(words).reshape(*words.shape[:2], -1)
    return whole_rows(padded[..., :cols].swapaxes(0, 1)).copy().view(bool)
