"""Bit planes: a stack of masks with one bit a cell, shaped (boards, rows, words).

Column c is bit c of its row, counting up from the first word's lowest bit. Every row ends in
a spare bit and every board in a spare row, all clear. A shift of the flat plane therefore
moves a cell onto a neighbour or a spare, never into another row or board.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...cells import Array, Mask, Shape

Plane: TypeAlias = NDArray[np.unsignedinteger[Any]]

ROW_MULTIPLE = 4  # so that every board starts a new strip


def empty(shape: Shape) -> Plane:
    """A clear plane for a stack of `shape`, in the narrowest words that suit its rows."""
    boards, rows, cols = shape
    size = 1 if cols < 8 else 2 if cols < 16 else 4
    padded_rows = (rows // ROW_MULTIPLE + 1) * ROW_MULTIPLE
    return np.zeros((boards, padded_rows, cols // (8 * size) + 1), f"<u{size}")


def pack(mask: Mask, out: Plane) -> None:
    """Write the rows of a C-ordered mask into as many rows of a plane."""
    padded = np.zeros((*out.shape[:2], out.shape[2] * word_bits(out)), bool)
    _whole_rows(padded[..., : mask.shape[2]])[...] = _whole_rows(mask)
    out[...] = from_bools(padded, out).reshape(out.shape)


def unpack(rows: Plane, cols: int) -> Mask:
    """Some rows of a plane as a C-ordered mask."""
    padded = to_bools(rows).reshape(*rows.shape[:2], -1)
    return _whole_rows(padded[..., :cols]).copy().view(bool)


def to_bools(words: Plane) -> Mask:
    """Every bit of `words`, flat."""
    little = np.ascontiguousarray(words, words.dtype.newbyteorder("<"))
    return np.unpackbits(little.view(np.uint8), bitorder="little").view(bool)


def from_bools(bits: Mask, like: Plane) -> Plane:
    return np.packbits(bits, bitorder="little").view(like.dtype.newbyteorder("<"))


def word_bits(words: Plane) -> int:
    return 8 * words.itemsize


def shift_east(words: Plane, carry: bool) -> Plane:
    """Move every cell one column up; `carry` if a row has more than one word."""
    shifted = words + words
    if carry:
        shifted.ravel()[1:] |= words.ravel()[:-1] >> (word_bits(words) - 1)
    return shifted


def shift_west(words: Plane, carry: bool) -> Plane:
    shifted = words >> 1
    if carry:
        shifted.ravel()[:-1] |= words.ravel()[1:] << (word_bits(words) - 1)
    return shifted


def dilate(plane: Plane, diagonal: bool = True) -> Plane:
    """Grow a C-ordered plane by one cell. It grows onto the spares too: mask them off."""
    words = plane.shape[2]
    grown = shift_east(plane, words > 1)
    grown |= shift_west(plane, words > 1)
    grown |= plane
    source, flat = (grown.copy() if diagonal else plane).ravel(), grown.ravel()
    flat[words:] |= source[:-words]
    flat[:-words] |= source[words:]
    return grown


def _whole_rows(mask: Mask) -> Array:
    """Each row as one opaque item, which NumPy copies far faster than a short run of cells."""
    return mask.view(f"V{mask.shape[-1]}")
