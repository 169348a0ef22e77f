import itertools
import json
import pickle

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import assert_same

# Version 1: every later release must read these.
PLAYED = {
    "version": 1,
    "level": [1, 6, 2],
    "rule": "none",
    "rng": None,
    "start": ["..*.*1"],
    "moves": [{"flag": [1]}, {"reveal": [0, 1]}, {"flag": [2]}, {"reveal": [4]}],
    "view": ["_1F.!1"],
    "status": "lost",
}
STATE = {
    "bit_generator": "PCG64",
    "state": {"state": "7", "inc": "11"},
    "has_uint32": "0",
    "uinteger": "0",
}
UNDEALT = PLAYED | {
    "rule": "safe",
    "rng": STATE,
    "start": None,
    "moves": [],
    "view": ["......"],
    "status": "playing",
}


def resumed(game):
    return ms.Game.from_dict(json.loads(json.dumps(game.to_dict())))


# Version 2: the same.
CLICKED = {
    "version": 2,
    "level": [1, 6, 2],
    "rule": "safe",
    "rng": STATE | {"state": {"state": "9", "inc": "11"}},
    "laid_by": STATE,
    "start": ["..*.*."],
    "moves": [{"flag": [2]}, {"reveal": [1]}, {"chord": [1]}, {"reveal_cells": [3, 4]}],
    "view": ["_1F2!."],
    "status": "lost",
}


def test_saved_games_keep_their_form():
    game = ms.Game.from_dict(CLICKED)
    assert game.to_dict() == CLICKED | {"laid_by": None}  # which lays other mines than these
    assert [move.action for move in game.history] == ["flag", "reveal", "chord", "reveal_cells"]


def test_mines_that_the_generator_would_not_lay_again_outlast_an_undo():
    game = ms.Game.from_dict(CLICKED)
    while game.undo():
        pass
    game.reveal(0, 1)
    assert ms.to_text(game.board) == ".1*.*."


@pytest.mark.parametrize("undone", [False, True])
def test_a_saved_game_lays_the_same_board_after_an_undo_and_a_new_one_after_a_reset(undone):
    game = ms.Game("beginner", rng=1)
    game.flag(0, 0), game.reveal_cells(np.arange(81).reshape(9, 9) < 2)
    first = game.board == ms.MINE
    if undone:
        game.undo()
    game = resumed(game)
    if not undone:
        game.undo()
    assert not game.board.any()
    game.reveal(0, 1)
    assert_same(game.board == ms.MINE, first)
    game.reset(), game.reveal(0, 1)
    assert ((game.board == ms.MINE) != first).any()


def test_version_1_opens_with_every_undo_and_saves_again():
    for game in ms.Game.from_dict(PLAYED), resumed(ms.Game.from_dict(PLAYED)):
        assert game.history[1::2] == (("reveal_cells", ((0, 0), (0, 1))), ("reveal", ((0, 4),)))
        views = [ms.to_text(game.view)]
        while game.undo():
            views.append(ms.to_text(game.view))
        assert views == ["_1F.!1", "_1F..1", "_1...1", ".F...1", ".....1"]
    assert ms.Game.from_dict(UNDEALT).to_dict() == UNDEALT | {"version": 2, "laid_by": None}


def test_a_save_is_the_size_of_its_board_and_its_clicks():
    game = ms.Game((300, 300, 100), rule="zero", rng=0)
    assert game.reveal(5, 5) > 80_000
    assert len(json.dumps(game.to_dict())) < 2.1 * 300**2
    assert len(pickle.dumps(game)) < 2.1 * 300**2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"moves": [{"reveal": [2]}]}, "move 0 is a first click that breaks the rule"),
        ({"rule": "zero"}, "move 1 is a first click that breaks the rule"),
        ({"moves": [{"chord": [1]}]}, "move 0 cannot be played"),
        ({"moves": [{"reveal": [1]}] * 2}, "move 1 cannot be played"),
        ({"moves": [{"reveal": [0, 1]}]}, "move 0 is"),
        ({"moves": [{"undo": [1]}]}, "move 0 is"),
        ({"moves": []}, "no move that lays"),
        ({"start": None}, "move 1 cannot be played"),
        ({"rng": None}, 'but no "rng"'),
        ({"laid_by": {}}, '"laid_by" is not the state'),
        ({"start": ["..*..*"]}, "do not lead"),
    ],
)
def test_a_tampered_save_is_refused_with_the_cause(change, cause):
    with pytest.raises(ms.FormatError, match=cause):
        ms.Game.from_dict(CLICKED | change)


def test_any_game_resumes_with_its_whole_history(rng):
    endings = set()
    for seed in range(60):
        game = ms.Game((5, 6, 3), rng=seed)
        for move in rng.choice(["reveal", "flag", "chord", "undo"], rng.integers(12)):
            getattr(game, move)(*([] if move == "undo" else rng.integers(5, size=2)))
        again = resumed(game)
        endings.add(again.status)
        while True:
            assert (again.status, again.mines_left) == (game.status, game.mines_left)
            assert_same([again.view, again.board], [game.view, game.board])
            assert again.can_undo == game.can_undo
            if not (game.undo() and again.undo()):
                break
    assert endings == set(ms.Status)


