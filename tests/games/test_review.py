import copy
import json
import math
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import minesweep_np as ms
from minesweep_np.solver import reference
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import budget
from minesweep_np.solver.reasons import judging
from tests.games.test_records import PLAYED, STATE
from tests.helpers import drawn, peak_bytes, solved


def verdicts(game):
    return [(guess.move, guess.cell, guess.kind, round(guess.risk, 6)) for guess in ms.review(game)]


@pytest.mark.parametrize("chunk_cells", [100, 1 << 21])
def test_each_move_is_judged_from_the_view_before_it(chunk_cells, rng, monkeypatch):
    monkeypatch.setattr(judging, "CHUNK_CELLS", chunk_cells)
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
                better = ms.hint(view, 7).cell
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


@pytest.mark.parametrize(
    ("rule", "cell", "kind", "surviving"),
    [
        ("none", (0, 0), "forced", math.comb(5, 2) / math.comb(8, 2)),
        ("safe", (0, 1), "needless", math.comb(5, 2) / math.comb(7, 2)),
        ("zero", (0, 2), "needless", math.comb(5, 2) / math.comb(6, 2)),
    ],
)
def test_only_what_the_rule_protects_is_no_guess(rule, cell, kind, surviving):
    game = ms.Game((1, 8, 2), rule=rule, rng=0)
    game.flag(0, 7)
    hinted = ms.hint(game).cell
    game.reveal_cells(np.arange(8) < 3)
    assert verdicts(game) == [(1, cell, kind, round(1 - surviving, 6))]
    assert ms.review(game)[0].better == hinted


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
    monkeypatch.setattr(budget, "MOST_STATES", -1)
    first, last = ms.review(game)
    assert (first.kind, first.better, math.isnan(first.risk)) == ("unknown", None, True)
    assert "too tangled" in str(ms.show(first))
    assert (last.move, last.cell) == (1, (0, 7))


def test_memory_follows_the_guesses_and_not_the_moves(monkeypatch):
    monkeypatch.setattr(judging, "CHUNK_CELLS", 10 * 100**2)

    def scratch(moves):
        board = solved(np.tile(np.arange(100) % 5 == 2, (100, 1)))
        board[board > 0] = ms.HIDDEN  # each is plainly safe, beside a blank
        game = ms.Game.from_mines(board)
        for row, col in np.argwhere(board == ms.HIDDEN)[:moves]:
            game.reveal(row, col)
        assert len(game.history) == moves
        return peak_bytes(lambda: ms.review(game))

    assert scratch(400) < 1.5 * scratch(40)


def test_a_move_of_several_cells_is_judged_whole():
    game = ms.Game.from_mines([[0, 1, -1, 0, 0, 0, -1]])
    game.reveal_cells(np.array([[1, 0, 0, 0, 1, 0, 0]], bool))
    (guess,) = ms.review(game)
    assert (guess.cell, guess.cells) == ((0, 0), ((0, 0), (0, 4)))
    assert guess.risk == pytest.approx(1 - 1 / 2 * 3 / 4)


def test_a_chords_risk_is_the_share_of_listed_layouts_in_which_it_loses(rng):
    kinds = set()
    for mines in ms.random_mines((3, 4, 3), size=150, first_click=(1, 1), rng=rng):
        game = ms.Game.from_mines(mines, rule="safe")
        game.reveal(1, 1)
        view = game.view
        near = rng.permutation(np.argwhere(view[:3, :3] == ms.HIDDEN))
        if view[1, 1] < 1:
            continue
        opened = near[view[1, 1] :]
        for flag in near[: view[1, 1]]:
            game.flag(*flag)
        game.chord(1, 1)
        (guess,) = ms.review(game)
        loses = reference.layouts(view, 3)[:, *opened.T].any(axis=1)
        assert guess.risk == pytest.approx(loses.mean())
        assert "the same" not in str(guess)
        kinds.add(guess.kind)
    assert kinds == {"forced", "needless"}


def test_a_forced_chord_names_the_better_cell_and_its_risk():
    game = ms.Game.from_mines(drawn("... ... ..*"), rule="safe")
    game.reveal(1, 1), game.flag(0, 0), game.chord(1, 1)
    (guess,) = ms.review(game)
    assert f"at 88% risk. The solver would try {guess.better} alone, at 12%." in str(guess)


