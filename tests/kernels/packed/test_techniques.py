"""Every technique and both sides of every threshold, against the loop."""

from unittest import mock

import numpy as np
import pytest
from scipy import ndimage

import minesweep_np as ms
from minesweep_np.base import chunks
from minesweep_np.bitplanes import labelling, planes
from minesweep_np.kernels import packed
from minesweep_np.kernels.packed import bytewise, integer, ladders, openings, regions
from minesweep_np.kernels.packed.ladders import ALL, FLOOD, GRAPH, INTEGER
from tests.helpers import assert_same, random_clicks, rings, serpentine, spiral

WORD_EDGES = [1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65]
STRIP_EDGES = [1, 2, 3, 4, 5, 7, 8, 9, 13, 26]

PLANES = {(packed, "PLANE_CELLS"): {"reveal": 0, "capture": 0, "label": 0, "lanes": np.inf}}


def climbing(technique, *sides):
    ladder = [(technique, side) for side in sides or [ALL]] if technique else []
    return {(packed, "ladder_for"): lambda *_: ladder}


WINDOWS = climbing(INTEGER, 3, 5, 9, 17, 33) | {
    (packed, "STACK_SHARE"): 0.9,
    (regions, "CRITICAL"): {4: -1, 8: -1},
    (regions, "REACH"): 0,
    (regions, "FRAME_SHARE"): 0.9,
}
ONLY_PLANES = climbing(None) | PLANES
SMALL_PIECES = {
    (chunks, "ALONE"): chunks.Plan(1, 200),
    (chunks, "TILE_CELLS"): 200,
    (chunks, "THREAD_FACTOR"): 1,
    (labelling, "BAND_TILES"): 0,
    (labelling, "LEAST_BAND_STRIPS"): 1,
}
BOARD_SETTINGS = {
    "the table": {},
    "integer": climbing(INTEGER),
    "integer windows": WINDOWS,
    "integer runs out": climbing(INTEGER) | {(integer, "MOST_ROUNDS"): 2},
    "strip flood": climbing(FLOOD),
    "strip flood windows": climbing(FLOOD, 3, 6, 11),
    "strip graph": climbing(GRAPH),
    "strip graph windows": climbing(GRAPH, 3, 6, 11),
    "planes": ONLY_PLANES,
    "long rows": ONLY_PLANES | SMALL_PIECES | {(planes, "LONG_ROW"): 0},
    "planes in pieces": ONLY_PLANES | SMALL_PIECES,
}
STACK_SETTINGS = {
    "windows": PLANES | WINDOWS,
    "windows in lanes": WINDOWS | {(packed, "PLANE_CELLS"): dict.fromkeys(packed.PLANE_CELLS, 0)},
    "long rows": PLANES | {(planes, "LONG_ROW"): 0},
    "labels": PLANES,
    "labels in pieces": PLANES | SMALL_PIECES,
    "chunks": PLANES | {(packed, "CHUNK_CELLS"): 900},
}


@pytest.fixture
def thresholds(request, monkeypatch):
    for (module, name), value in request.param.items():
        monkeypatch.setattr(module, name, value)


def under(settings):
    return pytest.mark.parametrize("thresholds", settings.values(), ids=settings, indirect=True)


def check_reveal(boards, rows, cols, workers=1, oracle="loop"):
    expected = ms.reveal(boards, rows, cols, method=oracle)
    assert_same(ms.reveal(boards, rows, cols, method="packed", workers=workers), expected)
    boards = boards.copy()
    ms.reveal(boards, rows, cols, method="packed", workers=workers, out=boards)
    assert_same(boards, expected)


def check_many_clicks(boards, rng, workers):
    clicks = (rng.random(boards.shape) < 0.02) & (boards != ms.MINE)
    expected = ms.reveal_cells(boards, clicks, method="loop")
    assert_same(ms.reveal_cells(boards, clicks, method="packed", workers=workers), expected)


