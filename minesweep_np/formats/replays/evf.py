"""EVF, from Metasweeper.

    version | flags | the game's figures | strings that end in NUL | a bit for each cell | events

Up to version 3, every event has the same size, and gives the pointer's place. Version 4 has events
of several sizes, and gives how far the pointer has moved.
"""

import struct
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..faults import Fault, check_claimed_size
from .events import (
    BUTTON_CODES,
    MOVE_CODE,
    Action,
    Ending,
    Event,
    Recording,
    Replay,
    check_cell_pixels,
    other_rules_of,
    unknown_event,
)

WON_FLAG = 0b1000_0000
TRANSCODED_FLAG = 0b0000_1000  # in version 4, it brings two more strings
LENGTH = struct.Struct(">H")

ACTIONS = BUTTON_CODES | {
    8: Action.EARLY_FLAG,
    9: Action.BOTH_DOWN,
    10: Action.LEFT_TOGGLED,
    11: Action.RIGHT_TOGGLED,
    12: Action.MIDDLE_TOGGLED,
}

OLD_EVENT = struct.Struct(">4xHH")  # after the code and the time: x and y
OLD_END_CODES = 0, 255

NEW_EVENT = struct.Struct(">2xhh")  # after the code and the time: the changes of x and y
NEW_END_CODE = 0
# Other events make no move. Their sizes include the code, and one is followed by a string.
OTHER_EVENT_SIZES = dict.fromkeys(range(81, 100), 2) | dict.fromkeys(range(100, 122), 4)
OTHER_EVENT_SIZES |= {200: 12, 201: 4, 255: 3}
CODE_WITH_STRING = 201


class _Version(NamedTuple):
    figures_offset: int
    strings_offset: int
    strings: int


VERSIONS = {
    0: _Version(figures_offset=2, strings_offset=14, strings=7),
    1: _Version(figures_offset=2, strings_offset=14, strings=7),
    2: _Version(figures_offset=2, strings_offset=14, strings=8),
    3: _Version(figures_offset=3, strings_offset=15, strings=8),
    4: _Version(figures_offset=3, strings_offset=34, strings=4),
}
FIGURES = struct.Struct(">BBHBHH")


class _Header(NamedTuple):
    version: int
    flags: int
    # These are the FIGURES.
    rows: int
    cols: int
    mines: int
    cell_pixels: int
    mode: int
    bbbv: int


def read(data: bytes) -> Replay:
    version, flags = struct.unpack_from("BB", data)
    if version not in VERSIONS:
        raise Fault(f"its version is {version}; expected 0 to 4")
    header = _Header(version, flags, *FIGURES.unpack_from(data, VERSIONS[version].figures_offset))
    check_claimed_size(header.rows, header.cols)

    offset = _offset_of_mines(data, header)
    cells = header.rows * header.cols
    packed = np.frombuffer(data, np.uint8, count=(cells + 7) // 8, offset=offset)
    mines = np.unpackbits(packed, count=cells).reshape(header.rows, header.cols)
    if (count := np.count_nonzero(mines)) != header.mines:
        raise Fault(f"its header claims {header.mines} mines, but its board has {count}")
    board = np.negative(mines.view(np.int8))
    return Replay(board, partial(_read_recording, data, header, offset + len(packed)))


def _offset_of_mines(data: bytes, header: _Header) -> int:
    version = VERSIONS[header.version]
    offset = _after_strings(data, version.strings_offset, version.strings)
    if header.version < 4:
        return offset
    if header.flags & TRANSCODED_FLAG:
        offset = _after_strings(data, offset, 2)
    (identifier_bytes,) = LENGTH.unpack_from(data, offset)
    return offset + LENGTH.size + int(identifier_bytes)


def _after_strings(data: bytes, offset: int, count: int) -> int:
    for _ in range(count):
        offset = data.index(0, offset) + 1
    return offset


def _read_recording(data: bytes, header: _Header, offset: int) -> Recording:
    """The setting for question marks is ignored: real files have it on, and play without them."""
    cell_pixels = check_cell_pixels(header.cell_pixels)
    read_pointer = _old_pointer if header.version < 4 else _new_pointer
    events = [
        Event.at_pixel(ACTIONS[code], x, y, cell_pixels)
        for code, x, y in read_pointer(data, offset)
        if code != MOVE_CODE
    ]
    ending = Ending.WON if header.flags & WON_FLAG else Ending.NOT_WON
    return Recording(events, [ending], header.bbbv, other_rules=other_rules_of(header.mode))


def _old_pointer(data: bytes, offset: int) -> Iterator[tuple[int, int, int]]:
    """The code, x and y of each event."""
    while (code := data[offset]) not in OLD_END_CODES:
        if code != MOVE_CODE and code not in ACTIONS:
            raise unknown_event(data, offset)
        x, y = OLD_EVENT.unpack_from(data, offset)
        yield code, x, y
        offset += OLD_EVENT.size


def _new_pointer(data: bytes, offset: int) -> Iterator[tuple[int, int, int]]:
    """The code, x and y of each of the mouse's events. A list of names comes before them."""
    (names,) = LENGTH.unpack_from(data, offset)
    offset = _after_strings(data, offset + LENGTH.size, names)
    x = y = 0
    while (code := data[offset]) != NEW_END_CODE:
        if code == MOVE_CODE or code in ACTIONS:
            across, down = NEW_EVENT.unpack_from(data, offset)
            x += across
            y += down
            yield code, x, y
            offset += NEW_EVENT.size
        elif code in OTHER_EVENT_SIZES:
            offset += OTHER_EVENT_SIZES[code]
            if code == CODE_WITH_STRING:
                offset = _after_strings(data, offset, 1)
        else:
            raise unknown_event(data, offset)
