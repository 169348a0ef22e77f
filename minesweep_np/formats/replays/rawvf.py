"""RAWVF, the text format that most clients can write: a header, the board, and an event a line.

    Width: 4
    Height: 1
    Board:
    00*0
    Events:
    0.00 lc 1 1 (5 5)
    0.08 lr 1 1 (5 5)

Clients count an event's optional column and row in different ways, so only its pixels are read.
"""

import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from ...base.aliases import Cells
from ...base.cells import HIDDEN, MINE
from ..faults import Fault, check_claimed_size, quote
from ..parsing.alphabets import Alphabet
from ..parsing.claims import Claim
from ..parsing.decoding import filled
from ..parsing.dialects import Dialect
from ..parsing.edges import Edges
from ..parsing.meanings import Rectangle, to_board
from ..parsing.readers import read_sheets
from .events import USUAL_CELL_PIXELS, Action, Ending, Event, Recording, Replay

SNIFFED_CHARACTERS = 8192
WHOLE_NUMBER = re.compile("[0-9]{1,30}")
SECONDS = re.compile("[0-9]{1,9}")
SIZE_CLAIMS = {"height": "rows", "width": "cols", "mines": "mines"}
OTHER_RULES = "superflag", "autoflag", "lawnmower", "elmartechnique", "nonomouse"
CLEARS_FLAGS = "llamasweeper"  # the one client whose openings go on through a wrong flag
STATUSES = {"won": Ending.WON, "lost": Ending.LOST, "loss": Ending.LOST}

ALPHABET = Alphabet({"*": MINE, "0": HIDDEN}, "only * and 0 in a replay's board")
ROW = re.compile(r"\s*+[*0]++\s*+")

# An optional time, a code, and whatever follows it.
EVENT = re.compile(r"(?:(?P<seconds>-?[0-9]{1,9})[0-9.,]*+\s++)?(?P<code>[a-z]++[0-9]?+)(?!\S)")
COORDINATE = r"(-?[0-9]{1,9}+(?:\.[0-9]*+)?+)"
PIXELS = re.compile(rf"\(\s*+{COORDINATE}\s++{COORDINATE}\s*+\)")
ACTIONS = {
    "lc": Action.LEFT_DOWN,
    "lr": Action.LEFT_UP,
    "rc": Action.RIGHT_DOWN,
    "rr": Action.RIGHT_UP,
    "mc": Action.MIDDLE_DOWN,
    "mr": Action.MIDDLE_UP,
    "sc": Action.SHIFT_LEFT_DOWN,
}
ENDINGS = {
    "won": Ending.WON,
    "lost": Ending.LOST,
    "boom": Ending.LOST,
    "blast": Ending.LOST,
    "defeat": Ending.NOT_WON,
    "nonstandard": Ending.NOT_WON,
}
# These move the pointer, scroll, or say what the client drew.
NO_MOVES = {"start", "mv", "sx", "sy", "closed", "flag", "pressed", "questionmark", "pressedqm"}
NO_MOVES |= {"reset", *(f"number{count}" for count in range(9))}
NEW_SECTIONS = {"board": "its mines move", "description": "another game may follow"}


class _Field(NamedTuple):
    """A line of the header. Lines count from 1."""

    key: str
    value: str
    line: int

    def whole_number(self) -> int:
        if not WHOLE_NUMBER.fullmatch(self.value):
            raise Fault(f"{self.key} is {quote(self.value)}; expected a whole number", self.line)
        return int(self.value)


class _Header(dict[str, _Field]):
    """The fields that have a value, under their keys in lower case."""

    def word(self, key: str) -> str:
        return self[key].value.lower() if key in self else ""

    def is_on(self, key: str) -> bool:
        return self.word(key) == "on"


def is_rawvf(text: str) -> bool:
    head = text[:SNIFFED_CHARACTERS]
    return all(re.search(rf"(?im)^[ \t]*+{key}:", head) for key in ("width", "height"))


def read(lines: list[str]) -> Replay:
    header, board_line = _read_header(lines)
    board, last_row_line = _read_board(lines, header, board_line)
    return Replay(board, partial(_read_recording, lines, header, last_row_line))


def _read_header(lines: list[str]) -> tuple[_Header, int]:
    """The fields, and the line of `Board:`."""
    header = _Header()
    for line, text in enumerate(lines, 1):
        key, colon, value = (part.strip() for part in text.partition(":"))
        if value:
            header[key.lower()] = _Field(key, value, line)
        elif colon and key.lower() == "board":
            return header, line
    raise Fault("there is no line 'Board:'; was the replay cut off?", len(lines))


