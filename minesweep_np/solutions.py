"""A board's solution is every safe cell revealed. What the board shows must agree with that."""

from __future__ import annotations

import numpy as np

from .base.cells import BLANK, HIDDEN, MINE, Cells, Mask, Shape
from .base.inputs.arrays import bad_cell, first_where
from .base.inputs.boards import check_board, to_cells
from .operations import Method, count_adjacent


def fully_revealed(mines: Mask, method: Method = "packed") -> Cells:
    """The board with every safe cell revealed."""
    solution = count_adjacent(mines, method=method)
    solution += np.int8(BLANK) * (solution == 0)
    solution |= np.negative(mines.view(np.int8))  # MINE has every bit set
    return solution


def first_contradiction(board: Cells, solution: Cells) -> Shape | None:
    return first_where((board != solution) & (board != HIDDEN), np.asarray)


def check_shown(board: Cells, name: str) -> Cells:
    """Require a checked board's numbers to agree with its mines; return its solution."""
    solution = fully_revealed(board == MINE)
    if (cell := first_contradiction(board, solution)) is not None:
        count = max(solution[cell], 0)
        raise bad_cell(board, cell, name, f"but the mines around that cell number {count}")
    return solution


def solution_and_view(given: object, name: str) -> tuple[Cells, Cells]:
    """The solution of a board or stack, and the view of what it shows already."""
    board = to_cells(check_board(given, name))
    return check_shown(board, name), board * (board != MINE)
