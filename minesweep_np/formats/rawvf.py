"""The board in a RAWVF replay: `Key: value` lines, `Board:`, rows of * and 0, then events."""

import re
from itertools import takewhile

from ..base.cells import Cells
from .faults import Fault, check_claimed_size, quote
from .parsing.alphabets import Alphabet
from .parsing.claims import Claim
from .parsing.decoding import filled
from .parsing.dialects import Dialect, Edges
from .parsing.meanings import Rectangle, to_board
from .parsing.readers import read_sheets

_ALPHABET = Alphabet({"*": -1, "0": 0}, "only * and 0 in a replay's board")
_FIELD = re.compile(r"(?i)\s*+(width|height|mines|board)\s*+:(.*)")
_ROW = re.compile(r"\s*+[*0]++\s*+")


def is_replay(text: str) -> bool:
    head = text[:8192]
    return all(re.search(rf"(?im)^[ \t]*+{key}:", head) for key in ("width", "height"))


def read(lines: list[str]) -> Cells:
    fields, board_line = _read_header(lines)
    check_claimed_size(fields["height"][0], fields["width"][0], fields["height"][1])
    below = filled(lines, range(board_line, len(lines)))
    height = fields["height"][0]
    rows = [*takewhile(lambda row: _could_be_a_row(lines[row]), below[:height])]
    rows += takewhile(lambda row: _ROW.fullmatch(lines[row]), below[len(rows) :])  # too many
    (sheet,) = read_sheets(lines, Dialect("characters", Edges(rows)))
    Rectangle(sheet, _ALPHABET)  # which refuses any other symbol
    kinds = {"height": "rows", "width": "cols", "mines": "mines"}
    return to_board(sheet._replace(claims=tuple(Claim(kinds[key], *fields[key]) for key in fields)))


def _could_be_a_row(line: str) -> bool:
    return ":" not in line and " " not in line.strip()


def _read_header(lines: list[str]) -> tuple[dict[str, tuple[int, int]], int]:
    """Each number that matters with its line, and the line of `Board:`."""
    fields: dict[str, tuple[int, int]] = {}
    for line, text in enumerate(lines, 1):
        if not (field := _FIELD.match(text)):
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
