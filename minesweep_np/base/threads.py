"""Share tasks among threads. NumPy releases the GIL in long calls, so these overlap."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from threading import Event, Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4  # more only fight for the GIL
MOST_SOLVER_THREADS = 2  # its calls are shorter, and four threads run at half the speed of one


_given_up: ContextVar[Event | None] = ContextVar("given_up", default=None)


class _GivenUp(BaseException):
    """Ends a helper's task, once another thread has failed."""


def checkpoint() -> None:
    """Ctrl-C reaches only the main thread, so the others look here, between steps of long work."""
    given_up = _given_up.get()
    if given_up is not None and given_up.is_set():
        raise _GivenUp


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def solver_threads(workers: int, cells: int, cells_a_thread: int) -> int:
    """The threads that pay. On too few boards, NumPy's calls are short, and just trade the GIL."""
    return max(min(workers, MOST_SOLVER_THREADS, cells // cells_a_thread), 1)


@cache
def _pool() -> ThreadPoolExecutor:
    """Threads start on demand and are kept: a new one takes milliseconds to find a free core."""
    return ThreadPoolExecutor(256, "minesweep_np")


if hasattr(os, "register_at_fork"):  # a child process inherits the pool but not its threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


def run(task: Callable[[Item], Result], items: Sequence[Item], workers: int) -> list[Result]:
    """The results in order, from the calling thread and up to `workers - 1` others."""
    if workers == 1 or len(items) < 2:
        return [_step(task, item) for item in items]
    results: dict[int, Result] = {}

    def run_one(index: int) -> None:
        results[index] = task(items[index])

    indices = range(len(items))
    share(run_one, indices, min(workers, len(items)))
    return [results[index] for index in indices]


def _step(task: Callable[[Item], Result], item: Item) -> Result:
    checkpoint()
    return task(item)


def share(task: Callable[[Item], object], items: Iterable[Item], workers: int) -> None:
    """Call `task` on each item, drawn only when a thread is free for it. No item is None."""
    work = _SharedWork(task, items)
    helpers = []
    try:
        with suppress(RuntimeError):  # once the main thread ends, pools refuse work: do it all here
            for _ in range(workers - 1):
                helpers.append(_pool().submit(work.help_out))
        work.drain()
        for helper in helpers:
            if not helper.cancel():  # it has started
                helper.result()
    except BaseException:
        # The helpers may be writing to a caller's array, so they must stop before we do.
        work.given_up.set()
        wait([helper for helper in helpers if not helper.cancel()])
        raise


class _SharedWork(Generic[Item]):
    """Items that threads take in turn, until none is left or one of the threads fails."""

    def __init__(self, task: Callable[[Item], object], items: Iterable[Item]) -> None:
        self.task = task
        self.items = iter(items)
        self.turn = Lock()
        self.given_up = Event()

    def take(self) -> Item | None:
        with self.turn:
            return None if self.given_up.is_set() else next(self.items, None)

    def drain(self) -> None:
        while (item := self.take()) is not None:
            self.task(item)

    def help_out(self) -> None:
        """As `drain`, for a thread that is not the caller's."""
        _given_up.set(self.given_up)
        try:
            with suppress(_GivenUp):
                self.drain()
        except BaseException:
            self.given_up.set()
            raise
