import math
from functools import cache

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import questions, reference
from tests.helpers import drawn, solved
from tests.solver.positions import scattered


def bare_search(view, total):
    """Every click in every order, with no pruning."""
    shown = solved(reference.layouts(view, total))[:, view == ms.HIDDEN].tolist()

    def after(alive, cell):
        numbers = {shown[layout][cell] for layout in alive} - {ms.MINE}
        return [tuple(i for i in alive if shown[i][cell] == number) for number in numbers]

    @cache
    def wins(alive):
        splits = (after(alive, cell) for cell in range(len(shown[0])))
        return max((sum(map(wins, parts)) for parts in splits if len(parts) > 1), default=1)

    chances, everything = np.full(view.shape, np.nan), range(len(shown))
    won = [sum(map(wins, after(everything, cell))) for cell in range(len(shown[0]))]
    chances[view == ms.HIDDEN] = np.divide(won, len(shown))
    return chances


def test_against_a_bare_search(rng):
    for _ in range(120):
        mines, view = scattered(rng, (3, 5), 0.27, 0.3)
        if (view == ms.HIDDEN).sum() < 13:
            expected = bare_search(view, mines.sum())
            np.testing.assert_allclose(ms.win_chances(view, mines.sum()), expected)


@pytest.mark.parametrize(("side", "total", "won"), [(3, 2, 23), (4, 3, 400), (4, 5, 1433)])
def test_the_known_counts_from_a_corner(side, total, won):
    chances = ms.win_chances(np.zeros((side, side), np.int8), total)
    assert chances[0, 0] * math.comb(side**2, total) == pytest.approx(won)


def test_the_size_of_the_board_does_not_matter():
    view = np.full((600, 600), ms.BLANK, np.int8)
    view[:2, :3], view[300, 300] = drawn("... 11_"), ms.HIDDEN
    chances = ms.win_chances(view, 1)
    assert (chances[0, :3].tolist(), chances[300, 300]) == ([0, 1, 1], 1)


def test_many_fronts_share_the_total():
    """Each holds one mine or two, and just one holds two. No click tells which."""
    view = np.tile(drawn(".1.1.!"), 30)
    chances = ms.win_chances(view, 61)
    assert chances[0, 2] == pytest.approx(1 / 30)
    assert chances[0, 0] == pytest.approx(1 / 30)


def test_flags_are_hidden_cells_unless_trusted():
    np.testing.assert_equal(ms.win_chances(drawn("F1."), 1), [[0.5, np.nan, 0.5]])
    np.testing.assert_equal(ms.win_chances(drawn("F1."), 1, trust_flags=True), [[0, np.nan, 1]])


def test_refusals(monkeypatch):
    with pytest.raises(ms.LimitError, match="over 6,000 layouts"):
        ms.win_chances(np.zeros((16, 30), np.int8), 99)
    with pytest.raises(ms.BoardError, match="expected one board"):
        ms.win_chances([drawn(".1.")], 1)
    monkeypatch.setattr(questions, "ANALYSIS_WORK", 100)
    with pytest.raises(ms.LimitError, match="too many ways"):
        ms.win_chances(np.zeros((3, 3), np.int8), 2)


def test_a_long_run_of_safe_cells_does_not_end_the_search():
    chances = ms.win_chances(np.zeros((1, 700), int), 1)
    assert chances[0, [0, 350, -1]].tolist() == [699 / 700] * 3  # only the first click can lose
