"""The three operations as programming puzzles pose them: plain lists in, plain lists out."""

from __future__ import annotations

import reprlib
import struct
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, SupportsIndex

import numpy as np

from .base.cells import HIDDEN, Array, Cells, Mask
from .base.inputs.arrays import check_single, refuse_cells, to_array
from .base.inputs.clicks import check_click
from .base.inputs.options import check_integer
from .checking import check
from .operations import capture_surrounded, count_adjacent, reveal

__all__ = ["check", "revealMinesweeper", "solution", "solve", "updateBoard"]

_LETTERS = np.array(list("E12345678XBM"))  # indexed by a cell's value, -2 and -1 too


def revealMinesweeper(
    board: list[list[int]], row: SupportsIndex, col: SupportsIndex
) -> list[list[int]]:
    """The "reveal a click" interview puzzle, in numbers: update `board`, and return it.

    >>> revealMinesweeper([[-1, 0], [0, 0]], 0, 1)
    [[-1, 1], [0, 0]]
    """
    _check_rows(board)
    packed = _packed(board)
    click = check_integer(row, "row"), check_integer(col, "col")
    after = reveal((board or [[]]) if packed is None else packed, *click, method="packed")
    _overwrite(board, after, None if packed is None else (after != packed).any(axis=1))
    return board


def updateBoard(board: list[list[str]], click: Sequence[SupportsIndex]) -> list[list[str]]:
    """LeetCode 529, "Minesweeper": reveal a click, updating `board`, and return it.

    ``M`` is a mine, ``E`` hidden and ``B`` blank. A clicked mine becomes ``X``.

    >>> updateBoard([list("EEM"), list("EEE")], [1, 0])
    [['B', '1', 'M'], ['B', '1', 'E']]
    """
    _check_rows(board)
    letters = to_array(board or [[]], "board").astype(str)
    check_single(letters.shape, "board")
    refuse_cells(
        letters, lambda some: ~np.isin(some, _LETTERS), "board", "expected M, E, B, X or 1 to 8"
    )
    if np.asarray(click, object).shape != (2,):
        raise TypeError(f"click must be [row, col], not {reprlib.repr(click)}")
    row, col = check_click(letters.shape, *click)
    mines = (letters == "M") | (letters == "X")
    if mines[row, col]:
        letters[row, col] = "X"
    else:
        shown = reveal(mines, row, col, method="packed")
        letters = np.where(mines | (shown == HIDDEN), letters, _LETTERS[shown])
    _overwrite(board, letters)
    return board


def solution(matrix: list[list[bool]]) -> list[list[int]]:
    """CodeSignal's "minesweeper": count the mines around every cell.

    >>> solution([[True, False, False], [False, True, False], [False, False, False]])
    [[1, 2, 1], [2, 1, 1], [1, 1, 1]]
    """
    if isinstance(matrix, list) and not matrix:
        return []
    counts: list[list[int]] = count_adjacent(matrix, method="packed").tolist()
    return counts


def solve(board: list[list[str]]) -> None:
    """LeetCode 130, "Surrounded Regions": capture them in `board`, in place.

    >>> board = [list("XXX"), list("XOX"), list("XXO")]
    >>> solve(board)
    >>> board
    [['X', 'X', 'X'], ['X', 'X', 'X'], ['X', 'X', 'O']]
    """
    _check_rows(board)
    if board:
        _overwrite(board, capture_surrounded(board, method="packed"))


def _check_rows(board: object) -> None:
    if not isinstance(board, list) or not all(isinstance(row, list) for row in board):
        raise TypeError("board must be a list of lists, because it is updated in place")


def _packed(rows: list[list[int]]) -> Cells | None:
    """`struct` reads small integers three times as fast as NumPy, which gets anything else."""
    if rows and rows[0] and type(rows[0][0]) is int:
        pack = struct.Struct(f"{len(rows[0])}b").pack
        with suppress(struct.error, TypeError):
            cells = b"".join([pack(*row) for row in rows])
            return np.frombuffer(cells, np.int8).reshape(len(rows), -1)
    return None


def _overwrite(board: list[list[Any]], after: Array, changed: Mask | None = None) -> None:
    """Write the `changed` rows; by default, all."""
    check_single(after.shape, "board")
    seen: set[int] = set()
    for index, row in enumerate(board):
        if id(row) in seen:  # as in [[0] * 3] * 3, whose rows are one list
            board[index] = row.copy()
        seen.add(id(row))
    for index in range(len(board)) if changed is None else np.flatnonzero(changed).tolist():
        board[index][:] = after[index].tolist()
