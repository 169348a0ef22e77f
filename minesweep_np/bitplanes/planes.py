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

from ..base.cells import Indices, Mask, Shape, gather

Plane: TypeAlias = NDArray[np.unsignedinteger[Any]]


def empty(shape: Shape) -> Plane:
    """A clear plane for a stack of `shape`, in the narrowest words that suit its rows."""
    boards, rows, cols = shape
    size = 1 if cols < 8 else 2 if cols < 16 else 4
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
    found = bits.nonzero()[0]
    columns = gather(octets << 3, found >> 3)
    found &= 7
    columns |= found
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
    bit: Plane = np.left_shift(1, columns.astype(like.dtype) & bits - 1)
    return columns >> bits.bit_length() - 1, bit


def invert(plane: Plane, cols: int) -> Plane:
    """Flip every cell in place, and clear the spares."""
    np.invert(plane, out=plane)
    plane[..., -1] &= (1 << cols % word_bits(plane)) - 1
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


def dilate(plane: Plane, diagonal: bool = True) -> Plane:
    """Grow a plane by one cell. It grows onto the spares too: mask them off."""
    across = shift_east(plane, carry := plane.shape[2] > 1)
    across |= shift_west(plane, carry)
    across |= plane
    if diagonal and len(plane) > 1:
        pairs = across[1:] | across[:-1]
        np.bitwise_or(pairs[1:], pairs[:-1], out=across[1:-1])
        across[0], across[-1] = pairs[0], pairs[-1]
    else:
        across[1:] |= plane[:-1]
        across[:-1] |= plane[1:]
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
