"""The real kernels against the host's results and errors."""

import sys

import numpy as np
import pytest

import minesweep_np as ms
from tests.cupy.plain import DTYPES, OnDevice, imported
from tests.helpers import BAD_CALLS, assert_same, board_with, random_clicks, serpentine, spiral

WIDTHS = 1, 2, 30, 31, 32, 33, 63, 64, 65, 97


def on_device(gpu, given):
    array = gpu.compiling.cupy.asarray(given)
    return array.view(OnDevice) if isinstance(array, np.ndarray) else array


def check(gpu, name, *arguments, **options):
    """With the arguments on the device, which must stay as they were."""
    cupy, there = gpu.compiling.cupy, [on_device(gpu, argument) for argument in arguments]
    before = np.array(arguments[0])
    expected = getattr(ms, name)(*arguments, **options)
    found = getattr(gpu, name)(*there, **options)
    assert isinstance(found, cupy.ndarray)
    assert_same(cupy.asnumpy(found), expected)
    assert_same(cupy.asnumpy(there[0]), before)


@pytest.mark.parametrize("most_swept_rows", [0, 64], ids=["regions", "sweeps where it can"])
@pytest.mark.parametrize("cols", WIDTHS)
def test_reveal(gpu, cols, most_swept_rows, rng, monkeypatch):
    monkeypatch.setattr(gpu.openings, "MOST_SWEPT_ROWS", most_swept_rows)
    for rows, density in (1, 0.05), (3, 0), (9, 0.04), (12, 0.09):
        check(gpu, "reveal", *random_clicks(rng, (4, rows, cols), density, shown=0.1))


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("cols", WIDTHS)
def test_capture(gpu, cols, connectivity, rng):
    for rows, density in (1, 0.5), (3, 0.3), (9, 0.45), (12, 0.62):
        walls = rng.random((3, rows, cols)) < density
        check(gpu, "capture_surrounded", walls, connectivity=connectivity)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_capture_joins_cells_across_the_end_of_a_word(gpu, connectivity):
    """Every way to open the six cells around the seam, with one way out, at its west or east."""
    walls = np.ones((2, 64, 5, 40), bool)
    walls[..., 1:4, 31:33] = (np.arange(64)[:, None] >> np.arange(6) & 1).reshape(64, 3, 2)
    walls[0, :, 2, :31] = walls[1, :, 2, 33:] = False
    check(gpu, "capture_surrounded", walls, connectivity=connectivity)


@pytest.mark.parametrize("shape", [(1, 1), (2, 1, 5), (2, 15, 3), (16, 2), (17, 33), (2, 35, 1)])
def test_count(gpu, shape, rng):
    check(gpu, "count_adjacent", rng.random(shape) < 0.4)


@pytest.mark.parametrize("maze", [spiral(70, 3), spiral(31, 3), serpentine(20, 31)])
def test_a_maze(gpu, maze):
    check(gpu, "reveal", maze, 0, 0)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_and_order(gpu, dtype, rng):
    boards, rows, cols = random_clicks(rng, (2, 2, 4, 5), 0.15, shown=0.2)
    mines = boards == ms.MINE
    given = {"b": mines, "u": np.zeros_like(boards)}.get(np.dtype(dtype).kind, boards)
    check(gpu, "reveal", np.asfortranarray(given, dtype), rows, cols)
    check(gpu, "count_adjacent", given.astype(dtype))
    check(gpu, "count_adjacent", np.asfortranarray(mines, dtype))


def test_true_may_be_any_byte(gpu, rng):
    mask = ((rng.random((6, 7)) < 0.4) * rng.integers(1, 256, (6, 7))).astype(np.uint8).view(bool)
    mask[0, 0] = False
    check(gpu, "reveal", mask, 0, 0)
    check(gpu, "count_adjacent", mask)
    check(gpu, "capture_surrounded", mask)


