"""Map a task over items on threads. NumPy releases the GIL in long calls, so these overlap."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# True within a task that `run` shares among threads.
IS_SHARED = ContextVar("IS_SHARED", default=False)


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
    todo, results = deque(enumerate(items)), {}

    def drain() -> None:
        token = IS_SHARED.set(True)
        try:
            while job := _take(todo):
                results[job[0]] = task(job[1])
        finally:
            todo.clear()  # after an error or Ctrl-C, the others stop too
            IS_SHARED.reset(token)

    futures = [_helpers().submit(drain) for _ in range(min(workers, len(items)) - 1)]
    try:
        drain()
    finally:
        started = [future for future in futures if not future.cancel()]
        wait(started)
    for future in started:
        future.result()
    return [results[index] for index in range(len(items))]


def _take(todo: deque[Item]) -> Item | None:
    with suppress(IndexError):
        return todo.popleft()
    return None
