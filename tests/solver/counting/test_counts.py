"""Every way to count, against the reference and against exact integers."""

from functools import cache
from math import comb

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import questions, reference
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import budget, combine, sweep, tree
from minesweep_np.solver.counting.arrays.frontier import find_frontier
from minesweep_np.solver.counting.arrays.schedule import make_schedule
from minesweep_np.solver.knowledge import Knowledge
from tests.helpers import assert_same, drawn
from tests.solver.positions import scattered, stuck


def assert_same_odds(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=0)
    assert_same(found == 1, expected == 1)


def exactly(view, total):
    return integers.probabilities(view, int(total))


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


@pytest.mark.filterwarnings("ignore:view shows all its mines")  # some do, by chance
def test_small_views_agree_with_brute_force(every_path):
    possible = 0
    for view, total, layouts, any_total in small_cases():
        if ms.MINE in view:  # or it might be taken for a board
            view = np.where(view == ms.MINE, ms.EXPLODED, view).astype(np.int8)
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


def test_a_total_too_unlikely_for_floats_is_refused_and_not_estimated(monkeypatch):
    view = np.zeros((100, 100), np.int8)
    view[0, 1:99:2] = 1
    assert ms.mine_probabilities(view, 100).sum() == pytest.approx(100)
    monkeypatch.setattr(combine, "find_tilt", lambda *arguments: np.zeros(1))
    with pytest.raises(ms.LimitError):
        ms.mine_probabilities(view, 100)


def test_joining_components_counts_against_the_budget():
    level = tree.Ragged(np.ones(8), length=np.array([1, 1, 3, 3]), board=np.array([0, 0, 1, 1]))
    spent = budget.Budget(1)
    spent.left = 5
    with pytest.raises(budget.OverBudget) as over:
        tree.Pairing(level, spent)
    assert over.value.board == 1


def test_the_example_that_the_modules_follow():
    frontier = find_frontier(Knowledge.of_views(drawn(".1.1... .......")[None]))
    steps = make_schedule(frontier)
    assert (frontier.sizes[steps.group].tolist(), steps.slots.tolist()) == ([3, 2, 3], [2])
    sweeps = sweep.Sweeps(frontier, steps, budget.Budget(1))
    assert sweeps.counts.used.tolist() == [1, 2]
    assert np.exp(sweeps.counts.log_layouts) == pytest.approx([2, 9])
    left = combine.Leftovers(*np.array([[12], [4], [3]]))
    usage = combine.Usage.of(sweeps.counts, steps.board)
    whole = combine.join(sweeps.counts, usage, left, budget.Budget(1))
    assert [*whole.posterior, *np.exp(whole.layouts)] == pytest.approx([0.25, 0.75, 48])
    mines, _ = sweeps.backward(whole.posterior)
    assert mines[steps.group] == pytest.approx([0.75, 0.25, 0.75])
