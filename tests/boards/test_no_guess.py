import hashlib
from unittest import mock

import gymnasium
import numpy as np
import pytest
from scipy import stats

import minesweep_np as ms
from minesweep_np.boards import no_guess, repair
from minesweep_np.solver import rules
from tests.boards.test_generation import SIGNIFICANCE, codes
from tests.helpers import every_mask, printed_by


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
        "minesweep_np.env:Minesweeper-v1", 3, level=(8, 8, 14), rule="no_guess"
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


GRADES = [("no_guess_easy", 1), ("no_guess_medium", 2), ("no_guess_hard", 3)]


@pytest.mark.parametrize(("rule", "grade"), GRADES)
@pytest.mark.parametrize(
    ("level", "size"), [((9, 9, 10), 60), ((8, 33, 85), 30), ((16, 30, 230), 1)]
)
def test_graded_boards_have_just_their_grade(rule, grade, level, size, rng):
    rows, cols = rng.choice([0, 4, 7], (2, size))
    mines = ms.random_mines(level, first_click=(rows, cols), rule=rule, rng=rng)
    assert (ms.grade(mines, rows, cols) == grade).all()
    assert (mines.sum(axis=(1, 2)) == level[2]).all()
    assert not ms.count_adjacent(mines)[np.arange(size), rows, cols].any()
    assert len(np.unique(mines, axis=0)) == size


def test_a_large_board_is_repaired():
    mines = ms.random_mines((150, 150, 5600), first_click=(0, 0), rule="no_guess_medium", rng=0)
    assert ms.grade(mines, 0, 0) is ms.Logic.TWO


def test_repair_clumps_the_mines_only_a_little():
    options = {"size": 150, "first_click": (8, 15), "rule": "no_guess_easy", "rng": 0}
    mines = ms.random_mines((16, 30, 170), **options)
    assert ms.count_adjacent(mines)[mines].mean() < 3.2
    assert mines[..., [0, 1, 2, -3, -2, -1]].mean() / mines.mean() < 1.14


@pytest.mark.parametrize(
    ("rule", "digest"),
    [
        ("no_guess_easy", "f9024ad2fb81"),
        ("no_guess_medium", "f43504dc99d8"),
        ("no_guess_hard", "e181d6263e8f"),
    ],
)
def test_a_seed_keeps_its_graded_boards(rule, digest):
    mines = ms.random_mines("expert", size=3, first_click=(8, 15), rule=rule, rng=2026)
    assert hashlib.sha256(mines).hexdigest()[:12] == digest


def test_a_seed_keeps_boards_so_dense_that_mines_move_as_a_last_resort():
    mines = ms.random_mines((6, 6, 20), size=20, first_click=(2, 2), rule="no_guess_easy", rng=1)
    assert hashlib.sha256(mines).hexdigest()[:12] == "988827bfe646"


@pytest.mark.parametrize(("rule", "grade"), GRADES)
def test_graded_rules_work_wherever_a_rule_does(rule, grade):
    level = 9, 9, 20
    game = ms.Game.from_dict(ms.Game(level, rule=rule, rng=0).to_dict())
    envs = gymnasium.make_vec("minesweep_np.env:Minesweeper-v1", 3, level=level, rule=rule)
    envs.reset(seed=0)
    game.reveal(3, 4), envs.step([0, 0, 0])
    assert ms.grade(ms.Game.from_dict(game.to_dict()).board, 3, 4) == grade
    assert (ms.grade(envs.unwrapped.board, 0, 0) == grade).all()
    assert ms.win_rate(level, 10, rule=rule, rng=0).wins == 10


@pytest.mark.parametrize(
    ("level", "rule", "advice"),
    [
        ((9, 9, 0), "no_guess_hard", "more mines"),
        ((1, 30, 5), "no_guess_medium", "wider and taller"),
        ((2, 3, 1), "no_guess_easy", "wider and taller"),
        ((9, 9, 77), "no_guess_medium", "fewer mines"),
        ((5, 4097, 1), "no_guess_easy", "sides up to 4,096"),
        ((16, 30, 250), "no_guess", "no_guess_medium"),
    ],
)
def test_a_hopeless_request_says_what_to_change(level, rule, advice, monkeypatch):
    monkeypatch.setattr(no_guess, "MOST_WORK", 1_000_000)
    monkeypatch.setattr(no_guess, "MOST_FAILURES", 20)
    with pytest.raises(ms.LimitError, match=advice):
        ms.random_mines(level, size=5, first_click=(0, 0), rule=rule, rng=0)


@pytest.mark.parametrize(
    ("level", "rule", "share"),
    [
        ((1, 30, 5), "no_guess_hard", 1.5),
        ((1, 30, 5), "no_guess_medium", 1.5),
        ((9, 9, 77), "no_guess_medium", 1.5),
        ((9, 9, 0), "no_guess_hard", 0),
    ],
)
def test_a_hopeless_request_plays_no_more_than_its_allowance(level, rule, share, monkeypatch):
    monkeypatch.setattr(no_guess, "MOST_WORK", 10_000_000)
    costs, settle = [], rules.settle

    def counted(known, *arguments, **options):
        costs.append(repair.WORK_A_ROUND + np.prod(known.shape))
        return settle(known, *arguments, **options)

    monkeypatch.setattr(rules, "settle", counted)
    with pytest.raises(ms.LimitError):
        ms.random_mines(level, size=500, first_click=(0, 0), rule=rule, rng=0)
    assert sum(costs) <= share * no_guess.MOST_WORK


def test_a_front_that_will_never_cross_its_board_is_given_up_early():
    with (
        mock.patch.object(repair, "mend", wraps=repair.mend) as mend,
        pytest.raises(ms.LimitError, match="fewer mines"),
    ):
        ms.random_mines((1000, 1000, 470_000), first_click=(9, 9), rule="no_guess_easy", rng=1)
    assert mend.call_count <= 2 * repair.ROUNDS_A_CHECK


def test_a_seed_gives_the_same_boards_and_games_on_any_processor():
    from numpy._core._multiarray_umath import __cpu_dispatch__ as optional

    code = """
import hashlib
mines = ms.random_mines("expert", size=400, first_click=(5, 5), rule="no_guess_easy", rng=37)
games = ms.autoplay(mines[:100] & (np.arange(30) > 0), 0, 0, strategy="strongest").guesses
print(hashlib.sha1(mines).hexdigest(), games)
"""
    assert printed_by(code) == printed_by(code, NPY_DISABLE_CPU_FEATURES=" ".join(optional))
