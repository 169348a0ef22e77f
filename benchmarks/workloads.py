"""Seeded inputs for the benchmarks."""

from functools import cache

import numpy as np
from scipy import ndimage

import minesweep_np as ms


def random_mask(shape, density):
    return np.random.default_rng(0).random(shape, np.float32) < density


def largest_opening_click(mines):
    """The board, and a zero cell in the middle of its largest opening."""
    labels = ms.reveal_steps(mines, *np.unravel_index(mines.argmin(), mines.shape)).labels
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    rows, cols = np.nonzero(labels == sizes.argmax())
    return ms.as_board(mines), int(rows[len(rows) // 2]), int(cols[len(cols) // 2])


def square_board(side, density):
    return largest_opening_click(random_mask((side, side), density))


def any_zero_clicks(count, side, density):
    """Boards, each with a zero cell chosen at random, as in play."""
    rng, stack = np.random.default_rng(1), random_mask((count, side, side), density)
    zeros = (ms.count_adjacent(stack, method="packed") == 0) & ~stack
    cells = [divmod(int(rng.choice(np.flatnonzero(some))), side) for some in zeros]
    return [(board, *cell) for board, cell in zip(ms.as_board(stack), cells, strict=True)]


def crowded_stack(side, density):
    return tuple(map(np.array, zip(*any_zero_clicks(2**24 // side**2, side, density), strict=True)))


def corner_click(shape):
    """Boards of any shape, with 5% mines and a zero in the top left corner."""
    mines = random_mask(shape, 0.05)
    mines[..., :2, :2] = False
    return ms.as_board(mines), 0, 0


def empty_line(shape):
    return np.zeros(shape, np.int8), 0, 0


def expert_board():
    return largest_opening_click(ms.random_mines("expert", rng=0))


def level_stack(level, size):
    """Boards of a standard level, each clicked on a zero."""
    rng = np.random.default_rng(0)
    clicks = tuple(rng.integers(side, size=size) for side in ms.random_mines(level).shape)
    return ms.as_board(ms.random_mines(level, first_click=clicks, rule="zero", rng=rng)), *clicks


def serpentine(side):
    """One corridor that winds up and down across the whole board."""
    mines = np.zeros((side, side), bool)
    mines[:-4, 3::8] = True
    mines[4:, 7::8] = True
    return ms.as_board(mines), 0, 0


@cache
def stuck_views(size):
    """Expert positions in which no cell is safe, two lucky guesses into their games."""
    games, rng = ms.GameBatch("expert", size, rule="zero", rng=0), np.random.default_rng(0)
    for guess in range(3):
        luck = (games.board == ms.HIDDEN) * rng.random((size, 16, 30))
        games.reveal(*(np.divmod(luck.reshape(size, -1).argmax(axis=1), 30) if guess else (3, 3)))
        while games.reveal_cells(ms.deduce(games.view, 99).safe).any():
            pass
    return games.view[games.status == ms.Status.PLAYING]


def played_view(side, rounds):
    """A board with 20% mines, after all its openings and `rounds` of safe cells; and its total."""
    mines = random_mask((side, side), 0.2)
    game, total = ms.Game.from_mines(mines), int(mines.sum())
    game.reveal_cells((ms.count_adjacent(mines) == 0) & ~mines)
    for _ in range(rounds):
        game.reveal_cells(ms.deduce(game.view).safe)
    return game.view, total


def blobs(side, share):
    """A mask as a segmentation gives one: smooth shapes that cover that share of it."""
    heights = ndimage.gaussian_filter(np.random.default_rng(0).random((side, side)), side / 100)
    return [heights < np.quantile(heights, share)]
