"""AVF, from Minesweeper Arbiter.

    5 bytes | level | size, if custom | mines | ... [note] ... | events | ...

The format has no magic number, no lengths and no checksum that we can test, so one lost byte could
pass for another game. Therefore all that it states is checked: the kind and the time of each
event, the 3BV and the time in the note, and that the game ends.
"""

import re
import struct
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from .. import mbf
from ..faults import Fault
from .events import USUAL_CELL_PIXELS, Action, Ending, Event, Recording, Replay, unknown_event

LEVEL_OFFSET = 5
LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}  # rows, cols, mines
CUSTOM_LEVEL = 6
CUSTOM_SIZE = struct.Struct(">BBH")  # the last column, the last row, the mines

# A note reads like [0|17.4.2018.19:45:57:5503|17.19:46:00:5576|HS|B28T4.07]
NOTE_START = re.compile(rb"\[[0-3]\|")
NOTE_END = re.compile(rb"B([0-9]{1,9})T([0-9]{1,9})[.,]([0-9]{2})\]")  # the 3BV and the time
MARKS_BEFORE_NOTE = 2  # how many bytes before the note the setting for question marks is
MARKS_ON = 17

# The first event has an x below 512, and is in the first second, which is numbered 1.
FIRST_EVENT = re.compile(b"(?s).[\0\1]\1")
EVENT = struct.Struct("8B")
MOVE = 1
ACTIONS = {
    3: Action.LEFT_DOWN,
    5: Action.LEFT_UP,
    21: Action.LEFT_UP,
    9: Action.RIGHT_DOWN,
    17: Action.RIGHT_UP,
    145: Action.RIGHT_UP,
    33: Action.MIDDLE_DOWN,
    65: Action.MIDDLE_UP,
    193: Action.MIDDLE_UP,
    11: Action.SHIFT_LEFT_DOWN,
}


class _Sample(NamedTuple):
    """The mouse at one moment."""

    kind: int
    x: int
    y: int
    hundredths: int


def read(data: bytes) -> Replay:
    level, offset = data[LEVEL_OFFSET], LEVEL_OFFSET + 1
    if level == CUSTOM_LEVEL:
        last_col, last_row, count = CUSTOM_SIZE.unpack_from(data, offset)
        rows, cols = last_row + 1, last_col + 1
        offset += CUSTOM_SIZE.size
    elif level in LEVELS:
        rows, cols, count = LEVELS[level]
    else:
        raise Fault(f"its level is {level}; expected 3 to 6")
    (pairs,) = struct.unpack_from(f"{2 * count}s", data, offset)
    mines = ((row - 1, col - 1) for row, col in struct.iter_unpack("BB", pairs))
    board = mbf.place_mines(rows, cols, mines, offset)
    return Replay(board, partial(_read_recording, data, offset + len(pairs)))


def _read_recording(data: bytes, after_mines: int) -> Recording:
    note = NOTE_START.search(data, after_mines)
    if not note:
        raise Fault("it has no events")
    after_note = data.index(b"]", note.end()) + 1
    first_event = FIRST_EVENT.search(data, after_note)
    if not first_event:
        raise Fault("it has no events")
    _check_is_first(data, first_event.start(), after_note)
    samples = list(_read_samples(data, first_event.start()))

    bbbv = 0
    if stated := NOTE_END.search(data, note.end(), after_note):
        bbbv, seconds, hundredths = map(int, stated.groups())
        if samples[-1].hundredths < 100 * seconds + hundredths:
            raise Fault("its events end before its time does")
    events = [
        Event.at_pixel(ACTIONS[kind], x, y, USUAL_CELL_PIXELS)
        for kind, x, y, _ in samples
        if kind != MOVE
    ]
    has_marks = data[note.start() - MARKS_BEFORE_NOTE] == MARKS_ON
    return Recording(events, [Ending.FINISHED], bbbv, has_marks)


def _check_is_first(data: bytes, offset: int, after_note: int) -> None:
    """If the true first event has lost a byte, the search passes over it, and finds the second."""
    start = offset - (EVENT.size - 1)
    if start >= after_note and data[start] in ACTIONS and data[start + 1] <= 1:
        raise Fault(f"the event at byte {start} is a byte short")


def _read_samples(data: bytes, offset: int) -> Iterator[_Sample]:
    """They end at one whose second is 0."""
    latest = 0
    while True:
        kind, x_high, seconds_low, x_low, fraction, y_high, seconds_high, y_low = EVENT.unpack_from(
            data, offset
        )
        seconds = 256 * seconds_high + seconds_low
        if not seconds:
            return
        if kind != MOVE and kind not in ACTIONS:
            raise unknown_event(data, offset)
        hundredths = 100 * seconds + fraction
        if hundredths < latest:
            raise Fault(f"its time goes back at byte {offset}")
        yield _Sample(kind, 256 * x_high + x_low, 256 * y_high + y_low, hundredths)
        latest = hundredths
        offset += EVENT.size
