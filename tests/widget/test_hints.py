import pytest

import minesweep_np as ms
from minesweep_np.widget.hints import hints
from tests.helpers import drawn


def test_steps_lead_to_a_safe_cell_and_leave_out_proved_flags():
    game = ms.Game.from_mines(drawn("1*1.*."))
    first, second = hints(game)
    assert (first.click, first.numbers, first.settled) == ((0, 3), ((0, 0),), ((0, 1),))
    assert "Step 1 of 2" in first.text
    assert second.text.endswith("so (0, 3) is safe.")
    game.flag(0, 1)
    (only,) = hints(game)
    assert only.numbers == ((0, 2),)
    game.flag(0, 3)
    assert hints(game)[0].text.endswith("Your flag at (0, 3) is wrong.")


def test_the_shortest_proof_is_taken():
    assert hints(ms.Game.from_mines(drawn("1*1.*.. ....... ......_")))[0].numbers == ((2, 6),)


def test_a_flag_that_cannot_be_proved_is_not_trusted():
    game = ms.Game.from_mines(drawn("*1."))
    game.flag(0, 0)
    assert "is a guess" in hints(game)[0].text
    game.flag(0, 2)
    assert hints(game)[0].text.endswith("Take your flag off it first.")


def test_a_guess_says_why_it_is_not_the_safest():
    game = ms.Game("intermediate", rule="zero", rng=105)
    game.reveal(3, 3)
    while game.reveal_cells(ms.deduce(game.view, 40).safe):
        pass
    assert "is safer, at 13%" in hints(game)[0].text


@pytest.mark.parametrize("rule", ["no_guess", "no_guess_medium"])
@pytest.mark.parametrize("is_resumed", [False, True])
def test_hints_win_a_no_guess_game_whose_first_click_was_undone(rule, is_resumed):
    for seed in range(8):
        game = ms.Game((9, 9, 16), rule=rule, rng=seed)
        game.reveal(5, 6), game.undo()
        if is_resumed:
            game = ms.Game.from_dict(game.to_dict())
        game.reveal(2, 3)
        while game.status is ms.Status.PLAYING:
            assert "guess" not in (hint := hints(game)[0]).text
            assert game.reveal(*hint.click)
