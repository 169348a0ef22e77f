"""One small board as one Python integer: its counts, its openings, and a click on a zero.

On an Expert board a NumPy call costs far more than its cells do. Shifting an integer also moves
every cell at once, and has no such cost. The first cell is the highest, and a spare column keeps
the rows apart:

    . . *        0010 0000 1000      the mines, with a stride of 4
    . . .
    * . .        << 1 moves them west, and << 4 moves them north

A flood has a bit for each cell, and a sum has a byte. A flood that runs out of rounds, as in a
maze, gives None, and its caller goes on to another technique.
"""

from functools import lru_cache
from itertools import compress
from typing import TypeAlias

import numpy as np

from ...base.aliases import Array, Board, Cells, Indices, Mask
from ...base.cells import BLANK

# Whether the board goes on beyond a window's top, bottom, left and right.
Rim: TypeAlias = tuple[bool, bool, bool, bool]
NO_RIM: Rim = False, False, False, False

SMALL_CELLS = 2048  # beyond this, arrays are quicker
MOST_ROUNDS = 128

# Tables for bytes.translate. As a byte, a mine is 255.
_MINE_DIGIT = b"0" * 255 + b"1"
_ONE_DIGIT = b"0" + b"1" * 255
_MINE_ONE = bytes(255) + b"\x01"
_DIGIT_MASK = bytes.maketrans(b"01", b"\x00\xff")
_COUNT_SHOWN = bytes([BLANK % 256, *range(1, 256)])


def reveal(board: Board, row: int, col: int, rim: Rim) -> Cells | None:
    """The board after a click on a zero; None if the opening meets the `rim`."""
    rows, cols = board.shape
    stride = cols + 1
    cells, window = _with_spares(board)
    size = len(cells)
    mines = int(cells.translate(_MINE_DIGIT), 2)

    inside, edge = _outline(rows, cols, rim)
    click = 1 << (size - 1 - row * stride - col)
    area = _flood(click, inside & ~_dilate(mines, stride), edge, stride)
    if area is None:
        return None
    # Painting costs more than flooding, so it takes only the area's span and its neighbours.
    area &= inside
    first_cell = size - area.bit_length()
    last_cell = size - (area & -area).bit_length()  # which isolates the lowest bit
    start = max(first_cell - stride - 1, 0)
    stop = min(last_cell + stride + 2, size)
    cells[start:stop] = _paint(cells[start:stop], area >> (size - stop), stride)
    return window


def count(mines: Mask) -> Cells:
    stride = mines.shape[1] + 1
    cells, _ = _with_spares(mines)
    ones = int.from_bytes(cells)
    counts = (_square_sums(ones, stride) - ones).to_bytes(len(cells) + stride + 1)
    return np.ndarray(mines.shape, np.int8, counts, stride + 1, (stride, 1))


def measure_small(mask: Mask) -> tuple[int, int] | None:
    """The number of openings, and of safe cells that are in none."""
    rows, cols = mask.shape
    stride = cols + 1
    inside, _ = _outline(rows, cols, NO_RIM)
    cells, _ = _with_spares(mask)
    mines = int(cells.translate(_ONE_DIGIT), 2)
    zeros = inside & ~_dilate(mines, stride)
    lone = inside & ~(mines | _dilate(zeros, stride))
    openings = 0
    while zeros:
        last_zero = zeros & -zeros
        if (area := _flood(last_zero, zeros, 0, stride)) is None:
            return None
        zeros &= ~area
        openings += 1
    return openings, lone.bit_count()


def spread_small(clicks: list[int], zeros: Mask) -> Indices | None:
    """The flat cells that some clicks reveal, on a board that has a frame around it."""
    octets = np.packbits(zeros)
    cells = int.from_bytes(octets)
    highest_bit = 8 * len(octets) - 1
    clicked = sum(1 << (highest_bit - cell) for cell in clicks)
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
    """The 3×3 sums of an integer with a byte a cell. None is large enough to carry."""
    across = ones * 0x01_01_01
    return (across + (across << 8 * stride) + (across >> 8 * stride)) >> 8


def _paint(cells: bytearray, area: int, stride: int) -> bytes:
    """The `cells`, showing their counts inside the `area`."""
    counts = _square_sums(int.from_bytes(cells.translate(_MINE_ONE)), stride)
    shown = int.from_bytes(counts.to_bytes(len(cells) + stride + 1).translate(_COUNT_SHOWN))
    mask = int.from_bytes(f"{area:b}".encode().translate(_DIGIT_MASK))
    before = int.from_bytes(cells)
    return (before ^ ((before ^ shown) & mask)).to_bytes(len(cells))


@lru_cache(maxsize=256)
def _outline(rows: int, cols: int, rim: Rim) -> tuple[int, int]:
    """All the cells, and those on the rim."""
    stride = cols + 1
    last_row = (1 << cols) - 1
    last_col = int("1".zfill(stride) * rows, 2)
    first_row = last_row << ((rows - 1) * stride)
    first_col = last_col << (cols - 1)
    cells = last_row * last_col  # a copy of the row at each of the column's bits
    edge = 0
    for side in compress((first_row, last_row, first_col, last_col), rim):
        edge |= side
    return cells << 1, edge << 1  # past the last spare


def _flood(click: int, zeros: int, edge: int, stride: int) -> int | None:
    """The area that a click reveals; None if it meets `edge` or takes too many rounds."""
    reached = click
    for _ in range(MOST_ROUNDS):
        # The carries of a sum run along each stretch of zeros, and one cell beyond it.
        across = ((zeros + reached) ^ zeros) | reached | (reached >> 1)
        area = across | (across << stride) | (across >> stride)
        if area & edge:
            return None
        grown = area & zeros
        if grown == reached:
            return area
        reached = grown
    return None


def _dilate(cells: int, stride: int) -> int:
    cells |= (cells << 1) | (cells >> 1)
    return cells | (cells << stride) | (cells >> stride)
