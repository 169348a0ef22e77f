"""The three operations as programming puzzles pose them: plain lists in, plain lists out."""

from __future__ import annotations

import numbers
import reprlib
import struct
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, SupportsIndex, TypeVar

import numpy as np

import minesweep_np

from .base.aliases import Array, Cell, Cells, Mask
from .base.cells import BLANK, HIDDEN, MAX_COUNT
from .base.inputs.arrays import check_single, refuse_cells, to_array
from .base.inputs.boards import as_board
from .base.inputs.clicks import check_click
from .base.inputs.options import check_boolean, check_integer
from .operations import capture_surrounded, count_adjacent, reveal

__all__ = ["check", "revealMinesweeper", "solution", "solve", "updateBoard"]

NumberOrLetter = TypeVar("NumberOrLetter", int, str)

ROWS, COLS = 6, 9  # of the boards that `check` tries
# How many boards have each total: sparse ones have openings, and crowded ones high counts.
BOARDS = {6: 400, 40: 100}


def revealMinesweeper(
    board: list[list[NumberOrLetter]], row: SupportsIndex, col: SupportsIndex
) -> list[list[NumberOrLetter]]:
    """Either "reveal a click" interview puzzle of this name: update `board`, and return it.

    Parameters
    ----------
    board : list of lists of int, or of str
        In numbers, as `reveal` takes them: -1 is a mine, 0 is hidden and -2 is a revealed blank.
        In strings, ``M`` is a mine, ``H`` is hidden, and ``0`` to ``8`` are revealed.
    row, col : int
        The click. Among strings a clicked mine becomes ``X``. Among numbers, it is a `MineError`.

    Returns
    -------
    list of lists
        The same `board`.

    Examples
    --------
    >>> revealMinesweeper([[-1, 0], [0, 0]], 0, 1)
    [[-1, 1], [0, 0]]
    >>> revealMinesweeper([["H", "H", "M"]], 0, 0)
    [['0', '1', 'M']]
    """
    _check_rows(board)
    click = check_integer(row, "row"), check_integer(col, "col")
    if board and board[0] and isinstance(board[0][0], str):
        _click_letters(board, click, hidden="H", blank="0")
    elif (packed := _packed(board)) is not None:
        after = reveal(packed, *click, method="packed")
        _overwrite(board, after, changed=(after != packed).any(axis=1))
    else:
        _overwrite(board, reveal(board or [[]], *click, method="packed"))
    return board


def updateBoard(board: list[list[str]], click: Sequence[SupportsIndex]) -> list[list[str]]:
    """LeetCode 529, "Minesweeper": reveal a click, updating `board`, and return it.

    Parameters
    ----------
    board : list of lists of str
        ``M`` is a mine, ``E`` hidden, ``B`` blank, and ``1`` to ``8`` are revealed counts.
    click : [row, col]
        A clicked mine becomes ``X``.

    Returns
    -------
    list of lists
        The same `board`.

    Examples
    --------
    >>> updateBoard([list("EEM"), list("EEE")], [1, 0])
    [['B', '1', 'M'], ['B', '1', 'E']]
    """
    _check_rows(board)
    if np.asarray(click, object).shape != (2,):
        raise TypeError(f"click must be [row, col], not {reprlib.repr(click)}")
    _click_letters(board, click, hidden="E", blank="B")
    return board


def _click_letters(
    board: list[list[Any]], click: Sequence[SupportsIndex], *, hidden: str, blank: str
) -> None:
    """Both puzzles in letters have M for a mine, X for a clicked one, and digits for counts."""
    alphabet = np.array([hidden, *"12345678", "X", blank, "M"])  # by cell value, -2 and -1 too
    letters = to_array(board or [[]], "board").astype(str)
    check_single(letters.shape, "board")
    expected = f"expected M, {hidden}, {blank}, X or 1 to 8"
    refuse_cells(letters, lambda part: ~np.isin(part, alphabet), "board", expected)
    row, col = check_click(letters.shape, *click)
    mines = (letters == "M") | (letters == "X")
    if mines[row, col]:
        letters[row, col] = "X"
    else:
        shown = reveal(mines, row, col, method="packed")
        letters = np.where(mines | (shown == HIDDEN), letters, alphabet[shown])
    _overwrite(board, letters)


def solution(matrix: list[list[bool]]) -> list[list[int]]:
    """CodeSignal's "minesweeper": count the mines around every cell.

    Parameters
    ----------
    matrix : list of lists of bool
        True is a mine.

    Returns
    -------
    list of lists of int

    Examples
    --------
    >>> solution([[True, False, False], [False, True, False], [False, False, False]])
    [[1, 2, 1], [2, 1, 1], [1, 1, 1]]
    """
    if isinstance(matrix, list) and not matrix:
        return []
    counts: list[list[int]] = count_adjacent(matrix, method="packed").tolist()
    return counts


