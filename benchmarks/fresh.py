"""Time one contender's reveal in a process that does nothing else: WHO BOARD.npy ROW COL."""

import sys
import timeit
from functools import partial

import numpy as np

import minesweep_np as ms

if __name__ == "__main__":
    who, path, row, col = sys.argv[1:]
    reveal = partial(ms.reveal, method="packed")
    if who != "minesweep_np":
        from . import peers

        reveal = {"OpenCV": peers.opencv_reveal, "cc3d": peers.cc3d_reveal}[who]
    click = partial(reveal, np.load(path), int(row), int(col))
    print(min(timeit.repeat(click, number=1, repeat=100)), click().sum())
