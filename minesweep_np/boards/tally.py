"""Measure any number of random boards in constant memory, on threads or on an executor.

Boards are laid a block at a time, and only each block's histograms are kept. Each block has its own
random stream, so it does not matter who runs it, or when.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future
from functools import partial
from itertools import islice, zip_longest
from queue import SimpleQueue
from threading import Lock
from typing import TypeAlias
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from ..base.aliases import Click, Mask
from ..base.inputs.options import check_integer, check_rng, check_workers, count_workers
from ..base.progress import progress_bar
from ..base.threads import count_cores, share, solver_threads
from .generation import Rule, Seed, check_first_click, random_mines
from .levels import Level

Histogram: TypeAlias = NDArray[np.int64]
# Takes a stack of mines, and gives one histogram of those boards for each figure.
Measure: TypeAlias = Callable[[Mask], Sequence[Histogram]]
Block: TypeAlias = Callable[[], Sequence[Histogram]]

BLOCK_CELLS = 4_000_000
MOST_BLOCK_BOARDS = 50_000
LEAST_EXECUTOR_TASKS = 32
NO_BOARDS: Histogram = np.zeros(0, np.int64)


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
    uses_solver: bool = False,
) -> list[Histogram]:
    """Check a caller's options, and sum the histograms of `n` boards."""
    n = check_integer(n, "n")
    workers = count_workers(workers)
    if n < 1:
        raise ValueError(f"n is {n}; expected at least one board")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor is a {type(executor).__name__}; expected a concurrent.futures.Executor, "
            "such as a Dask client's get_executor()"
        )
    check_first_click(level, first_click, rule, stack=())
    entropy = check_rng(rng).integers(2**63, size=2).tolist()
    per_block = min(max(block_cells // (level.rows * level.cols), 1), MOST_BLOCK_BOARDS)
    lay = partial(random_mines, level, first_click=first_click, rule=rule)
    tasks = (
        partial(_measure_block, measure, lay, min(per_block, n - start), entropy, index)
        for index, start in enumerate(range(0, n, per_block))
    )
    totals: list[Histogram] = []
    turn = Lock()
    with progress_bar(n, progress) as advance:

        def collect(histograms: Sequence[Histogram]) -> None:
            with turn:
                pairs = zip_longest(totals, histograms, fillvalue=NO_BOARDS)
                totals[:] = [_add(total, histogram) for total, histogram in pairs]
                advance(int(histograms[0].sum()))

        if executor is None:
            threads = check_workers(workers)
            if uses_solver or rule.startswith("no_guess"):
                threads = solver_threads(threads, n * level.rows * level.cols, block_cells)
            share(lambda task: collect(task()), tasks, threads)
        else:
            most = max(2 * workers, 2 * count_cores(), LEAST_EXECUTOR_TASKS)
            _submit(tasks, executor, most, collect)
    return totals


def _measure_block(
    measure: Measure, lay: Callable[..., Mask], boards: int, entropy: list[int], index: int
) -> Sequence[Histogram]:
    stream = np.random.SeedSequence(entropy, spawn_key=(index,))
    return measure(lay(size=boards, rng=stream))


def _add(first: Histogram, second: Histogram) -> Histogram:
    total = np.zeros(max(len(first), len(second)), np.int64)
    total[: len(first)] += first
    total[: len(second)] += second
    return total


def _submit(
    tasks: Iterator[Block],
    executor: Executor,
    most: int,
    collect: Callable[[Sequence[Histogram]], None],
) -> None:
    """Collect results as they come, with at most `most` tasks in flight.

    A cluster that loses a worker may fail a sound task with any error. Blocks are pure, so a
    task that fails is submitted once more, and only an error that comes back is raised.
    """
    # For each future, the task to submit again if it fails; None if this is its second try.
    pending: dict[Future[Sequence[Histogram]], Block | None] = {}
    # Unlike `wait`, a callback also hears of a future that the executor cancels.
    finished: SimpleQueue[Future[Sequence[Histogram]]] = SimpleQueue()

    def start(task: Block, *, is_retry: bool) -> None:
        future = executor.submit(partial(_run, task, uuid4().int))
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


def _run(task: Block, ticket: int) -> Sequence[Histogram]:
    """The `ticket` makes each call a new one, or Dask would answer a retry with the old error."""
    return task()


def _has_failed(future: Future[Sequence[Histogram]]) -> bool:
    """A task that was cancelled, or stopped by Ctrl-C, has not failed."""
    error = None if future.cancelled() else future.exception()
    return isinstance(error, Exception) and not isinstance(error, CancelledError)
