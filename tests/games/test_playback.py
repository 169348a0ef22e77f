"""Whole games, written in every format, come back move for move; and what is wrong is refused."""

import io
import json
from functools import partial

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import drawn
from tests.replay_writers import Played, avf, evf, rawvf, rmv

# Each way to chord, as the events on the number. Before a chord, a right press sets no flag.
CHORDS = ["mc mr", "lc rc lr rr", "lc rc rr lr", "rc lc lr rr", "rc lc rr lr"]
SUPER_CLICK = partial(rawvf, size=64, header="SuperClick: On\n")
# The format, its writer, whether it has question marks, and its own ways to chord.
CLIENTS = {
    "rawvf": ("rawvf", rawvf, True, ["sc lr"]),
    "rawvf, large cells": ("rawvf", SUPER_CLICK, True, ["lc lr"]),
    "avf": ("avf", avf, True, ["sc lr"]),
    **{f"rmv {n}": ("rmv", partial(rmv, version=n), True, []) for n in (1, 2)},
    **{
        f"evf {n}": ("evf", partial(evf, version=n), False, ["lc cc rr lr", "mt mt", "lt rt lt rt"])
        for n in range(5)
    },
}


def loaded(data, format="rawvf"):
    return ms.load_game(io.BytesIO(data), format=format)


class Player:
    """Plays a `Game`, and notes what a mouse would have done."""

    def __init__(self, level, rng, chords, marks):
        self.mines = ms.random_mines(level, first_click=(3, 3), rule="zero", rng=rng)
        self.game, self.events = ms.Game.from_mines(self.mines), []
        self.rng, self.chords, self.marks = rng, chords, marks

    def do(self, codes, cell):
        self.events += [(code, *cell) for code in codes.split()]

    def pick(self, mask):
        return tuple(self.rng.permutation(np.argwhere(mask))[0].tolist())

    def click(self, cell):
        self.do("lc mv", self.pick(self.mines))  # only the place of the release counts
        self.do("lr", cell)
        self.game.reveal(*cell)

    def flag(self, cell):
        self.do("rc rr", cell)
        self.game.flag(*cell)

    def flag_and_think_again(self, cell):
        self.flag(cell), self.flag(cell)
        if self.marks:
            self.do("rc rr", cell)

    def chord(self, cell):
        """On any number, so most have too few flags, and do nothing."""
        self.do(self.rng.choice(self.chords), cell)
        self.game.chord(*cell)

    def play(self, loses):
        self.click((3, 3))
        while self.game.status is ms.Status.PLAYING:
            view, draw = self.game.view, self.rng.random()
            is_hidden = view == ms.HIDDEN
            if loses and np.count_nonzero(is_hidden & ~self.mines) < 0.1 * view.size:
                self.lose()
            elif draw < 0.25 and np.count_nonzero(is_hidden & self.mines) > 1:
                self.flag(self.pick(is_hidden & self.mines))
            elif draw < 0.3:
                self.flag_and_think_again(self.pick(is_hidden))
            elif draw < 0.75:
                self.chord(self.pick((view > 0) & (ms.count_adjacent(is_hidden) > 0)))
            else:
                self.click(self.pick(is_hidden & ~self.mines))
        return Played(self.mines, self.events, self.game.status.name.lower(), self.marks)

    def lose(self):
        self.click(self.pick((self.game.view == ms.HIDDEN) & self.mines))


@pytest.mark.parametrize("loses", [False, True])
@pytest.mark.parametrize("level", ["expert", (30, 9, 40)])
@pytest.mark.parametrize("client", CLIENTS)
def test_a_whole_game_comes_back_move_for_move(client, level, loses, rng):
    format, write, has_marks, own_chords = CLIENTS[client]
    player = Player(level, rng, CHORDS + own_chords, marks=has_marks and loses)
    game = loaded(write(player.play(loses)), format)
    assert {move.action for move in game.history} == {"reveal", "flag", "chord"}
    assert (game.history, game.rule) == (player.game.history, "safe")
    assert game.status is (ms.Status.LOST if loses else ms.Status.WON)


