"""Reveal on one Python integer that holds a small board, or a window around the click.

Shifting an integer moves every cell at once, with none of NumPy's cost for a call. Mines beyond
the window change only the counts on its rim, so an opening that stays off the rim is exact.
"""

import numpy as np

from ...cells import BLANK, MINE, Cells

REACH = 40  # cells from the click to the window's rim
MOST_ROUNDS = 128


def reveal_nearby(board: Cells, row: int, col: int) -> bool:
    """Reveal in place, unless the opening is too large or winding; return whether it was done."""
    height, width = board.shape
    top, left = max(row - REACH, 0), max(col - REACH, 0)
    window = board[top : row + REACH + 1, left : col + REACH + 1]
    rows, cols = window.shape
    stride = cols + 1  # a spare column keeps the rows apart

    padded = np.zeros((rows + 2) * stride + 2, bool)
    inner = padded[stride + 1 : -stride - 1]
    inner.reshape(rows, stride)[:, :cols] = window == MINE
    mines = int.from_bytes(np.packbits(inner, bitorder="little").tobytes(), "little")

    first_row = (1 << cols) - 1
    first_col = ((1 << rows * stride) - 1) // ((1 << stride) - 1)
    rim = (
        (top > 0) * first_row
        | (top + rows < height) * first_row << (rows - 1) * stride
        | (left > 0) * first_col
        | (left + cols < width) * first_col << cols - 1
    )
    zeros = first_row * first_col & ~_dilate(mines, stride)
    area = _flood(1 << (row - top) * stride + col - left, zeros, rim, stride)
    if area is None:
        return False

    cells = padded.view(np.int8)
    across = cells[:-2] + cells[1:-1] + cells[2:]
    counts = across[: -2 * stride] + across[stride:-stride] + across[2 * stride :]
    bits = np.frombuffer(area.to_bytes((rows + 2) * stride // 8 + 2, "little"), np.uint8)
    shown = np.unpackbits(bits, count=len(counts), bitorder="little").view(bool)
    np.copyto(
        window,
        _SHOWN.take(counts).reshape(rows, stride)[:, :cols],
        where=shown.reshape(rows, stride)[:, :cols],
    )
    return True


_SHOWN = np.array([BLANK, *range(1, 10)], np.int8)


def _flood(click: int, zeros: int, rim: int, stride: int) -> int | None:
    """The area that a click reveals; None if it meets the rim or takes too many rounds."""
    if not click & zeros:
        return click
    reached = click
    for _ in range(MOST_ROUNDS):
        area = _dilate(reached, stride)
        if area & rim:
            return None
        grown = area & zeros
        if grown == reached:
            return area
        # The carries of a sum run to the end of each row's stretch of zeros.
        reached = grown | (zeros + grown ^ zeros) & zeros
    return None


def _dilate(cells: int, stride: int) -> int:
    cells |= cells << 1 | cells >> 1
    return cells | cells << stride | cells >> stride
