import copy
import itertools
import json
import pickle
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import budget
from minesweep_np.widget import pacing
from minesweep_np.widget.pages import pages_of
from tests.helpers import drawn


def send(widget, move, row=0, col=0):
    widget._handle_custom_msg({"move": move, "row": row, "col": col}, [])


def scene(widget):
    return widget.get_state()["_position"]


def shown(widget):
    return " ".join(map("".join, scene(widget)["rows"]))


def test_the_page_gets_nothing_that_depends_on_hidden_mines():
    pages = []
    for picture in "..*.*.", "..*..*":
        widget = ms.play(ms.Game.from_mines(drawn(picture)))
        for move in "click", "odds", "hint":
            send(widget, move)
        with mock.patch("minesweep_np.widget.widget.display") as display:
            widget._ipython_display_()
            state = widget.get_state()
            widget.close()  # or its pacer would display a picture during a later test
        del state["layout"]  # it and the still picture have random ids
        pages.append(json.dumps([state, display.call_args.args]).replace(state["_still"], ""))
    assert pages[0] == pages[1]
    assert "_1...." in pages[0]


def test_the_review_key_acts_only_once_the_game_is_over():
    widget = ms.play(ms.Game.from_mines(drawn("..*.*.")))
    send(widget, "click")
    send(widget, "review")
    assert scene(widget)["pages"] == 0
    send(widget, "click", 0, 2)
    send(widget, "review")
    assert scene(widget)["pages"] > 0


def test_moves_in_python_show_but_those_of_copies_do_not():
    game = ms.Game.from_mines(drawn("..*."))
    widget = ms.play(game)
    assert widget.game is game
    for twin in copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game)):
        twin.reveal(0, 3)
    game.reveal(0, 0)
    assert shown(widget) == "_1.."
    widget.close()
    game.undo()
    assert shown(widget) == "_1.."


def test_a_new_game_deals_again_or_replays_given_mines():
    dealt, given = ms.play(ms.Game("expert", rng=0)), ms.play(ms.Game.from_mines(drawn("_.*.")))
    send(dealt, "click")
    first = dealt.game.board
    send(dealt, "new")
    assert set(shown(dealt)) == {".", " "}
    send(dealt, "click")
    assert (dealt.game.board != first).any()
    send(given, "click", 0, 2)
    send(given, "new")
    assert (shown(given), given.game.status) == ("_...", ms.Status.PLAYING)


@pytest.mark.parametrize("level", [(65, 64, 1), (1, 101, 1), (30_000, 30_000, 1)])
def test_a_board_too_large_to_click_points_to_show(level):
    with pytest.raises(ms.BoardError, match=r"too large to click.*show"):
        ms.play(level)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"minesweep_np\[notebook\]"):
        ms.play("beginner")


def test_a_hint_lasts_one_move_and_the_odds_until_they_are_switched_off():
    widget = ms.play(ms.Game.from_mines(drawn("..*.*.")))
    for move in "click", "odds", "hint":
        send(widget, move)
    assert scene(widget)["rows"] == [["_", "1", "100%", "33%", "33%", "33%"]]
    assert "is a guess" in scene(widget)["note"]
    assert scene(widget)["note"].endswith("its chance of a mine is 33%.")
    send(widget, "click", 0, 5)
    assert (scene(widget)["hint"], scene(widget)["rows"][0][3]) == (None, "0%")
    assert "chance that the cell is a mine" in scene(widget)["note"]
    send(widget, "odds")
    assert shown(widget) == "_1...1"


def test_there_are_no_odds_before_a_safe_first_click_or_past_the_limit(monkeypatch):
    widget = ms.play("expert", rule="no_guess")
    send(widget, "hint")
    assert scene(widget)["note"] == "Click (3, 3). The game's rule makes that first click safe."
    send(widget, "click")
    assert ms.is_solvable(widget.game.board, 0, 0)
    send(widget, "hint")
    assert scene(widget)["hint"]
    monkeypatch.setattr(integers, "MOST_BITS", 0)
    monkeypatch.setattr(budget, "MOST_STATES", -1)
    widget = ms.play(ms.Game.from_mines(drawn("*1.")))
    send(widget, "hint")
    assert "too tangled" in scene(widget)["note"]


def test_an_ending_shows_on_the_board():
    widget = ms.play(ms.Game.from_mines(drawn("*.*.*")))
    for move, col in ("flag", 0), ("flag", 1), ("click", 2):
        send(widget, move, 0, col)
    assert shown(widget) == "FX!.*"
    widget.game.reset()
    widget.game.reveal_cells(widget.game.board == 0)
    assert (shown(widget), scene(widget)["minesLeft"]) == ("*2*2*", widget.game.mines_left)


def test_every_move_is_answered_even_if_it_is_refused():
    widget = ms.play((2, 3, 1), rule="no_guess")
    with mock.patch.object(widget, "send") as answer:
        send(widget, "undo")
        send(widget, "click")
    assert answer.call_count == 2
    assert "all needed a guess" in scene(widget)["note"]