BOARD = "*... .... ...*"
WIN = "lc03 lr03 lc20 lr20"


def scripted(script, status="playing", board=BOARD, marks=False):
    """A script has words such as lc12: a code, a row and a column. A 9 is off the board."""
    events = [(word[:2], int(word[2]), int(word[3])) for word in script.split()]
    return Played(drawn(board) == ms.MINE, events, status, marks)


def moves(game):
    return " ".join(f"{move.action}{row}{col}" for move in game.history for row, col in move.cells)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        pytest.param("lc11 lr19 rc91 rr11", "", id="off the board there is no move"),
        pytest.param("lc11 rc11 rr19 lr11 lc12 lr12", "reveal12", id="a chord spends the left"),
        pytest.param("lr11 lr12", "reveal11 reveal12", id="a file with no presses"),
        pytest.param("lc11 lr11 lr00", "reveal11", id="a release with no press"),
        pytest.param("lr11 rc00 rr00 lc11 lr11", "reveal11 flag00", id="a left click is no chord"),
        pytest.param("lr11 rc00 rr00 lc11 rr11", "reveal11 flag00", id="nor is a stray release"),
        pytest.param(
            "lr11 rc00 rr00 rc01 rr01 mr11", "reveal11 flag00 flag01", id="too many flags"
        ),
        pytest.param("lr11 mr11", "reveal11", id="too few flags"),
        pytest.param("sc11 lr11 lc12 lr12", "reveal12", id="Shift holds for one click"),
        pytest.param("rc00 rr00 lc00 lr00", "flag00", id="a flag guards its cell"),
    ],
)
def test_the_rules_of_the_mouse(script, expected):
    assert moves(loaded(rawvf(scripted(script)))) == expected


def test_a_question_mark_can_be_clicked_and_turned_off():
    marked = "rc11 rr11 rc11 rr11 "
    assert moves(loaded(rawvf(scripted(marked + "lr11", marks=True)))).endswith("reveal11")
    turned_off = scripted("mt00 " + marked + "rc11", marks=True)
    assert moves(loaded(rawvf(turned_off))) == "flag11 flag11 flag11"


def test_flags_from_before_the_game():
    assert moves(loaded(evf(scripted("pf00 lc11 lr11")), "evf")) == "flag00 reveal11"
    assert moves(loaded(rmv(scripted("lr11"), early_flags=[(2, 3)]), "rmv")) == "flag23 reveal11"


def test_a_wrong_flag_in_an_opening_still_counts_for_the_players_chord():
    game = loaded(rawvf(scripted("rc02 rr02 lr03 lr01 mr01", "lost")))
    assert (game.history[-1].action, game.view[0, 0]) == ("chord", ms.EXPLODED)


def test_a_cell_that_a_wrong_flag_kept_hidden_is_no_number_to_chord_on():
    wall_and_click = "rc03 rr03 rc13 rr13 rc10 rr10 lc05 lr05 lc01 lr01"
    statuses = [
        loaded(SUPER_CLICK(scripted(script, board="*..... ......"))).status
        for script in (wall_and_click, f"{wall_and_click} lc01 lr01")
    ]
    assert statuses == [ms.Status.PLAYING, ms.Status.LOST]


@pytest.mark.parametrize("client", [name for name in CLIENTS if name != "avf"])
def test_a_game_is_played_on_the_board_that_the_player_saw(client):
    format, write, *_ = CLIENTS[client]
    behind_a_flag = "rc02 rr02 lc00 lr00"
    abandoned = loaded(write(scripted(behind_a_flag, board=".....*")), format)
    assert (ms.to_text(abandoned), abandoned.status) == ("__F...", ms.Status.PLAYING)
    lost = loaded(write(scripted(f"{behind_a_flag} lc05 lr05", "lost", ".....*.*")), format)
    assert [(guess.kind, guess.risk) for guess in ms.review(lost)] == [("needless", 0.4)]


