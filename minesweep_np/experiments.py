"""Experiments on any number of random boards, in constant memory: surveys, and win rates."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .base.aliases import Array, Click, Mask
from .base.extras import require
from .base.inputs.clicks import check_click_pair
from .base.inputs.options import check_choice
from .boards.generation import Rule, Seed
from .boards.levels import Level, LevelLike, as_level
from .boards.stats import board_stats
from .boards.tally import Histogram, tally
from .display.styles import HIGHLIGHT
from .solver.guessing import Strategy, check_strategy
from .solver.playing import autoplay

if TYPE_CHECKING:
    from matplotlib.axes import Axes
else:
    Axes = Any  # matplotlib is an extra, and `typing.get_type_hints` must work without it

Figure: TypeAlias = Literal["bbbv", "openings"]

FIGURES: tuple[Figure, ...] = "bbbv", "openings"


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """The histograms of a `survey`, with their means, errors, percentiles and plots.

    Attributes
    ----------
    level : Level
        What was laid.
    n : int
        How many boards.
    bbbv, openings : ndarray of int64
        ``bbbv[k]`` of the boards have a 3BV of k, and ``openings[k]`` have k openings.

    Examples
    --------
    >>> result = ms.survey((2, 2, 1), 1000)
    >>> result.mean("bbbv"), result.percentile("openings", 50)
    (3.0, 0.0)
    """

    level: Level
    n: int
    bbbv: Histogram
    openings: Histogram

    def mean(self, name: Figure) -> float:
        """The mean of ``"bbbv"`` or of ``"openings"``."""
        counts = self._histogram(name)
        return float(np.average(np.arange(len(counts)), weights=counts))

    def stderr(self, name: Figure) -> float:
        """The standard error of the mean; NaN for a single board."""
        counts = self._histogram(name)
        variance = np.average((np.arange(len(counts)) - self.mean(name)) ** 2, weights=counts)
        return float(np.sqrt(variance / (self.n - 1))) if self.n > 1 else float("nan")

    def percentile(self, name: Figure, q: ArrayLike) -> float | NDArray[np.float64]:
        """What `numpy.percentile` would give on all the boards, for `q` from 0 to 100."""
        boards_up_to = self._histogram(name).cumsum()
        percent = np.asarray(q, float)
        if not ((percent >= 0) & (percent <= 100)).all():
            raise ValueError(f"q is {q!r}; expected percentages from 0 to 100")
        rank = percent / 100 * (self.n - 1)
        below = boards_up_to.searchsorted(np.floor(rank), "right")
        above = boards_up_to.searchsorted(np.ceil(rank), "right")
        values = below + (above - below) * (rank % 1)
        return values if percent.ndim else float(values)

    def plot(self, name: Figure, *, ax: Axes | None = None) -> Axes:
        """Draw a histogram with matplotlib, on `ax` or a new figure, and return the axes."""
        rows, cols, mines = self.level
        title = f"{self.n:,} boards of {rows}×{cols} with {mines} mines"
        label = "3BV" if name == "bbbv" else name
        return _plot_histogram(self._histogram(name), self.mean(name), label, title, ax)

    def __repr__(self) -> str:
        figures = (f"{name} {self.mean(name):.2f} +/- {self.stderr(name):.2g}" for name in FIGURES)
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
        Threads to use; -1 for all cores. At most four run, and two with the solver, since more
        are slower.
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
    >>> ms.survey((2, 2, 1), 1000).bbbv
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


def _plot_histogram(counts: Array, mean: float, label: str, title: str, ax: Axes | None) -> Axes:
    """Draw the share of boards with each value, which is the index into `counts`."""
    pyplot = require("matplotlib.pyplot", "plot")
    if ax is None:
        figure = pyplot.figure(figsize=(6.4, 3.2), layout="constrained")
        ax = cast("Axes", figure.subplots())
    least = int(np.flatnonzero(counts)[0])
    shares = counts[least:] / counts.sum()
    edges = np.arange(least, len(counts) + 1) - 0.5
    ax.stairs(shares, edges, fill=True)
    ax.axvline(mean, color=HIGHLIGHT, label=f"mean {mean:.2f}")
    ax.set(xlabel=label, ylabel="share of boards", title=title)
    ax.locator_params("x", integer=True)
    ax.legend(frameon=False)
    return ax


# Games are slow, so smaller blocks than a survey's keep the bar moving.
GAME_BLOCK_CELLS = 2_000_000
Z = NormalDist().inv_cdf(0.975)  # standard deviations that hold 95%


@dataclass(frozen=True)
class WinRate:
    """How many of `n` games were won, and how sure that makes the rate.

    Attributes
    ----------
    n, wins : int
        The games that were played, and those that were won.
    rate, stderr : float
        The share that was won, and its standard error.
    interval : tuple of two floats
        The 95% Wilson interval of `rate`.

    Examples
    --------
    >>> ms.WinRate(n=1000, wins=400)
    <WinRate 40.00% of 1,000 games; 95% interval 37.01% to 43.07%>
    """

    n: int
    wins: int

    @property
    def rate(self) -> float:
        """The share of the games that were won; NaN if there were none."""
        return self.wins / self.n if self.n else math.nan

    @property
    def stderr(self) -> float:
        """The standard error of `rate`."""
        return math.sqrt(self.rate * (1 - self.rate) / self.n) if self.n else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of `rate`, which stays honest when few games are lost or won."""
        return _least_share(self.wins, self.n), 1 - _least_share(self.n - self.wins, self.n)

    def __repr__(self) -> str:
        return f"<WinRate {wins_in_words(self)}>" if self.n else "<WinRate of 0 games>"


