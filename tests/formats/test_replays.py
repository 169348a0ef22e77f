import io
import struct

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import assert_same, drawn

BOARD = drawn("..* *..")
LAYOUT = bytes([3, 2, 0, 2, 2, 0, 0, 1])
BITS = bytes([0b0011_0000])
EVF_START = bytes([0, 2, 3, 0, 2])  # a setting, then rows, columns and the mine count
REPLAYS = {
    "custom.avf": b"1\1\2\3\4\6" + bytes([2, 1, 0, 2, 1, 3, 2, 1]),
    "one.rmv": b"*rmv" + struct.pack(">HI3H", 1, 0, 1, 2, 3) + b"\7" * (16 + 6) + LAYOUT,
    "two.RMV": b"*rmv" + struct.pack(">H6x2H", 2, 4, 1) + b"\7" * (18 + 5) + LAYOUT,
    **{
        f"old-{version}.evf": (bytes([version]) + EVF_START).ljust(14, b"\0")
        + b"a\0" * strings
        + BITS
        for version, strings in enumerate([7, 7, 8])
    },
    "three.evf": (b"\3\0" + EVF_START).ljust(15, b"\0") + b"name\0" * 8 + BITS,
    "four.evf": (b"\4\0" + EVF_START).ljust(34, b"\0") + b"a\0" * 4 + b"\0\3\0\1\0" + BITS,
    "transcoded.evf": (b"\4\10" + EVF_START).ljust(34, b"\0") + b"a\0" * 6 + b"\0\0" + BITS,
}


@pytest.mark.parametrize("name", REPLAYS)
def test_a_replay_gives_its_board_and_every_cut_before_that_is_refused(name, tmp_path):
    (tmp_path / name).write_bytes(data := REPLAYS[name] + b"\1events")
    assert_same(ms.load(tmp_path / name), BOARD)
    for length in range(len(REPLAYS[name])):
        with pytest.raises(ms.FormatError, match="replay is damaged or cut off"):
            ms.load(io.BytesIO(data[:length]), format=name[-3:].lower())


def test_a_standard_level_of_avf():
    pairs = [(row, 1) for row in range(1, 9)] + [(1, 8), (2, 8)]
    board = ms.load(io.BytesIO(b"1\0\0\0\0\3" + bytes(np.ravel(pairs).tolist())), format="avf")
    assert_same(board, drawn("*......* " * 2 + "*....... " * 6))


def test_only_rmv_is_known_without_its_suffix():
    assert_same(ms.load(io.BytesIO(REPLAYS["one.rmv"])), BOARD)
    with pytest.raises(ms.FormatError, match=r"binary data.*needs its suffix"):
        ms.load(io.BytesIO(REPLAYS["custom.avf"]))


@pytest.mark.parametrize(
    ("name", "at", "byte", "cause"),
    [
        ("custom.avf", 5, 9, "level is 9"),
        ("custom.avf", 10, 0, r"\(-1, 2\) is off"),
        ("one.rmv", 5, 3, "version is 3"),
        ("one.rmv", 0, 0, r"start with \*rmv"),
        ("three.evf", 0, 5, "version is 5"),
        ("three.evf", 6, 3, "claims 3 mines"),
    ],
)
def test_damage_is_named(name, at, byte, cause):
    data = bytearray(REPLAYS[name])
    data[at] = byte
    with pytest.raises(ms.FormatError, match=cause):
        ms.load(io.BytesIO(data), format=name[-3:])


@pytest.mark.parametrize(("name", "start"), [("a.MVF", b"\0\0"), ("a", b"\x11M")])
def test_mvf_is_named_with_the_replays_that_are_read(name, start, tmp_path):
    (tmp_path / name).write_bytes(start + bytes(range(99)))
    with pytest.raises(ms.FormatError, match="MVF replays are not read; AVF"):
        ms.load(tmp_path / name)