def test_a_board_points_to_from_mines():
    for board in drawn("... ... ..*"), [[0, -1]]:
        with pytest.raises(ms.BoardError, match=r"Game\.from_mines"):
            ms.play(board)


def test_a_widget_that_the_page_closes_stops_watching():
    widget = ms.play(game := ms.Game.from_mines(drawn("..*.")))
    widget.comm.handle_close({})
    game.reveal(0, 0)
    assert (shown(widget), game._engine.watchers) == ("....", [])


def test_a_finished_game_steps_through_its_guesses():
    widget = ms.play(ms.Game.from_mines(drawn("*1..*.")))
    send(widget, "click", 0, 5), send(widget, "click", 0, 0)
    notes = []
    for move in "hint", "back", "back":
        send(widget, move)
        notes.append(scene(widget)["note"][:12])
    assert notes == ["Guess 2 of 2", "Guess 1 of 2", "Guess 1 of 2"]
    assert scene(widget)["rows"] == [["50%", "1", "50%", "33%", "33%", "33%"]]
    assert scene(widget)["marks"]["clicked"] == [(0, 5)]
    send(widget, "close")
    assert shown(widget) == "!1..*1"
    send(widget, "undo")
    assert (shown(widget), scene(widget)["pages"]) == (".1...1", 0)


def test_a_game_with_no_guess_says_so():
    widget = ms.play((3, 3, 8))
    send(widget, "click"), send(widget, "hint")
    assert "was a guess" in scene(widget)["note"]


def test_a_review_shows_why_the_better_cell_was_safe():
    widget = ms.play(ms.Game.from_mines(drawn("1*1.*")))
    send(widget, "click", 0, 1), send(widget, "hint"), send(widget, "next")
    assert scene(widget)["note"].startswith("Why (0, 1) was a mine. The 1 at (0, 0)")
    send(widget, "next")
    assert scene(widget)["note"].startswith("Why (0, 3) was safe. Step 1 of 2")
    assert shown(widget) == "1.1.."


def test_the_odds_show_under_a_flag_that_is_not_proved():
    widget = ms.play(ms.Game.from_mines(drawn("1*.*.")))
    send(widget, "flag", 0, 1), send(widget, "flag", 0, 2), send(widget, "odds")
    assert (scene(widget)["rows"][0][1:3], scene(widget)["marks"]) == (
        ["F", "33%"],
        {"flag": [(0, 2)]},
    )


