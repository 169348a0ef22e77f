"""Replays in every format, from a small writer of our own."""

import io
import json
import struct

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import drawn

BOARD = drawn("*... .... ...*")
PAIRS = bytes([0, 0, 3, 2])  # (column, row)
CODES = {"lc": 2, "lr": 3, "rc": 4, "rr": 5, "mc": 6, "mr": 7}


def pixels(script, size=16):
    """A script has words such as lc12: a code, a row and a column. A 9 is off the board."""
    return [(w[:2], int(w[3]) * size + 3, int(w[2]) * size + 5) for w in script.split()]


def rawvf(script, won=False, marks=False, board="*000\n0000\n000*"):
    header = f"Width: 4\nHeight: 3\nMarks: {'on' if marks else 'off'}\nBoard:\n{board}\nEvents:\n"
    events = "".join(f"0.50 {code} 1 1 ({x} {y})\n0.50 mv (0 0)\n" for code, x, y in pixels(script))
    return (header + events + "0.60 won\n" * won).encode()


def avf(script, won=False, marks=False):
    codes = {"lc": 3, "lr": 5, "rc": 9, "rr": 17, "mc": 33, "mr": 65, "sc": 11}
    start = b"1....\6" + bytes([3, 2, 0, 2, 1, 1, 3, 4, 17 * marks, 9]) + b"[3|note]\x09\x09"
    events = (bytes([codes[code], 0, 1, x, 0, 0, 0, y]) for code, x, y in pixels(script))
    return start + b"".join(events) + bytes(8)


def rmv(script, won=False, marks=False, version=1, flags=b""):
    size, left, top = (16, 12, 56) if version == 1 else (24, 0, 0)
    flags = flags and struct.pack(">H", len(flags) // 2) + flags
    parts = [b"v", b"me", b"time" + bytes([4, 3, 0, 2]) + PAIRS, flags, bytes([marks, *[size] * 6])]
    parts = [b"result", *parts] if version == 1 else [*parts, b"more"]
    header = struct.pack(f">4sH{2 + 2 * version}x6H6x", b"*rmv", version, *map(len, parts))
    events = (
        struct.pack(">B4x2HB2x", CODES[code], x + left, y + top, 18)
        for code, x, y in pixels(script, size)
    )
    return b"".join([header, *parts, b"\0time", *events, bytes([16 if won else 15])])


def evf(script, won=False, marks=False, version=3):
    codes = CODES | {"pf": 8, "cc": 9, "lt": 10, "rt": 11}
    start = bytes([version, 128 * won, *[0] * (version > 2), 3, 4, 0, 2, 20])
    start = start.ljust({2: 14, 3: 15, 4: 34}[version], b"\0") + b"a\0" * (8 if version < 4 else 5)
    mines, clicks = bytes([0b1000_0000, 0b0001_0000]), pixels(script, 20)
    if version < 4:
        events = (struct.pack(">B3x2H", codes[code], x, y) for code, x, y in clicks)
        return b"".join([start, mines, *events, b"\xff"])
    steps = np.diff([(0, 0), *(click[1:] for click in clicks)], axis=0)
    events = (
        struct.pack(">Bx2hBx", codes[c[0]], *s, 81) for c, s in zip(clicks, steps, strict=True)
    )
    return b"".join([start[:-2], b"\0\0", mines, b"\0\1name\0\xc9...text\0", *events, b"\0"])


WRITERS = [
    ("rawvf", rawvf, {}),
    ("avf", avf, {}),
    *(("rmv", rmv, {"version": version}) for version in (1, 2)),
    *(("evf", evf, {"version": version}) for version in (2, 3, 4)),
]
in_every_format = pytest.mark.parametrize(("format", "write", "options"), WRITERS)
WIN = "lc03 lr03 lc20 lr20"


def loaded(data, format):
    return ms.load_game(io.BytesIO(data), format=format)


def moves(game):
    return " ".join(f"{move.action}{row}{col}" for move in game.history for row, col in move.cells)


@in_every_format
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (WIN, "reveal03 reveal20"),
        ("lc03 lr11", "reveal11"),
        ("lc11 lr19 rc91 rr11", ""),
        ("rc00 rr00 rc00 rr00 rc23 rr23 lc23 lr23", "flag00 flag00 flag23"),
        ("lc11 lr11 rc00 rr00 lc11 rc20 rr11 lr23", "reveal11 flag00 chord11"),
        ("lc11 lr11 rc00 lc00 lr11 rr11", "reveal11 flag00 chord11"),
        ("lc11 lr11 rc00 rr00 mc11 mr11", "reveal11 flag00 chord11"),
        ("lc11 rc11 rr19 lr11 lc12 lr12", "reveal12"),
    ],
)
def test_the_mouse_makes_moves(format, write, options, script, expected):
    game = loaded(write(script, **options), format)
    assert (moves(game), game.rule) == (expected, "safe")
    assert np.array_equal(game.board == ms.MINE, BOARD == ms.MINE)


