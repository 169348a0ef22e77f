"""Measure any number of random boards in constant memory, on threads or on an executor.

Each block of boards has its own random stream, so it does not matter who runs it, or when.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from functools import partial
from itertools import islice
from queue import SimpleQueue
from threading import Lock
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.cells import Click, Mask
from ..base.inputs.options import check_integer, check_rng, check_workers, count_workers
from ..base.progress import progress_bar
from ..base.threads import count_cores, share
from ..boards.generation import Rule, Seed, check_first_click, random_mines
from ..boards.levels import Level

Histogram: TypeAlias = NDArray[np.int64]
# Takes a stack of mines, and gives one histogram of those boards for each figure.
Measure: TypeAlias = Callable[[Mask], Sequence[Histogram]]
Task: TypeAlias = Callable[[], Sequence[Histogram]]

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
    tasks: Iterator[Task],
    executor: Executor,
    most: int,
    collect: Callable[[Sequence[Histogram]], None],
) -> None:
    """Collect results as they come, with at most `most` tasks in flight."""
    pending: set[Future[Sequence[Histogram]]] = set()
    # Unlike `wait`, a callback also hears of a future that the executor cancels.
    finished: SimpleQueue[Future[Sequence[Histogram]]] = SimpleQueue()
    try:
        while True:
            for task in islice(tasks, most - len(pending)):
                pending.add(future := executor.submit(task))
                future.add_done_callback(finished.put)
            if not pending:
                return
            pending.remove(future := finished.get())
            collect(future.result())
    finally:  # on an error or Ctrl-C, start nothing more
        for future in pending:
            future.cancel()
