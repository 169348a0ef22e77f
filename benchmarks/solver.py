"""The solver by itself: games a second, grades and bias, and the time of a large position."""

import itertools
import timeit
from functools import partial

import numpy as np

import minesweep_np as ms
from minesweep_np.boards.no_guess import GRADES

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
    for total, rule in itertools.product((99, 170), ("zero", "no_guess", *GRADES)):
        if (total, rule) != (170, "no_guess"):  # such boards are too rare
            mines = ms.random_mines(
                (16, 30, total), size=500, first_click=(8, 15), rule=rule, rng=0
            )
            beside = ms.count_adjacent(mines)[mines].mean()
            outer = mines[..., [0, 1, 2, -3, -2, -1]].mean() / mines.mean()
            print(f"{rule}, {total} mines: {beside:.2f} beside a mine; outer columns {outer:.2f}")
    for side, rounds in itertools.product((100, 1000), (0, 2)):
        view, total = workloads.played_view(side, rounds)
        weigh = partial(ms.mine_probabilities, view, total)
        assert abs(weigh().sum() - total) < 1e-6
        seconds = min(timeit.repeat(weigh, number=1, repeat=10))
        print(f"{side}² with {total:,} mines, after {rounds} rounds: {1e3 * seconds:.1f} ms")


if __name__ == "__main__":
    main()
