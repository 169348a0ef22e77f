"""Charts, with matplotlib."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np

from ..base.cells import Array
from ..base.extras import require
from ..display.looks import HIGHLIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_histogram(counts: Array, mean: float, label: str, title: str, ax: Axes | None) -> Axes:
    """Draw the share of boards with each value, which is the index into `counts`."""
    pyplot = require("matplotlib.pyplot", "plot")
    if ax is None:
        ax = cast("Axes", pyplot.subplots(figsize=(6.4, 3.2), layout="constrained")[1])
    least = int(counts.nonzero()[0][0])
    ax.stairs(counts[least:] / counts.sum(), np.arange(least, len(counts) + 1) - 0.5, fill=True)
    ax.axvline(mean, color=HIGHLIGHT, label=f"mean {mean:.2f}")
    ax.set(xlabel=label, ylabel="share of boards", title=title)
    ax.locator_params("x", integer=True)
    ax.legend(frameon=False)
    return ax
