"""Bit planes: a stack of masks with one bit a cell, shaped (boards, rows + 1, words).

Column c is bit c of its row, counting up from the first word's lowest bit. Every row ends in
a spare bit and every board in a spare row, all clear. A shift of the flat plane therefore
moves a cell onto a neighbour or a spare, never into another row or board.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ....base.cells import Array, Indices, Mask, Shape
from ....base.chunks import Chunk, Plan
from .tiles import for_each_tile, pad, unpad

Plane: TypeAlias = NDArray[np.unsignedinteger[Any]]


def empty(shape: Shape) -> Plane:
    """A clear plane for a stack of `shape`, in the narrowest words that suit its rows."""
    boards, rows, cols = shape
    size = 1 if cols < 8 else 2 if cols < 16 else 4
    spare_rows = 1 if boards > 1 else 4 - rows % 4  # whole strips save a lone board a copy
    return np.zeros((boards, rows + spare_rows, cols // (8 * size) + 1), f"u{size}")


def word_bits(words: Plane) -> int:
    return 8 * words.itemsize


def padded_shape(plane: Plane) -> Shape:
    """The shape of the plane with a byte for each bit."""
    boards, rows, words = plane.shape
    return boards, rows, words * word_bits(plane)


def from_mask(mask: Mask, plan: Plan) -> Plane:
    plane = empty(mask.shape)
    shape = padded_shape(plane)

    def pack_tile(tile: Chunk) -> None:
        plane[tile] = pack(pad(mask, tile, shape[2])[1], plane[tile])

    for_each_tile(pack_tile, shape, plan)
    return plane


def from_points(like: Plane, rows: Indices, cols: Indices) -> Plane:
    """A plane `like` the given one, with one cell set on each board."""
    plane, bits = np.zeros(like.shape, like.dtype), word_bits(like)
    plane[np.arange(len(like)), rows, cols // bits] = 1 << (cols & bits - 1)
    return plane


def to_mask(plane: Plane, shape: Shape, plan: Plan) -> Mask:
    mask = np.empty(shape, bool)
    for_each_tile(lambda tile: unpad(unpack(plane[tile]), mask[tile]), padded_shape(plane), plan)
    return mask


def pack(bits: Array, like: Plane) -> Plane:
    """Words `like` the given ones, with a bit set for each nonzero byte of `bits`."""
    return np.packbits(bits, bitorder="little").view(f"<u{like.itemsize}").reshape(like.shape)


def unpack(words: Plane) -> Mask:
    """Part of a plane, with a byte for each bit."""
    octets = np.ascontiguousarray(words, f"<u{words.itemsize}").view(np.uint8)
    return np.unpackbits(octets, bitorder="little").view(bool).reshape(padded_shape(words))


def lowest_bits(words: Plane) -> Iterator[tuple[Indices, Plane]]:
    """Yield each word's lowest set bit, then its next, as (word indices, one-bit words)."""
    index = (words != 0).nonzero()[0]
    words = words.take(index)
    while True:
        rest = words & (words - 1)
        yield index, words ^ rest
        more = (rest != 0).nonzero()[0]
        if not len(more):
            return
        index, words = index.take(more), rest.take(more)


def invert(plane: Plane, rows: int, cols: int) -> Plane:
    """Flip every cell in place, and clear the spares."""
    np.invert(plane, out=plane)
    plane[:, :, -1] &= (1 << cols % word_bits(plane)) - 1
    plane[:, rows:] = 0
    return plane


def shift_east(words: Plane, carry: bool) -> Plane:
    """Move every cell one column up; `carry` if a row has more than one word."""
    shifted: Plane = words + words  # quicker than a shift
    if carry:
        shifted.ravel()[1:] |= words.ravel()[:-1] >> (word_bits(words) - 1)
    return shifted


def shift_west(words: Plane, carry: bool) -> Plane:
    shifted: Plane = np.right_shift(words, 1)
    if carry:
        shifted.ravel()[:-1] |= words.ravel()[1:] << (word_bits(words) - 1)
    return shifted


def dilate(plane: Plane, diagonal: bool = True) -> Plane:
    """Grow a plane by one cell. It grows onto the spares too: mask them off."""
    words, source = plane.shape[2], plane.ravel()
    grown = source.copy()
    grown[words:] |= source[:-words]
    grown[:-words] |= source[words:]
    if diagonal:
        source = grown
    sideways = shift_east(source, words > 1)
    sideways |= shift_west(source, words > 1)
    grown |= sideways
    return grown.reshape(plane.shape)
