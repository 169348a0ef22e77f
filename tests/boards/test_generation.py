import hashlib
import math
import pickle
import re

import numpy as np
import pytest
from scipy import stats

import minesweep_np as ms
from minesweep_np.boards import generation
from tests.helpers import assert_same, every_mask

SIGNIFICANCE = 1e-4


def codes(masks):
    flat = masks.reshape(len(masks), -1)
    return flat @ (1 << np.arange(flat.shape[1]))


def assert_uniform(boards, mines, clear=np.s_[:0]):
    layouts = every_mask(*boards.shape[1:])
    allowed = (layouts.sum(axis=(1, 2)) == mines) & ~layouts[:, *np.index_exp[clear]].reshape(
        len(layouts), -1
    ).any(axis=1)
    seen = np.bincount(codes(boards), minlength=len(layouts))
    assert not seen[~allowed].any()
    assert stats.chisquare(seen[allowed]).pvalue > SIGNIFICANCE


@pytest.mark.parametrize("round_cost", [0, 10**9], ids=["Floyd", "shuffle"])
@pytest.mark.parametrize("mines", [2, 5])
@pytest.mark.parametrize(
    ("rule", "click", "clear"),
    [
        ("none", (1, 1), np.s_[:0]),
        ("safe", None, np.s_[:0]),
        ("safe", (1, 2), np.s_[1, 2]),
        ("safe", (2, 3), np.s_[2, 3]),
        ("zero", (0, 0), np.s_[:2, :2]),
        ("zero", (2, 1), np.s_[1:, :3]),
        ("zero", (2, 3), np.s_[1:, 2:]),
    ],
)
def test_every_allowed_layout_is_as_likely(round_cost, mines, rule, click, clear, monkeypatch):
    monkeypatch.setattr(generation, "ROUND_COST", round_cost)
    boards = ms.random_mines((3, 4, mines), size=40_000, first_click=click, rule=rule, rng=1)
    assert_uniform(boards, mines, clear)


