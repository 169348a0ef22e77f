import re
from functools import cache
from math import comb

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import questions, reference
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import budget
from tests.helpers import assert_same, drawn, peak_bytes
from tests.solver.positions import lattice, scattered, stuck


def assert_same_odds(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=0)
    assert_same(found == 1, expected == 1)


def exactly(view, total):
    return integers.probabilities(view, int(total), trust_flags=False)


@cache
def small_cases():
    """Views, half of them with a number or the total changed, and the layouts that fit."""
    rng, cases = np.random.default_rng(0), []
    for shape in [(3, 4), (2, 6), (1, 9), (4, 3), (1, 1)] * 30:
        mines, view = scattered(rng, shape, rng.uniform(0.1, 0.6), rng.uniform(0.2, 0.7))
        view[mines & (rng.random(shape) < 0.15)] = ms.MINE
        if rng.random() < 0.3:
            view.flat[rng.integers(view.size)] = rng.choice([-2, 1, 2, 3, 4, 8])
        total = int(mines.sum() + rng.choice([0, 0, 0, 1, -1]))
        cases.append((view, total, reference.layouts(view, total), reference.layouts(view)))
    return cases


def test_small_views_agree_with_brute_force(every_path):
    possible = 0
    for view, total, layouts, any_total in small_cases():
        for fits, given in (layouts, total), (any_total, None):
            if not len(fits):
                with pytest.raises(ms.ContradictionError):
                    ms.deduce(view, given)
                continue
            safe, mines = ms.deduce(view, given)
            assert_same(safe, ~fits.any(axis=0) & (view == 0))
            assert_same(mines, fits.all(axis=0) & (view == 0))
        if len(layouts):
            possible += 1
            assert_same_odds(
                ms.mine_probabilities(view, total), reference.mine_probabilities(view, total)
            )
        else:
            with pytest.raises(ms.ContradictionError):
                ms.mine_probabilities(view, total)
    assert 60 < possible < 120


@cache
def middling_cases():
    mines, views = scattered(np.random.default_rng(1), (25, 7, 33), 0.25, 0.2)
    played = stuck("expert", 30, seed=1)
    stacks = (views, mines.sum(axis=(1, 2))), (played, np.full(len(played), 99))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(integers, "MOST_STATES", 10**7)
        return [(*stack, np.array(list(map(exactly, *stack)))) for stack in stacks]


def test_a_stack_equals_its_positions_counted_on_integers(every_path):
    for views, totals, expected in middling_cases():
        found = ms.mine_probabilities(views, totals)
        assert_same_odds(found, expected)
        assert found.sum(axis=(1, 2)) == pytest.approx(totals, abs=1e-9)


def test_chunks_threads_and_leading_axes_change_nothing(monkeypatch):
    views, totals, expected = middling_cases()[0]
    clicks = [ms.best_click(*position) for position in zip(views, totals, strict=True)]
    monkeypatch.setattr(questions, "CHUNK_CELLS", 1000)
    square = np.asfortranarray(views.reshape(5, 5, 7, 33), np.int64), totals.reshape(5, 5)
    assert_same_odds(ms.mine_probabilities(*square, workers=2).reshape(views.shape), expected)
    assert list(zip(*map(np.ravel, ms.best_click(*square, workers=2)), strict=True)) == clicks


def test_a_stack_over_the_budget_is_split(monkeypatch):
    views, totals, expected = middling_cases()[1]
    monkeypatch.setattr(integers, "MOST_BITS", 0)
    monkeypatch.setattr("minesweep_np.solver.counting.arrays.sweep.STEP_COST", 0)
    monkeypatch.setattr(budget, "MOST_STATES", 2000)
    assert_same_odds(ms.mine_probabilities(views, totals), expected)


@pytest.mark.parametrize(("density", "shown"), [(0.2, 0.04), (0.02, 0.05), (0.9, 0.5), (0.3, 0.9)])
def test_a_large_board_agrees_with_exact_integers(density, shown, rng, monkeypatch):
    mines, view = scattered(rng, (70, 70), density, shown)
    monkeypatch.setattr(integers, "MOST_STATES", 10**7)
    assert_same_odds(ms.mine_probabilities(view, mines.sum()), exactly(view, mines.sum()))


def test_a_huge_board_has_no_false_certainty(rng):
    mines, view = scattered(rng, (600, 600), 0.2, 0.03)
    chances = ms.mine_probabilities(view, mines.sum())
    assert chances.sum() == pytest.approx(mines.sum(), rel=1e-10)
    forced = ms.deduce(view)
    assert_same(chances == 1, forced.mines)
    assert_same(chances == 0, forced.safe | (view != 0))
    assert mines[forced.mines].all()
    assert not mines[forced.safe].any()


def test_an_extreme_total_leaves_a_long_line_uncertain():
    # A line of 1s is met by every other cell between them, or by far more mines below them.
    view = np.zeros((1000, 1000), np.int8)
    view[0, 1:800:2] = 1
    for total in 201, view.size - 1800:
        chances = ms.mine_probabilities(view, total)
        assert chances.sum() == pytest.approx(total, rel=1e-10)
        assert ((chances > 0) & (chances < 1))[view == 0].all()


