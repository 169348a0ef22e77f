"""Surveys: the difficulty of many random boards, in constant memory."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.inputs.options import check_choice, check_integer, check_workers
from ..base.progress import progress_bar
from .charts import plot_histogram
from .generation import Rule, Seed, check_first_click, random_mines
from .levels import Level, LevelLike, as_level
from .stats import board_stats

Histogram: TypeAlias = NDArray[np.int64]
Tally: TypeAlias = tuple[Histogram, Histogram]
Name: TypeAlias = Literal["bbbv", "openings"]

NAMES: tuple[Name, ...] = "bbbv", "openings"

# Each block of boards has its own random stream, so it does not matter who runs it, or when.
BLOCK_CELLS, MOST_BLOCK_BOARDS = 4_000_000, 50_000
LEAST_EXECUTOR_TASKS = 32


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

    def percentile(self, name: Name, q: ArrayLike) -> Any:
        """What `numpy.percentile` would give on all the boards, for `q` from 0 to 100."""
        totals, percent = self._histogram(name).cumsum(), np.asarray(q, float)
        if not ((percent >= 0) & (percent <= 100)).all():
            raise ValueError(f"q is {q!r}; expected percentages from 0 to 100")
        rank = percent / 100 * (self.n - 1)
        below, above = (totals.searchsorted(r, "right") for r in (np.floor(rank), np.ceil(rank)))
        values = below + (above - below) * (rank % 1)
        return values if percent.ndim else float(values)

    def plot(self, name: Name, *, ax: Any = None) -> Any:
        """Draw a histogram with matplotlib, on `ax` or a new figure, and return the axes."""
        rows, cols, mines = self.level
        title = f"{self.n:,} boards of {rows}×{cols} with {mines} mines"
        label = {"bbbv": "3BV"}.get(name, name)
        return plot_histogram(self._histogram(name), self.mean(name), label, title, ax)

    def __repr__(self) -> str:
        figures = (f"{name} {self.mean(name):.2f} ± {self.stderr(name):.2g}" for name in NAMES)
        return f"<Survey of {self.n:,} boards of {tuple(self.level)}: {', '.join(figures)}>"

    def _histogram(self, name: str) -> Histogram:
        histograms = {"bbbv": self.bbbv, "openings": self.openings}
        return histograms[check_choice(name, histograms, "name")]


def survey(
    level: LevelLike,
    n: int,
    *,
    first_click: tuple[int, int] | None = None,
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
        Threads to use; -1 for all cores.
    executor : concurrent.futures.Executor, optional
        Where to run instead, such as a Dask client's ``get_executor()``. It is given at most
        ``max(32, 2 * workers)`` tasks at a time, and is left running.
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
    level, n, workers = as_level(level), check_integer(n, "n"), check_workers(workers)
    if n < 1:
        raise ValueError(f"n is {n}; a survey needs at least one board")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor is a {type(executor).__name__}; expected a concurrent.futures.Executor, "
            "such as a Dask client's get_executor()"
        )
    check_first_click(level, first_click, rule, stack=())
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    block = min(max(BLOCK_CELLS // (level.rows * level.cols), 1), MOST_BLOCK_BOARDS)
    tasks = (
        partial(_tally, level, min(block, n - start), first_click, rule, entropy, index)
        for index, start in enumerate(range(0, n, block))
    )

    bbbv = openings = np.zeros(0, np.int64)
    with progress_bar(n, progress) as advance, closing(_run(tasks, workers, executor)) as tallies:
        for more_bbbv, more_openings in tallies:
            bbbv, openings = _add(bbbv, more_bbbv), _add(openings, more_openings)
            advance(int(more_bbbv.sum()))
    return Survey(level, n, bbbv, openings)


def _tally(
    level: Level, boards: int, first_click: object, rule: Rule, entropy: list[int], index: int
) -> Tally:
    rng = np.random.SeedSequence(entropy, spawn_key=(index,))
    stats = board_stats(
        random_mines(level, size=boards, first_click=first_click, rule=rule, rng=rng)
    )
    return np.bincount(stats.bbbv), np.bincount(stats.openings)


def _add(one: Histogram, other: Histogram) -> Histogram:
    total = np.zeros(max(len(one), len(other)), np.int64)
    total[: len(one)] += one
    total[: len(other)] += other
    return total


def _run(
    tasks: Iterable[Callable[[], Tally]], workers: int, executor: Executor | None
) -> Generator[Tally, None, None]:
    if executor is not None:
        yield from _stream(tasks, executor, max(2 * workers, LEAST_EXECUTOR_TASKS))
    elif workers > 1:
        with ThreadPoolExecutor(workers) as threads:
            yield from _stream(tasks, threads, 2 * workers)
    else:
        yield from (task() for task in tasks)


def _stream(tasks: Iterable[Callable[[], Tally]], executor: Executor, most: int) -> Iterator[Tally]:
    """Results as they come, with at most `most` tasks in flight."""
    pending: set[Future[Tally]] = set()
    todo = iter(tasks)
    try:
        while True:
            for task in islice(todo, most - len(pending)):
                pending.add(executor.submit(task))
            if not pending:
                return
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    finally:  # on an error or Ctrl-C, start nothing more
        for future in pending:
            future.cancel()