def test_llamasweeper_clears_a_flag_inside_an_opening():
    won = scripted("rc02 rr02 lc00 lr00 rc05 rr05 lc14 lr14", "won", ".....* ......")
    game = loaded(SUPER_CLICK(won, header="Program: LlamaSweeper\nSuperClick: On\n"))
    assert (game.keep_flags, game.history[-1].action) == (False, "chord")


def test_a_click_just_left_of_the_board_or_above_it_makes_no_move():
    clicks = b"\n0.1 lr (-0.5 20)\n0.2 lr (20 -0.5)"
    assert moves(loaded(rawvf(scripted("")) + clicks)) == ""


@pytest.mark.parametrize("client", [name for name in CLIENTS if name != "avf"])
@pytest.mark.parametrize(
    ("script", "status", "cause"),
    [
        ("lc03 lr03", "won", "records a win, but its clicks leave the game playing"),
        ("lc03 lr03 lc00 lr00", "won", "records a win, but its clicks leave the game lost"),
        (WIN, "lost", "records (a loss|a game that was not won), but .* the game won"),
    ],
)
def test_a_recorded_end_must_be_reached(client, script, status, cause):
    format, write, *_ = CLIENTS[client]
    with pytest.raises(ms.FormatError, match=cause):
        loaded(write(scripted(script, status)), format)


@pytest.mark.parametrize(
    ("header", "more", "cause"),
    [
        ("Status: lost", "", "records a loss"),
        ("status:  Loss", "", "records a loss"),
        ("Status: won", "", "records a win"),
        ("", "won", "records a win"),
        ("", "0.50 boom", "records a loss"),
        ("Time: 9.50", "", "a time that its events do not reach"),
        ("SuperFlag: on", "", "SuperFlag: on"),
        ("Autoflag: On", "", "Autoflag"),
        ("Lawnmower: On", "", "Lawnmower"),
        ("ElmarTechnique: On", "", "ElmarTechnique"),
        ("NonoMouse: On", "", "NonoMouse"),
        ("Lives: 3", "", "Lives: 3"),
        ("0.00 lr (5 5)", "", "line 1: this event comes before the board"),
        ("", "Board:\n*000", "line 15: after this 'Board:', its mines move"),
        ("", "Description:", "another game may follow"),
        ("", "0.50 ll (5 5)", "line 15: '0.50 ll .*' is no known event"),
        ("", "0.50", "is no known event"),
        ("", "0.50 lc 1 1 (5", r"this event has no \(X Y\)"),
    ],
)
def test_what_a_text_replay_states_is_played_or_refused_by_name(header, more, cause):
    data = rawvf(scripted("lr11"), header=f"{header}\n") + f"\n{more}".encode()
    with pytest.raises(ms.FormatError, match=cause):
        loaded(data)
    assert ms.load(io.BytesIO(data)).shape == (3, 4)


def test_what_real_clients_write_of_an_ordinary_game_is_taken():
    header = "Remarks: on\nLives: 1\nAutoflag: Off\nMode: Classic NG\nTime: 1.50\nPlayer:\n"
    more = b"\n-0.044 mv (3 4) ()\n0,5 sx 3\npressedqm 1 1\n0.6 rc (-3 2)\n0.6 rr (1.5 2)\ndefeat"
    assert moves(loaded(rawvf(scripted("lr11"), header=header) + more)) == "reveal11"


@pytest.mark.parametrize("size", ["0", "large"])
def test_a_cell_has_a_size(size):
    with pytest.raises(ms.FormatError, match="line 4: SquareSize is"):
        loaded(rawvf(scripted("lr11")).replace(b"Size: 16", f"Size: {size}".encode()))


@pytest.mark.parametrize(("mode", "cause"), [(11, "recursive"), (16, "recursive"), (17, "mode 17")])
@pytest.mark.parametrize("client", ["evf 3", "rmv 2"])
def test_modes_with_other_rules_are_named(client, mode, cause):
    format, write, *_ = CLIENTS[client]
    assert loaded(write(scripted(WIN, "won"), mode=10), format).status is ms.Status.WON
    with pytest.raises(ms.FormatError, match=cause):
        loaded(write(scripted(WIN, "won"), mode=mode), format)


