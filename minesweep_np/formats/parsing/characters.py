"""Grids with one character a cell and nothing between cells."""

import re
from collections.abc import Sequence

from ..faults import Fault
from .alphabets import STAR
from .sheets import Sheet, make_sheet
from .titles import Page, line_numbers

_SAFE_MARKS = "._0ebEB-"  # in a word of their own, or as part of a number, true or false
_TWO_CELLS = re.compile(r"\S\S")


def spaces_are_cells(page: Page, span: range) -> bool:
    """Whether a space is a safe cell here, rather than a gap between cells."""
    text = "\n".join(page.lines[span.start : span.stop])
    if page.alphabet.code("*") != STAR or any(mark in text for mark in _SAFE_MARKS):
        return False
    if (
        "*" not in text and "x" not in text.lower()
    ):  # a lone space or two is an empty file, not an empty board
        return text.isspace() and text.count("  \n") + text.endswith("  ") > 1
    if not any(mark in text for mark in "12345678mM"):
        return True
    if " " not in text or _TWO_CELLS.search(text):  # they are, if they make the rows equally long
        rows = {page.lines[index] for index in page.filled(span)}
        return len({len(row.strip()) for row in rows}) > 1 or (
            " " in text and len(set(map(len, rows))) == 1
        )
    return len({len(page.lines[index].split()) for index in page.filled(span)}) > 1


def read(page: Page, titles: list[int], span: range) -> Sheet:
    indices = page.filled(span)
    rows = [page.lines[index].strip() for index in indices]
    indent = page.lines[indices[0]].index(rows[0]) if rows else 0
    sheet = _sheet(page, indices, rows, first_column=indent + 1).refuse_empty_cells()
    for index in titles:
        page.check_title(index, len(page.lines[index].strip()) == sheet.codes.shape[1], " \t")
    return sheet


def read_with_spaces(page: Page, titles: list[int], span: range) -> Sheet:
    """A space is a safe cell, so a row of only spaces is a row."""
    indices = page.filled(span, blank="")
    rows = [page.lines[index] for index in indices]
    sheet = _sheet(page, indices, rows, first_column=1)
    for index in titles:
        page.check_title(index, len(page.lines[index]) == sheet.codes.shape[1])
    if indices[-1] - indices[0] >= len(rows) and not any(row.endswith(" ") for row in rows):
        cause = "this empty line may be a row that lost its spaces; write safe cells as '.'"
        raise Fault(cause, page.lines.index("", indices[0]) + 1, 1)
    return sheet


def _sheet(page: Page, indices: Sequence[int], rows: list[str], first_column: int) -> Sheet:
    coded, lines = map(page.alphabet.code_characters, rows), line_numbers(indices)
    return make_sheet(coded, lines, rows.__getitem__, page.alphabet, first_column)