def test_the_total_reaches_the_interior_exactly():
    view = np.zeros((300, 300), np.int8)
    view[0, 0] = 1
    for total, interior in (1, 0), (view.size - 3, 1):
        chances = ms.mine_probabilities(view, total)
        assert (chances[2:] == interior).all()
        assert chances[1, 1] == pytest.approx(1 / 3)
    view = drawn(".1.1......")
    one, two = comb(5, 2), comb(5, 1)  # the middle cell, or both outer ones
    assert ms.mine_probabilities(view, 3)[0, 2] == one / (one + two)


def test_flags_are_hidden_cells_unless_trusted():
    view = drawn("F1..")
    assert ms.mine_probabilities(view, 1).tolist() == [[0.5, 0, 0.5, 0]]
    assert ms.mine_probabilities(view, 1, trust_flags=True).tolist() == [[1, 0, 0, 0]]
    assert ms.deduce(view, trust_flags=True).safe.tolist() == [[False, False, True, False]]
    assert ms.mine_probabilities(drawn("!2*.."), 3).tolist() == [[1, 0, 1, 0.5, 0.5]]


@pytest.mark.parametrize(
    ("view", "total", "message"),
    [
        (".3.", 2, "view has 3 at (0, 1), but its neighbours hold 0 to 2 mines"),
        ("*_.", 1, "view has 0 at (0, 1), but its neighbours hold 1 to 2 mines"),
        (".. 12", 1, "but it conflicts with the numbers near it"),
        (".1..", 3, "total is 3, but view fits totals from 1 to 2"),
        ("*1", 0, "total is 0, but view fits only a total of 1"),
        ("..", -1, "total is -1, but view fits totals from 0 to 2"),
        ("..", 10**30, "which no board can hold"),
    ],
)
def test_a_contradiction_is_named(view, total, message, every_path):
    for ask in ms.mine_probabilities, ms.deduce, ms.best_click:
        with pytest.raises(ms.ContradictionError, match=re.escape(message)):
            ask(drawn(view), total)


def test_a_contradiction_names_its_board(monkeypatch):
    monkeypatch.setattr(questions, "CHUNK_CELLS", 64)
    views = np.tile(drawn(".1."), (3, 4, 1, 1))
    with pytest.raises(ms.BoardError, match=r"total is 2, but board \(0, 3\) of view"):
        ms.mine_probabilities(views, [1, 1, 1, 2])
    views[2, 1, 0, 1] = 5
    with pytest.raises(ms.BoardError, match=r"5 at \(0, 1\) of board \(2, 1\)"):
        ms.deduce(views)


def test_the_limit_bounds_the_work_and_the_memory(monkeypatch):
    view, total = lattice(9, 20)
    views, spent, covers = np.zeros((50, *view.shape), np.int8), [], budget.Budget.covers
    views[37] = view

    def refused():
        with pytest.raises(ms.LimitError, match="board 37 of view"):
            ms.mine_probabilities(views, total)

    def counted(self, states):
        spent.append(states * (allowed := covers(self, states)))
        return allowed

    monkeypatch.setattr(budget.Budget, "covers", counted)
    assert peak_bytes(refused) < 600e6
    assert sum(spent) <= 2 * 1.25 * budget.MOST_STATES  # peak_bytes makes two calls


def test_a_lattice_within_the_limit():
    view, total = lattice(4, 12)
    chances = ms.mine_probabilities(view, total)
    assert chances == pytest.approx(chances[::-1, ::-1])
    assert chances[:3, :3].sum() == pytest.approx(3)


def test_the_best_click_is_safe_and_unflagged_if_it_can_be():
    assert ms.best_click(drawn("F1*1."), 1) == (0, 4)
    assert ms.best_click(drawn("F1*.."), 2) == (0, 0)
    assert ms.best_click(np.zeros((9, 9)), 10) == (0, 0)
    finished = drawn(".1_")
    assert finished[ms.best_click(finished, 1)] != ms.HIDDEN


def test_empty_and_bad_input():
    assert ms.mine_probabilities(np.zeros((0, 3, 3)), 1).shape == (0, 3, 3)
    assert ms.best_click(np.zeros((0, 3, 3)), 1)[0].shape == (0,)
    for error, message, call in [
        (ms.BoardError, "view has 9", lambda: ms.deduce([[9]])),
        (TypeError, "total must be an integer", lambda: ms.mine_probabilities([[0]], None)),
        (ms.BoardError, "total has shape", lambda: ms.deduce([[[0]]], [0, 1])),
        (ValueError, "strategy is 'best'", lambda: ms.best_click([[0]], 0, strategy="best")),
        (ms.ClickError, "no cell", lambda: ms.best_click([[]], 0)),
    ]:
        with pytest.raises(error, match=message):
            call()
