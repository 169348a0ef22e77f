"""Boards as lines of characters."""

import numpy as np
from numpy.typing import ArrayLike

from ..cells import EXPLODED, Array
from ..inputs.arrays import to_array
from ..inputs.boards import check_drawable, to_cells
from ..inputs.grids import check_grid, holds_text

SYMBOLS = "!F_*.12345678"  # for the cell values from EXPLODED up


def to_text(board: ArrayLike) -> str:
    """Write a board, a line for each row.

    ``*`` is a mine, ``.`` hidden, ``_`` blank, ``F`` a flag and ``!`` an exploded mine.
    A game's view, counts and X/O grids are written as they are. Blank lines part a stack's boards.

    Examples
    --------
    >>> print(to_text([[-2, 1, -1], [-2, 1, 0]]))
    _1*
    _1.
    """
    array = to_array(board, "board")
    if holds_text(array):
        return spell(check_grid(array, "board").walls().view(np.uint8), "OX")
    return spell(to_cells(check_drawable(array)) - EXPLODED, SYMBOLS)


def spell(indices: Array, symbols: str) -> str:
    """Write each cell of a board or stack as the one of `symbols` that it indexes."""
    if not indices.size:
        return ""
    rows, cols = indices.shape[-2:]
    lines = np.full((indices.size // cols, cols + 1), len(symbols), np.uint8)
    lines[:, :cols] = indices.reshape(-1, cols)
    boards = np.pad(lines.reshape(-1, rows * (cols + 1)), [(0, 0), (0, 1)], constant_values=255)
    return boards.tobytes()[:-2].translate(symbols.encode().ljust(256, b"\n")).decode()
