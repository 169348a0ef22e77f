"""One click on any zero cell, by size and density: our two methods against four rivals."""

import itertools
import timeit
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import minesweep_np as ms

from . import peers, workloads

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "sweep.svg"
SIDES = 32, 100, 316, 1024
DENSITIES = 0.01, 0.05, 0.10, 0.125, 0.16, 0.21
ROUNDS = 3
OURS = {"default": ms.reveal, "packed": partial(ms.reveal, method="packed")}
RIVALS = {
    "the loop": partial(ms.reveal, method="loop"),
    "OpenCV": peers.opencv_reveal,
    "cc3d": peers.cc3d_reveal,
    "Numba": peers.numba_reveal,
}


def seconds(call, clicks):
    """The mean time of a click, and a checksum of the results."""
    spent = sums = 0
    for click in clicks:
        start = timeit.default_timer()
        result = call(*click)
        spent += timeit.default_timer() - start
        sums += int(result.sum())
    return spent / len(clicks), sums


def race(side, density):
    """Each contender's best mean time. They take turns, as machines drift."""
    # Where one opening spans the board, every click costs about the same.
    count = min(2 ** (25 if density >= 0.1 else 21) // side**2, 96)
    clicks = workloads.any_zero_clicks(count, side, density)
    best, sums = dict.fromkeys(OURS | RIVALS, np.inf), set()
    for lap, (name, call) in itertools.product(range(ROUNDS), (OURS | RIVALS).items()):
        if name != "the loop" or lap == 0:  # it takes seconds a click
            time, checksum = seconds(call, clicks)
            best[name] = min(best[name], time)
            sums.add(checksum)
    assert len(sums) == 1, f"results differ on {side}² at {density:.1%}"
    return best


def draw(times):
    plt.rcParams.update({"svg.fonttype": "none", "font.size": 8})
    figure, axes = plt.subplots(4, 2, figsize=(7.5, 8), layout="constrained")
    for ax, (rival, ours) in zip(axes.flat, itertools.product(RIVALS, OURS), strict=True):
        ratios = np.array([[cell[rival] / cell[ours] for cell in row] for row in times])
        image = ax.imshow(ratios, "RdBu", norm="log", vmin=1 / 30, vmax=30, aspect="auto")
        for (row, col), ratio in np.ndenumerate(ratios):
            label = f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.2g}"
            ink = "black" if 1 / 6 < ratio < 6 else "white"
            ax.text(col, row, label, color=ink, ha="center", va="center")
        ax.set_title(f"{ours} against {rival}")
        ax.set_xticks(range(len(DENSITIES)), [f"{100 * density:g}%" for density in DENSITIES])
        ax.set_yticks(range(len(SIDES)), [f"{side}²" for side in SIDES])
    bar = figure.colorbar(
        image, ax=axes, location="top", shrink=0.6, ticks=[0.1, 1, 10], format="%g×"
    )
    bar.set_label("Their time over ours: blue where we win, red where we lose")
    figure.supxlabel("mines")
    figure.savefig(PICTURE, metadata={"Date": None})


def main():
    times = [[race(side, density) for density in DENSITIES] for side in SIDES]
    for side, row in zip(SIDES, times, strict=True):
        for density, cell in zip(DENSITIES, row, strict=True):
            print(f"{side}², {density:.1%}:", *(f"{n} {1e6 * t:,.0f} µs;" for n, t in cell.items()))
    draw(times)


if __name__ == "__main__":
    main()
