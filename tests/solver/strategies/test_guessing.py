"""Each rule, on a position where leaving it out would change the click."""

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver.counting import Odds
from minesweep_np.solver.strategies import guessing
from tests.helpers import drawn
from tests.solver.positions import knowledge_of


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
    monkeypatch.setattr(guessing.lookahead, "_prospects", None)  # it would count again and again

    def guessed(position, total):
        known = knowledge_of(drawn(position))
        return guessing._guess(
            known, Odds.uncounted(1), np.array([total]), "lookahead", None
        ).tolist()

    assert guessed(".1.....", 2) == [6]  # the interior is 2 in 6
    assert guessed(".1.....", 4) == [0]  # and now 4 in 6
    assert guessed("_1.2.", 2) == [2]  # all look certain, but a guess is still an unknown cell
