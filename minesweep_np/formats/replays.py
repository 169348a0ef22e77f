"""Replays: the board, and what the mouse did. In the binary ones, numbers are big-endian.

The events are read only when they are asked for, so a board can be had from a damaged file.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, takewhile
from typing import NamedTuple, TypeAlias

import numpy as np

from ..base.aliases import Cells
from . import mbf
from .faults import Fault, check_claimed_size, quote
from .parsing.alphabets import Alphabet
from .parsing.claims import Claim
from .parsing.decoding import filled
from .parsing.dialects import Dialect, Edges
from .parsing.meanings import Rectangle, to_board
from .parsing.readers import read_sheets

RMV_MAGIC, MVF_MAGIC = b"*rmv", b"\x11M"
NO_MVF = "MVF replays are not read; AVF, RMV, EVF and RAWVF ones are, so convert it to RAWVF"
CELL_PIXELS = 16
BUTTONS = "left down", "left up", "right down", "right up", "middle down", "middle up"

# An action, a row and a column. Beside `BUTTONS`: "left", "right" and "middle" turn a button over,
# "both" is two going down, "shift" a left one that will chord, "flag" a flag set before the game,
# "marks" turns question marks on or off, and "won" or "over" is what the file says of its end.
Event: TypeAlias = tuple[str, int, int]

_AVF_LEVELS, _AVF_CUSTOM = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}, 6
_AVF_ACTIONS = dict(zip([3, 5, 9, 17, 33, 65], BUTTONS, strict=True))
_AVF_ACTIONS |= {21: "left up", 145: "right up", 193: "middle up", 11: "shift"}
_ACTIONS = dict(enumerate(["move", *BUTTONS, "flag", "both", "left", "right", "middle"], 1))
# By version: where the sizes of the sections are, where those begin, and which is the board.
_RMV_HEADERS = {1: (10, 28, 3), 2: (12, 30, 2)}
_RMV_PASSED = {0: 4} | dict.fromkeys([*range(9, 15), *range(18, 29)], 2)  # codes, and their bytes
_RMV_WIN, _RMV_ENDS = 16, (15, 16, 17)
# By version: where the strings start, and how many there are.
_EVF_STRINGS = {0: (14, 7), 1: (14, 7), 2: (14, 8), 3: (15, 8), 4: (34, 4)}
_EVF_TRANSCODED, _EVF_WON = 8, 128  # flags; the first brings two more strings
_EVF_PASSED = dict.fromkeys(range(81, 100), 1) | dict.fromkeys(range(100, 122), 3)
_EVF_PASSED |= {200: 11, 201: 3, 255: 2}
_RAWVF_ALPHABET = Alphabet({"*": -1, "0": 0}, "only * and 0 in a replay's board")
_RAWVF_FIELD = re.compile(r"(?i)\s*+(width|height|mines|board)\s*+:(.*)")
_RAWVF_ACTIONS = dict(zip(["lc", "lr", "rc", "rr", "mc", "mr"], BUTTONS, strict=True), sc="shift")
_RAWVF_EVENT = re.compile(r"(?i)\s*+(-?[0-9]{1,9})[0-9.,]*+\s++([a-z]++)")  # whole seconds, a code
_RAWVF_PIXELS = re.compile(r"\((-?[0-9]{1,9}) ++(-?[0-9]{1,9})\)")
_RAWVF_ROW = re.compile(r"\s*+[*0]++\s*+")


class Replay(NamedTuple):
    board: Cells
    events: Iterator[Event]


def read(data: bytes, format: str) -> Replay:
    def checked(events: Iterator[Event]) -> Iterator[Event]:
        with _as_damage(format, "game"):
            yield from events

    with _as_damage(format, "board"):
        board, events = READERS[format](data)
    return Replay(board, checked(events))


@contextmanager
def _as_damage(format: str, part: str) -> Iterator[None]:
    try:
        yield
    except (struct.error, ValueError, IndexError, Fault) as error:
        cause = error.cause if isinstance(error, Fault) else f"it ends before its {part} does"
        raise Fault(f"this {format.upper()} replay is damaged or cut off: {cause}") from None


def _read_avf(data: bytes) -> Replay:
    """Arbiter: a level, then a (row, column) pair for each mine, counted from 1."""
    (level,) = struct.unpack_from("5xB", data)
    if level == _AVF_CUSTOM:
        last_col, last_row, count = struct.unpack_from(">6x2BH", data)
        rows, cols, start = last_row + 1, last_col + 1, 10
    elif level in _AVF_LEVELS:
        (rows, cols, count), start = _AVF_LEVELS[level], 6
    else:
        raise Fault(f"its level is {level}; expected 3 to 6")
    pairs = struct.iter_unpack("BB", *struct.unpack_from(f"{2 * count}s", data, start))
    board = mbf.place_mines(rows, cols, ((row - 1, col - 1) for row, col in pairs), start)
    return Replay(board, _avf_events(data, start + 2 * count))


def _avf_events(data: bytes, start: int) -> Iterator[Event]:
    """They follow a note in square brackets, and begin in the game's first second."""
    note = re.compile(rb"\[[0-3]\|").search(data, start)
    first = note and re.compile(b"(?s).[\0\1]\1").search(data, data.index(b"]", note.end()) + 1)
    if not note or not first:
        raise Fault("it has no events")
    if data[note.start() - 2] == 17:
        yield "marks", 0, 0
    for at in range(first.start(), len(data) + 8, 8):
        code, x_high, seconds, x, _, y_high, seconds_high, y = struct.unpack_from("8B", data, at)
        if not (seconds or seconds_high):
            return
        if action := _AVF_ACTIONS.get(code):
            yield action, (y_high << 8 | y) // CELL_PIXELS, (x_high << 8 | x) // CELL_PIXELS