@pytest.mark.parametrize("shape", [(7, 4, 5), (2, 30, 5), (2, 13, 40), (0, 3, 3)])
def test_in_chunks_and_with_tall_boards_on_their_side(gpu, shape, rng, monkeypatch):
    monkeypatch.setattr(gpu.operations, "CHUNK_WORDS", 12)
    boards, rows, cols = random_clicks(rng, shape, 0.06)
    check(gpu, "reveal", boards, rows, cols)
    check(gpu, "count_adjacent", boards)
    check(gpu, "capture_surrounded", rng.random(shape) < 0.5)


def test_no_launch_has_many_more_words_than_a_chunk(plain, monkeypatch):
    monkeypatch.setattr(plain.operations, "CHUNK_WORDS", 20)
    for shape in (30, 3, 3), (100, 3):
        plain.reveal(np.zeros(shape, bool), 0, 0), plain.capture_surrounded(np.zeros(shape, bool))
    assert max(arguments[0] for _, arguments in plain.compiling.jit.launches) == 20


@pytest.mark.parametrize("row", [1, [0, 1, 1], np.uint64(1), np.array([[1], [0]], np.int8)])
def test_clicks_broadcast_from_the_host_or_the_device(gpu, row):
    boards = board_with({(..., 1, 3): -1}, (2, 3, 2, 4))
    check(gpu, "reveal", boards, row, 0)
    found = gpu.reveal(boards.tolist(), row, 0)
    assert_same(gpu.compiling.cupy.asnumpy(found), ms.reveal(boards.tolist(), row, 0))


MORE_BAD_CALLS = [
    ("reveal", board_with({(0, 0, 0): -1}, (2, 5, 5)), (0, [0, 5])),
    ("reveal", board_with({}, (2, 5, 5)), ([0, 5], 0)),
    ("reveal", board_with({}, (2, 5, 5)), ([-1, 0], 0)),
    ("reveal", board_with({}, (2, 5, 5)), (np.array([0, 2**64 - 1], np.uint64), 0)),
    ("reveal", board_with({}, (2, 5, 5)), ([0, 1, 2], 0)),
    ("reveal", board_with({}, (2, 5, 5)), ([True, False], 0)),
    ("reveal", board_with({(1, 2, 3, 4): -1}, (2, 3, 5, 5)), (3, 4)),
    ("reveal", board_with({}, (0, 5)), (0, 0)),
]


@pytest.mark.parametrize("are_clicks_there", [False, True])
@pytest.mark.parametrize(("name", "cells", "clicks"), BAD_CALLS + MORE_BAD_CALLS)
def test_errors_are_those_on_the_host(gpu, name, cells, clicks, are_clicks_there):
    here = [np.asarray(click) for click in clicks] if are_clicks_there else clicks
    there = [on_device(gpu, click) for click in clicks] if are_clicks_there else clicks
    with pytest.raises((ms.MinesweepError, TypeError)) as expected:
        getattr(ms, name)(cells, *here)
    with pytest.raises(expected.type) as found:
        getattr(gpu, name)(on_device(gpu, cells), *there)
    assert str(found.value) == str(expected.value)


@pytest.mark.parametrize("shape", [(3, 3), (2, 3, 3)])
def test_a_huge_click_is_off_the_board(gpu, shape):
    with pytest.raises(ms.ClickError, match=f"{10**30}, 0"):
        gpu.reveal(np.zeros(shape, bool), 10**30, 0)


def test_large_boards_again_and_again(real, rng):
    """Only many threads at once can show a race."""
    cupy = real.compiling.cupy
    board, row, col = random_clicks(rng, (4096, 4096), 0.05)
    calls = [
        ("reveal", board, row, col),
        ("reveal", serpentine(2049, 2049), 0, 0),
        ("reveal", *random_clicks(rng, (20_000, 24, 40), 0.08)),
        ("capture_surrounded", rng.random((4096, 4096)) < 0.41),
    ]
    for name, *arguments in calls:
        expected = cupy.asarray(getattr(ms, name)(*arguments, method="packed"))
        there = [cupy.asarray(argument) for argument in arguments]
        assert all(cupy.array_equal(getattr(real, name)(*there), expected) for _ in range(30))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(ImportError, match=r"minesweep_np\[cupy\]"), imported(plain=False):
        pass
