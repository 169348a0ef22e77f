import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import guessing, lookahead, reference
from minesweep_np.solver.counting import Odds, settle_and_count
from minesweep_np.solver.ranking import DEAD, NEVER, take_candidates
from tests.helpers import drawn
from tests.solver.positions import knowledge_of, small_stuck_views


def cases(*rows):
    params = [pytest.param(*row[1:], id=row[0]) for row in rows]
    return pytest.mark.parametrize(("position", "total", "click"), params)


@cases(
    ("the least risk", "2... ..2. ....", 3, (2, 0)),
    ("then the fewest unknown neighbours", "..... ..... ....1", 2, (0, 0)),
    ("never a certain mine", "1.2.. .12..", 3, (1, 0)),
)
def test_safest(position, total, click):
    assert ms.best_click(drawn(position), total, strategy="safest") == click


@cases(
    ("of equal risks, the best next click", "1.... .....", 3, (0, 4)),
    ("a little more risk, to free a cell", "2... ..2. ....", 3, (0, 3)),
    ("but not much more", "1.... ..2..", 3, (1, 0)),
)
def test_lookahead(position, total, click):
    assert ms.best_click(drawn(position), total, strategy="lookahead") == click


@cases(
    ("six candidates, and a bonus for progress", "1... .... ....", 3, (1, 3)),
    ("an unavoidable coin flip first", "1.... 1....", 3, (0, 1)),
    ("no dead cell, though it is safer", "1.2.. .12..", 3, (0, 4)),
    ("nor is one a way forward afterwards", "1.111 ..2.. ..... .....", 5, (3, 2)),
)
def test_strongest_before_the_endgame(position, total, click, monkeypatch):
    monkeypatch.setattr(guessing, "ENDGAME_LAYOUTS", 0)
    assert ms.best_click(drawn(position), total, strategy="strongest") == click


@cases(("a half rather than a third, which wins more", "1.... ....1", 3, (0, 2)))
def test_strongest_in_the_endgame(position, total, click):
    assert ms.best_click(drawn(position), total, strategy="strongest") == click


def test_past_the_limit_the_neediest_number_nearby_is_the_risk(monkeypatch):
    monkeypatch.setattr(lookahead, "_prospects", None)  # it would count again and again

    def guessed(position, total):
        known = knowledge_of(drawn(position))
        return guessing._guess(
            known, Odds.uncounted(1), np.array([total]), "lookahead", None
        ).tolist()

    assert guessed(".1.....", 2) == [6]  # the interior is 2 in 6
    assert guessed(".1.....", 4) == [0]  # and now 4 in 6
    assert guessed("_1.2.", 2) == [2]  # all look certain, but a guess is still an unknown cell


def test_dead_and_impossible_cells_are_never_close_candidates():
    cells, is_close = take_candidates(np.int32([[DEAD, 7, NEVER], [NEVER, DEAD, DEAD]]), 2)
    assert cells.tolist() == [[1, 0], [1, 2]]
    assert is_close.tolist() == [[True, False], [False, False]]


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
        found = lookahead.score_guesses(
            known, odds, totals, np.zeros_like(cells), cells, careful=False
        )
        expected = [plain_score(view, layouts, divmod(cell, known.cols)) for cell in cells]
        assert found == pytest.approx(expected)


def test_a_careful_score_halves_a_cell_that_can_show_only_one_number():
    known, totals = knowledge_of(drawn(".1.")), np.array([1])
    odds = settle_and_count(known, totals, strict=True)
    score = lookahead.score_guesses(known, odds, totals, np.array([0]), np.array([0]), careful=True)
    assert score == pytest.approx([0.5 * 1.02 / 2])


def test_a_careful_score_takes_the_next_risk_among_cells_that_tell_something(monkeypatch):
    known, totals = knowledge_of(drawn("__1.1_ __2.31 124... ......")), np.array([7])
    odds = settle_and_count(known, totals, strict=True)
    odds.mark_mines(known)

    def score():
        return lookahead.score_guesses(
            known, odds, totals, np.array([0]), np.array([3]), careful=True
        )

    assert score() == pytest.approx([0.15])
    monkeypatch.setattr(lookahead, "dead_cells", lambda known: 0 * known.unknown)
    assert score() == pytest.approx([0.2])  # the safest next cell is a dead one
