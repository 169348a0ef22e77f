from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import playing
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import budget
from minesweep_np.solver.rules import local, settling
from minesweep_np.solver.strategies import STRATEGIES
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
    with mock.patch.object(settling, "_apply", wraps=settling._apply) as cycle:
        ms.autoplay(mines, 0, 0)
    assert 0 < cycle.call_count < 20


def test_flooding_changes_no_game(monkeypatch):
    mines = ms.random_mines((70, 70, 600), size=40, first_click=(0, 0), rule="zero", rng=0)
    flooded = ms.autoplay(mines, 0, 0)
    monkeypatch.setattr(local, "FLOODED_BITS", mines.size)
    assert np.array_equal(flooded, ms.autoplay(mines, 0, 0))