def _read_board(lines: list[str], header: _Header, board_line: int) -> tuple[Cells, int]:
    """The board, and the line of its last row."""
    claims = {
        key: Claim(kind, header[key].whole_number(), header[key].line)
        for key, kind in SIZE_CLAIMS.items()
        if key in header
    }
    for key in "height", "width":
        if key not in header:
            raise Fault(f"no {key.title()} comes before the board", board_line)
    height = header["height"].whole_number()
    check_claimed_size(height, header["width"].whole_number(), header["height"].line)

    # Damaged rows and surplus rows are taken too, so that the error can name them.
    below = filled(lines, range(board_line, len(lines)))
    rows = list(takewhile(lambda index: _could_be_a_row(lines[index]), below[:height]))
    rows += takewhile(lambda index: ROW.fullmatch(lines[index]), below[len(rows) :])
    (sheet,) = read_sheets(lines, Dialect("characters", Edges(rows)))
    Rectangle(sheet, ALPHABET)  # which refuses any other symbol
    return to_board(sheet._replace(claims=tuple(claims.values()))), rows[-1] + 1


def _could_be_a_row(line: str) -> bool:
    return ":" not in line and " " not in line.strip()


def _read_recording(lines: list[str], header: _Header, last_row_line: int) -> Recording:
    cell_pixels = _cell_pixels(header)
    events = []
    endings = []
    last_second = 0
    _check_has_no_click(lines[:last_row_line])
    for line, given in enumerate(lines[last_row_line:], last_row_line + 1):
        text = given.strip().lower()
        if text in ("", "events:"):
            continue
        seconds, code = _time_and_code(text, line)
        last_second = max(last_second, seconds)
        if code in ACTIONS:
            events.append(Event.at_pixel(ACTIONS[code], *_pixels(text, line), cell_pixels))
        elif code == "mt":
            events.append(Event(Action.MARKS_TOGGLED, (0, 0)))
        elif code in ENDINGS:
            endings.append(ENDINGS[code])
        elif code not in NO_MOVES:
            raise _unknown_event(given, line)

    stated_bbbv = WHOLE_NUMBER.fullmatch(header.word("bbbv"))
    return Recording(
        events,
        [*_stated_endings(header, last_second), *endings],
        bbbv=int(stated_bbbv[0]) if stated_bbbv else 0,
        has_marks=header.is_on("marks"),
        left_click_chords=header.is_on("superclick"),
        keeps_flags=not header.word("program").startswith(CLEARS_FLAGS),
        other_rules=_other_rules(header),
    )


def _stated_endings(header: _Header, last_second: int) -> Iterator[Ending]:
    if header.word("status") in STATUSES:
        yield STATUSES[header.word("status")]
    stated_seconds = SECONDS.match(header.word("time"))
    if stated_seconds and int(stated_seconds[0]) > last_second + 1:  # a clock may start at 1
        yield Ending.LATER


def _cell_pixels(header: _Header) -> int:
    field = header.get("squaresize")
    if field is None:
        return USUAL_CELL_PIXELS
    if not field.whole_number():
        raise Fault(f"{field.key} is 0; expected the width of a cell, in pixels", field.line)
    return field.whole_number()


def _other_rules(header: _Header) -> str:
    keys = [key for key in OTHER_RULES if header.is_on(key)]
    if header.word("lives") not in ("", "0", "1", "off"):
        keys.append("lives")
    return ", ".join(quote(f"{header[key].key}: {header[key].value}") for key in keys)


def _check_has_no_click(header_lines: list[str]) -> None:
    for line, text in enumerate(header_lines, 1):
        event = EVENT.match(text.strip().lower())
        if event and event["seconds"] and event["code"] in ACTIONS:
            raise Fault("this event comes before the board", line)


def _time_and_code(text: str, line: int) -> tuple[int, str]:
    """An event's whole seconds, which are 0 if it has no time, and its code."""
    if event := EVENT.match(text):
        return int(event["seconds"] or 0), event["code"]
    key = text.partition(":")[0].strip()
    if key in NEW_SECTIONS:
        cause = f"after this '{key.title()}:', {NEW_SECTIONS[key]}; expected one game on one board"
        raise Fault(cause, line)
    raise _unknown_event(text, line)


def _unknown_event(text: str, line: int) -> Fault:
    return Fault(f"{quote(text)} is no known event; is the replay damaged or cut off?", line)


def _pixels(text: str, line: int) -> tuple[int, int]:
    pixels = PIXELS.search(text)
    if not pixels:
        raise Fault("this event has no (X Y); was the replay cut off?", line)
    x, y = (math.floor(float(number)) for number in pixels.groups())
    return x, y
