"""Experiments on any number of random boards, in constant memory: surveys, and win rates."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future
from dataclasses import dataclass
from functools import partial
from itertools import islice
from queue import SimpleQueue
from statistics import NormalDist
from threading import Lock
from typing import TYPE_CHECKING, Literal, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .base.aliases import Array, Click, Mask
from .base.extras import require
from .base.inputs.clicks import check_click_pair
from .base.inputs.options import (
    check_choice,
    check_integer,
    check_rng,
    check_workers,
    count_workers,
)
from .base.progress import progress_bar
from .base.threads import count_cores, share
from .boards.generation import Rule, Seed, check_first_click, random_mines
from .boards.levels import Level, LevelLike, as_level
from .boards.stats import board_stats
from .display.styles import HIGHLIGHT
from .solver.guessing import Strategy, check_strategy
from .solver.playing import autoplay

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Figure: TypeAlias = Literal["bbbv", "openings"]

FIGURES: tuple[Figure, ...] = "bbbv", "openings"


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """Histograms of `n` boards: ``bbbv[k]`` of them have a 3BV of k, and so for `openings`."""

    level: Level
    n: int
    bbbv: Histogram
    openings: Histogram

    def mean(self, name: Figure) -> float:
        counts = self._histogram(name)
        return float(np.average(np.arange(len(counts)), weights=counts))

    def stderr(self, name: Figure) -> float:
        """The standard error of the mean; NaN for a single board."""
        counts = self._histogram(name)
        variance = np.average((np.arange(len(counts)) - self.mean(name)) ** 2, weights=counts)
        return float(np.sqrt(variance / (self.n - 1))) if self.n > 1 else float("nan")

    def percentile(self, name: Figure, q: ArrayLike) -> float | NDArray[np.float64]:
        """What `numpy.percentile` would give on all the boards, for `q` from 0 to 100."""
        totals, percent = self._histogram(name).cumsum(), np.asarray(q, float)
        if not ((percent >= 0) & (percent <= 100)).all():
            raise ValueError(f"q is {q!r}; expected percentages from 0 to 100")
        rank = percent / 100 * (self.n - 1)
        below, above = (totals.searchsorted(r, "right") for r in (np.floor(rank), np.ceil(rank)))
        values = below + (above - below) * (rank % 1)
        return values if percent.ndim else float(values)

    def plot(self, name: Figure, *, ax: Axes | None = None) -> Axes:
        """Draw a histogram with matplotlib, on `ax` or a new figure, and return the axes."""
        rows, cols, mines = self.level
        title = f"{self.n:,} boards of {rows}×{cols} with {mines} mines"
        label = {"bbbv": "3BV"}.get(name, name)
        return plot_histogram(self._histogram(name), self.mean(name), label, title, ax)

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


# Games are slow, so smaller blocks than a survey's keep the bar moving.
GAME_BLOCK_CELLS = 2_000_000
Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class WinRate:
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
        if not self.n:
            return "<WinRate of 0 games>"
        low, high = self.interval
        return (
            f"<WinRate {self.rate:.2%} of {self.n:,} games; 95% interval {low:.2%} to {high:.2%}>"
        )


def _least_share(hits: int, n: int) -> float:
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

    `strategy` is as in `best_click`, and the other arguments are as in `survey`. A seed gives the
    same boards for every strategy.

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
    )
    return WinRate(int(outcomes.sum()), int(outcomes[1]))


def _outcomes(row: int, col: int, strategy: Strategy, mines: Mask) -> tuple[Histogram]:
    return (np.bincount(autoplay(mines, row, col, strategy=strategy).won, minlength=2),)


# Measure any number of random boards in constant memory, on threads or on an executor.
#
# Each block of boards has its own random stream, so it does not matter who runs it, or when.

Histogram: TypeAlias = NDArray[np.int64]
# Takes a stack of mines, and gives one histogram of those boards for each figure.
Measure: TypeAlias = Callable[[Mask], Sequence[Histogram]]
Block: TypeAlias = Callable[[], Sequence[Histogram]]

BLOCK_CELLS, MOST_BLOCK_BOARDS = 4_000_000, 50_000
LEAST_EXECUTOR_TASKS = 32


def tally(
    measure: Measure,
    level: Level,
    n: int,
    *,
    first_click: Click | None,
    rule: Rule,
    rng: Seed,
    workers: int,
    executor: Executor | None,
    progress: bool | None,
    block_cells: int = BLOCK_CELLS,
) -> list[Histogram]:
    """Check a caller's options, and sum the histograms of `n` boards."""
    n, workers = check_integer(n, "n"), count_workers(workers)
    if n < 1:
        raise ValueError(f"n is {n}; expected at least one board")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor is a {type(executor).__name__}; expected a concurrent.futures.Executor, "
            "such as a Dask client's get_executor()"
        )
    check_first_click(level, first_click, rule, stack=())
    entropy = check_rng(rng).integers(2**63, size=2).tolist()
    block = min(max(block_cells // (level.rows * level.cols), 1), MOST_BLOCK_BOARDS)
    lay = partial(random_mines, level, first_click=first_click, rule=rule)
    tasks = (
        partial(_measure_block, measure, lay, min(block, n - start), entropy, index)
        for index, start in enumerate(range(0, n, block))
    )
    totals: list[Histogram] = []
    turn = Lock()
    with progress_bar(n, progress) as advance:

        def collect(more: Sequence[Histogram]) -> None:
            with turn:
                totals[:] = map(_add, more, totals or [more[0][:0]] * len(more))
                advance(int(more[0].sum()))

        if executor is None:
            share(lambda task: collect(task()), tasks, check_workers(workers))
        else:
            most = max(2 * workers, 2 * count_cores(), LEAST_EXECUTOR_TASKS)
            _submit(tasks, executor, most, collect)
    return totals


def _measure_block(
    measure: Measure, lay: Callable[..., Mask], boards: int, entropy: list[int], index: int
) -> Sequence[Histogram]:
    return measure(lay(size=boards, rng=np.random.SeedSequence(entropy, spawn_key=(index,))))


def _add(one: Histogram, other: Histogram) -> Histogram:
    total = np.zeros(max(len(one), len(other)), np.int64)
    total[: len(one)] += one
    total[: len(other)] += other
    return total


def _submit(
    tasks: Iterator[Block],
    executor: Executor,
    most: int,
    collect: Callable[[Sequence[Histogram]], None],
) -> None:
    """Collect results as they come, with at most `most` tasks in flight.

    An executor that loses a worker may fail a sound task with any error. Blocks are pure, so a
    task that fails is submitted once more, and only an error that comes back is raised.
    """
    # For each future, the task to submit again if it fails; None if this is its second try.
    pending: dict[Future[Sequence[Histogram]], Block | None] = {}
    # Unlike `wait`, a callback also hears of a future that the executor cancels.
    finished: SimpleQueue[Future[Sequence[Histogram]]] = SimpleQueue()

    def start(task: Block, *, is_retry: bool) -> None:
        future = executor.submit(task)
        pending[future] = None if is_retry else task
        future.add_done_callback(finished.put)

    try:
        while True:
            for task in islice(tasks, most - len(pending)):
                start(task, is_retry=False)
            if not pending:
                return
            future = finished.get()
            task_to_retry = pending.pop(future)
            if task_to_retry and _has_failed(future):
                start(task_to_retry, is_retry=True)
            else:
                collect(future.result())
    finally:  # on an error or Ctrl-C, start nothing more
        for future in pending:
            future.cancel()


def _has_failed(future: Future[Sequence[Histogram]]) -> bool:
    """A task that was cancelled, or stopped by Ctrl-C, has not failed."""
    error = None if future.cancelled() else future.exception()
    return isinstance(error, Exception) and not isinstance(error, CancelledError)
