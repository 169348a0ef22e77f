import copy
import json
import pickle
import sys

import pytest

import minesweep_np as ms
from tests.helpers import drawn


def send(widget, move, row=0, col=0):
    widget._handle_custom_msg({"move": move, "row": row, "col": col}, [])


def shown(widget):
    return " ".join(widget.get_state()["_position"]["rows"])


def test_the_page_gets_nothing_that_depends_on_hidden_mines():
    pages = []
    for picture in "..*.*.", "..*..*":
        widget = ms.play(ms.Game.from_mines(drawn(picture)))
        send(widget, "click")
        state, (data, _) = widget.get_state(), widget._repr_mimebundle_()
        del state["layout"], data["application/vnd.jupyter.widget-view+json"]  # random ids
        pages.append(json.dumps([state, data]))
    assert pages[0] == pages[1]
    assert "_1...." in pages[0]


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
