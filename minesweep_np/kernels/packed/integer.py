"""Reveal a zero cell by flooding one Python integer that holds a small board, a bit a cell.

Shifting an integer moves every cell at once, with none of NumPy's cost for a call.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ...base.cells import BLANK, Board, Cells

# Whether the board goes on beyond a window's top, bottom, left and right.
Rim: TypeAlias = tuple[bool, bool, bool, bool]

MOST_ROUNDS = 128

# Tables for bytes.translate. As a byte, a mine is 255.
_MINE_DIGIT = b"0" * 255 + b"1"
_MINE_ONE = bytes(255) + b"\x01"
_DIGIT_MASK = bytes.maketrans(b"01", b"\x00\xff")
_COUNT_SHOWN = bytes([BLANK % 256, *range(1, 256)])


def reveal(board: Board, row: int, col: int, rim: Rim) -> Cells | None:
    """The first cell is the highest bit, and a spare column keeps the rows apart."""
    rows, cols = board.shape
    stride = cols + 1
    cells = bytearray(size := rows * stride)
    window: Cells = np.ndarray(board.shape, np.int8, cells, 0, (stride, 1))
    window[...] = board
    mines = int(cells.translate(_MINE_DIGIT), 2)

    inside, edge = _outline(rows, cols, rim)
    click = 1 << size - 1 - row * stride - col
    area = _flood(click, inside & ~_dilate(mines, stride), edge, stride)
    if area is None:
        return None
    # Painting costs more than flooding, so it takes only the area's span and its neighbours.
    area &= inside
    start = max(size - area.bit_length() - stride - 1, 0)
    stop = min(size - (area & -area).bit_length() + stride + 2, size)
    cells[start:stop] = _paint(cells[start:stop], area >> size - stop, stride)
    return window


def _paint(cells: bytearray, area: int, stride: int) -> bytes:
    """Count and blend on integers with a byte for each cell; no sum is large enough to carry."""
    across = int.from_bytes(cells.translate(_MINE_ONE)) * 0x01_01_01
    counts = (across + (across << 8 * stride) + (across >> 8 * stride)) >> 8
    shown = int.from_bytes(counts.to_bytes(len(cells) + stride + 1).translate(_COUNT_SHOWN))
    mask = int.from_bytes(f"{area:b}".encode().translate(_DIGIT_MASK))
    before = int.from_bytes(cells)
    return (before ^ (before ^ shown) & mask).to_bytes(len(cells))


@lru_cache(maxsize=256)
def _outline(rows: int, cols: int, rim: Rim) -> tuple[int, int]:
    """All the cells, and those on the rim."""
    stride = cols + 1
    last_row = (1 << cols) - 1
    last_col = ((1 << rows * stride) - 1) // ((1 << stride) - 1)
    first_row, first_col = last_row << (rows - 1) * stride, last_col << cols - 1
    top, bottom, left, right = rim
    edge = top * first_row | bottom * last_row | left * first_col | right * last_col
    return last_row * last_col << 1, edge << 1  # past the last spare


def _flood(click: int, zeros: int, edge: int, stride: int) -> int | None:
    """The area that a click reveals; None if it meets `edge` or takes too many rounds."""
    reached = click
    for _ in range(MOST_ROUNDS):
        # The carries of a sum run along each stretch of zeros, and one cell beyond it.
        across = (zeros + reached) ^ zeros | reached | reached >> 1
        area = across | across << stride | across >> stride
        if area & edge:
            return None
        grown = area & zeros
        if grown == reached:
            return area
        reached = grown
    return None


def _dilate(cells: int, stride: int) -> int:
    cells |= cells << 1 | cells >> 1
    return cells | cells << stride | cells >> stride
