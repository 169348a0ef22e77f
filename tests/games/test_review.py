import copy
import json
import math
import pickle

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import sweep
from minesweep_np.solver.reasons import guesses
from tests.games.test_records import PLAYED, STATE
from tests.helpers import drawn, peak_bytes, solved


def verdicts(game):
    return [(guess.move, guess.cell, guess.kind, round(guess.risk, 6)) for guess in ms.review(game)]


@pytest.mark.parametrize("chunk_cells", [100, 1 << 21])
def test_each_move_is_judged_from_the_view_before_it(chunk_cells, rng, monkeypatch):
    monkeypatch.setattr(guesses, "CHUNK_CELLS", chunk_cells)
    kinds = set()
    for _ in range(40):
        game, expected = ms.Game((5, 6, 7), rng=rng), []
        game.reveal(0, 0)
        while game.status is ms.Status.PLAYING:
            view = game.view
            risks = np.where(view == ms.HIDDEN, ms.mine_probabilities(view, 7), 9)
            cell = divmod(int((risks + 1.2 * rng.random(view.shape)).argmin()), 6)
            if risk := risks[cell]:
                kind = "blunder" if risk == 1 else "forced" if risks.all() else "needless"
                better = (
                    ms.best_click(view, 7, strategy="strongest")
                    if risks.all()
                    else ms.hint(view, 7).cell
                )
                expected.append((len(game.history), view, cell, pytest.approx(risk), kind, better))
            game.reveal(*cell)
        resumed = ms.Game.from_dict(json.loads(json.dumps(game.to_dict())))
        for guess, (move, view, *rest) in zip(ms.review(resumed), expected, strict=True):
            assert (guess.move, guess.view.tolist(), *guess[2:]) == (move, view.tolist(), *rest)
            assert str(pickle.loads(pickle.dumps(guess))) == str(guess)
            kinds.add(guess.kind)
    assert kinds == {"forced", "needless", "blunder"}


def test_a_chord_is_a_guess_unless_its_flags_are_proved():
    lucky, sure = (ms.Game.from_mines(drawn(board)) for board in ("*1...*", "1*1.*."))
    lucky.flag(0, 0), lucky.chord(0, 1)
    sure.flag(0, 1), sure.chord(0, 2)
    assert (verdicts(lucky), verdicts(sure)) == ([(1, (0, 2), "forced", 0.5)], [])


@pytest.mark.parametrize(("rule", "cell"), [("none", (0, 0)), ("safe", (0, 1)), ("zero", (0, 2))])
def test_only_what_the_rule_protects_is_no_guess(rule, cell):
    game = ms.Game((1, 8, 2), rule=rule, rng=0)
    game.flag(0, 7), game.reveal_cells(np.arange(8) < 3)
    assert verdicts(game) == [(1, cell, "forced", 0.25)]


def test_version_1_gets_no_verdict_on_a_click_that_it_did_not_keep():
    assert verdicts(ms.Game.from_dict(PLAYED)) == [(3, (0, 4), "blunder", 1)]
    first = {"rng": STATE, "rule": "safe", "start": ["..*.*."], "moves": [{"reveal": [1]}]}
    assert not verdicts(
        ms.Game.from_dict(PLAYED | first | {"view": [".1...."], "status": "playing"})
    )


def test_a_position_past_the_limit_is_unknown_and_the_review_goes_on(monkeypatch):
    game = ms.Game.from_mines(drawn("*1.*.*.."))
    game.reveal(0, 2), game.reveal(0, 7)
    monkeypatch.setattr(integers, "MOST_BITS", 0)
    monkeypatch.setattr(sweep, "MOST_STATES", -1)
    first, last = ms.review(game)
    assert (first.kind, first.better, math.isnan(first.risk)) == ("unknown", None, True)
    assert "too tangled" in str(ms.show(first))
    assert (last.move, last.cell) == (1, (0, 7))


def test_memory_follows_the_guesses_and_not_the_moves(monkeypatch):
    monkeypatch.setattr(guesses, "CHUNK_CELLS", 10 * 100**2)

    def scratch(moves):
        board = solved(np.tile(np.arange(100) % 5 == 2, (100, 1)))
        board[board > 0] = ms.HIDDEN  # each is plainly safe, beside a blank
        game = ms.Game.from_mines(board)
        for row, col in np.argwhere(board == ms.HIDDEN)[:moves]:
            game.reveal(row, col)
        assert len(game.history) == moves
        return peak_bytes(lambda: ms.review(game))

    assert scratch(400) < 1.5 * scratch(40)


def test_a_move_of_several_cells_is_judged_by_its_riskiest():
    game = ms.Game.from_mines([[0, 1, -1, 0, 0, 0, -1]])
    game.reveal_cells(np.array([[1, 0, 0, 0, 1, 0, 0]], bool))
    (guess,) = ms.review(game)
    assert (guess.cell, guess.risk) == ((0, 0), 0.5)


def test_guesses_are_whole_values():
    game = ms.Game.from_mines([[0, 0, -1, 0, -1]])
    game.reveal(0, 0), game.reveal(0, 2)
    first, last = guesses = ms.review(game)
    assert guesses == ms.review(game) == pickle.loads(pickle.dumps(guesses)) != guesses[::-1]
    assert last != last._replace(view=first.view)
    assert last._replace(risk=float("nan")) == last._replace(risk=float("nan"))
    assert np.array_equal(copy.copy(last).probabilities, ms.mine_probabilities(last.view, 2))
    with pytest.raises(AttributeError, match="a Guess does not change"):
        last.probabilities = None