def check_labels(mines, workers=1, oracle="loop"):
    expected = ms.label_openings(mines, method=oracle)
    found = ms.label_openings(mines, method="packed", workers=workers)
    assert_same(found.labels, expected.labels)
    assert np.array_equal(found.count, expected.count)


def check_counts_and_capture(mask, workers=1, oracle="loop"):
    options = {"method": "packed", "workers": workers}
    assert_same(ms.count_adjacent(mask, **options), ms.count_adjacent(mask, method=oracle))
    for connectivity in 4, 8:
        expected = ms.capture_surrounded(mask, connectivity=connectivity, method=oracle)
        assert_same(ms.capture_surrounded(mask, connectivity=connectivity, **options), expected)


@under(BOARD_SETTINGS)
def test_one_board(thresholds, rng):
    for rows in STRIP_EDGES:
        for cols in WORD_EDGES:
            for density, shown, workers in (0.04, 0, 1), (0.1, 0.3, 2):
                check_reveal(*random_clicks(rng, (rows, cols), density, shown), workers)


@under(STACK_SETTINGS)
def test_stacks(thresholds, rng):
    for rows in 1, 3, 4, 8, 26:
        for cols in WORD_EDGES:
            shape, workers = (9, rows, cols), 1 + cols % 2
            check_reveal(*random_clicks(rng, shape, 0.09, shown=rows % 2 / 3), workers)
            check_many_clicks(random_clicks(rng, shape, 0.09, rows % 2 / 3)[0], rng, workers)
            check_counts_and_capture(rng.random(shape) < 0.5, workers)
            check_labels(rng.random(shape) < 0.1, workers)


@under({name: BOARD_SETTINGS[name] for name in ("planes", "planes in pieces")})
def test_counts_capture_and_labels_on_one_board(thresholds, rng):
    for rows in STRIP_EDGES:
        for cols in WORD_EDGES:
            check_counts_and_capture(rng.random((rows, cols)) < 0.5, workers=1 + cols % 2)
            check_labels(rng.random((rows, cols)) < 0.1, workers=1 + cols % 2)


@under({"windows": PLANES | WINDOWS})
@pytest.mark.parametrize("density", [0.55, 0.7, 0.85])
def test_frames(thresholds, density, rng):
    for shape in [(40, 61), (3, 50, 33), (90, 24)] * 5:
        check_counts_and_capture(rng.random(shape) < density, oracle="ndimage")


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("length", [10, 60, 350])
def test_a_channel_through_dense_walls(turns, length, rng):
    walls = rng.random((600, 700)) < 0.75
    walls[300, :length] = False
    check_counts_and_capture(np.rot90(walls, turns), oracle="ndimage")


@pytest.mark.parametrize("shape", [(300, 400), (20, 120, 200), (3, 9000), (9000, 3)])
@pytest.mark.parametrize("shown", [0, 0.3])
def test_dense_boards_with_and_without_a_corridor(shape, shown, rng):
    check_reveal(*random_clicks(rng, shape, 0.16, shown), oracle="ndimage")
    boards, _, _ = random_clicks(rng, shape, 0.25, shown)
    boards[..., :3, :3] = 0
    boards.reshape(-1, *shape[-2:])[::2, :3] = 0
    check_reveal(boards, 1, 1, oracle="ndimage")


@pytest.mark.parametrize("shape", [(1000, 1000), (30, 200, 200)])
def test_a_small_opening_is_found_without_labelling_its_board(shape, rng):
    with mock.patch.object(openings, "reveal", wraps=openings.reveal) as on_planes:
        check_reveal(*random_clicks(rng, shape, 0.21), oracle="ndimage")
    assert sum(call.args[0].size for call in on_planes.call_args_list) < np.prod(shape) / 5


@under(BOARD_SETTINGS)
def test_mazes(thresholds):
    for mines in spiral(47, 3), rings(40, 3), serpentine(30, 70), serpentine(30, 70).T:
        check_reveal(ms.as_board(mines), 0, 0)


