"""What each release pickled opens, and plays on."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.env import MinesweeperEnv, MinesweeperVectorEnv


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
    old, new = (ms.show(one, caption="") for one in (guess, ms.review(game)[1]))
    assert old._repr_svg_() == new._repr_svg_()


@pytest.fixture(
    params=sorted((Path(__file__).parent / "samples").glob("release-*.pickle")),
    ids=lambda path: path.stem,
)
def release(request):
    """What one release pickled, and what that release then made of it."""
    return pickle.loads(request.param.read_bytes())


def both_ways(stored):
    """As it was stored, and as it is stored again today."""
    return pickle.loads(stored), pickle.loads(pickle.dumps(pickle.loads(stored)))


def test_environments_go_on_as_they_would_have(release):
    for envs in both_ways(release["envs"]):
        for name, story in release["stories"].items():
            env = envs[name]
            if name == "unstarted":
                env.reset(seed=3)
            for step, expected in enumerate(story):
                is_vector = hasattr(env, "num_envs")
                found = env.step((np.arange(3) * 3 + step * 7) % 20 if is_vector else step * 7 % 20)
                assert [np.asarray(part).tolist() for part in found[:4]] == expected
                if not is_vector and (found[2] or found[3]):
                    env.reset()


def test_batches_go_on_as_they_would_have(release):
    for batch, given in both_ways(release["batches"]):
        batch.reveal(3, 4), given.reset()
        assert batch.board.tolist() == np.asarray(release["batch_boards"]).tolist()


def test_pictures_say_and_draw_what_they_did(release):
    for pictures in both_ways(release["pictures"]):
        assert [*map(str, pictures)] == release["texts"]
        assert all(picture._repr_svg_().startswith("<svg") for picture in pictures)


def test_a_positions_mines_become_known():
    stored = pickle.loads((Path(__file__).parent / "samples/release-258753c.pickle").read_bytes())
    position = pickle.loads(stored["position"])
    assert (type(position), ms.to_text(position.view), position.total) == (ms.Position, ".1K..", 2)


def test_a_chain_keeps_its_words_and_its_picture():
    stored = pickle.loads((Path(__file__).parent / "samples/release-258753c.pickle").read_bytes())
    view = ms.parse_position(".12.1\n....1").view
    old, new = pickle.loads(stored["chain"]), ms.hint(view)
    assert (old, str(old)) == (new, str(new))
    marks = [ms.show(view, highlight=one)._panels[0].marks for one in (old, new)]
    for name in "supposed mine", "if safe", "if mine":
        assert sorted(marks[0][name]) == sorted(marks[1][name]) != []


def test_a_pickle_names_no_private_class():
    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("minesweep_np"):
                named.add(name)
            return super().find_class(module, name)

    game, named = ms.Game.from_mines([[0, 0, -1, 0, -1]]), set()
    game.reveal(0, 0), game.reveal(0, 2)
    envs = [MinesweeperEnv(), MinesweeperVectorEnv(2)]
    for env in envs:
        env.reset(), env.step(env.action_space.sample())
    chain = ms.hint(ms.parse_position(".12.1\n....1").view)
    things = (
        game,
        ms.GameBatch("beginner", 2),
        ms.review(game),
        ms.show(*ms.review(game)[:1]),
        chain,
    )
    Noting(io.BytesIO(pickle.dumps([envs, things]))).load()
    assert named - set(ms.__all__) == {"MinesweeperEnv", "MinesweeperVectorEnv"}


def test_details_and_an_undone_first_click_keep_their_values():
    stored = pickle.loads((Path(__file__).parent / "samples/release-0.3.0.pickle").read_bytes())
    (step,), guess = pickle.loads(stored["chain"]).reasons, pickle.loads(stored["chord"])
    assert [str(link)[:4] for link in step.links] == ["Supp", "Then", "Then", "But "]
    assert (guess.chord, guess.trusted, guess.hit) == ((0, 0), ((0, 1),), ((1, 1),))
    assert (guess.cells, guess.wrong_flags, guess.flag_reasons) == (((1, 0), (1, 1)), (), ())
    game = ms.load_game(io.StringIO(stored["undone"]))
    game.reveal(0, 0)
    assert (game.board == ms.MINE).tolist() == stored["undone_mines"]


def test_a_game_that_keeps_flags_and_the_proof_of_its_flag_keep_their_values():
    kept = pickle.loads((Path(__file__).parent / "samples/keep-flags-1.pickle").read_bytes())
    game, (step,) = kept["game"], kept["guess"].flag_reasons
    assert (ms.to_text(game), game.keep_flags, game.player) == ("__F..!.*", True, "kept")
    assert str(step) == "The blank at (0, 1) has no mine beside it, so (0, 2) is safe."
