"""Try someone's own solution of the reveal puzzle against ours."""

from __future__ import annotations

import numbers
import traceback
from collections.abc import Callable

import numpy as np

from .base.cells import BLANK, MAX_COUNT
from .base.inputs.boards import as_board
from .boards.generation import random_mines
from .display.picture import Picture, show
from .operations import reveal

ROWS, COLS = 6, 9
# How many boards have each total: sparse ones have openings, and crowded ones high counts.
BOARDS = {6: 400, 40: 100}


def check(solution: Callable[[list[list[int]], int, int], object]) -> str | Picture:
    """Run ``solution(board, row, col)`` on 500 boards of lists, as `revealMinesweeper` takes them.

    It may be any callable, and returns the board. The verdict is a sentence, or a picture of the
    first board on which it goes wrong.

    >>> check(lambda board, row, col: None)
    'Your solution returned None, not the board: 6 lists of 9 cells.'
    """
    if not callable(solution):
        raise TypeError(f"solution must be a function, not {type(solution).__name__}")
    name = getattr(solution, "__name__", "")
    name, rng = name if name.isidentifier() else "Your solution", np.random.default_rng(1)
    clicks = [rng.integers((ROWS, COLS), size=(count, 2)) for count in BOARDS.values()]
    mines = [
        random_mines((ROWS, COLS, total), first_click=some, rng=rng)
        for total, some in zip(BOARDS, clicks, strict=True)
    ]
    boards, (rows, cols) = as_board(np.concatenate(mines)), np.concatenate(clicks).T
    expected, found = reveal(boards, rows, cols), []

    for board, row, col in zip(boards, rows.tolist(), cols.tolist(), strict=True):
        try:
            result = solution(board.tolist(), row, col)
        except Exception as error:
            caption = f"For this click, {name} raised {error!r}{_where(error)}"
            return show(board, highlight=(row, col), caption=caption)
        if fault := _fault_in(result):
            return f"{name} {fault}"
        found.append(np.array(result, int))

    if not len(wrong := np.flatnonzero(np.not_equal(found, expected).any(axis=(1, 2)))):
        return f"{name} agrees on all {len(boards)} boards."
    first = wrong[0]
    return show(
        {"yours": found[first], "expected": expected[first]},
        highlight=found[first] != expected[first],
        caption=f"{name} differs on {len(wrong)} of {len(boards)} boards. "
        f"Here the click was at row {rows[first]}, column {cols[first]}.",
    )


def _where(error: Exception) -> str:
    """The last line that ran in the solution's own file."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" on line {own[-1].lineno}: {own[-1].line}" if own else "."


def _fault_in(result: object) -> str | None:
    def items(things: object, length: int) -> list[object]:
        return [*things] if isinstance(things, list | tuple) and len(things) == length else []

    lines = items(result.tolist() if isinstance(result, np.ndarray) else result, ROWS)
    cells = [cell for line in lines for cell in items(line, COLS)]
    if len(cells) != ROWS * COLS:
        return f"returned {result!r:.40}, not the board: {ROWS} lists of {COLS} cells."
    for cell in cells:
        if not (isinstance(cell, numbers.Real) and cell in range(BLANK, MAX_COUNT + 1)):
            return f"wrote {cell!r:.40}. Cells are numbers up to 8, and a blank is -2."
    return None
