"""Choose k of n cells uniformly, for each of several boards.

Which sampler runs, and how it draws, decides the boards that a seed gives. Tests pin them.
"""

import numpy as np

from ..base.cells import Mask

ROUND_COST = 1000  # NumPy's overhead for one of Floyd's rounds, in cells shuffled
LARGE_BOARD = 1 << 15
SPARSE = 50  # cells a mine from which NumPy's `choice` no longer lists every cell


def choose(out: Mask, cells: int, count: int, rng: np.random.Generator) -> None:
    """In each row of the clear, C-ordered `out`, set `count` of the first `cells` entries."""
    boards, fewer = len(out), min(count, cells - count)
    if boards == 1 and cells >= LARGE_BOARD:
        if fewer * SPARSE <= cells:
            out[0, rng.choice(cells, fewer, replace=False, shuffle=False)] = True
        else:
            _toss_and_correct(out[0, :cells], fewer, rng)
    elif fewer * (ROUND_COST + boards) <= boards * cells:
        _floyd(out, cells, fewer, rng)
    else:
        out[:, :fewer] = True
        rng.permuted(out[:, :cells], axis=1, out=out[:, :cells])
    if fewer != count:  # the cells chosen were the safe ones
        out[:, :cells] ^= True


def _floyd(out: Mask, cells: int, count: int, rng: np.random.Generator) -> None:
    """Floyd's sampling, a round a mine: pick a cell up to `last`, or `last` if that is taken."""
    flat, starts = out.ravel(), np.arange(0, out.size, out.shape[1])
    for last in range(cells - count, cells):
        picked = rng.integers(last + 1, size=len(out), dtype=np.intp)
        picked += starts
        out[:, last] = flat.take(picked)
        flat[picked] = True


def _toss_and_correct(out: Mask, count: int, rng: np.random.Generator) -> None:
    """Toss a coin for each cell, then flip a random few to reach `count`.

    No step tells one cell from another, so every layout is as likely as any other.
    """
    odds = 256 * count // len(out) + 1  # a little high, since the set cells are the fewer to list
    np.less(rng.integers(256, size=len(out), dtype=np.uint8), odds, out=out)
    surplus = np.count_nonzero(out) - count
    candidates = np.flatnonzero(out == (surplus > 0))
    out[rng.choice(candidates, abs(surplus), replace=False, shuffle=False)] = surplus < 0