def wins_in_words(wins: WinRate) -> str:
    low, high = wins.interval
    return f"{wins.rate:.2%} of {wins.n:,} games; 95% interval {low:.2%} to {high:.2%}"


def _least_share(hits: int, n: int) -> float:
    """The lower end of the Wilson interval."""
    if not hits:
        return 0.0
    spread = Z * math.sqrt(hits * (n - hits) / n + Z**2 / 4)
    return (hits + Z**2 / 2 - spread) / (n + Z**2)


def win_rate(
    level: LevelLike,
    n: int,
    *,
    first_click: Click = (0, 0),
    rule: Rule = "safe",
    strategy: Strategy = "lookahead",
    rng: Seed = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> WinRate:
    """Lay `n` random boards, and `autoplay` them.

    Parameters
    ----------
    level, n, rule, rng, workers, executor, progress
        As in `survey`. A seed gives the same boards for every strategy.
    first_click : (row, col)
        Where every game begins.
    strategy : str or callable
        As in `autoplay`.

    Returns
    -------
    WinRate
        With `n`, `wins`, `rate`, `stderr` and `interval`.

    Examples
    --------
    >>> ms.win_rate("beginner", 100, rule="no_guess")
    <WinRate 100.00% of 100 games; 95% interval 96.30% to 100.00%>
    """
    level = as_level(level)
    row, col = map(int, check_click_pair(level[:2], first_click, (), "first_click"))
    (outcomes,) = tally(
        partial(_outcomes, row, col, check_strategy(strategy)),
        level,
        n,
        first_click=(row, col),
        rule=rule,
        rng=rng,
        workers=workers,
        executor=executor,
        progress=progress,
        block_cells=GAME_BLOCK_CELLS,
        uses_solver=True,
    )
    return WinRate(int(outcomes.sum()), int(outcomes[1]))


def _outcomes(row: int, col: int, strategy: Strategy, mines: Mask) -> tuple[Histogram]:
    """One histogram: the games that were lost, and those that were won."""
    won = autoplay(mines, row, col, strategy=strategy).won
    return (np.bincount(won, minlength=2),)