@under({"strip flood": climbing(FLOOD)})
@pytest.mark.parametrize(("side", "graphs"), [(30, 0), (200, 2)])
def test_only_a_long_maze_outlasts_the_strip_flood(thresholds, side, graphs):
    with mock.patch.object(bytewise, "keep_by_graph", wraps=bytewise.keep_by_graph) as graph:
        check_reveal(ms.as_board(spiral(side, 3)), 0, 0, oracle="ndimage")
    assert graph.call_count == graphs


@under(BOARD_SETTINGS)
@pytest.mark.parametrize(("down", "across", "openings"), [(3, 3, 1), (2, 3, 2), (3, 2, 2)])
def test_zeros_that_meet_only_at_a_corner_are_one_opening(thresholds, down, across, openings):
    for bend in range(2, 6):  # in each row of a strip
        mines = np.zeros((12, 10), bool)
        mines[: bend + 1, 3] = mines[bend + down :, 3 + across] = True
        assert ms.label_openings(mines).count == openings
        for board in ms.as_board([mines, mines[:, ::-1]]):
            check_reveal(board, 0, 0)
            check_reveal(board, 0, 9)


@under(STACK_SETTINGS | {"the table": {}})
def test_a_stack_of_mazes(thresholds):
    check_reveal(ms.as_board([spiral(47, 3), rings(47, 3), np.eye(47) > 1] * 3), 0, 0)
    check_counts_and_capture(np.array([spiral(31, 1), rings(31, 1)] * 4))


@pytest.mark.parametrize(
    ("shape", "density", "last"),
    [
        ((16, 30), 0, INTEGER),
        ((64, 64), 0, FLOOD),
        ((500, 500), 0.05, GRAPH),
        ((1100, 1100), 0.3, INTEGER),
        ((1100, 1100), 0.15, GRAPH),
        ((1100, 4100), 0.05, None),
    ],
)
def test_real_sizes_end_with_the_intended_technique(shape, density, last, rng):
    mines = rng.random(shape) < density
    row, col = shape[0] // 2, shape[1] // 2
    long = 70 if density < 0.2 else 1
    mines[row - 1 : row + 2, max(col - long, 0) : col + long + 1] = False
    tried = [None]

    def watched(*arguments):
        for step in ladders.ladder_for(*arguments):
            tried.append(step[0])
            yield step

    with mock.patch.object(packed, "ladder_for", watched):
        check_reveal(ms.as_board(mines), row, col, workers=2, oracle="ndimage")
    assert tried[-1] is last


def test_every_technique_has_a_place_in_the_table():
    rows = ladders.LADDERS.values()
    assert all([*row] == sorted({0, *row}) for row in rows)
    used = {technique for row in rows for ladder in row.values() for technique, _ in ladder}
    assert used == {INTEGER, FLOOD, GRAPH}


@pytest.mark.parametrize("shape", [(18000, 16, 30), (12, 255, 31), (12, 256, 31), (1300, 1700)])
def test_real_chunks_tiles_and_bands(shape, rng):
    check_reveal(*random_clicks(rng, shape, 0.09), workers=2, oracle="ndimage")
    check_counts_and_capture(rng.random(shape) < 0.4, workers=2, oracle="ndimage")
    check_labels(rng.random(shape) < 0.1, workers=2, oracle="ndimage")


@pytest.mark.parametrize(("smoothing", "frames"), [(0, 1), (5, 0)])
def test_a_frame_is_tried_on_noise_and_not_on_shapes(smoothing, frames, rng):
    heights = ndimage.gaussian_filter(rng.random((600, 700)), smoothing)
    walls = heights < np.quantile(heights, 0.75)
    with mock.patch.object(regions, "_capture_by_frame", wraps=regions._capture_by_frame) as frame:
        assert_same(ms.capture_surrounded(walls, method="packed"), ndimage.binary_fill_holes(walls))
    assert frame.call_count == frames