def test_a_move_that_must_lose_is_a_blunder_though_no_cell_of_it_is_certain():
    game = ms.Game.from_mines(drawn(".1*."))
    game.reveal_cells(np.array([[1, 0, 1, 0]], bool))
    (guess,) = ms.review(game)
    assert (guess.kind, guess.risk, guess.mine_reasons) == ("blunder", 1, ())
    assert "no layout of mines leaves all those cells safe" in str(guess)


def test_a_review_names_a_wrong_flag_and_proves_a_blunders_mine():
    game = ms.Game.from_mines(drawn(".... .... *..*"), rule="safe")
    game.reveal(0, 0), game.flag(2, 1), game.chord(1, 1)
    (guess,) = ms.review(game)
    assert (guess.kind, guess.cell, guess.wrong_flags) == ("blunder", (2, 0), ((2, 1),))
    assert (2, 0) in guess.mine_reasons[-1].mines
    assert f"{guess.mine_reasons[-1]} Your flag at (2, 1) is wrong." in str(guess)
    assert guess.to_dict()["wrong_flags"] == [[2, 1]]


def test_replacing_a_field_keeps_the_details():
    game = ms.Game.from_mines(drawn("..*.*"))
    game.reveal(0, 0), game.reveal(0, 2)
    guess = ms.review(game)[-1]
    (step,) = guess.mine_reasons
    assert (guess._replace(move=7).move, str(guess._replace(move=7))) == (7, str(guess))
    assert str(step._replace(safe=())) == str(step)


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


def kind_of(view, total, cell):
    risks = ms.mine_probabilities(view, total)
    if risks[cell] in (0, 1):
        return "blunder" if risks[cell] else "safe"
    return "forced" if risks[view == ms.HIDDEN].all() else "needless"


def careless(views, totals):
    noise = np.sin(np.arange(30).reshape(5, 6) * np.abs(views).sum(axis=(1, 2), keepdims=True))
    cost = np.where(views == ms.HIDDEN, ms.mine_probabilities(views, totals).round(6) + noise, 9)
    views[...] = 1  # they are the policy's own
    return np.divmod(cost.reshape(len(views), -1).argmin(axis=1), 6)


def test_evaluate_counts_what_judge_says_of_each_click():
    mines, expected = ms.random_mines((5, 6, 4), size=(2, 40), rule="none", rng=1), []
    endings, excesses = [], []
    for board in mines.reshape(-1, 5, 6):
        game, kinds, excess = ms.Game.from_mines(board), [], 0
        game.reveal(1, 1)
        while game.status is ms.Status.PLAYING:
            cell = tuple(np.concatenate(careless(game.view[None].copy(), 4)))
            kinds.append(kind_of(game.view, 4, cell))
            risks = ms.mine_probabilities(game.view, 4)
            least = risks[game.view == ms.HIDDEN].min()
            excess += risks[cell] - least
            verdict = ms.judge(game.view, 4, *cell)
            assert (verdict.kind, verdict.least_risk) == (kinds[-1], pytest.approx(least))
            game.reveal(*cell)
        counts = map(kinds.count, ("forced", "needless", "blunder"))
        expected.append([game.status is ms.Status.WON, len(kinds), *counts])
        endings.append("won" if game.status is ms.Status.WON else ["first", *kinds][-1])
        excesses.append(excess)
    assert np.any(expected, axis=0).all()
    assert set(endings) == {"won", "first", "forced", "needless", "blunder"}
    found = ms.evaluate(careless, mines, 1, 1)
    assert np.stack(found, axis=-1).tolist() == np.reshape(expected, (2, 40, 5)).tolist()
    assert found.ending.ravel().tolist() == endings
    assert found.excess_risk.ravel() == pytest.approx(excesses)
    assert found.win_rate == ms.WinRate(80, found.won.sum())


def test_a_policy_must_click_a_hidden_cell():
    with pytest.raises(ms.ClickError, match=r"policy clicked \(0, 0\) .* revealed already"):
        ms.evaluate(lambda views, totals: (0, 0), [[0, 1, 0]], 0, 0)
    with pytest.raises(TypeError, match="policy must be a function"):
        ms.evaluate("safest", [[0, 1, 0]], 0, 0)


