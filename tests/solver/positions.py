"""Positions for the solver's tests."""

import numpy as np

import minesweep_np as ms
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


def stuck(level, size, seed):
    """Games in which no cell is safe, a lucky guess past their first such position."""
    games = ms.GameBatch(level, size, rule="zero", rng=seed)
    games.reveal(2, 2)
    for lucky in True, False:
        while games.reveal_cells(ms.deduce(games.view, games.level.mines).safe).any():
            pass
        if lucky:
            cells = (games.board == ms.HIDDEN).reshape(size, -1).argmax(axis=1)
            games.reveal(*np.divmod(cells, games.level.cols))
    return games.view[games.status == ms.Status.PLAYING]
