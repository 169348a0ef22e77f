"""Positions for the solver's tests."""

from functools import cache

import numpy as np

import minesweep_np as ms
from minesweep_np.solver.knowledge import Knowledge
from tests.helpers import solved


def scattered(rng, shape, density, shown):
    """Mines, and a view of a random share of the safe cells."""
    mines = rng.random(shape) < density
    return mines, solved(mines) * (~mines & (rng.random(shape) < shown))


def lattice(rows, cols):
    """Lone numbers two apart, which tangle every cell with every other."""
    view = np.zeros((2 * rows + 1, 2 * cols + 1), np.int8)
    view[1::2, 1::2] = 3
    return view, view.size * 9 // 32


def stuck(level, size, seed, start=2):
    """Games in which no cell is safe, a lucky guess past their first such position."""
    games = ms.GameBatch(level, size, rule="zero", rng=seed)
    games.reveal(start, start)
    for lucky in True, False:
        while games.reveal_cells(ms.deduce(games.view, games.level.mines).safe).any():
            pass
        if lucky:
            cells = (games.board == ms.HIDDEN).reshape(size, -1).argmax(axis=1)
            games.reveal(*np.divmod(cells, games.level.cols))
    return games.view[games.status == ms.Status.PLAYING]


@cache
def small_stuck_views():
    """Positions with no safe cell, and their totals, that are small enough for the reference."""
    levels = (3, 5, 4), (4, 4, 4), (2, 7, 4)
    return [
        (view, level[2]) for level in levels for view in np.unique(stuck(level, 150, 0, 0), axis=0)
    ]


def knowledge_of(view):
    return Knowledge.of_views(view[None].copy())


def turned(cells):
    """All eight rotations and reflections."""
    return [np.rot90(side, turns) for side in (cells, cells.T) for turns in range(4)]