def test_judge_takes_stacks_and_refuses_what_cannot_be_clicked(monkeypatch):
    kinds, risks = ms.judge([drawn(".1.."), drawn("K1.F"), drawn("F1..")], 1, 0, [3, 0, 0])
    assert (kinds.tolist(), risks.tolist()) == (["safe", "blunder", "needless"], [0, 1, 0.5])
    with pytest.raises(ms.ClickError, match=r"\(0, 1\) of board 1 is on a revealed cell"):
        ms.judge([drawn(".1.")] * 2, 1, 0, [0, 1])
    with pytest.raises(ms.ContradictionError):
        ms.judge(drawn("_.1"), 1, 0, 1)
    monkeypatch.setattr(integers, "MOST_BITS", 0)
    monkeypatch.setattr(budget, "MOST_STATES", -1)
    assert ms.judge(drawn(".1."), 1, 0, 0).kind == "unknown"


@pytest.mark.parametrize(("col", "guesses"), [(0, 0), (1, 1), (2, 1)])
def test_a_rule_on_given_mines_protects_a_first_click_that_keeps_it(col, guesses):
    game = ms.Game.from_mines(drawn("..*.."), rule="zero")
    game.reveal(0, col)
    assert len(ms.review(ms.Game.from_dict(game.to_dict()))) == guesses


def test_hints_and_guesses_as_json():
    game = ms.Game.from_mines(drawn("..*.*"))
    game.reveal(0, 0), game.reveal(0, 2)
    data = ms.review(game)[1].to_dict()
    assert data == json.loads(json.dumps(data))
    assert (data["cell"], data["kind"], data["view"]) == ([0, 2], "blunder", [[-2, 1, 0, 0, 0]])
    data = ms.hint(drawn(".12.1 ....1")).to_dict()
    assert (data["click"], data["risk"], data["wrong_flags"]) == ([0, 0], 0, [])
    assert [link["mines"] for link in data["reasons"][0]["links"]][:2] == [[[0, 0]], []]


def test_a_stored_verdict_and_evaluation_open():
    stored = (Path(__file__).parents[1] / "samples" / "verdicts-1.pickle").read_bytes()
    verdict, evaluation = pickle.loads(stored)
    assert (verdict.kind, verdict.risk, evaluation.blunders) == ("forced", 0.5, 1)
    assert verdict.least_risk is evaluation.ending is evaluation.excess_risk is None


def test_stored_results_keep_their_details():
    stored = (Path(__file__).parents[1] / "samples" / "verdicts-2.pickle").read_bytes()
    verdict, evaluation, guess = pickle.loads(stored)
    assert (verdict.least_risk, evaluation.ending, evaluation.excess_risk) == (0, "needless", 0.5)
    assert (guess.cells, guess.wrong_flags) == (((2, 0), (2, 2)), ((2, 1),))
    assert (2, 0) in guess.mine_reasons[-1].mines


def test_a_player_who_follows_hints_is_never_contradicted_and_learns_what_survived():
    endings = set()
    for seed in range(15):
        game = ms.Game((6, 6, 8), rng=seed)
        while game.status is ms.Status.PLAYING:
            game.reveal(*ms.hint(game).cell)
        for guess in ms.review(game):
            is_fatal = game.status is ms.Status.LOST and guess.move == len(game.history) - 1
            assert (guess.better, guess.hit) == (guess.cell, (guess.cell,) * is_fatal)
            endings.add(str(guess).rpartition(". ")[2])
    assert endings == {"You survived.", "You hit the mine."}


@pytest.mark.parametrize("col", [0, 1, 9])
def test_any_click_on_a_finished_game_is_over(col):
    verdict = ms.judge(
        [drawn("1.."), drawn("1F."), drawn("1!."), drawn("1!*")], [2, 2, 1, 2], 0, col
    )
    assert verdict.to_dict() == {"kind": ["over"] * 4, "risk": [None] * 4, "least_risk": [None] * 4}


