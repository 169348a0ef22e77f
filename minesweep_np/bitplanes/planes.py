"""Bit planes: a stack of masks with one bit a cell, shaped (rows, boards, words).

Column c is bit c of its row, counting up from the first word's lowest bit, and every row ends in
a clear spare bit. So a plane is one wide board, with the stack's boards side by side:

    row 0   board 0 | spare | board 1 | spare | ...
    row 1   board 0 | spare | board 1 | spare | ...

A step up or down is a slice, and a shift moves a cell onto its neighbour or onto a spare.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.aliases import Array, Clicks, Indices, Mask, Shape
from ..base.cells import gather, whole_rows
from ..base.chunks import Chunk, Plan, for_each_tile

Plane: TypeAlias = NDArray[np.unsignedinteger[Any]]


def empty(shape: Shape) -> Plane:
    """A clear plane for a stack of `shape`, in the narrowest words that suit its rows."""
    boards, rows, cols = shape
    size = cols // 8 + 1 if cols < 16 else 4  # in bytes, with room for the spare bit
    return np.zeros((rows, boards, cols // (8 * size) + 1), f"<u{size}")


def word_bits(words: Plane) -> int:
    return 8 * words.itemsize


def unpack(words: Plane) -> Mask:
    """Words as a flat mask."""
    return np.unpackbits(words.view(np.uint8), bitorder="little").view(bool)


def set_bits(words: Plane) -> tuple[Indices, Plane]:
    """For each set bit of flat words, in order, its word and a word with that bit alone."""
    return locate(set_columns(words), words)


def set_columns(words: Plane) -> Indices:
    """The positions of the set bits of flat words."""
    octets, bits = _busy_octets(words)
    positions = bits.nonzero()[0]
    columns = gather(octets << 3, positions >> 3)
    positions &= 7
    columns |= positions
    return columns


def keep_bits(words: Plane, kept: Mask) -> Plane:
    """Flat words in which each set bit, in order, stays set only if it is `kept`."""
    octets, bits = _busy_octets(words)
    bits[bits.nonzero()] = kept
    result = np.zeros(len(words), words.dtype)
    result.view(np.uint8)[octets] = np.packbits(bits, bitorder="little")
    return result


def locate(columns: Indices, like: Plane) -> tuple[Indices, Plane]:
    """The word that holds each column, and a word with that column's bit alone."""
    bits = word_bits(like)
    bit: Plane = np.left_shift(1, columns.astype(like.dtype) & (bits - 1))
    return columns >> (bits.bit_length() - 1), bit  # which is columns // bits, but quicker


def invert(plane: Plane, cols: int) -> Plane:
    """Flip every cell in place, and clear the spares."""
    np.invert(plane, out=plane)
    plane[..., -1] &= (1 << (cols % word_bits(plane))) - 1
    return plane


def shift_east(words: Plane, carry: bool = True) -> Plane:
    """Move every cell one column up; `carry` if a row may have more than one word."""
    shifted: Plane = words + words  # quicker than a shift
    if carry:
        shifted.ravel()[1:] |= words.ravel()[:-1] >> (word_bits(words) - 1)
    return shifted


def shift_west(words: Plane, carry: bool = True) -> Plane:
    shifted: Plane = np.right_shift(words, 1)
    if carry:
        shifted.ravel()[:-1] |= words.ravel()[1:] << (word_bits(words) - 1)
    return shifted


def dilate(plane: Plane) -> Plane:
    """Grow a plane by one cell. It grows onto the spares too: mask them off."""
    carry = plane.shape[2] > 1
    across = shift_east(plane, carry)
    across |= shift_west(plane, carry)
    across |= plane
    if len(plane) > 1:
        pairs = across[1:] | across[:-1]
        np.bitwise_or(pairs[1:], pairs[:-1], out=across[1:-1])
        across[0], across[-1] = pairs[0], pairs[-1]
    return across


def count_cells(plane: Plane) -> Indices:
    """The set cells of each board."""
    counts: Indices = np.bitwise_count(plane).sum(axis=0, dtype=np.int32).sum(axis=1, dtype=np.intp)
    return counts


def changed_boards(before: Plane, after: Plane) -> Indices:
    differences = np.bitwise_or.reduce(before ^ after)
    changed: Mask = np.bitwise_or.reduce(differences.T.copy()) != 0
    return changed.nonzero()[0]


def _busy_octets(words: Plane) -> tuple[Indices, Mask]:
    """The nonzero bytes, and their bits. NumPy lists so dense a mask without a branch."""
    octets = words.view(np.uint8).astype(bool).nonzero()[0]
    return octets, unpack(gather(words.view(np.uint8), octets))


# From bytes to bit planes and back, a tile at a time.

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
    plane = empty(shape)
    boards, rows, cols = clicks
    word, bit = locate(cols, plane)
    plane[rows, boards, word] = bit
    return plane


def to_mask(plane: Plane, cols: int, plan: Plan) -> Mask:
    if plane.shape[1] == plan.workers == 1 and cols >= LONG_ROW:  # which needs no second copy
        return to_tile(plane, cols, ())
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
        octets[..., : (cols + 7) // 8] = np.packbits(mask, -1, bitorder="little")
    else:
        padded = np.zeros((*mask.shape[:2], 8 * octets.shape[2]), bool)
        whole_rows(padded[..., :cols])[...] = whole_rows(mask)
        packed = np.packbits(padded, bitorder="little").reshape(octets.shape)
        whole_rows(octets)[...] = whole_rows(packed)
