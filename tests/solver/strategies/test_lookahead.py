import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import reference, rules
from minesweep_np.solver.counting import settle_and_count
from minesweep_np.solver.strategies import lookahead
from tests.helpers import drawn
from tests.solver.positions import knowledge_of, small_stuck_views


def plain_score(view, layouts, cell):
    """The chance of surviving this click and the safest next one; 5% more if that is free."""
    survivors = layouts[~layouts[:, *cell]]
    shown = ms.count_adjacent(survivors)[:, *cell]
    others = view == ms.HIDDEN
    others[*cell] = False
    score = 0
    for number in set(shown):
        part = survivors[shown == number]
        risk = part.mean(axis=0)[others].min()
        score += len(part) / len(layouts) * (1.05 if risk in (0, 1) else 1 - risk)
    return score


def test_a_score_is_the_chance_of_surviving_two_clicks():
    for view, total in small_stuck_views()[::3]:
        known, totals, layouts = (
            knowledge_of(view),
            np.array([total]),
            reference.layouts(view, total),
        )
        odds = settle_and_count(known, totals, strict=True)
        odds.mark_mines(known)
        cells = np.flatnonzero(known.to_mask(known.unknown))
        found = lookahead.score(known, odds, totals, np.zeros_like(cells), cells, careful=False)
        expected = [plain_score(view, layouts, divmod(cell, known.cols)) for cell in cells]
        assert found == pytest.approx(expected)


def test_a_careful_score_halves_a_cell_that_can_show_only_one_number():
    known, totals = knowledge_of(drawn(".1.")), np.array([1])
    odds = settle_and_count(known, totals, strict=True)
    score = lookahead.score(known, odds, totals, np.array([0]), np.array([0]), careful=True)
    assert score == pytest.approx([0.5 * 1.02 / 2])


def test_a_careful_score_takes_the_next_risk_among_cells_that_tell_something(monkeypatch):
    known, totals = knowledge_of(drawn("__1.1_ __2.31 124... ......")), np.array([7])
    odds = settle_and_count(known, totals, strict=True)
    odds.mark_mines(known)

    def score():
        return lookahead.score(known, odds, totals, np.array([0]), np.array([3]), careful=True)

    assert score() == pytest.approx([0.15])
    monkeypatch.setattr(rules, "dead_cells", lambda known: 0 * known.unknown)
    assert score() == pytest.approx([0.2])  # the safest next cell is a dead one