@pytest.mark.parametrize("name", ["PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"])
def test_a_resumed_game_lays_the_same_mines_now_and_after_a_reset(name):
    game = ms.Game("expert", rule="zero", rng=getattr(np.random, name)(1))
    for _ in range(2):
        again = resumed(game)
        for twin in game, again:
            twin.reset()
            twin.reveal(5, 5)
        assert_same(again.board, game.board)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "version is 3"),
        ({"colour": 1}, "'colour' is unknown"),
        ({"level": [1, 6, 3]}, "not a start for this level"),
        ({"level": [1, 6, 2.5]}, "must be an integer"),
        ({"level": [30_000, 30_000, 1]}, "30000 strings"),
        ({"rule": "kind"}, "rule is 'kind'"),
        ({"start": ["..*.*2"]}, "mines around"),
        ({"start": ["..*?*1"]}, "1 strings of 6"),
        ({"start": None}, "neither"),
        ({"start": None, "rng": STATE}, "move 1 cannot be played"),
        ({"moves": [{"reveal": [0]}]}, "move 0 cannot be played"),
        ({"moves": [{"reveal": [6]}]}, "move 0 is"),
        ({"moves": [{"flag": [True]}]}, "move 0 is"),
        ({"status": "playing"}, "do not lead"),
        ({"view": ["_1..!1"]}, "do not lead"),
        ({"moves": [{"flag": [1, 2]}]}, "move 0 is"),
        ({"moves": [{"reveal": []}]}, "move 0 is"),
        ({"moves": [{"reveal": [-1]}]}, "move 0 is"),
        ({"moves": ()}, '"moves" must be a list'),
        ({"level": [1, 6]}, '"level" must be'),
        ({"version": True}, "version is True"),
        ({"start": ["..*.*"]}, "1 strings of 6"),
        ({"start": ["..*.*1"] * 2}, "1 strings of 6"),
        ({"rng": STATE}, "not a start for this level"),
        ({"rng": {"bit_generator": "seed"}}, "not the state"),
        ({"rng": STATE | {"state": {"state": "0", "inc": "0"}}}, "not the state"),
    ],
)
def test_anything_inconsistent_is_refused(change, cause):
    with pytest.raises(ms.FormatError, match=cause):
        ms.Game.from_dict(PLAYED | change)


def test_a_value_of_the_wrong_type_is_a_format_error():
    for saved in PLAYED, CLICKED:
        for key, value in itertools.product(saved, [1.5, "x", [[]], {"a": 1}, True]):
            with pytest.raises(ms.FormatError):
                ms.Game.from_dict(saved | {key: value})


def test_a_record_is_a_dict_with_every_key():
    with pytest.raises(ms.FormatError, match="expected a dict, not list"):
        ms.Game.from_dict([PLAYED])
    with pytest.raises(ms.FormatError, match="'view' is missing"):
        ms.Game.from_dict({key: value for key, value in PLAYED.items() if key != "view"})


@pytest.mark.parametrize("position", ["625", "-1"])
@pytest.mark.parametrize("name", ["MT19937", "Philox"])
def test_a_generator_may_not_point_outside_its_buffer(name, position):
    saved = ms.Game("beginner", rng=getattr(np.random, name)(1)).to_dict()
    if name == "MT19937":
        saved["rng"]["state"]["pos"] = position
    else:
        saved["rng"]["buffer_pos"] = position
    with pytest.raises(ms.FormatError, match="not the state"):
        ms.Game.from_dict(saved)


def test_a_generator_that_could_not_be_restored_is_not_saved():
    class Homemade(np.random.PCG64):
        pass

    with pytest.raises(ms.FormatError, match="generator is a Homemade"):
        ms.Game("beginner", rng=Homemade(1)).to_dict()


def test_a_save_names_a_first_click_that_its_moves_do_not_show():
    game = ms.Game((1, 6, 2), rng=1)
    game.reveal(0, 0)
    first = game.board
    assert "first_click" not in game.to_dict()
    game.undo(), game.reveal(0, 5)
    second = game.board
    assert game.to_dict()["first_click"] == [0, 0]
    for col, board in (5, second), (0, first):
        game = resumed(game)
        game.undo()
        game = resumed(game)
        game.reveal(0, col)
        assert_same(game.board, board)


def test_a_pinned_save_with_a_first_click_lays_what_it_did():
    undone = {"start": None, "moves": [], "view": ["......"], "status": "playing"}
    boards = []
    for col in 0, 5:
        game = ms.Game.from_dict(CLICKED | undone | {"first_click": [0, 0]})
        game.reveal(0, col)
        boards.append(ms.to_text(game.board == ms.MINE))
    assert boards == ["...**.", "..**.."]


@pytest.mark.parametrize(
    "damage",
    [{"first_click": [1, 0]}, {"first_click": "a"}, {"first_click": [0, 0], "laid_by": None}],
)
def test_a_bad_first_click_is_refused(damage):
    with pytest.raises(ms.FormatError, match='"first_click"'):
        ms.Game.from_dict(CLICKED | damage)


KEEPS_FLAGS = {
    "version": 2,
    "level": [1, 6, 1],
    "rule": "none",
    "keep_flags": True,
    "rng": None,
    "laid_by": None,
    "start": [".....*"],
    "moves": [{"flag": [2]}, {"reveal": [0]}],
    "view": ["__F..."],
    "status": "playing",
}


def test_a_saved_game_keeps_its_rule_for_flags():
    game = ms.Game.from_dict(KEEPS_FLAGS)
    for twin in game, pickle.loads(pickle.dumps(game)):
        assert (twin.keep_flags, twin.to_dict()) == (True, KEEPS_FLAGS)
    assert not ms.Game.from_dict(CLICKED).keep_flags
    with pytest.raises(ms.FormatError, match='"keep_flags" must be'):
        ms.Game.from_dict(KEEPS_FLAGS | {"keep_flags": "no"})
