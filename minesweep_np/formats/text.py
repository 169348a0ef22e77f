"""Boards as lines of characters."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..base.cells import CHARACTERS, KNOWN, Array
from ..base.inputs.arrays import to_array
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.grids import check_grid, holds_text


def to_text(board: ArrayLike) -> str:
    """Write a board, a line for each row.

    ``*`` is a mine, ``.`` hidden, ``_`` blank, ``F`` a flag, ``K`` a known mine and ``!`` an
    exploded one. A view, counts and X/O grids are written as they are. A stack is written as a
    contest file, with ``rows cols`` before each board and ``0 0`` at the end, and reads back.

    Examples
    --------
    >>> print(to_text([[-2, 1, -1], [-2, 1, 0]]))
    _1*
    _1.
    """
    array = to_array(board, "board")
    if holds_text(array):
        indices, symbols = check_grid(array, "board").walls().view(np.int8), "OX"
    else:
        indices, symbols = to_cells(check_drawable(array)) - np.int8(KNOWN), CHARACTERS
    if indices.ndim == 2 or not indices.size:
        return spell(indices, symbols)
    rows, cols = indices.shape[-2:]
    text, step = spell(indices.reshape(-1, cols), symbols) + "\n", rows * (cols + 1)
    boards = (f"{rows} {cols}\n{text[start : start + step]}" for start in range(0, len(text), step))
    return "".join(boards) + "0 0"


def spell(indices: Array, symbols: str) -> str:
    """Write each cell of a board as the one of `symbols` that it indexes."""
    if not indices.size:
        return ""
    lines = np.full((len(indices), indices.shape[1] + 1), ord("\n"), np.uint8)
    lines[:, :-1] = np.frombuffer(symbols.encode(), np.uint8)[indices]
    return lines.tobytes()[:-1].decode()
