"""One small board as one Python integer: its counts, its openings, and a click on a zero.

Shifting an integer moves every cell at once, with none of NumPy's cost for a call. A flood has
a bit for each cell, and a sum has a byte. The first cell is the highest, and a spare column keeps
the rows apart. A flood that runs out of rounds, as in a maze, gives None; its caller goes on.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np

from ...base.aliases import Array, Board, Cells, Indices, Mask
from ...base.cells import BLANK

# Whether the board goes on beyond a window's top, bottom, left and right.
Rim: TypeAlias = tuple[bool, bool, bool, bool]

SMALL_CELLS = 2048  # beyond this, arrays are quicker
MOST_ROUNDS = 128

# Tables for bytes.translate. As a byte, a mine is 255.
_MINE_DIGIT = b"0" * 255 + b"1"
_ONE_DIGIT = b"0" + b"1" * 255
_MINE_ONE = bytes(255) + b"\x01"
_DIGIT_MASK = bytes.maketrans(b"01", b"\x00\xff")
_COUNT_SHOWN = bytes([BLANK % 256, *range(1, 256)])


def reveal(board: Board, row: int, col: int, rim: Rim) -> Cells | None:
    """None if the opening meets the `rim`."""
    (rows, cols), (cells, window) = board.shape, _with_spares(board)
    stride, size = cols + 1, len(cells)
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


def count(mines: Mask) -> Cells:
    stride, (cells, _) = mines.shape[1] + 1, _with_spares(mines)
    ones = int.from_bytes(cells)
    counts = (_square_sums(ones, stride) - ones).to_bytes(len(cells) + stride + 1)
    return np.ndarray(mines.shape, np.int8, counts, stride + 1, (stride, 1))


def measure_small(mask: Mask) -> tuple[int, int] | None:
    """The number of openings, and of safe cells that are in none."""
    rows, cols = mask.shape
    stride, (inside, _) = cols + 1, _outline(rows, cols, (False,) * 4)
    mines = int(_with_spares(mask)[0].translate(_ONE_DIGIT), 2)
    zeros, openings = inside & ~_dilate(mines, stride), 0
    lone = inside & ~(mines | _dilate(zeros, stride))
    while zeros:
        if (area := _flood(zeros & -zeros, zeros, 0, stride)) is None:
            return None
        zeros, openings = zeros & ~area, openings + 1
    return openings, lone.bit_count()


def spread_small(clicks: list[int], zeros: Mask) -> Indices | None:
    """The flat cells that some clicks reveal, on a board that has a frame around it."""
    octets = np.packbits(zeros)
    cells, clicked = int.from_bytes(octets), sum(1 << 8 * len(octets) - 1 - at for at in clicks)
    if (area := _flood(clicked & cells, cells, 0, zeros.shape[1])) is None:
        return None
    revealed = np.frombuffer((area | clicked).to_bytes(len(octets)), np.uint8)
    return np.unpackbits(revealed).nonzero()[0]


def _with_spares(board: Array) -> tuple[bytearray, Cells]:
    """The bytes of a board with its spare column, and the board as a view of them."""
    rows, cols = board.shape
    cells = bytearray(rows * (cols + 1))
    window: Cells = np.ndarray(board.shape, np.int8, cells, 0, (cols + 1, 1))
    window[...] = board
    return cells, window


def _square_sums(ones: int, stride: int) -> int:
    """No sum is large enough to carry into the next byte."""
    across = ones * 0x01_01_01
    return (across + (across << 8 * stride) + (across >> 8 * stride)) >> 8


def _paint(cells: bytearray, area: int, stride: int) -> bytes:
    counts = _square_sums(int.from_bytes(cells.translate(_MINE_ONE)), stride)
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
