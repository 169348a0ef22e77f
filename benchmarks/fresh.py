"""Time one thing in a process that does nothing else: WHO BOARD.npy ROW COL, or `steps`."""

import sys
import timeit
from functools import partial

import numpy as np

import minesweep_np as ms


def reveal(who, path, row, col):
    call = partial(ms.reveal, method="packed")
    if who != "minesweep_np":
        from . import peers

        call = {"OpenCV": peers.opencv_reveal, "cc3d": peers.cc3d_reveal}[who]
    click = partial(call, np.load(path), int(row), int(col))
    print(min(timeit.repeat(click, number=1, repeat=100)), click().sum())


def steps():
    from minesweep_np.env import MinesweeperVectorEnv

    envs = MinesweeperVectorEnv(4096, "expert")
    actions = np.random.default_rng(0).integers(480, size=(32, 4096))
    envs.reset(seed=0)

    def play():
        return sum(np.count_nonzero(envs.step(action)[2]) for action in actions)

    assert 0.05 < play() / actions.size < 0.5, "too few games end, or too many"
    seconds = min(timeit.repeat(play, number=1, repeat=20))
    print(f"{actions.size / seconds:,.0f} Expert steps a second, in 4,096 environments")


if __name__ == "__main__":
    steps() if sys.argv[1:] == ["steps"] else reveal(*sys.argv[1:])