@pytest.mark.parametrize("client", ["rawvf", "avf", "rmv 2", "evf 2", "evf 4"])
def test_a_recorded_3bv_must_be_the_boards(client, monkeypatch):
    format, write, *_ = CLIENTS[client]
    monkeypatch.setattr(Played, "bbbv", 7)
    with pytest.raises(ms.FormatError, match="3BV of 7, but its board has 2"):
        loaded(write(scripted(WIN, "won")), format)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"T2.11", b"T2.12", "events end before its time"),
        (b"noise\3\0\1\x30\0", b"noise\3\0\1\x30\x60", "time goes back"),
        (b"noise\3", b"noise\4", "is 4, which is no event"),
        (b"\x15\0\2", b"\1\0\2", "records a finished game"),
    ],
)
def test_all_that_an_avf_states_is_checked(old, new, cause):
    data = avf(scripted(WIN))
    assert data.count(old) == 1
    with pytest.raises(ms.FormatError, match=cause):
        loaded(data.replace(old, new), "avf")


BINARY = [name for name in CLIENTS if "rawvf" not in name]


@pytest.mark.parametrize("client", BINARY)
def test_every_cut_is_refused(client):
    format, write, *_ = CLIENTS[client]
    data = write(scripted(WIN, "won"))
    for length in range(len(data)):
        with pytest.raises(ms.FormatError, match="damaged or cut off"):
            loaded(data[:length], format)


@pytest.mark.parametrize("client", ["avf", "rmv 1", "rmv 2"])
def test_a_lost_byte_gives_the_same_game_or_none(client):
    format, write, *_ = CLIENTS[client]
    data = write(scripted(f"rc00 rr00 rc23 rr23 {WIN}", "won"))
    games = set()
    for at in range(len(data)):
        try:
            games.add(moves(loaded(data[:at] + data[at + 1 :], format)))
        except ms.FormatError:
            games.add("refused")
    assert games - {moves(loaded(data, format))} == {"refused"}


@pytest.mark.parametrize("client", CLIENTS)
def test_damage_gives_a_game_or_a_format_error(client, rng):
    format, write, *_ = CLIENTS[client]
    whole = np.frombuffer(write(scripted(f"rc00 rr00 {WIN}", "won")), np.uint8)
    refused = 0
    for _ in range(200):
        data = np.delete(whole, rng.integers(len(whole), size=rng.integers(2)))
        new_bytes = rng.choice([0, 1, 255, *rng.integers(256, size=3)], 2)
        data[rng.integers(len(data), size=2)] = new_bytes
        try:
            loaded(data.tobytes(), format)
        except ms.FormatError:
            refused += 1
    assert 20 < refused < 200


def test_the_format_is_told_from_the_suffix_or_the_content(tmp_path):
    won = scripted(WIN, "won")
    saved = json.dumps(loaded(avf(won), "avf").to_dict()).encode("utf-16")
    for name, data in {"a.AVF": avf(won), "b": rmv(won), "c.txt": rawvf(won), "d": saved}.items():
        (tmp_path / name).write_bytes(data)
        assert moves(ms.load_game(tmp_path / name)) == "reveal03 reveal20"
    for data, cause in (b"*..", "expected a replay"), (b"{}", "version is None"):
        (tmp_path / "e").write_bytes(data)
        with pytest.raises(ms.FormatError, match=f"e: .*{cause}"):
            ms.load_game(tmp_path / "e")


@pytest.mark.parametrize("read", [ms.load, ms.load_game, ms.load_position])
def test_evfs_is_said_not_to_be_read(read, tmp_path):
    (tmp_path / "all.evfs").write_bytes(bytes(range(99)))
    with pytest.raises(ms.FormatError, match=r"EVFS files, .* are not read"):
        read(tmp_path / "all.evfs")
