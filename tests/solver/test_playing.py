import itertools
from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import playing, rules
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import budget
from minesweep_np.solver.guessing import STRATEGIES
from tests.helpers import assert_same, drawn, every_mask, serpentine


def play_by_hand(mines, strategy):
    """Whether `best_click` wins a `Game` from its corner, and its guesses."""
    game, guesses, total = ms.Game.from_mines(mines), 0, mines.sum()
    game.reveal(0, 0)
    while game.status is ms.Status.PLAYING:
        if not game.reveal_cells(ms.deduce(game.view, total).safe):
            game.reveal(*ms.best_click(game.view, total, strategy=strategy))
            guesses += 1
    return game.status is ms.Status.WON, guesses


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("level", "size"), [((7, 8, 13), 60), ("expert", 12), ((3, 40, 20), 12)])
def test_autoplay_makes_the_moves_that_best_click_makes_on_a_view(strategy, level, size):
    mines = ms.random_mines(level, size=size, first_click=(0, 0), rng=1)
    won, guesses = ms.autoplay(mines, 0, 0, strategy=strategy)
    assert list(zip(won, guesses, strict=True)) == [play_by_hand(one, strategy) for one in mines]
    assert 0 < won.sum() < size


def test_chunks_and_threads_change_no_game(rng, monkeypatch):
    clicks = rng.integers(9, size=(2, 6, 20))
    mines = ms.random_mines((9, 9, 16), first_click=tuple(clicks), rng=rng)
    expected = *ms.autoplay(mines, *clicks), ms.is_solvable(mines, *clicks)
    monkeypatch.setattr(playing, "CHUNK_CELLS", 3000)
    found = *ms.autoplay(mines, *clicks, workers=2), ms.is_solvable(mines, *clicks, workers=2)
    for one, other in zip(found, expected, strict=True):
        assert_same(one, other)


