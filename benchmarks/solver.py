"""The solver by itself: games a second, the grades of boards, and the time of a large position."""

import itertools
import timeit
from functools import partial

import numpy as np

import minesweep_np as ms

from . import workloads

GAMES = {"safest": 8192, "lookahead": 4096, "strongest": 2048}


def main():
    for strategy, size in GAMES.items():
        mines = ms.random_mines("expert", size=size, first_click=(0, 0), rng=0)
        play = partial(ms.autoplay, mines, 0, 0, strategy=strategy)
        seconds = min(timeit.repeat(play, number=1, repeat=3))
        print(f"{strategy}: {size / seconds:,.0f} Expert games a second")
    for level in "beginner", "intermediate", "expert":
        middle = [length // 2 for length in ms.random_mines(level).shape]
        mines = ms.random_mines(level, size=50_000, first_click=middle, rule="zero", rng=0)
        shares = np.bincount(ms.grade(mines, *middle))[1:] / len(mines)
        print(f"{level}:", *(f"{logic.name} {shares[logic - 1]:.1%}" for logic in ms.Logic))
    for side, rounds in itertools.product((100, 1000), (0, 2)):
        view, total = workloads.played_view(side, rounds)
        weigh = partial(ms.mine_probabilities, view, total)
        assert abs(weigh().sum() - total) < 1e-6
        seconds = min(timeit.repeat(weigh, number=1, repeat=10))
        print(f"{side}² with {total:,} mines, after {rounds} rounds: {1e3 * seconds:.1f} ms")


if __name__ == "__main__":
    main()