def _read_rmv(data: bytes) -> Replay:
    """Viennasweeper: sections of stated sizes, then events. The board is a time, and MBF."""
    magic, version = struct.unpack_from(">4sH", data)
    if magic != RMV_MAGIC:
        raise Fault("it does not start with *rmv")
    if version not in _RMV_HEADERS:
        raise Fault(f"its version is {version}; expected 1 or 2")
    at, start, board = _RMV_HEADERS[version]
    starts = [*accumulate(struct.unpack_from(">6H", data, at), initial=start)]
    flags, settings = (data[starts[part] : starts[part + 1]] for part in (board + 1, board + 2))
    events = _rmv_events(data, starts[-1], version, flags, settings)
    return Replay(mbf.read_within(data, starts[board] + 4), events)


def _rmv_events(
    data: bytes, at: int, version: int, flags: bytes, settings: bytes
) -> Iterator[Event]:
    left, top = (12, 56) if version == 1 else (0, 0)
    size = CELL_PIXELS if version == 1 else _check_cell_size(settings[6])
    if settings[0]:
        yield "marks", 0, 0
    yield from (("flag", row, col) for col, row in struct.iter_unpack("2B", flags[2:]))
    while (code := data[at]) not in _RMV_ENDS:
        if 1 <= code <= 1 + len(BUTTONS):
            (x, y), at = struct.unpack_from(">5x2H", data, at), at + 9
            yield _ACTIONS[code], (y - top) // size, (x - left) // size
        else:
            at = _passed(at, code, _RMV_PASSED)
    if code == _RMV_WIN:
        yield "won", 0, 0


