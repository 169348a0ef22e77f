import numpy as np
import pytest

import minesweep_np as ms


def grade_by_explaining(mines):
    """Take the steps that need no harder logic than has been used, or else the next easiest."""
    game, hardest = ms.Game.from_mines(mines), ms.Logic.ONE
    game.reveal(2, 2)
    while game.status is ms.Status.PLAYING:
        steps = ms.explain(game.view, mines.sum())
        if (first := next((i for i, step in enumerate(steps) if step.safe), None)) is None:
            return ms.Logic.GUESS
        hardest = max(hardest, *(step.logic for step in steps[: first + 1]))
        for cell in steps[first].safe:
            game.reveal(*cell)
    return hardest


@pytest.mark.parametrize("level", [(7, 7, 11), (5, 33, 26)])
def test_grades_agree_with_explanations(level, monkeypatch):
    mines = ms.random_mines(level, size=3000, first_click=(2, 2), rule="zero", rng=0)
    grades = ms.grade(mines, 2, 2, workers=2)
    assert grades.dtype == np.int8
    assert ((grades < ms.Logic.GUESS) == ms.is_solvable(mines, 2, 2)).all()
    for logic in ms.Logic:
        some = mines[grades == logic][:12]
        assert {grade_by_explaining(board) for board in some} == {logic}
        assert all(ms.grade(board, 2, 2) is logic for board in some)
    for bits in 0, 10**9:
        monkeypatch.setattr("minesweep_np.solver.rules.INTEGER_BITS", bits)
        assert (ms.grade(mines[:500], 2, 2) == grades[:500]).all()


def test_a_click_on_a_mine_is_luck_and_a_long_opening_is_easy():
    assert ms.grade([[1, 0]], 0, 0) is ms.Logic.GUESS
    assert ms.grade(np.zeros((1, 50_000), bool), 0, 0) is ms.Logic.ONE


def test_stacks_keep_their_leading_axes():
    assert ms.grade(np.zeros((2, 3, 4, 4)), 0, 0).shape == (2, 3)
    assert ms.grade(np.zeros((0, 4, 4)), 0, 0).shape == (0,)
    with pytest.raises(ms.ClickError):
        ms.grade([[0, 1]], 1, 0)


def test_a_board_past_the_limit_without_its_total_gets_no_grade(monkeypatch):
    def limited(known):
        return np.zeros(known.shape[0], bool), np.ones(known.shape[0], bool)

    monkeypatch.setattr("minesweep_np.solver.reasons.grading.step_by_counting", limited)
    with pytest.raises(ms.LimitError):
        ms.grade([[0, 0, 1, 0]], 0, 0)
