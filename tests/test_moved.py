"""What the first release pickled opens, and plays on."""

import pickle
from pathlib import Path

import pytest

import minesweep_np as ms


@pytest.fixture
def kept():
    return pickle.loads((Path(__file__).parent / "samples" / "version-1.pickle").read_bytes())


def test_released_games_play_on(kept):
    game = kept["game"]
    assert ms.to_text(game.view).split() == ["_1F.", "_1.."]
    assert (game.undo(), game.mines_left, game.reveal(1, 2)) == (True, 1, 1)
    assert kept["undealt"].reveal(0, 0) == 1
    assert kept["batch"].reveal(0, 0).tolist() == [1, 0]
    assert kept["batch"].status.tolist() == [ms.Status.WON, ms.Status.LOST]
    assert kept["dealt_batch"].reveal(0, 0).tolist() == [1, 1]


def test_released_results_keep_their_values(kept):
    assert kept["level"] == ms.Level(8, 8, 10)
    assert kept["stats"] == ms.board_stats([[0, 0, 1, 0, 1, 0]])
    assert kept["survey"].mean("bbbv") == 3
    assert kept["steps"].result.tolist() == [[-2, 1, -1]]
    again = ms.show([[-2, 1, -1]], highlight=(0, 0), caption="kept")
    assert kept["picture"]._repr_svg_() == again._repr_svg_()


def test_reasons_and_turns_keep_their_values():
    kept = pickle.loads((Path(__file__).parent / "samples" / "reasons-1.pickle").read_bytes())
    assert kept["reason"] == (ms.Logic.ONE, ((0, 0),), (), ((0, 1),))
    assert str(kept["reason"]).endswith("so (0, 1) is a mine.")
    assert kept["turn"].probabilities.tolist() == [[[0.5, 0, 0.5]]]
    assert "number used" in kept["picture"]._repr_svg_()


def test_records_hints_and_guesses_keep_their_values():
    kept = pickle.loads((Path(__file__).parent / "samples" / "version-2.pickle").read_bytes())
    game, laid, guess = kept["game"], kept["laid"], kept["guess"]
    assert (ms.to_text(game.view).strip(), game.history[1]) == ("_1!.*", kept["move"])
    assert kept["move"] == ("flag", ((0, 2),))
    assert laid.board[1].tolist() == [-1, -1, 0, 0]
    assert (laid.undo(), laid.board.any(), laid.reveal(0, 0)) == (True, False, 1)
    assert laid.board[1].tolist() == [-1, -1, 0, 0]
    assert kept["hint"] == ((0, 3), 0.5, [], ())
    assert (guess.move, *guess[2:]) == (3, (0, 2), 1, "blunder", (0, 3))
    assert ms.show(guess)._repr_svg_() == ms.show(ms.review(game)[1])._repr_svg_()