def test_a_click_on_an_untouched_view_is_first_and_has_its_unprotected_risk():
    assert ms.judge(drawn("F..."), 1, 0, 2) == ("first", 0.25)


def test_clicks_that_cannot_be_made_are_invalid_unless_strict():
    views, cols = [drawn(".1.")] * 5, [0, 1, 3, -1, 10**30]
    kinds, risks = ms.judge(views, 1, 0, cols, strict=False)
    assert kinds.tolist() == ["forced", *["invalid"] * 4]
    assert np.isnan(risks).tolist() == [False, *[True] * 4]
    with pytest.raises(ms.ClickError, match=r"\(0, 3\) of board 1 is off the 1×3 board"):
        ms.judge(views[:2], 1, 0, [0, 3])


def test_an_invalid_click_loses_only_its_own_game():
    def policy(views, totals):
        return 0, np.where(totals == 1, 3, np.where(totals == 2, 0, -1))

    def leftmost(views, totals):  # beyond the first mine, and only if that is the only one
        return 0, np.where(totals == 1, 2 + (views[:, 0, 2:] == ms.HIDDEN).argmax(axis=1), 9)

    boards = [drawn("..*...."), drawn("..*..*."), drawn("..*.***")]
    found = ms.evaluate(policy, boards, 0, 0, strict=False)
    assert (found.ending.tolist(), found.clicks.tolist()) == (["invalid"] * 3, [2, 1, 1])
    found = ms.evaluate(leftmost, [drawn(".*..."), drawn(".*..*")], 0, 0, strict=False)
    assert (found.ending.tolist(), found.clicks.tolist()) == (["won", "invalid"], [2, 1])


def test_no_games_have_no_win_rate():
    rate = ms.evaluate(careless, np.zeros((0, 5, 6), bool), 0, 0).win_rate
    assert (repr(rate), rate.interval) == ("<WinRate of 0 games>", (0, 1))
    assert np.isnan([rate.rate, rate.stderr]).all()


def test_a_game_in_the_place_of_a_view_is_told_of_its_view():
    with pytest.raises(ms.BoardError, match=r"view is a Game, not an array; pass game\.view"):
        ms.judge(ms.Game("beginner"), 10, 0, 0)


@pytest.mark.parametrize("games", [1, 2, 3])
@pytest.mark.parametrize("form", [np.array, list, lambda actions: np.reshape(actions, (-1, 1))])
def test_flat_actions_are_refused_however_many_games_there_are(games, form):
    boards = [drawn("...*. ...*. ...*.")] * games
    with pytest.raises(TypeError, match=r"np\.divmod"):
        ms.evaluate(lambda views, totals: form([2] * len(views)), boards, 0, 4, strict=False)


def test_an_evaluation_prints_a_summary_and_makes_a_table():
    boards = [[drawn("..*."), drawn("...*"), drawn("...*")]]
    result = ms.evaluate(lambda views, totals: (0, 2), boards, 0, 0)
    assert repr(result).splitlines() == [
        "<Evaluation: won 66.67% of 3 games; 95% interval 20.77% to 93.85%",
        " ending: won 2, blunder 1",
        " a game: clicks 0.33, forced 0.00, needless 0.00, blunders 0.33, excess_risk 0.333>",
    ]
    table = pd.DataFrame(json.loads(json.dumps(result.to_dict())))
    assert table.iloc[0].tolist() == [False, 1, 0, 0, 1, "blunder", 1]
    assert (len(table), list(table)[-2:]) == (3, ["ending", "excess_risk"])
    assert repr(ms.evaluate(careless, np.zeros((0, 5, 6), bool), 0, 0)) == "<Evaluation of 0 games>"


def test_a_result_prints_its_short_details():
    game = ms.Game.from_mines(drawn("..*.*"))
    game.reveal(0, 0), game.reveal(0, 2)
    printed = repr(ms.review(game)[-1])
    assert "better=(0, 3), cells=((0, 2),), hit=((0, 2),)" in printed
    assert not {"chord", "mine_reasons"} & set(re.findall(r"\w+", printed))
    assert "least_risk=array([0.5, 0.5" in repr(ms.judge([drawn(".1.")] * 30, 1, 0, 0))
