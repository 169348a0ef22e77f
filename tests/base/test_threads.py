import multiprocessing
import threading
from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np import experiments
from minesweep_np.base import chunks, threads
from minesweep_np.base.inputs import options
from minesweep_np.solver import playing, questions
from tests.helpers import printed_by


def test_two_workers_are_two_threads_and_keep_the_order():
    both_started = threading.Barrier(2, timeout=30)

    def task(item):
        both_started.wait()
        return item * 2

    assert threads.run(task, range(6), workers=2) == [0, 2, 4, 6, 8, 10]


def test_an_error_on_a_helper_thread_reaches_the_caller():
    both_started = threading.Barrier(2, timeout=30)

    def task(item):
        both_started.wait()
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError

    with pytest.raises(MemoryError):
        threads.run(task, range(2), workers=2)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_threads_work_after_a_fork():
    test = test_two_workers_are_two_threads_and_keep_the_order
    test()
    child = multiprocessing.get_context("fork").Process(target=test)
    child.start()
    child.join()
    assert child.exitcode == 0


def test_tiles_are_larger_only_while_threads_share_the_work():
    def plans(workers):
        seen = set()
        chunks.for_each_chunk(lambda chunk, plan: seen.add(plan), (4, 9, 9), 81, workers)
        return seen

    assert plans(workers=1) == {(1, chunks.TILE_CELLS, False)}
    assert plans(workers=2) == {(1, chunks.TILE_CELLS * chunks.THREAD_FACTOR, True)}


@pytest.mark.parametrize(
    ("cores", "asked", "run"), [(64, -1, 4), (64, 16, 4), (64, 3, 3), (2, 4, 2)]
)
def test_threads_are_capped(cores, asked, run, monkeypatch):
    monkeypatch.setattr(options, "count_cores", lambda: cores)
    assert options.check_workers(asked) == run


@pytest.mark.parametrize(("boards", "shares"), [(49, [49]), (50, [25, 25]), (90, [30] * 3)])
def test_a_stack_is_shared_equally_among_the_threads_that_have_enough_to_do(boards, shares):
    stack, seen = np.empty((boards, 10, 10)), []
    chunks.for_each_chunk(lambda chunk, _: seen.append(len(stack[chunk])), stack.shape, 10_000, 4)
    assert seen == shares


SOLVER_CALLS = {
    "grade": lambda mines, **options: ms.grade(mines, 0, 0, **options),
    "probabilities": lambda mines, **options: ms.mine_probabilities(mines * 0, 10, **options),
    "win rate": lambda mines, **options: ms.win_rate("beginner", len(mines), rng=1, **options),
}


@pytest.mark.parametrize("name", SOLVER_CALLS)
@pytest.mark.parametrize(("boards", "expected"), [(19, 1), (200, 2)])
def test_the_solver_uses_only_the_threads_that_pay(name, boards, expected, monkeypatch):
    monkeypatch.setattr(options, "count_cores", lambda: 16)
    monkeypatch.setattr(experiments, "GAME_BLOCK_CELLS", 810)
    for module in playing, questions:
        monkeypatch.setattr(module, "CELLS_A_THREAD", 810)
        monkeypatch.setattr(module, "CHUNK_CELLS", 810)
    mines = ms.random_mines("beginner", size=boards, first_click=(0, 0), rng=0)
    alone = SOLVER_CALLS[name](mines)
    with mock.patch.object(threads, "_pool", wraps=threads._pool) as helpers:
        assert np.array_equal(SOLVER_CALLS[name](mines, workers=-1), alone)
    assert 1 + helpers.call_count == expected


def test_workers_work_in_a_thread_that_outlives_the_main_one():
    code = """
import threading
def job():
    threading.main_thread().join()
    counts = ms.count_adjacent(np.ones((3000, 3000), bool), method="packed", workers=2)
    print(counts.min(), ms.survey("expert", 20_000, workers=2).bbbv.sum())
threading.Thread(target=job).start()
"""
    assert printed_by(code) == "3 20000"


def test_a_helper_passes_its_checkpoints_until_the_call_is_given_up():
    both_started = threading.Barrier(2, timeout=30)

    def task(item):
        both_started.wait()
        threads.checkpoint()
        return item

    assert threads.run(task, range(2), workers=2) == [0, 1]


def test_ctrl_c_stops_a_helper_in_the_middle_of_its_task():
    both_started, rounds = threading.Barrier(2, timeout=30), []
    mines = ms.random_mines("expert", size=50, rng=0)

    def task(item):
        both_started.wait()
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        for _ in range(50):
            rounds.append(ms.autoplay(mines, 0, 0))

    with pytest.raises(KeyboardInterrupt):
        threads.run(task, range(2), workers=2)
    assert len(rounds) < 25
    assert ms.autoplay([mines] * 2, 0, 0, workers=2).won.shape == (2, 50)  # the pool is still sound