def test_a_click_a_board_is_uniform_for_each_click(rng):
    rows, cols = rng.integers(3, size=60_000), rng.integers(4, size=60_000)
    boards = ms.random_mines((3, 4, 2), first_click=(rows, cols), rule="zero", rng=rng)
    for row, col in np.ndindex(3, 4):
        clear = np.s_[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
        assert_uniform(boards[(rows == row) & (cols == col)], 2, clear)


@pytest.mark.parametrize("sparse", [1, 50], ids=["choice", "coins"])
def test_the_samplers_for_large_boards_are_uniform(sparse, rng, monkeypatch):
    monkeypatch.setattr(generation, "LARGE_BOARD", 0)
    monkeypatch.setattr(generation, "SPARSE", sparse)
    assert_uniform(np.array([ms.random_mines((2, 3, 2), rng=rng) for _ in range(3000)]), 2)


@pytest.mark.parametrize(("click", "others"), [((0, 0), 476), ((8, 15), 471)])
def test_a_safe_first_click_on_expert_is_a_zero_as_often_as_it_should(click, others):
    boards = ms.random_mines("expert", size=100_000, first_click=click, rng=2)
    zeros = ms.count_adjacent(boards, method="packed")[:, *click] == 0
    exact = math.comb(others, 99) / math.comb(479, 99)
    assert stats.binomtest(int(zeros.sum()), len(zeros), exact).pvalue > SIGNIFICANCE


@pytest.mark.parametrize(
    ("level", "size"),
    [
        ((4096, 4096, 3_000_000), None),
        ((1000, 1000, 999_991), None),
        ((1000, 1000, 17), 2),
        ((5, 5, 16), (3, 700)),
        ((5, 5, 0), 3),
        ((16, 30, 99), (2, 9000)),
        ((1, 9, 4), 0),
    ],
)
def test_the_count_is_exact_and_the_click_clear(level, size):
    row = min(level[0] - 1, 2)
    mines = ms.random_mines(level, size=size, first_click=(row, 2), rule="zero", rng=0)
    assert mines.dtype == bool
    assert mines.shape == (*np.zeros(() if size is None else size).shape, *level[:2])
    assert (mines.sum(axis=(-2, -1)) == level[2]).all()
    assert not mines[..., 1:4, 1:4].any()


@pytest.mark.parametrize(
    ("level", "options", "digest"),
    [
        ("beginner", {}, "a89352badde8"),
        ("expert", {"size": 10_000, "first_click": (3, 3), "rule": "zero"}, "34469c2b5a5b"),
        ((300, 300, 20_000), {"first_click": (0, 0)}, "2b984aed9afe"),
        ((300, 300, 89_900), {}, "1ec0c15d901f"),
    ],
)
def test_a_seed_keeps_its_boards(level, options, digest):
    mines = ms.random_mines(level, rng=2024, **options)
    assert hashlib.sha256(mines).hexdigest()[:12] == digest


def test_a_generator_advances_and_a_seed_repeats():
    generator = np.random.default_rng(5)
    first, second = (ms.random_mines("expert", rng=generator) for _ in range(2))
    assert_same(first, ms.random_mines(ms.Level(16, 30, 99), rng=5))
    assert (first != second).any()


@pytest.mark.parametrize(
    "clicks", [([0, 1], [2, 0]), [(0, 2), (1, 0)], np.array([[0, 2], [1, 0]], np.uint8)]
)
def test_a_tuple_is_rows_and_cols_and_a_list_is_clicks(clicks):
    safe = ~ms.random_mines((2, 3, 5), first_click=clicks)
    assert np.argwhere(safe).tolist() == [[0, 0, 2], [1, 1, 0]]


@pytest.mark.parametrize(
    ("level", "options", "error", "message"),
    [
        ("hard", {}, ms.BoardError, "level is 'hard'; expected (rows, cols, mines) or one of"),
        ((9, 9), {}, ms.BoardError, "level is (9, 9)"),
        (9, {}, TypeError, "level is of type int"),
        ((9, 9, 1.5), {}, TypeError, "mines must be an integer"),
        ((0, 9, 0), {}, ms.BoardError, "at least one row"),
        ((3, 3, 10), {}, ms.BoardError, "holds 0 to 9"),
        ((3, 3, -1), {}, ms.BoardError, "holds 0 to 9"),
        ((2**16, 2**16, 1), {}, ms.BoardError, "at most 2**30"),
        ((3, 3, 9), {"first_click": (0, 0)}, ms.BoardError, "the 1 cell that rule 'safe'"),
        ((3, 3, 1), {"first_click": (1, 1), "rule": "zero"}, ms.BoardError, "the 9 cells"),
        ((3, 3, 1), {"rule": "zero"}, ms.BoardError, "needs a first_click"),
        ((3, 3, 1), {"rule": "kind"}, ValueError, "rule is 'kind'"),
        ((3, 3, 1), {"first_click": (3, 0), "rule": "none"}, ms.ClickError, "off the 3×3"),
        ((3, 3, 1), {"first_click": (0, -1)}, ms.ClickError, "off the 3×3"),
        ((3, 3, 1), {"first_click": 4}, TypeError, "first_click must be (row, col)"),
        ((3, 3, 1), {"first_click": [0, 0.5]}, TypeError, "col must be an integer"),
    ],
)
def test_what_cannot_be_laid_is_refused(level, options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        ms.random_mines(level, **options)
    with pytest.raises(error, match=re.escape(message)):
        ms.survey(level, 10**15, **options)


def test_a_bad_size_is_refused():
    with pytest.raises(ValueError, match="size is -1"):
        ms.random_mines("expert", size=-1)
    with pytest.raises(ms.ClickError, match="one a board"):
        ms.random_mines("expert", size=3, first_click=([0, 1], 0))


def test_a_level_is_a_tuple_that_pickles():
    assert pickle.loads(pickle.dumps(ms.Level(rows=2, cols=3, mines=1))) == (2, 3, 1)


def test_a_replaced_level_is_checked():
    assert ms.Level(9, 9, 10)._replace(mines=20) == (9, 9, 20)
    with pytest.raises(ms.BoardError, match="holds 0 to 81"):
        ms.Level(9, 9, 10)._replace(mines=999)


def test_a_stack_too_large_for_memory_is_refused_at_once():
    endless = np.broadcast_to(np.int8(0), (10**15, 9, 9))
    for call in [
        lambda: ms.random_mines("beginner", size=10**15),
        lambda: ms.random_mines("beginner", first_click=(endless[:, 0, 0], 0)),
        lambda: ms.reveal(endless, 0, 0),
        lambda: ms.board_stats(endless),
        lambda: ms.capture_surrounded(endless),
    ]:
        with pytest.raises(MemoryError, match="too large for memory"):
            call()
