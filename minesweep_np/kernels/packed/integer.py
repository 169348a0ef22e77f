"""Reveal a zero cell on one Python integer that holds a small board, a bit a cell.

Shifting an integer moves every cell at once, with none of NumPy's cost for a call.
"""

from functools import lru_cache

import numpy as np

from ...base.cells import BLANK, Cells
from .windows import Rim

MOST_ROUNDS = 128

# Tables for bytes.translate. As a byte, a mine is 255.
_MINE_DIGIT = b"0" * 255 + b"1"
_MINE_ONE = bytes(255) + b"\x01"
_DIGIT_MASK = bytes.maketrans(b"01", b"\x00\xff")
_COUNT_SHOWN = bytes([BLANK % 256, *range(1, 256)])


def reveal(board: Cells, row: int, col: int, rim: Rim) -> Cells | None:
    rows, cols = board.shape
    stride = cols + 1  # a spare column keeps the rows apart
    padded = np.zeros((rows, stride), np.int8)
    padded[:, :cols] = board
    cells = padded.tobytes()

    inside, edge = _outline(rows, cols, rim)
    mines = int(cells.translate(_MINE_DIGIT)[::-1], 2)
    area = _flood(1 << row * stride + col, inside & ~_dilate(mines, stride), edge, stride)
    if area is None:
        return None
    area &= inside
    # Painting costs more than flooding, so it takes only the area's span and its neighbours.
    start = max((area & -area).bit_length() - stride - 2, 0)
    stop = area.bit_length() + stride + 1
    painted = cells[:start] + _paint(cells[start:stop], area >> start, stride) + cells[stop:]
    return np.ndarray(board.shape, np.int8, painted, 0, (stride, 1))


def _paint(cells: bytes, area: int, stride: int) -> bytes:
    """Count and blend on integers with a byte for each cell; no sum is large enough to carry."""
    across = int.from_bytes(cells.translate(_MINE_ONE), "little") * 0x01_01_01
    counts = (across + (across << 8 * stride) + (across >> 8 * stride)) >> 8
    shown = counts.to_bytes(len(cells) + stride + 1, "little").translate(_COUNT_SHOWN)
    mask = int.from_bytes(f"{area:b}".encode().translate(_DIGIT_MASK), "big")
    before, after = int.from_bytes(cells, "little"), int.from_bytes(shown, "little")
    return (before ^ (before ^ after) & mask).to_bytes(len(cells), "little")


@lru_cache(maxsize=64)
def _outline(rows: int, cols: int, rim: Rim) -> tuple[int, int]:
    """All the cells, and those on the rim."""
    stride = cols + 1
    first_row = (1 << cols) - 1
    first_col = ((1 << rows * stride) - 1) // ((1 << stride) - 1)
    last_row, last_col = first_row << (rows - 1) * stride, first_col << cols - 1
    top, bottom, left, right = rim
    edge = top * first_row | bottom * last_row | left * first_col | right * last_col
    return first_row * first_col, edge


def _flood(click: int, zeros: int, edge: int, stride: int) -> int | None:
    """The area that a click reveals; None if it meets `edge` or takes too many rounds."""
    reached = click
    for _ in range(MOST_ROUNDS):
        # The carries of a sum run east to the end of each row's stretch of zeros.
        reached |= (zeros + reached ^ zeros) & zeros
        area = _dilate(reached, stride)
        if area & edge:
            return None
        if (grown := area & zeros) == reached:
            return area
        reached = grown
    return None


def _dilate(cells: int, stride: int) -> int:
    cells |= cells << 1 | cells >> 1
    return cells | cells << stride | cells >> stride
