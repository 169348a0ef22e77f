"""Each method against the pure loop. Every timed result is checked against the loop's."""

import itertools
from functools import partial

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.kernels import loop

from . import workloads

pytestmark = pytest.mark.benchmark(max_time=0.5, min_rounds=3)

methods = pytest.mark.parametrize("method", ["loop", "ndimage", "packed"])

EXPECTED = {}


@pytest.fixture
def race(measure, method):
    def race(group, operation, *arguments):
        if group not in EXPECTED:
            EXPECTED[group] = operation(*arguments, method="loop")
        call = partial(operation, *arguments, method=method)
        found = measure(group, method, call, baseline=method == "loop")
        np.testing.assert_array_equal(found, EXPECTED[group], strict=True)

    return race


def grid(densities, headlines):
    """Every side, density and dtype. Without --full-grid, only the headlines run."""
    cases = [
        pytest.param(*case, marks=[] if case in headlines else pytest.mark.full_grid)
        for case in itertools.product([9, 64, 316], densities, ["int8", "int64"])
    ]
    return pytest.mark.parametrize(("side", "density", "dtype"), cases)


@methods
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


@methods
@pytest.mark.parametrize("held_as", EVERYDAY)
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


@methods
@pytest.mark.parametrize("click", ["a number", "a small opening"])
def test_where_the_loop_wins(measure, click, method):
    """On a board that is lists already, the loop neither checks nor copies it."""
    mines = workloads.random_mask((316, 316), 0.3)
    wanted = ms.count_adjacent(mines) == (1 if click == "a number" else 0)
    board = ms.as_board(mines)
    row, col = np.argwhere(wanted & ~mines)[100].tolist()
    if method == "loop":
        call = partial(loop.reveal_one, board.tolist(), row, col)
    else:
        call = partial(ms.reveal, board, row, col, method=method)
    found = measure(f"{click} in 316², loop on lists", method, call, baseline=method == "loop")
    np.testing.assert_array_equal(found, ms.reveal(board, row, col, method="loop"))
