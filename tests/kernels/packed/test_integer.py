"""One small board at a time, on both sides of the threshold, against the loop and the stacks."""

from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.games import frames
from minesweep_np.kernels.packed import integer
from tests.helpers import assert_same, serpentine

SHAPES = [
    (1, 1),
    (1, 9),
    (7, 1),
    (2, 8),
    (9, 9),
    (16, 30),
    (32, 64),
    (33, 63),
    (1, 2048),
    (2048, 1),
]


def small_boards(shape, rng):
    return [rng.random(shape) < density for density in (0, 0.03, 0.1, 0.2, 0.6, 1)]


@pytest.mark.parametrize("shape", SHAPES)
def test_counts_in_every_dtype_and_order(shape, rng):
    for mines in small_boards(shape, rng):
        expected = ms.count_adjacent(mines, method="loop")
        forms = [mines, mines.astype(np.uint8), -mines.astype(">i4"), -mines.astype(float)]
        for form in [*forms, *map(np.asfortranarray, forms), mines[::-1].copy()[::-1]]:
            assert_same(counts := ms.count_adjacent(form, method="packed"), expected)
            assert counts.flags.writeable


@pytest.mark.parametrize("shape", SHAPES)
def test_statistics_are_those_of_a_stack(shape, rng):
    boards = small_boards(shape, rng)
    stack = ms.board_stats(boards)
    for mines, *expected in zip(boards, stack.bbbv, stack.openings, strict=True):
        for form in mines, -mines.T.astype(np.int64):
            assert ms.board_stats(form) == ms.BoardStats(*expected)
            assert type(ms.board_stats(form).bbbv) is int


@pytest.mark.parametrize("shape", SHAPES)
def test_a_games_clicks_show_what_the_loop_does(shape, rng):
    for mines in small_boards(shape, rng):
        game, clicks = ms.Game.from_mines(mines), (rng.random(shape) < 0.02) & ~mines
        game.reveal_cells(clicks)
        assert_same(game.board, ms.reveal_cells(mines, clicks, method="loop"))


def test_a_maze_outlasts_the_flood_and_goes_another_way():
    mines = serpentine(40, 48)
    assert integer.measure_small(mines) is None
    assert ms.board_stats(mines).openings == 1
    with mock.patch.object(frames, "_Regions", wraps=frames._Regions) as labelling:
        game = ms.Game.from_mines(mines)
        assert not labelling.called
        game.reveal(0, 0)
    assert labelling.call_count == 1
    assert_same(game.board, ms.reveal(mines, 0, 0, method="loop"))


@pytest.mark.parametrize("rule", ["none", "safe", "zero"])
@pytest.mark.parametrize("level", [(3, 4, 3), (1, 12, 0), (16, 30, 99), (9, 9, 72), (200, 200, 50)])
def test_one_board_is_laid_as_a_stack_of_one_is(level, rule):
    for click in (0, 0), (level[0] // 2, 1), (level[0] - 1, level[1] - 1), (level[0] - 1, 2):
        options = {"first_click": click, "rule": rule, "rng": 5}
        assert_same(ms.random_mines(level, **options), ms.random_mines(level, size=1, **options)[0])
