import hashlib

import gymnasium
import numpy as np
import pytest
from scipy import stats

import minesweep_np as ms
from minesweep_np.boards import no_guess
from tests.boards.test_generation import SIGNIFICANCE, codes
from tests.helpers import every_mask


def test_every_solvable_layout_is_as_likely_for_each_click(rng):
    clicks = np.array([(0, 0), (2, 4), (0, 2)])[rng.integers(3, size=20_000)]
    boards = ms.random_mines((3, 5, 3), first_click=clicks, rule="no_guess", rng=rng)
    layouts = every_mask(3, 5)
    layouts = layouts[layouts.sum(axis=(1, 2)) == 3]
    for row, col in np.unique(clicks, axis=0):
        opening = layouts[~layouts[:, row, col] & (ms.count_adjacent(layouts)[:, row, col] == 0)]
        solvable = opening[ms.is_solvable(opening, row, col)]
        seen, counts = np.unique(
            codes(boards[(clicks == (row, col)).all(axis=1)]), return_counts=True
        )
        assert len(solvable) < len(opening)
        assert seen.tolist() == codes(solvable).tolist()
        assert stats.chisquare(counts).pvalue > SIGNIFICANCE


@pytest.mark.parametrize(("size", "digest"), [(None, "77d6101beb67"), (50, "05fd81d1f500")])
def test_a_seed_keeps_its_boards(size, digest):
    mines = ms.random_mines("expert", size=size, first_click=(8, 15), rule="no_guess", rng=2026)
    assert hashlib.sha256(mines).hexdigest()[:12] == digest


def test_the_rule_works_wherever_a_rule_does():
    game, games = ms.Game("expert", rule="no_guess"), ms.GameBatch("expert", 5, rule="no_guess")
    envs = gymnasium.make_vec(
        "minesweep_np.env:Minesweeper-v0", 3, level=(8, 8, 14), rule="no_guess"
    )
    envs.reset()
    game.reveal(3, 4), games.reveal(3, range(5)), envs.step([0, 0, 0])
    assert ms.is_solvable(game.board, 3, 4)
    assert ms.is_solvable(games.board, 3, range(5)).all()
    assert ms.is_solvable(envs.unwrapped.board, 0, 0).all()
    assert ms.survey("beginner", 50, first_click=(4, 4), rule="no_guess").openings[0] == 0


def test_a_level_that_always_needs_a_guess_is_refused_and_the_game_is_unchanged():
    game = ms.Game((2, 3, 1), rule="no_guess")
    with pytest.raises(ms.LimitError, match="all needed a guess"):
        game.reveal(0, 0)
    assert not game.board.any()
    with pytest.raises(ms.BoardError, match="'no_guess' needs a first_click"):
        ms.random_mines("expert", rule="no_guess")


def test_only_failures_in_a_row_end_the_search(monkeypatch):
    monkeypatch.setattr(no_guess, "ROUND_CELLS", 1)  # one board a round
    monkeypatch.setattr(no_guess, "MOST_FAILURES", 20)
    mines = ms.random_mines("beginner", size=40, first_click=(4, 4), rule="no_guess", rng=0)
    assert ms.is_solvable(mines, 4, 4).all()
