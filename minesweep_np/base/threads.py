"""Share tasks among threads. NumPy releases the GIL in long calls, so these overlap."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from threading import Event, Lock
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # more only fight for the GIL


_given_up: ContextVar[Event | None] = ContextVar("given_up", default=None)


class _GivenUp(BaseException):
    pass


def checkpoint() -> None:
    """Ctrl-C reaches only the main thread, so the others look here, between steps of long work."""
    if (given_up := _given_up.get()) and given_up.is_set():
        raise _GivenUp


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
        return [_step(task, item) for item in items]
    results: dict[int, Result] = {}
    indices = range(len(items))
    share(
        lambda index: results.update({index: task(items[index])}), indices, min(workers, len(items))
    )
    return [results[index] for index in indices]


def _step(task: Callable[[Item], Result], item: Item) -> Result:
    checkpoint()
    return task(item)


def share(task: Callable[[Item], object], items: Iterable[Item], workers: int) -> None:
    """Call `task` on each item, drawn only when a thread is free for it. No item is None."""
    todo, turn, given_up = iter(items), Lock(), Event()

    def take() -> Item | None:
        with turn:
            return None if given_up.is_set() else next(todo, None)

    def drain() -> None:
        while (item := take()) is not None:
            task(item)

    def help_out() -> None:
        _given_up.set(given_up)
        try:
            with suppress(_GivenUp):
                drain()
        except BaseException:
            given_up.set()
            raise

    futures = []
    try:
        with suppress(RuntimeError):  # once the main thread ends, pools refuse work: do it all here
            for _ in range(workers - 1):
                futures.append(_helpers().submit(help_out))
        drain()
        for future in futures:
            if not future.cancel():
                future.result()
    except BaseException:
        given_up.set()  # they may be writing to a caller's array, so they must stop before we do
        wait([future for future in futures if not future.cancel()])
        raise