@pytest.mark.parametrize("on_a_thread", [False, True])
def test_a_loop_of_moves_sends_few_positions_and_then_the_last(on_a_thread, monkeypatch):
    """The pacer's thread sleeps until the loop is over, and this one never yields to a loop."""
    loop_is_over, still_is_drawn = threading.Event(), threading.Event()
    clock = SimpleNamespace(monotonic=lambda: next(seconds), sleep=lambda _: loop_is_over.wait())
    seconds = itertools.count()
    monkeypatch.setattr(pacing, "time", clock)
    widget, sent = ms.play("beginner"), []
    with mock.patch("minesweep_np.widget.widget.display") as display:
        widget._ipython_display_()
        display.side_effect = lambda *_, **__: still_is_drawn.set()
        widget.observe(sent.append, "_position")

        def loop():
            for move in range(3001):
                widget.game.flag(0, move // 3000)

        ThreadPoolExecutor().submit(loop).result() if on_a_thread else loop()
        assert (len(sent), shown(widget)[:3]) == (pacing.BURST, "...")
        loop_is_over.set()
        assert still_is_drawn.wait(60)
    assert (len(sent), shown(widget)[:3]) == (pacing.BURST + 1, ".F.")


def test_the_bundle_keeps_its_metadata_and_a_closed_widget_shows_its_picture():
    widget = ms.play("beginner")
    with mock.patch("minesweep_np.widget.widget.display") as display:
        widget._ipython_display_()
        assert display.call_args_list[0].kwargs["metadata"] == widget._repr_mimebundle_()[1]
        widget.close(), display.reset_mock(), widget._ipython_display_()
    (call,) = display.call_args_list
    assert "image/svg+xml" in call.args[0]


def test_redo_makes_every_kind_of_move_again_on_the_same_board():
    game = ms.Game((5, 5, 9), rng=3)
    game.reveal(1, 1)
    for mine in np.argwhere(game.board[:3, :3] == ms.MINE):
        game.flag(*mine)
    game.chord(1, 1), game.reveal_cells(game.board == ms.HIDDEN)
    history, board, widget = game.history, game.board, ms.play(game)
    assert {move.action for move in history} == {"reveal", "flag", "chord", "reveal_cells"}
    for _ in range(len(history) + 1):
        send(widget, "undo")
    assert (game.history, scene(widget)["marks"]["undone"]) == ((), ((1, 1),))
    for _ in range(len(history) + 1):
        send(widget, "redo")
    assert (game.history, game.board.tolist()) == (history, board.tolist())
    assert scene(widget)["marks"]["redone"] == history[-1].cells


def test_a_new_move_ends_what_can_be_redone():
    widget = ms.play(ms.Game.from_mines(drawn("..*.*")))
    send(widget, "flag", 0, 2), send(widget, "undo")
    assert scene(widget)["canRedo"]
    widget.game.flag(0, 4), send(widget, "redo")
    assert (shown(widget), scene(widget)["canRedo"]) == ("....F", False)


def test_undo_changes_nothing_inside_a_review():
    widget = ms.play(ms.Game.from_mines(drawn("1*1.*")))
    send(widget, "click", 0, 1), send(widget, "hint"), send(widget, "undo")
    assert (widget.game.status, scene(widget)["canUndo"]) == (ms.Status.LOST, False)


def test_a_finished_game_is_guarded_only_if_it_came_with_its_moves():
    game = ms.Game.from_mines(drawn("..*."))
    game.reveal(0, 2)
    widget = ms.play(game)
    asks = [scene(widget)["asksBeforeNew"]]
    for move in "undo", "new", "click":
        send(widget, move, 0, 2)
        asks.append(scene(widget)["asksBeforeNew"])
    assert asks == [True, True, False, False]


def test_a_review_crosses_out_a_wrong_flag_on_every_page():
    game = ms.Game.from_mines(drawn(".... .... *..*"), rule="safe")
    game.reveal(0, 0), game.flag(2, 1), game.chord(1, 1)
    widget = ms.play(game)
    for _ in range(3):
        send(widget, "hint")
        assert (scene(widget)["rows"][2][1], [*scene(widget)["marks"]["wrong"]]) == ("F", [(2, 1)])


def test_clicks_in_the_page_and_moves_on_a_thread_neither_deadlock_nor_get_lost():
    game = ms.Game((8, 40, 1))
    widget = ms.play(game)
    players = [
        threading.Thread(target=lambda: [game.flag(1, col) for col in range(40)], daemon=True),
        threading.Thread(
            target=lambda: [send(widget, "flag", 0, col) for col in range(40)], daemon=True
        ),
    ]
    game.watch(lambda game: time.sleep(0.001))  # so that each finds the other inside a move
    for player in players:
        player.start()
    for player in players:
        player.join(30)
        assert not player.is_alive()
    widget.close()
    assert shown(widget).count("F") == len(game.history) == 80


def replay(picture="..*.*..*", clicks=(0, 3, 6, 2)):
    game = ms.Game.from_mines(drawn(picture), rule="safe")
    for col in clicks:
        game.reveal(0, col)
    return game, game.history, ms.play(game)


@pytest.mark.parametrize("way_back", [["return"], ["undo", "undo"]])
def test_moves_that_are_tried_in_a_replay_leave_its_later_moves(way_back):
    game, history, widget = replay()
    assert scene(widget)["progress"] == "Move 4 of 4"
    for _ in range(3):
        send(widget, "undo")
    send(widget, "flag", 0, 2), game.reveal(0, 5)
    assert scene(widget)["progress"] == "Move 1 of 4, and 2 of your own"
    send(widget, "undo"), send(widget, "redo"), send(widget, "redo")
    assert shown(widget) == "_1F..1.."
    for move in way_back:
        send(widget, move)
    assert (scene(widget)["progress"], scene(widget)["canReturn"]) == ("Move 1 of 4", False)
    for _ in range(5):
        send(widget, "redo")
    assert game.history == history


def test_a_click_in_a_review_is_tried_where_the_guess_was_and_return_restores_the_game():
    game = ms.Game((4, 4, 5), rule="none", rng=2)
    widget = ms.play(game)
    send(widget, "click", 0, 0)
    send(widget, "click", *np.argwhere(game.board == ms.MINE)[0])
    history, view = game.history, game.view
    send(widget, "review"), send(widget, "click", 0, 0)  # which was open, so nothing is tried
    assert (game.history, scene(widget)["pages"] > 0) == (history, True)
    send(widget, "back"), send(widget, "click", 3, 3)  # which lays another board
    assert scene(widget)["progress"] == "Move 0 of 2, and 1 of your own"
    send(widget, "return")
    assert (game.history, game.view.tolist()) == (history, view.tolist())


def test_a_resumed_game_that_is_played_on_grows():
    _, _, widget = replay(clicks=[0])
    send(widget, "click", 0, 3)
    assert (scene(widget)["progress"], scene(widget)["canReturn"]) == ("Move 2 of 2", False)
    send(widget, "new")
    assert scene(widget)["progress"] == ""


def test_odds_do_not_toggle_in_a_finished_game():
    _, _, widget = replay()
    send(widget, "odds"), send(widget, "undo")
    assert not scene(widget)["odds"]


def test_a_review_has_pages_that_prove_a_wrong_flag():
    game = ms.Game.from_mines(drawn(".... .... *..*"), rule="safe")
    game.reveal(0, 0), game.flag(2, 1), game.chord(1, 1)
    assert any(page.text.startswith("Why (2, 1) had no mine.") for page in pages_of(game)[0])
