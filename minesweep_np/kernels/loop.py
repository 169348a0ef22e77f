"""Plain Python: the readable reference, the tests' oracle and the benchmarks' baseline.

Python runs on one thread at a time, so `plan.workers` has nothing to share out here.
"""

from itertools import product
from typing import TypeAlias

import numpy as np

from ..base.aliases import Array, Board, Cells, Clicks, Indices, Labels, Mask
from ..base.cells import BLANK, MINE, marked
from ..base.chunks import Plan
from . import Patch, into

Offsets: TypeAlias = tuple[tuple[int, int], ...]

CHUNK_CELLS = 1 << 16

SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
NEIGHBOURS = (*SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1))


def adjacent(
    row: int, col: int, rows: int, cols: int, offsets: Offsets = NEIGHBOURS
) -> list[tuple[int, int]]:
    return [(row + i, col + j) for i, j in offsets if 0 <= row + i < rows and 0 <= col + j < cols]


def count_one(mines: list[list[bool]]) -> list[list[int]]:
    """Each mine adds one to each of its neighbours."""
    rows, cols = len(mines), len(mines[0])
    counts = [[0] * cols for _ in range(rows)]
    for row, line in enumerate(mines):
        for col, is_mine in enumerate(line):
            if is_mine:
                for r, c in adjacent(row, col, rows, cols):
                    counts[r][c] += 1
    return counts


def reveal_one(board: list[list[int]], row: int, col: int) -> list[list[int]]:
    return reveal_many(board, [(row, col)])


def reveal_many(board: list[list[int]], todo: list[tuple[int, int]]) -> list[list[int]]:
    """Flood from the clicks, showing each cell's count and spreading from the zeros."""
    rows, cols = len(board), len(board[0])
    seen = bytearray(rows * cols)
    for row, col in todo:
        seen[row * cols + col] = True
    while todo:
        row, col = todo.pop()
        neighbours = adjacent(row, col, rows, cols)
        mines = [board[r][c] for r, c in neighbours].count(MINE)
        board[row][col] = mines or BLANK
        if not mines:
            for r, c in neighbours:
                if not seen[r * cols + c]:
                    seen[r * cols + c] = True
                    todo.append((r, c))
    return board


def capture_one(walls: list[list[bool]], offsets: Offsets) -> list[list[bool]]:
    """Flood from the edge; whatever the flood never reaches is wall."""
    rows, cols = len(walls), len(walls[0])
    captured = [[True] * cols for _ in range(rows)]
    edge = {(r, c) for r in range(rows) for c in (0, cols - 1)}
    edge |= {(r, c) for r in (0, rows - 1) for c in range(cols)}
    todo = [(r, c) for r, c in edge if not walls[r][c]]
    for r, c in todo:
        captured[r][c] = False
    while todo:
        row, col = todo.pop()
        for r, c in adjacent(row, col, rows, cols, offsets):
            if captured[r][c] and not walls[r][c]:
                captured[r][c] = False
                todo.append((r, c))
    return captured


def label_one(mines: list[list[bool]]) -> list[list[int]]:
    """In reading order, each zero that has no label yet floods its region with the next one."""
    rows, cols = len(mines), len(mines[0])
    counts = count_one(mines)
    labels = [[0] * cols for _ in range(rows)]
    last = 0
    for row, col in product(range(rows), range(cols)):
        if not (mines[row][col] or counts[row][col] or labels[row][col]):
            last += 1
            labels[row][col] = last
            todo = [(row, col)]
            while todo:
                for r, c in adjacent(*todo.pop(), rows, cols):
                    if not (counts[r][c] or labels[r][c]):
                        labels[r][c] = last
                        todo.append((r, c))
    return labels


def count(cells: Array, mark: int, out: Cells, plan: Plan) -> None:
    out[...] = [count_one(board) for board in marked(cells, mark).tolist()]


def reveal(board: Board, row: int, col: int, plan: Plan, is_unplayed: bool) -> Patch:
    return Patch(np.array(reveal_one(board.tolist(), row, col), np.int8))


def reveal_stack(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, is_unplayed: bool
) -> Cells:
    todo: list[list[tuple[int, int]]] = [[] for _ in range(len(boards))]
    places = clicks if isinstance(clicks, tuple) else clicks.nonzero()
    for index, row, col in np.transpose(places).tolist():
        todo[index].append((row, col))
    return into(out, np.array(list(map(reveal_many, boards.tolist(), todo)), np.int8))


def capture(walls: Mask, connectivity: int, out: Mask | None, plan: Plan) -> Mask:
    offsets = SIDES if connectivity == 4 else NEIGHBOURS
    return into(out, np.array([capture_one(grid, offsets) for grid in walls.tolist()]))


def label_openings(mines: Mask, out: Labels, plan: Plan) -> Indices:
    out[...] = [label_one(board) for board in mines.tolist()]
    counts: Indices = out.max(axis=(1, 2)).astype(np.intp)
    return counts