def _read_evf(data: bytes) -> Replay:
    """Metasweeper: strings that end in NUL, then a bit for each cell."""
    version, flags = struct.unpack_from("2B", data)
    if version not in _EVF_STRINGS:
        raise Fault(f"its version is {version}; expected 0 to 4")
    rows, cols, count = struct.unpack_from(">2BH", data, 2 if version < 3 else 3)
    check_claimed_size(rows, cols)
    start, strings = _EVF_STRINGS[version]
    if version == 4 and flags & _EVF_TRANSCODED:
        strings += 2
    for _ in range(strings):
        start = data.index(0, start) + 1
    if version == 4:
        start += 2 + struct.unpack_from(">H", data, start)[0]
    octets = np.frombuffer(data, np.uint8, -(-rows * cols // 8), start)
    mines = np.unpackbits(octets, count=rows * cols).view(np.int8).reshape(rows, cols)
    if (found := np.count_nonzero(mines)) != count:
        raise Fault(f"its header claims {count} mines, but its board has {found}")
    return Replay(np.negative(mines), _evf_events(data, start + len(octets)))


def _evf_events(data: bytes, at: int) -> Iterator[Event]:
    """Version 4 has names before them, other events among them, and positions as changes."""
    version, flags, x, y = data[0], data[1], 0, 0
    size = _check_cell_size(data[6 if version < 3 else 7])
    if version == 4:
        names, at = int.from_bytes(data[at : at + 2]), at + 2
        for _ in range(names):
            at = data.index(0, at) + 1
    while (code := data[at]) and (version == 4 or code != 255):
        if code not in _ACTIONS:
            at = _passed(at, code, _EVF_PASSED if version == 4 else {})
            at = data.index(0, at) + 1 if code == 201 else at  # which ends in a string
            continue
        if version == 4:
            across, down = struct.unpack_from(">2x2h", data, at)
            x, y, at = x + across, y + down, at + 6
        else:
            (x, y), at = struct.unpack_from(">4x2H", data, at), at + 8
        yield _ACTIONS[code], y // size, x // size
    if flags & _EVF_WON:
        yield "won", 0, 0


def _passed(at: int, code: int, lengths: dict[int, int]) -> int:
    """The offset after an event that is not the mouse's."""
    if code not in lengths:
        raise Fault(f"byte {at} is {code}, which is no event")
    return at + 1 + lengths[code]


def _check_cell_size(pixels: int) -> int:
    if not pixels:
        raise Fault("its cells are 0 pixels wide")
    return pixels


READERS = {"avf": _read_avf, "rmv": _read_rmv, "evf": _read_evf}


def is_rawvf(text: str) -> bool:
    head = text[:8192]
    return all(re.search(rf"(?im)^[ \t]*+{key}:", head) for key in ("width", "height"))


def read_rawvf(lines: list[str]) -> Replay:
    """`Key: value` lines, `Board:`, rows of * and 0, then events."""
    fields, board_line = _read_header(lines)
    check_claimed_size(fields["height"][0], fields["width"][0], fields["height"][1])
    below = filled(lines, range(board_line, len(lines)))
    height = fields["height"][0]
    rows = [*takewhile(lambda row: _could_be_a_row(lines[row]), below[:height])]
    rows += takewhile(lambda row: _RAWVF_ROW.fullmatch(lines[row]), below[len(rows) :])  # too many
    (sheet,) = read_sheets(lines, Dialect("characters", Edges(rows)))
    Rectangle(sheet, _RAWVF_ALPHABET)  # which refuses any other symbol
    kinds = {"height": "rows", "width": "cols", "mines": "mines"}
    sheet = sheet._replace(claims=tuple(Claim(kinds[key], *fields[key]) for key in fields))
    return Replay(to_board(sheet), _rawvf_events(lines))


def _rawvf_events(lines: list[str]) -> Iterator[Event]:
    header = "\n".join(takewhile(lambda line: not _RAWVF_EVENT.match(line), lines)).lower()
    for stated, action in (r"marks: *on", "marks"), (r"status: *won", "won"):
        yield from [(action, 0, 0)] * bool(re.search(stated, header))
    seconds = 0
    for number, line in enumerate(lines, 1):
        if not (event := _RAWVF_EVENT.match(line)):
            continue
        seconds, code = max(seconds, int(event[1])), event[2].lower()
        if code in ("mt", "won"):
            yield "marks" if code == "mt" else code, 0, 0
        elif code in _RAWVF_ACTIONS:
            if not (pixels := _RAWVF_PIXELS.search(line)):
                raise Fault("this event has no (X Y); was the replay cut off?", number)
            yield _RAWVF_ACTIONS[code], int(pixels[2]) // CELL_PIXELS, int(pixels[1]) // CELL_PIXELS
    if (time := re.search(r"(?m)^time: *([0-9]{1,9})", header)) and int(time[1]) > seconds + 1:
        yield "over", 0, 0  # the events end before its clock does, which may start at 1


def _could_be_a_row(line: str) -> bool:
    return ":" not in line and " " not in line.strip()


def _read_header(lines: list[str]) -> tuple[dict[str, tuple[int, int]], int]:
    """Each number that matters with its line, and the line of `Board:`."""
    fields: dict[str, tuple[int, int]] = {}
    for line, text in enumerate(lines, 1):
        if not (field := _RAWVF_FIELD.match(text)):
            continue
        key, value = field[1].lower(), field[2].strip()
        if key == "board" and not value:
            if missing := {"width", "height"} - set(fields):
                raise Fault(f"no {min(missing).title()} comes before the board", line)
            return fields, line
        if key != "board" and value:
            if not re.fullmatch("[0-9]{1,30}", value):
                raise Fault(f"{field[1]} is {quote(value)}; expected a whole number", line)
            fields[key] = int(value), line
    raise Fault("there is no line 'Board:'; was the replay cut off?", len(lines))
