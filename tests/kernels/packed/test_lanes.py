"""Eight boards to a byte, against the loop."""

from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.kernels import packed
from minesweep_np.kernels.packed import lanes
from tests.helpers import assert_same, peak_bytes, random_clicks, spiral

SHAPES = [(8, 9, 9), (15, 1, 13), (17, 13, 1), (9, 1, 1), (23, 7, 5), (3, 11, 16, 30), (41, 3, 3)]
FLOODS = {
    "rounds": {},
    "sweeps": {"LEAST_SWEPT_BYTES": 0, "SWEEPS_PER_CHECK": 1},
    "a round a check": {"ROUNDS_PER_CHECK": 1, "MOST_CHECKS": 99},
    "small pieces": {"TILE_CELLS": 100},
    "labelling": {"ROUNDS_PER_CHECK": 1, "MOST_CHECKS": 1},
}


@pytest.fixture(params=FLOODS)
def only_lanes(request, monkeypatch):
    """Each way to flood; and nothing else that could take a stack."""
    monkeypatch.setitem(packed.PLANE_CELLS, "lanes", 0)
    for other in "ndimage", "openings", "regions":
        monkeypatch.setattr(packed, other, None)
    for name, value in FLOODS[request.param].items():
        monkeypatch.setattr(lanes, name, value)


def assert_as_the_loop(operation, *args, **options):
    expected = operation(*args, method="loop", **options)
    assert_same(operation(*args, method="packed", **options), expected)


@pytest.mark.parametrize("shown", [0, 0.4])
@pytest.mark.parametrize("shape", SHAPES)
def test_reveal(shape, shown, only_lanes, rng):
    for density in 0.03, 0.15, 0.9:
        boards, rows, cols = random_clicks(rng, shape, density, shown)
        assert_as_the_loop(ms.reveal, boards, rows, cols)
        assert_as_the_loop(ms.reveal, boards.astype(np.int64)[::-1], rows[::-1], cols[::-1])
        clicks = (boards != ms.MINE) & (rng.random(shape) < 0.05)
        assert_as_the_loop(ms.reveal_cells, boards, clicks)


def test_every_count_in_every_lane(only_lanes):
    rings = np.arange(256)[:, None] >> np.arange(8) & 1
    mines = np.insert(rings, 4, 0, axis=1).reshape(-1, 3, 3).astype(bool)
    assert_as_the_loop(ms.reveal, np.tile(mines, (8, 1, 1)), 1, 1)


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("shape", SHAPES)
def test_capture(shape, connectivity, only_lanes, rng):
    for density in 0.3, 0.6:
        walls = rng.random(shape) < density
        assert_as_the_loop(ms.capture_surrounded, walls, connectivity=connectivity)
        odd_bytes = (walls * rng.integers(1, 256, shape)).astype(np.uint8).view(bool)
        captured = ms.capture_surrounded(odd_bytes, connectivity=connectivity, method="packed")
        assert_same(captured, ms.capture_surrounded(walls, connectivity=connectivity))


def test_a_maze_is_labelled_and_takes_no_round_for_each_cell(monkeypatch):
    walls = np.zeros((99, 41, 41), bool)
    walls[::7] = spiral(41, 1)
    expected, labelled = ms.capture_surrounded(walls), []
    label = lanes._flood_by_labelling

    def note_and_label(reached, cells, connectivity):
        labelled.append(cells.shape[1])
        return label(reached, cells, connectivity)

    monkeypatch.setattr(lanes, "_flood_by_labelling", note_and_label)
    assert_same(ms.capture_surrounded(walls, method="packed"), expected)
    assert len(labelled) == 1


def test_scratch_is_bounded_by_the_chunk(monkeypatch):
    monkeypatch.setattr(packed, "CHUNK_CELLS", 1 << 18)

    def scratch(length):
        boards = np.zeros((length, 16, 16), np.int8)
        return (
            peak_bytes(lambda: ms.reveal(boards, 0, 0, method="packed", out=boards.copy()))
            - boards.size
        )

    assert scratch(40_000) < 1.2 * scratch(4000)


@pytest.mark.parametrize("workers", [1, 2])
def test_only_a_thread_that_is_alone_sweeps(workers, rng, monkeypatch):
    monkeypatch.setattr("minesweep_np.base.inputs.options.count_cores", lambda: 2)
    monkeypatch.setattr(packed, "CHUNK_CELLS", 20_000)
    monkeypatch.setattr(lanes, "LEAST_SWEPT_BYTES", 0)
    boards, rows, cols = random_clicks(rng, (800, 9, 9), 0.1)
    with mock.patch.object(lanes, "_sweep", wraps=lanes._sweep) as sweep:
        assert_as_the_loop(ms.reveal, boards, rows, cols, workers=workers)
    assert sweep.called == (workers == 1)