@pytest.mark.parametrize(("format", "write"), [("rawvf", rawvf), ("avf", avf), ("rmv", rmv)])
def test_a_question_mark_takes_a_press_of_its_own(format, write):
    script = "rc00 rr00 " * 3
    counts = [len(loaded(write(script, marks=marks), format).history) for marks in (False, True)]
    assert counts == [3, 2]


@pytest.mark.parametrize(
    ("format", "data", "expected"),
    [
        ("rawvf", rawvf("lr11 rc00 rr00 sc11 lr11"), "reveal11 flag00 chord11"),
        ("avf", avf("lr11 rc00 rr00 sc11 lr11"), "reveal11 flag00 chord11"),
        ("evf", evf("pf00 lt11 lt11 cc11 rt11 lr23"), "flag00 reveal11 chord11"),
        ("rmv", rmv("lr11", flags=bytes([3, 2])), "flag23 reveal11"),
    ],
)
def test_what_only_some_formats_record(format, data, expected):
    assert moves(loaded(data, format)) == expected


def test_a_wrong_flag_in_an_opening_still_counts_for_the_players_chord():
    game = loaded(rawvf("rc02 rr02 lr03 mr01"), "rawvf")
    assert (game.status, game.view[0, 0]) == (ms.Status.LOST, ms.EXPLODED)


@pytest.mark.parametrize(("format", "write", "options"), [w for w in WRITERS if w[0] != "avf"])
def test_a_recorded_win_must_be_reached(format, write, options):
    game = loaded(write(WIN, won=True, **options), format)
    assert (game.status, [guess.move for guess in ms.review(game)]) == (ms.Status.WON, [])
    with pytest.raises(
        ms.FormatError, match="records a win, but its clicks leave the game playing"
    ):
        loaded(write("lc03 lr03", won=True, **options), format)


@pytest.mark.parametrize(("format", "write", "options"), WRITERS[1:])
def test_every_cut_is_refused(format, write, options):
    data = write(WIN, **options)
    for length in range(len(data)):
        with pytest.raises(ms.FormatError, match="damaged or cut off"):
            loaded(data[:length], format)


def test_a_line_that_is_cut_is_refused():
    with pytest.raises(ms.FormatError, match=r"line 9: this event has no \(X Y\)"):
        loaded(rawvf("lc11")[:-18], "rawvf")
    assert loaded(b"Time: 1.50\n" + rawvf("lr11"), "rawvf").can_undo
    with pytest.raises(ms.FormatError, match="end before its time"):
        loaded(b"Time: 9.50\n" + rawvf("lr11"), "rawvf")


@in_every_format
def test_damage_gives_a_game_or_a_format_error(format, write, options, rng):
    whole, refused = np.frombuffer(write(f"rc00 rr00 {WIN}", won=True, **options), np.uint8), 0
    for _ in range(300):
        data = np.delete(whole, rng.integers(len(whole), size=rng.integers(2)))
        data[rng.integers(len(data), size=2)] = rng.choice(
            [0, 1, 255, *rng.integers(256, size=3)], 2
        )
        try:
            loaded(data.tobytes(), format)
        except ms.FormatError:
            refused += 1
    assert 30 < refused < 300


def test_the_format_is_told_from_the_suffix_or_the_content(tmp_path):
    saved = json.dumps(loaded(avf(WIN), "avf").to_dict()).encode("utf-16")
    for name, data in {"a.AVF": avf(WIN), "b": rmv(WIN), "c.txt": rawvf(WIN), "d": saved}.items():
        (tmp_path / name).write_bytes(data)
        assert moves(ms.load_game(tmp_path / name)) == "reveal03 reveal20"
    for data, cause in (b"*..", "expected a replay"), (b"{}", "version is None"):
        (tmp_path / "e").write_bytes(data)
        with pytest.raises(ms.FormatError, match=f"e: .*{cause}"):
            ms.load_game(tmp_path / "e")
