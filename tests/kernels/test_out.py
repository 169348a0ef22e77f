"""`out` is never scratch: a reveal writes each of its cells once, with its final value."""

import itertools

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.base import chunks
from tests.helpers import assert_same, random_clicks, stopped_at

UNWRITTEN = 77
BOARDS = {
    "a number": ((30, 30), 1),
    "an integer window": ((90, 90), 0.4),
    "bytes": ((90, 90), 0.03),
    "planes": ((520, 520), 0.03),
    "narrow": ((5000, 4), 0),
    "a stack": ((60, 16, 30), 0.1),
    "a stack's windows": ((3, 100, 100), 0.25),
}


@pytest.fixture(params=BOARDS.values(), ids=BOARDS)
def board(request, rng, monkeypatch):
    shape, density = request.param
    monkeypatch.setattr(chunks, "ALONE", chunks.Plan(1, int(np.prod(shape)) // 3))
    cells = -(rng.random(shape) < density).astype(np.int8)
    clear = 1 if density == 1 else 3
    cells[..., :clear, :clear] = 0
    return cells


@pytest.mark.parametrize("method", ["ndimage", "packed"])
def test_ctrl_c_leaves_each_cell_old_or_final(board, method):
    final = ms.reveal(board, 0, 0)
    for line in itertools.count(step=7):
        cells, out = board.copy(), np.full_like(board, UNWRITTEN)
        stopped = stopped_at(line, lambda c=cells: ms.reveal(c, 0, 0, method=method, out=c))
        stopped_at(line, lambda out=out: ms.reveal(board, 0, 0, method=method, out=out))
        assert ((cells == board) | (cells == final)).all()
        assert ((out == UNWRITTEN) | (out == final)).all()
        if not stopped:
            break
    assert line > 50
    assert_same(cells, final)


def test_ctrl_c_leaves_no_partial_count(rng):
    mines = rng.random((40, 40)) < 0.3
    final = ms.count_adjacent(mines)
    for line in itertools.count():
        out = np.full_like(final, UNWRITTEN)
        stopped = stopped_at(line, lambda o=out: ms.count_adjacent(mines, method="packed", out=o))
        assert ((out == UNWRITTEN) | (out == final)).all()
        if not stopped:
            break


@pytest.mark.parametrize("method", ["ndimage", "packed"])
@pytest.mark.parametrize("name", ["reveal", "reveal_cells", "count_adjacent"])
def test_input_and_out_may_be_two_maps_of_one_file(board, method, name, tmp_path):
    corner = np.zeros(board.shape[-2:], bool)
    corner[0, 0] = True
    operation = getattr(ms, name)
    clicks = {"reveal": (0, 0), "reveal_cells": (corner,), "count_adjacent": ()}[name]
    np.save(path := tmp_path / "board.npy", board)
    source, out = (np.load(path, mmap_mode=mode) for mode in ("r", "r+"))
    assert operation(source, *clicks, method=method, out=out) is out
    assert_same(np.array(out), operation(board, *clicks))


@pytest.mark.parametrize("dtype", [np.int8, ">i2"])
def test_counts_go_into_any_signed_out(method, dtype, rng):
    boards, _, _ = random_clicks(rng, (3, 5, 6), 0.3)
    for out in np.empty((3, 5, 6), dtype), np.empty((6, 5, 3), dtype).T:
        assert ms.count_adjacent(boards, method=method, out=out) is out
        assert (out == ms.count_adjacent(boards)).all()


@pytest.mark.parametrize("dtype", [np.int8, ">i8", float])
@pytest.mark.parametrize("mark", [1, -1])
def test_counts_read_any_layout_a_tile_at_a_time(board, dtype, mark):
    mines = board == ms.MINE
    cells = np.asfortranarray(mines * mark, dtype)
    assert_same(ms.count_adjacent(cells, method="packed"), ms.count_adjacent(mines))


def test_an_out_that_overlaps_itself_is_refused():
    board, memory = np.int8([[0, 0, -1]] * 2), np.zeros(12, np.int8)
    for strides in (1, 1), (2, 1), (0, 1), (4, 2):
        with pytest.raises(ms.BoardError, match="overlaps itself"):
            ms.reveal(board, 0, 0, out=np.ndarray((2, 3), np.int8, memory, 0, strides))
    interleaved = np.ndarray((2, 3), np.int8, memory, 0, (3, 2))
    assert ms.reveal(board, 0, 0, out=interleaved).tolist() == [[-2, 2, -1]] * 2
