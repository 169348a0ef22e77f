"""Time per cell against a board's size, and per board against a stack's length; and memory."""

import timeit
import tracemalloc
from collections import defaultdict
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import minesweep_np as ms

from . import peers, workloads

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "scaling.svg"
SIDES = 32, 100, 316, 1024, 2048, 4096, 10_000
LENGTHS = 10**4, 10**5, 10**6
ROUNDS = 10
packed = partial(ms.reveal, method="packed")
CONTENDERS = {
    "ndimage": ms.reveal,
    "Numba": peers.numba_reveal,
    "OpenCV": peers.opencv_reveal,
    "cc3d": peers.cc3d_reveal,
    "packed": packed,
}


def nanoseconds(calls, units):
    """The best time of each call for one of its units. Calls take turns, as machines drift."""
    best = defaultdict(lambda: np.inf)
    for _ in range(ROUNDS):
        for key, call in calls.items():
            repeat = min(3 * 10**7 // units[key] + 1, 8)
            best[key] = min(best[key], *timeit.repeat(call, number=1, repeat=repeat))
    return {key: 1e9 * best[key] / units[key] for key in calls}


def main():
    boards = {side: workloads.square_board(side, 0.05) for side in SIDES}
    calls = {(who, s): partial(call, *boards[s]) for s in SIDES for who, call in CONTENDERS.items()}
    for side in SIDES:
        expected = calls["ndimage", side]()
        assert all(np.array_equal(calls[who, side](), expected) for who in CONTENDERS)
    per_cell = nanoseconds(calls, {key: key[1] ** 2 for key in calls})
    for side in SIDES:
        print(f"packed, {side}²: {per_cell['packed', side]:.2f} ns a cell")

    for who in "ndimage", "packed":
        tracemalloc.start()
        calls[who, 4096]()
        _, peak = tracemalloc.get_traced_memory()
        print(f"{who}, 4096²: peaks at {peak / 4096**2:.1f} bytes a cell")
        tracemalloc.stop()

    stacks = {n: partial(packed, *workloads.level_stack("expert", n)) for n in LENGTHS}
    for length, time in nanoseconds(stacks, {n: n * 480 for n in LENGTHS}).items():
        print(f"packed, {length:,} Expert boards: {time * 480:.0f} ns a board")

    plt.rcParams["svg.fonttype"] = "none"
    _, ax = plt.subplots(figsize=(7, 3.8), layout="constrained")
    for who in CONTENDERS:
        style = {"color": "black", "linewidth": 2.5} if who == "packed" else {}
        ax.loglog(SIDES, [per_cell[who, side] for side in SIDES], "o-", label=who, **style)
    ax.set(xlabel="side of the board", ylabel="nanoseconds a cell", title="reveal, 5% mines")
    ax.set_xticks(SIDES, map(str, SIDES))
    ax.set_yticks(ticks := [2, 5, 10, 20, 50, 100], map(str, ticks))
    ax.minorticks_off()
    ax.grid(alpha=0.3)
    ax.figure.legend(loc="outside right center", frameon=False)
    plt.savefig(PICTURE, metadata={"Date": None})


if __name__ == "__main__":
    main()
