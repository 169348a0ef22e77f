"""A player's view as text: under a `.mine` header, as a printed puzzle, or as a bare grid.

A board's numbers can be checked against its mines. A view's cannot, so the rules here are stricter.
"""

import re

import numpy as np

from ...base.cells import BLANK, FLAG, MAX_COUNT, Array
from ..faults import Fault, check_claimed_size, quote
from . import grids, splitting
from .alphabets import MINE_FILE, POSITION, PUZZLE, SAFE, Alphabet
from .sheets import Sheet, Total
from .titles import Page

_NUMBER = "([0-9]{1,30})"
_MINE_HEADER = re.compile(
    rf"""(?im)^[ \t"]*+{_NUMBER} ?[x×] ?{_NUMBER} ?[x×] ?{_NUMBER}[ \t,;"]*+$"""
)
_GAP = r"""[ \t,;"]"""
_PUZZLE_HEADER = re.compile(rf"(?m)^{_GAP}*+{_NUMBER}{_GAP}++{_NUMBER}{_GAP}++{_NUMBER}{_GAP}*+$")
_DASHED_ROW = re.compile(r"""(?m)^(?=[^-\n]*+-)(?:[ \t,;"'|[\]0-8Ff]|-(?![0-9](?!\S*-)))++$""")
_UNDERSCORE_AS_NAME = re.compile(r"[\[(,]\s*+_\s*+[]),]")
_COLUMN_NAMES = re.compile(r"(?im)^[ \t,;]*+a[ \t,;]*+b(?:[ \t,;]*+[c-z])*+[ \t,;]*+$")


def read(text: str) -> Sheet:
    if header := _MINE_HEADER.search(text):
        cols, rows, total = map(int, header.groups())
        return _under_header(text, header, MINE_FILE, rows, cols, total)
    try:
        return _bare(text, POSITION)
    except Fault:
        # Dashes also underline and frame, so they are cells only where nothing else is hidden.
        if not (row := _DASHED_ROW.search(text)) or re.search(r"(?m)^[\W\d_fFhH]*?[?H]", text):
            raise
    header = _PUZZLE_HEADER.search(text, 0, row.start())
    if header:
        rows, cols, total = map(int, header.groups())
        is_as_wide = len(re.findall(r"[^ \t,;\"]+", row[0])) == 3
        if not is_as_wide or max(rows, cols, total) > MAX_COUNT:
            return _under_header(text, header, PUZZLE, rows, cols, total)
    return _bare(text, PUZZLE)


def _under_header(
    text: str, header: re.Match[str], alphabet: Alphabet, rows: int, cols: int, total: int
) -> Sheet:
    page, index = (
        Page(splitting.without_fences(text), alphabet),
        text.count("\n", 0, header.start()),
    )
    check_claimed_size(rows, cols, index + 1)
    below = page.filled(range(index + 1, len(page.lines)), " \t,;")
    if len(below) < rows:
        raise Fault(f"the header says {rows} rows, but {len(below)} follow", index + 1)
    for other in *page.filled(range(index), " \t,;"), *below[rows:]:  # a program may sign its file
        if not page.is_prose(other) or header.re.match(page.lines[other]):
            cause = f"{quote(page.lines[other])} is outside the {rows} rows that the header gives"
            raise Fault(cause, other + 1, 1)
    sheet = grids.read(page, [], range(index + 1, below[rows - 1] + 1))
    if sheet.codes.shape != (rows, cols):
        found = "{1} wide and {0} high".format(*sheet.codes.shape)
        raise Fault(
            f"the header says {cols} wide and {rows} high, but the grid is {found}", index + 1
        )
    return sheet._replace(totals=(Total(total, index + 1),))


def _bare(text: str, alphabet: Alphabet) -> Sheet:
    is_list = "[" in text and _UNDERSCORE_AS_NAME.search(text) is not None
    names = _COLUMN_NAMES.search(text)

    def checked(sheet: Sheet) -> Sheet:
        codes, line = sheet.codes, sheet.lines[0]
        is_all_shown = FLAG % 256 not in codes and (codes != BLANK % 256).any()
        if SAFE not in codes and (is_all_shown or is_list):
            zero = "0" if 0 in codes else "_"
            cause = f"{zero} is a revealed zero here, yet no cell is hidden; write those as . or ?"
            raise Fault(f"ambiguous: {cause}", line)
        has_names = names and len(re.findall("[a-zA-Z]", names[0])) == codes.shape[1] - 1
        if has_names or _has_labels(codes):
            raise Fault("ambiguous: an edge counts the rows or columns; remove those labels", line)
        return sheet

    sheets = splitting.read(text, alphabet, checked)
    if len(sheets) > 1:
        raise Fault(f"there are {len(sheets)} positions here; expected one")
    return sheets[0]


def _has_labels(codes: Array) -> bool:
    """No layout of mines makes a whole edge count up from 0 or 1, nor three cells into a corner."""
    edges = codes[0], codes[-1], codes[:, 0], codes[:, -1]
    return (_counts(codes[0, 1:], 2) and _counts(codes[1:, 0], 2)) or any(
        _counts(run, 2) or _counts(run[1:], 3) for edge in edges for run in (edge, edge[::-1])
    )


def _counts(run: Array, least: int) -> bool:
    return len(run) >= least and run[0] <= 1 and bool((np.diff(run) == 1).all())
