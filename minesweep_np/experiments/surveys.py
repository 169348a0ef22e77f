"""Surveys: the difficulty of many random boards, in constant memory."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.cells import Click, Mask
from ..base.inputs.options import check_choice
from ..boards.generation import Rule, Seed
from ..boards.levels import Level, LevelLike, as_level
from ..boards.stats import board_stats
from .charts import plot_histogram
from .tallies import Histogram, tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Name: TypeAlias = Literal["bbbv", "openings"]

NAMES: tuple[Name, ...] = "bbbv", "openings"


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """Histograms of `n` boards: ``bbbv[k]`` of them have a 3BV of k, and so for `openings`."""

    level: Level
    n: int
    bbbv: Histogram
    openings: Histogram

    def mean(self, name: Name) -> float:
        counts = self._histogram(name)
        return float(np.average(np.arange(len(counts)), weights=counts))

    def stderr(self, name: Name) -> float:
        """The standard error of the mean; NaN for a single board."""
        counts = self._histogram(name)
        variance = np.average((np.arange(len(counts)) - self.mean(name)) ** 2, weights=counts)
        return float(np.sqrt(variance / (self.n - 1))) if self.n > 1 else float("nan")

    def percentile(self, name: Name, q: ArrayLike) -> float | NDArray[np.float64]:
        """What `numpy.percentile` would give on all the boards, for `q` from 0 to 100."""
        totals, percent = self._histogram(name).cumsum(), np.asarray(q, float)
        if not ((percent >= 0) & (percent <= 100)).all():
            raise ValueError(f"q is {q!r}; expected percentages from 0 to 100")
        rank = percent / 100 * (self.n - 1)
        below, above = (totals.searchsorted(r, "right") for r in (np.floor(rank), np.ceil(rank)))
        values = below + (above - below) * (rank % 1)
        return values if percent.ndim else float(values)

    def plot(self, name: Name, *, ax: Axes | None = None) -> Axes:
        """Draw a histogram with matplotlib, on `ax` or a new figure, and return the axes."""
        rows, cols, mines = self.level
        title = f"{self.n:,} boards of {rows}×{cols} with {mines} mines"
        label = {"bbbv": "3BV"}.get(name, name)
        return plot_histogram(self._histogram(name), self.mean(name), label, title, ax)

    def __repr__(self) -> str:
        figures = (f"{name} {self.mean(name):.2f} +/- {self.stderr(name):.2g}" for name in NAMES)
        return f"<Survey of {self.n:,} boards of {tuple(self.level)}: {', '.join(figures)}>"

    def _histogram(self, name: str) -> Histogram:
        histograms = {"bbbv": self.bbbv, "openings": self.openings}
        return histograms[check_choice(name, histograms, "name")]


def survey(
    level: LevelLike,
    n: int,
    *,
    first_click: Click | None = None,
    rule: Rule = "safe",
    rng: Seed = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Survey:
    """Lay `n` random boards, and tally their 3BV and their openings.

    Parameters
    ----------
    level, first_click, rule, rng
        As in `random_mines`, with one click for all. A seed gives the same result whatever
        `workers` or `executor`.
    n : int
        How many boards.
    workers : int
        Threads to use; -1 for all cores. At most four run, since more are slower.
    executor : concurrent.futures.Executor, optional
        Where to run instead: ``ProcessPoolExecutor()`` to use a large machine, or a Dask client's
        ``get_executor()``. It is left running, and is given twice as many tasks at a time as
        there are `workers` or cores, and at least 32.
    progress : bool, optional
        By default a long run shows a bar on a terminal or in a notebook, if tqdm is installed.

    Returns
    -------
    Survey
        With `n`, the histograms `bbbv` and `openings`, and `mean`, `stderr`, `percentile`
        and `plot`.

    Examples
    --------
    >>> survey((2, 2, 1), 1000).bbbv
    array([   0,    0,    0, 1000])
    """
    level = as_level(level)
    bbbv, openings = tally(
        _histograms,
        level,
        n,
        first_click=first_click,
        rule=rule,
        rng=rng,
        workers=workers,
        executor=executor,
        progress=progress,
    )
    return Survey(level, int(n), bbbv, openings)


def _histograms(mines: Mask) -> tuple[Histogram, Histogram]:
    stats = board_stats(mines)
    return np.bincount(stats.bbbv), np.bincount(stats.openings)
