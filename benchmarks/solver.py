"""The solver by itself: whole games a second, and the time of one large position."""

import itertools
import timeit
from functools import partial

import minesweep_np as ms

from . import workloads

GAMES = {"safest": 8192, "lookahead": 4096, "strongest": 2048}


def main():
    for strategy, size in GAMES.items():
        mines = ms.random_mines("expert", size=size, first_click=(0, 0), rng=0)
        play = partial(ms.autoplay, mines, 0, 0, strategy=strategy)
        seconds = min(timeit.repeat(play, number=1, repeat=3))
        print(f"{strategy}: {size / seconds:,.0f} Expert games a second")
    for side, rounds in itertools.product((100, 1000), (0, 2)):
        view, total = workloads.played_view(side, rounds)
        weigh = partial(ms.mine_probabilities, view, total)
        assert abs(weigh().sum() - total) < 1e-6
        seconds = min(timeit.repeat(weigh, number=1, repeat=10))
        print(f"{side}² with {total:,} mines, after {rounds} rounds: {1e3 * seconds:.1f} ms")


if __name__ == "__main__":
    main()
