import re

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import questions
from minesweep_np.solver.counting.arrays import budget
from tests.helpers import drawn, peak_bytes
from tests.solver.positions import lattice


def test_flags_are_hidden_cells_unless_trusted():
    view = drawn("F1..")
    assert ms.mine_probabilities(view, 1).tolist() == [[0.5, 0, 0.5, 0]]
    assert ms.mine_probabilities(view, 1, trust_flags=True).tolist() == [[1, 0, 0, 0]]
    assert ms.deduce(view, trust_flags=True).safe.tolist() == [[False, False, True, False]]
    assert not ms.deduce(view, trust_flags=True).mines.any()
    with pytest.raises(ms.ContradictionError, match="its neighbours hold 2 to 2 mines"):
        ms.deduce(drawn("F1F"), trust_flags=True)
    assert ms.mine_probabilities(drawn("!2*.."), 3).tolist() == [[1, 0, 1, 0.5, 0.5]]


@pytest.mark.parametrize(
    ("view", "total", "message"),
    [
        (".3.", 2, "view has 3 at (0, 1), but its neighbours hold 0 to 2 mines"),
        ("K_.", 2, "view has 0 at (0, 1), but its neighbours hold 1 to 2 mines"),
        (".. 12", 1, "but it conflicts with the numbers near it"),
        (".1..", 3, "total is 3, but view fits totals from 1 to 2"),
        ("1.12. .3.4. .3..2 ....1", 6, "from 5 to 7, and 6 is not one of them"),
        ("K1", 0, "total is 0, but view fits only a total of 1"),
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
    assert ms.best_click(drawn("F1K1."), 1) == (0, 4)
    assert ms.best_click(drawn("F1K.."), 2) == (0, 0)
    assert ms.best_click(np.zeros((9, 9)), 10) == (0, 0)
    finished = drawn(".1_")
    assert finished[ms.best_click(finished, 1)] != ms.HIDDEN


def test_empty_and_bad_input():
    assert ms.mine_probabilities(np.zeros((0, 3, 3)), 1).shape == (0, 3, 3)
    assert ms.best_click(np.zeros((0, 3, 3)), 1)[0].shape == (0,)
    for error, message, call in [
        (ms.BoardError, "view has 9", lambda: ms.deduce([[9]])),
        (TypeError, "total is None", lambda: ms.mine_probabilities([[0]], None)),
        (ms.BoardError, "total has shape", lambda: ms.deduce([[[0]]], [0, 1])),
        (ValueError, "strategy is 'best'", lambda: ms.best_click([[0]], 0, strategy="best")),
        (ms.ClickError, "no cell", lambda: ms.best_click([[]], 0)),
    ]:
        with pytest.raises(error, match=message):
            call()


@pytest.mark.parametrize("ask", [ms.mine_probabilities, ms.deduce, ms.best_click, ms.explain])
@pytest.mark.parametrize("flag", ["False", 1, None])
def test_trust_flags_is_a_boolean(ask, flag):
    ask(drawn(".1F"), 1, trust_flags=np.True_)
    with pytest.raises(TypeError, match="trust_flags must be True or False"):
        ask(drawn(".1F"), 1, trust_flags=flag)


def test_best_click_may_trust_flags():
    assert ms.best_click([[ms.FLAG, 1, 0]], 1, trust_flags=True) == (0, 2)
    assert ms.best_click([[ms.FLAG, 1, 0]], 1) == (0, 0)


@pytest.mark.parametrize("ask", [ms.mine_probabilities, ms.best_click])
def test_a_missing_total_points_to_deduce(ask):
    with pytest.raises(TypeError, match="deduce"):
        ask(*ms.parse_position("?1?"))


def test_a_long_row_is_too_large_and_not_tangled(monkeypatch):
    monkeypatch.setattr("minesweep_np.solver.counting.arrays.budget.MOST_STATES", 500_000)
    with pytest.raises(ms.LimitError, match="too large"):
        ms.deduce(np.resize([0, 1], (1, 5001)))
