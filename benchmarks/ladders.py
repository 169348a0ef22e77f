"""Print the table in `kernels/packed/ladders.py`: the cheapest ladder, by size and density."""

import timeit
from functools import cache
from itertools import groupby, pairwise, product
from unittest import mock

import numpy as np

import minesweep_np as ms
from minesweep_np.kernels import packed
from minesweep_np.kernels.packed import ladders

from . import workloads

SIDES = 32, 50, 70, 100, 150, 220, 316, 500, 1024
DENSITIES = 0.01, 0.05, 0.09, 0.10, 0.125, 0.16, 0.21
WINDOWS = 21, 31, 45, 63, 91, 127, 181, 255, 511
LARGEST = {"INTEGER": 64, "FLOOD": 316, "GRAPH": 511}  # beyond these sides they are far behind
CLICKS, LARGEST_OPENINGS, ROUNDS = 240, 10, 2
WORTH = 1.08  # a step has to save this much, so that noise adds none
# The last row serves all larger boards too, whose largest openings are larger still.
TAIL, TAIL_DENSITY = (181, 511), 0.12


def race(steps, clicks):
    """For each step, each click's best time, and whether the step holds its opening."""
    times = np.full((len(steps), len(clicks)), np.inf)
    held, ladder = np.ones(times.shape, bool), []
    with mock.patch.object(packed, "ladder_for", lambda *_: ladder):  # noqa: PT008 (a Mock is slow)
        # The steps take turns, as machines drift.
        turns = product([*enumerate(clicks)] * ROUNDS, enumerate(steps))
        for (at, click), (index, (name, span)) in turns:
            ladder[:] = [(getattr(ladders, name), span)] if name else []
            call = packed._reveal_in_windows if ladder else on_planes
            start = timeit.default_timer()
            held[index, at] = call(*click) is not None
            times[index, at] = min(times[index, at], timeit.default_timer() - start)
    return times, held


def on_planes(board, row, col):
    return ms.reveal(board, row, col, method="packed")


def cheapest(side, density):
    """The best ladder, and the mean time of a click with each technique left out in turn."""
    spans = [window for window in WINDOWS if window < side and density > 0.05] + [side]
    steps = [(name, span) for span in spans for name, most in LARGEST.items() if span <= most]
    steps.append((None, side))  # the bit planes
    clicks = workloads.any_zero_clicks(CLICKS, side, density)
    clicks += [workloads.largest_opening_click(click[0] < 0) for click in clicks[:LARGEST_OPENINGS]]
    times, held = race(steps, clicks)

    @cache
    def after(failed, without):
        """The cost and the steps for the clicks that a step has failed to hold."""
        left = np.ones(len(clicks), bool) if failed is None else ~held[failed]
        weight = left + 1 / len(clicks)  # some click is always left, if not in this sample
        options = []
        for index, (name, span) in enumerate(steps):
            if name != without and (failed is None or span > steps[failed][1]):
                cost, rest = after(index, without) if span < side else (0, [])
                cost += times[index] @ weight * (WORTH if rest else 1)
                options.append((cost, [steps[index], *rest]))
        return min(options, key=lambda option: option[0])

    best, (*ladder,) = after(None, "")
    if side == SIDES[-1] and density > TAIL_DENSITY:
        ladder[-1:-1] = [("GRAPH", span) for span in TAIL if span > 1.5 * ladder[-2][1]]
    words = (f"({name}, {span if span < side else 'ALL'})" for name, span in ladder if name)
    return f"[{', '.join(words)}]", {name: after(None, name)[0] / best for name in LARGEST}


def main():
    found = [[cheapest(side, density) for density in DENSITIES] for side in SIDES]
    starts = [0, *((one + other) / 2 for one, other in pairwise(DENSITIES))]
    for side, row in zip(SIDES, found, strict=True):
        runs = groupby(zip(starts, row, strict=True), key=lambda cell: cell[1][0])
        entries = (f"{next(run)[0]:.3g}: {ladder}" for ladder, run in runs)
        print(f"    {side}: {{{', '.join(entries)}}},")
    for name in LARGEST:
        loss = max(losses[name] for row in found for _, losses in row)
        print(f"without {name}, the cell that needs it most is {loss:.1f}× slower")


if __name__ == "__main__":
    main()
