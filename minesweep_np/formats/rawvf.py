"""The board in a RAWVF replay: `Key: value` lines, `Board:`, rows of * and 0, then events."""

import re
from itertools import takewhile

import numpy as np

from .faults import Fault, check_claimed_size, quote
from .parsing import characters
from .parsing.alphabets import STAR
from .parsing.sheets import Sheet
from .parsing.titles import Page

_FIELD = re.compile(r"(?i)\s*+(width|height|mines|board)\s*+:(.*)")
_ROW = re.compile(r"\s*+[*0]++\s*+")


def is_replay(text: str) -> bool:
    head = text[:8192]
    return all(re.search(rf"(?im)^[ \t]*+{key}:", head) for key in ("width", "height"))


def read(page: Page) -> Sheet:
    fields, board_line = _read_header(page)
    (rows, height_line), (cols, width_line) = fields["height"], fields["width"]
    check_claimed_size(rows, cols, height_line)
    below = page.filled(range(board_line, len(page.lines)))
    found = sum(1 for _ in takewhile(_could_be_a_row, (page.lines[i] for i in below[:rows])))
    if found < rows:
        raise Fault(f"Height is {rows}, but the board has {found} rows", height_line)
    if len(below) > rows and _ROW.fullmatch(page.lines[below[rows]]):
        raise Fault(f"Height is {rows}, but the board goes on", below[rows] + 1, 1)
    sheet = characters.read(page, [], range(board_line, below[rows - 1] + 1))
    if sheet.codes.shape[1] != cols:
        raise Fault(f"Width is {cols}, but the rows have {sheet.codes.shape[1]} cells", width_line)
    if len(others := np.argwhere((sheet.codes != STAR) & (sheet.codes != 0))):
        raise sheet.fault("unknown symbol; a replay's board has only * and 0", others[0].tolist())
    mines = int(np.count_nonzero(sheet.codes))
    claimed, mines_line = fields.get("mines", (mines, 0))
    if claimed != mines:
        raise Fault(f"Mines is {claimed}, but the board has {mines}", mines_line)
    return sheet


def _could_be_a_row(line: str) -> bool:
    return ":" not in line and " " not in line.strip()


def _read_header(page: Page) -> tuple[dict[str, tuple[int, int]], int]:
    """Each number that matters with its line, and the line of `Board:`."""
    fields: dict[str, tuple[int, int]] = {}
    for line, text in enumerate(page.lines, 1):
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
    raise Fault("there is no line 'Board:'; was the replay cut off?", len(page.lines))
