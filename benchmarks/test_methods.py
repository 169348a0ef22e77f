"""Each method against the pure loop. Every timed result is checked against the loop's."""

import itertools
from functools import partial

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.kernels import loop

from . import workloads

METHODS = "loop", "ndimage", "packed"
# A solution that fails its check is never timed, which needs no warning of its own.
YOURS = [pytest.mark.yours, pytest.mark.filterwarnings("ignore:Benchmark fixture was not used")]
MOST_ROUNDS = 2000  # of a user's solution

methods = pytest.mark.parametrize("method", METHODS)
methods_and_yours = pytest.mark.parametrize(
    "method", [*METHODS, pytest.param("yours", marks=YOURS)]
)

EXPECTED = {}


@pytest.fixture
def race(measure, race_yours, method):
    def race(group, operation, *arguments):
        if group not in EXPECTED:
            EXPECTED[group] = operation(*arguments, method="loop")
        if method == "yours":
            race_yours(group, *arguments, EXPECTED[group])
            return
        call = partial(operation, *arguments, method=method)
        found = measure(group, method, call, baseline=method == "loop")
        np.testing.assert_array_equal(found, EXPECTED[group], strict=True)

    return race


@pytest.fixture
def race_yours(measure, solution, pytestconfig):
    """It may work in place, so each call gets a fresh copy, which is made off the clock."""

    def race_yours(group, board, row, col, expected):
        board = np.asarray(board)
        solution.check(board, row, col, expected)  # the first call may compile, or fill a cache
        seconds = solution.check(board, row, col, expected)
        affordable = int(float(pytestconfig.option.benchmark_max_time) / seconds)
        rounds = max(min(affordable, MOST_ROUNDS), pytestconfig.option.benchmark_min_rounds)

        def fresh_arguments():
            return (solution.copy(board), row, col), {}

        measure(group, "yours", solution.function, setup=fresh_arguments, rounds=rounds)

    return race_yours


def grid(densities, headlines):
    """Every side, density and dtype. Without --full-grid, only the headlines run."""
    cases = [
        pytest.param(*case, marks=[] if case in headlines else pytest.mark.full_grid)
        for case in itertools.product([9, 64, 316], densities, ["int8", "int64"])
    ]
    return pytest.mark.parametrize(("side", "density", "dtype"), cases)


@methods_and_yours
@grid([0.01, 0.05, 0.2], [(9, 0.2, "int8"), *((316, d, "int8") for d in (0.01, 0.05, 0.2))])
def test_reveal(race, side, density, dtype):
    board, row, col = workloads.square_board(side, density)
    race(f"reveal {side}², {density:.0%}, {dtype}", ms.reveal, board.astype(dtype), row, col)


EVERYDAY = {
    "np.array(rows)": lambda board: board.astype(np.int64),
    "a bool mask": lambda board: board == ms.MINE,
    "floats": lambda board: board.astype(float),
    "transposed": np.asfortranarray,
    "lists": np.ndarray.tolist,
}


FIRST_CALLS = [
    pytest.param(held_as, method, marks=YOURS if method == "yours" else [])
    for held_as in EVERYDAY
    for method in (METHODS if held_as in ("a bool mask", "floats") else (*METHODS, "yours"))
]


@pytest.mark.parametrize(("held_as", "method"), FIRST_CALLS)
def test_a_first_call(race, held_as):
    board, row, col = workloads.square_board(316, 0.05)
    race(f"reveal 316², 5%, {held_as}", ms.reveal, EVERYDAY[held_as](board), row, col)


@methods
@pytest.mark.parametrize("dtype", ["int8", pytest.param("int64", marks=pytest.mark.full_grid)])
def test_reveal_a_stack(race, dtype):
    boards, rows, cols = workloads.level_stack("expert", 1000)
    race(f"reveal 1,000 Expert boards, {dtype}", ms.reveal, boards.astype(dtype), rows, cols)


@methods
@grid([0.01, 0.2], [(9, 0.01, "int8"), (316, 0.2, "int8")])
def test_count(race, side, density, dtype):
    board = -workloads.random_mask((side, side), density).astype(dtype)
    race(f"count {side}², {density:.0%}, {dtype}", ms.count_adjacent, board)


@methods
@grid([0.2, 0.45], [(316, 0.2, "int8")])
def test_capture(race, side, density, dtype):
    walls = workloads.random_mask((side, side), density).astype(dtype)
    race(f"capture {side}², {density:.0%}, {dtype}", ms.capture_surrounded, walls)


@methods_and_yours
@pytest.mark.parametrize("click", ["a number", "a small opening"])
def test_where_the_loop_wins(measure, race_yours, click, method):
    """On a board that is lists already, the loop neither checks nor copies it."""
    mines = workloads.random_mask((316, 316), 0.3)
    wanted = ms.count_adjacent(mines) == (1 if click == "a number" else 0)
    board = ms.as_board(mines)
    row, col = np.argwhere(wanted & ~mines)[100].tolist()
    group, expected = f"{click} in 316², loop on lists", ms.reveal(board, row, col, method="loop")
    if method == "yours":
        race_yours(group, board, row, col, expected)
        return
    if method == "loop":
        call = partial(loop.reveal_one, board.tolist(), row, col)
    else:
        call = partial(ms.reveal, board, row, col, method=method)
    np.testing.assert_array_equal(measure(group, method, call, baseline=method == "loop"), expected)