@pytest.mark.parametrize("shape", [(3, 4), (2, 6), (1, 8)])
def test_solvable_means_won_with_no_guess(shape):
    masks = every_mask(*shape)
    for click in (0, 0), (shape[0] // 2, 2):
        won, guesses = ms.autoplay(masks, *click, strategy="safest")
        assert_same(ms.is_solvable(masks, *click), won & (guesses == 0))
        assert not won[masks[:, *click]].any()


def test_the_total_can_make_a_board_solvable():
    assert ms.is_solvable(drawn("..*.."), 0, 0) is True
    assert ms.is_solvable(drawn("..*.*"), 0, 0) is False


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_past_the_limit_a_game_goes_on_from_local_evidence(strategy, monkeypatch):
    mines = ms.random_mines("beginner", size=60, first_click=(0, 0), rng=0)
    monkeypatch.setattr(integers, "MOST_BITS", 0)
    monkeypatch.setattr(budget, "MOST_STATES", -1)
    assert ms.autoplay(mines, 0, 0, strategy=strategy).won.mean() > 0.7
    with pytest.raises(ms.LimitError, match=r"board \d+ of mines"):
        ms.is_solvable(mines, 0, 0)


@pytest.mark.parametrize("mines", [serpentine(200, 200), np.zeros((1, 20_000), bool)])
def test_a_long_opening_takes_few_rounds(mines):
    with mock.patch.object(rules, "_apply", wraps=rules._apply) as cycle:
        ms.autoplay(mines, 0, 0)
    assert 0 < cycle.call_count < 20


def test_flooding_changes_no_game(monkeypatch):
    mines = ms.random_mines((70, 70, 600), size=40, first_click=(0, 0), rule="zero", rng=0)
    flooded = ms.autoplay(mines, 0, 0)
    monkeypatch.setattr(rules, "FLOODED_BITS", mines.size)
    assert np.array_equal(flooded, ms.autoplay(mines, 0, 0))


MINES = ms.random_mines((6, 8, 10), size=(5, 16), rng=0)


def first_hidden(views, totals, probabilities):
    assert views.min() in (ms.BLANK, ms.HIDDEN)
    assert ms.MINE not in views
    assert not ms.deduce(views, totals).safe.any()
    np.testing.assert_allclose(probabilities, ms.mine_probabilities(views, totals))
    return np.divmod((views == ms.HIDDEN).reshape(len(views), -1).argmax(axis=1), views.shape[2])


@pytest.mark.parametrize("strategy", ["safest", "strongest", first_hidden])
def test_turns_replay_the_games_of_autoplay(strategy, monkeypatch):
    monkeypatch.setattr(playing, "CHUNK_CELLS", 30 * 48)
    games, guesses = ms.GameBatch.from_mines(MINES.reshape(80, 6, 8)), np.zeros(80, int)
    games.reveal(1, 1)
    for turn in ms.autoplay_steps(MINES, 1, 1, strategy=strategy):
        assert turn.games.tolist() == np.flatnonzero(games.status == ms.Status.PLAYING).tolist()
        assert_same(turn.views, games.view[turn.games])
        np.testing.assert_allclose(turn.probabilities, ms.mine_probabilities(turn.views, 10))
        safe = ms.deduce(turn.views, 10).safe
        is_free = safe.any(axis=(1, 2))
        assert_same(turn.clicks[is_free], safe[is_free])
        assert (turn.clicks[~is_free].sum(axis=(1, 2)) == 1).all()
        clicks = np.zeros((80, 6, 8), bool)
        clicks[turn.games], guesses[turn.games] = turn.clicks, guesses[turn.games] + ~is_free
        games.reveal_cells(clicks)
        for array in turn:  # they are the caller's
            array[...] = 0
    outcome = ms.autoplay(MINES, 1, 1, strategy=strategy)
    assert_same(outcome.won.ravel(), games.status == ms.Status.WON)
    assert outcome.guesses.ravel().tolist() == guesses.tolist()


def test_bad_input_is_refused_at_the_call_and_no_games_have_no_turns():
    with pytest.raises(ms.ClickError):
        ms.autoplay_steps(MINES, 9, 9)
    assert not list(ms.autoplay_steps(MINES[:0], 0, 0))
    assert not list(ms.autoplay_steps([[1, 0]], 0, 0))


def test_past_the_limit_probabilities_are_nan(monkeypatch):
    monkeypatch.setattr(integers, "MOST_BITS", 0)
    monkeypatch.setattr(budget, "MOST_STATES", 0)
    seen = []

    def leftmost(views, totals, probabilities):
        seen.append(probabilities)
        return 0, 0

    (turn,) = ms.autoplay_steps([[1, 0, 0, 1]], 0, 1, strategy=leftmost)
    assert np.isnan([turn.probabilities, *seen]).all()
    assert len(seen) == 1


def raises_key_error(views, totals, probabilities):
    raise KeyError("mine")


@pytest.mark.parametrize(
    ("strategy", "error", "message"),
    [
        (lambda *_: (0, 1), ms.ClickError, "revealed already"),
        (lambda *_: (0, 3), ms.ClickError, "off the 1×3 board"),
        (lambda *_: ([0, 0], [0, 0]), ms.ClickError, "one a board"),
        (lambda *_: (0, 0.0), TypeError, "integer"),
        (lambda *_: None, TypeError, r"expected \(rows, cols\)"),
        (raises_key_error, KeyError, "mine"),
    ],
)
def test_a_strategys_faults_reach_the_caller(strategy, error, message):
    for call in (
        lambda: ms.autoplay([[1, 0, 0]], 0, 1, strategy=strategy),
        lambda: list(ms.autoplay_steps([[1, 0, 0]], 0, 1, strategy=strategy)),
        lambda: ms.best_click(drawn(".1."), 1, strategy=strategy),
        lambda: ms.win_rate((1, 3, 1), 5, first_click=(0, 1), strategy=strategy),
    ):
        with pytest.raises(error, match=message):
            call()


def test_past_the_limit_the_rules_still_find_the_safe_cells(monkeypatch):
    monkeypatch.setattr(integers, "MOST_BITS", 0)
    monkeypatch.setattr(budget, "MOST_STATES", -1)
    mines = ms.random_mines("expert", size=40, first_click=(8, 15), rule="zero", rng=0)
    turn = next(ms.autoplay_steps(mines, 8, 15))
    monkeypatch.undo()
    for view, clicks in zip(turn.views, turn.clicks, strict=True):
        steps = itertools.takewhile(lambda step: step.logic == ms.Logic.ONE, ms.explain(view))
        assert all(clicks[cell] for step in steps for cell in step.safe)
