"""RMV, from Viennasweeper.

    *rmv | version | sizes of the sections | the sections | events | ...

The board's section is a timestamp, and then the layout of an MBF file. Each event starts with a
code, which decides its length.
"""

import struct
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from .. import mbf
from ..faults import Fault
from .events import (
    BUTTON_CODES,
    MOVE_CODE,
    USUAL_CELL_PIXELS,
    Action,
    Ending,
    Event,
    Recording,
    Replay,
    check_cell_pixels,
    other_rules_of,
    unknown_event,
)

MAGIC = b"*rmv"
START = struct.Struct(">4sH")  # the magic and the version
SIZES = struct.Struct(">6HIH")  # of six sections, the events and the checksum
TIMESTAMP_BYTES = 4
FLAG_COUNT_BYTES = 2
MARKS_PROPERTY = 0
FIGURES = struct.Struct("<2xBxHB")  # in the properties: the mode, the 3BV and the size of a cell

MOUSE_EVENT = struct.Struct(">5xHH")  # after the code, the time and the buttons: x and y
# Other events change the clock or the picture, and make no move. Their sizes include the code.
OTHER_EVENT_SIZES = {0: 5} | dict.fromkeys([*range(9, 15), *range(18, 29)], 3)
ENDINGS = {15: Ending.NOT_WON, 16: Ending.WON, 17: Ending.NOT_WON}


class _Version(NamedTuple):
    sizes_offset: int
    sections_offset: int
    sections: tuple[str, ...]
    board_corner: tuple[int, int]
    """The x and y that events give the board's top left pixel."""
    has_figures: bool


VERSIONS = {
    1: _Version(
        sizes_offset=10,
        sections_offset=28,
        sections=("result", "version", "player", "board", "early flags", "properties"),
        board_corner=(12, 56),
        has_figures=False,
    ),
    2: _Version(
        sizes_offset=12,
        sections_offset=30,
        sections=("version", "player", "board", "early flags", "properties", "extensions"),
        board_corner=(0, 0),
        has_figures=True,
    ),
}


def read(data: bytes) -> Replay:
    magic, number = START.unpack_from(data)
    if magic != MAGIC:
        raise Fault("it does not start with *rmv")
    if number not in VERSIONS:
        raise Fault(f"its version is {number}; expected 1 or 2")
    version = VERSIONS[number]
    sizes = SIZES.unpack_from(data, version.sizes_offset)
    offsets = accumulate(sizes, initial=version.sections_offset)
    starts = dict(zip([*version.sections, "events", "checksum", "end"], offsets, strict=True))
    board = mbf.read_within(data, starts["board"] + TIMESTAMP_BYTES)
    return Replay(board, partial(_read_recording, data, version, starts))


def _read_recording(data: bytes, version: _Version, starts: dict[str, int]) -> Recording:
    if len(data) < starts["end"]:
        raise Fault(f"its header claims {starts['end']} bytes, but it has {len(data)}")
    properties = data[starts["properties"] : starts["events"]]
    mode, bbbv, cell_pixels = 0, 0, USUAL_CELL_PIXELS
    if version.has_figures:
        mode, bbbv, cell_pixels = FIGURES.unpack_from(properties)
        check_cell_pixels(cell_pixels)

    flags = data[starts["early flags"] + FLAG_COUNT_BYTES : starts["properties"]]
    events = [Event(Action.EARLY_FLAG, (row, col)) for col, row in struct.iter_unpack("BB", flags)]

    left, top = version.board_corner
    offset = starts["events"]
    while (code := data[offset]) not in ENDINGS:
        if code in BUTTON_CODES:
            x, y = MOUSE_EVENT.unpack_from(data, offset)
            events.append(Event.at_pixel(BUTTON_CODES[code], x - left, y - top, cell_pixels))
            offset += MOUSE_EVENT.size
        elif code == MOVE_CODE:
            offset += MOUSE_EVENT.size
        elif code in OTHER_EVENT_SIZES:
            offset += OTHER_EVENT_SIZES[code]
        else:
            raise unknown_event(data, offset)
    has_marks = bool(properties[MARKS_PROPERTY])
    return Recording(events, [ENDINGS[code]], bbbv, has_marks, other_rules=other_rules_of(mode))
