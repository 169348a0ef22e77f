"""Charts, with matplotlib."""

from typing import Any

import numpy as np

from ..base.cells import Array
from ..base.extras import require
from ..display.looks import HIGHLIGHT


def plot_histogram(counts: Array, mean: float, label: str, title: str, ax: Any) -> Any:
    """Draw the share of boards with each value, which is the index into `counts`."""
    pyplot = require("matplotlib.pyplot", "plot")
    if ax is None:
        _, ax = pyplot.subplots(figsize=(6.4, 3.2), layout="constrained")
    least = int(counts.nonzero()[0][0])
    ax.stairs(counts[least:] / counts.sum(), np.arange(least, len(counts) + 1) - 0.5, fill=True)
    ax.axvline(mean, color=HIGHLIGHT, label=f"mean {mean:.2f}")
    ax.set(xlabel=label, ylabel="share of boards", title=title)
    ax.locator_params("x", integer=True)
    ax.legend(frameon=False)
    return ax