def solve(board: list[list[str]]) -> None:
    """LeetCode 130, "Surrounded Regions": capture them in `board`, in place.

    Parameters
    ----------
    board : list of lists of str
        ``X`` and ``O``.

    Examples
    --------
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


def _packed(rows: list[list[Any]]) -> Cells | None:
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
    indices = range(len(board)) if changed is None else np.flatnonzero(changed).tolist()
    for index in indices:
        board[index][:] = after[index].tolist()


def check(
    solution: Callable[[Any, int, int], object], *, arrays: bool = False
) -> str | minesweep_np.Picture:
    """Run ``solution(board, row, col)`` on 500 boards, and compare its results with ours.

    Parameters
    ----------
    solution : callable
        It takes a board of numbers and a safe click, and returns the board after that click.
    arrays : bool
        Give it each board as an ndarray of its own. By default it gets lists, as
        `revealMinesweeper` does.

    Returns
    -------
    str or Picture
        A sentence, or a picture of the first board on which it goes wrong.

    Examples
    --------
    >>> check(lambda board, row, col: None)
    'Your solution returned None, not the board: 6 rows of 9 cells.'
    """
    if not callable(solution):
        raise TypeError(f"solution must be a function, not {type(solution).__name__}")
    arrays = check_boolean(arrays, "arrays")
    name = getattr(solution, "__name__", "")
    if not name.isidentifier():  # a lambda's is not
        name = "Your solution"
    boards, rows, cols = _trials()

    answers = []
    for board, row, col in zip(boards, rows.tolist(), cols.tolist(), strict=True):
        try:
            answer = solution(board.astype(int) if arrays else board.tolist(), row, col)
        except Exception as error:
            caption = (
                f"{name} raised {error!r} for a click at row {row}, column {col}{_where(error)}"
            )
            return _picture(board, None, (row, col), caption)
        if fault := _fault_in(answer):
            return f"{name} {fault}"
        answers.append(np.array(answer, int))

    expected = reveal(boards, rows, cols)
    differences = np.not_equal(answers, expected)
    wrong = np.flatnonzero(differences.any(axis=(1, 2)))
    if not len(wrong):
        return f"{name} agrees on all {len(boards)} boards."
    first = wrong[0]
    row, col = int(rows[first]), int(cols[first])
    caption = (
        f"{name} differs on {len(wrong)} of {len(boards)} boards. "
        f"Here the click was at row {row}, column {col}."
    )
    both = {"yours": answers[first], "expected": expected[first]}
    return _picture(both, differences[first], (row, col), caption)


def _trials() -> tuple[Array, Array, Array]:
    """The boards that `check` tries, and the row and the column of a safe click on each."""
    from .boards.generation import random_mines  # here, so that the puzzles load only the kernel

    rng = np.random.default_rng(1)
    clicks = {total: rng.integers((ROWS, COLS), size=(n, 2)) for total, n in BOARDS.items()}
    mines = [
        random_mines((ROWS, COLS, total), first_click=clicks[total], rng=rng) for total in BOARDS
    ]
    rows, cols = np.concatenate(list(clicks.values())).T
    return as_board(np.concatenate(mines)), rows, cols


def _picture(
    boards: object, differences: Mask | None, click: Cell, caption: str
) -> minesweep_np.Picture:
    from .display.overlays import Overlay
    from .display.picture import show

    label = "" if differences is None else "cells that differ"
    return show(boards, highlight=Overlay(differences, {"clicked": [click]}, caption, label))


def _where(error: Exception) -> str:
    """The last line that ran in the solution's own file."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f", on line {own[-1].lineno}: {own[-1].line}" if own else "."


def _fault_in(result: object) -> str | None:
    """What is wrong with the form of a solution's result, if anything."""
    expected = f"not the board: {ROWS} rows of {COLS} cells."
    if isinstance(result, np.ndarray):
        result = result.tolist()
    if not isinstance(result, list | tuple):
        return f"returned {result!r:.40}, {expected}"
    if len({np.array(row, object).shape for row in result}) > 1:
        return f"returned rows of different shapes, {expected}"
    cells = np.array(result, object)
    if cells.shape != (ROWS, COLS):
        return f"returned the shape {cells.shape}, {expected}"
    for cell in cells.flat:
        if not (isinstance(cell, numbers.Real) and cell in range(BLANK, MAX_COUNT + 1)):
            return f"wrote {cell!r:.40}. Cells are numbers up to 8, and a blank is -2."
    return None
