"""Share tasks among threads. NumPy releases the GIL in long calls, so these overlap."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from threading import Event, Lock
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # more only fight for the GIL


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _helpers() -> ThreadPoolExecutor:
    """Threads start on demand and are kept: a new one takes milliseconds to find a free core."""
    return ThreadPoolExecutor(256, "minesweep_np")


if hasattr(os, "register_at_fork"):  # a child process inherits the pool but not its threads
    os.register_at_fork(after_in_child=_helpers.cache_clear)


def run(task: Callable[[Item], Result], items: Sequence[Item], workers: int) -> list[Result]:
    """The results in order, from the calling thread and up to `workers - 1` others."""
    if workers == 1 or len(items) < 2:
        return [task(item) for item in items]
    results: dict[int, Result] = {}
    indices = range(len(items))
    share(
        lambda index: results.update({index: task(items[index])}), indices, min(workers, len(items))
    )
    return [results[index] for index in indices]


def share(task: Callable[[Item], object], items: Iterable[Item], workers: int) -> None:
    """Call `task` on each item, drawn only when a thread is free for it. No item is None."""
    todo, turn, stopped = iter(items), Lock(), Event()

    def take() -> Item | None:
        with turn:
            return None if stopped.is_set() else next(todo, None)

    def drain() -> None:
        try:
            while (item := take()) is not None:
                task(item)
        finally:
            stopped.set()  # after an error or Ctrl-C, the others stop too

    futures = []
    try:
        with suppress(RuntimeError):  # once the main thread ends, pools refuse work: do it all here
            for _ in range(workers - 1):
                futures.append(_helpers().submit(drain))
        drain()
    finally:
        stopped.set()
        started = [future for future in futures if not future.cancel()]
        wait(started)
    for future in started:
        future.result()
