"""Grids framed in `+`, `-` and `|`, perhaps with such lines between the cells too."""

import re

from .alphabets import EMPTY, MINE_MARKS
from .sheets import Sheet, make_sheet
from .titles import Page, line_numbers

_RULE = re.compile(r"\s*+\+[-=][-=+]*\+\s*+")
_ROW = re.compile(r"\s*+\|.+\|\s*+")
_NO_SAFE_MARK = {EMPTY, *MINE_MARKS, *range(1, 9)}  # among only these, a space is a safe cell


def find(page: Page) -> int | None:
    """The index of the top of a frame that closes the page."""
    top = None
    for count, index in enumerate(reversed(page.filled(range(len(page.lines))))):
        if _RULE.fullmatch(page.lines[index]):
            top = index if count else None
        elif not count or not _ROW.fullmatch(page.lines[index]):
            break
    return top


def read(page: Page, top: int) -> Sheet:
    indices = page.filled(i for i in range(top, len(page.lines)) if _ROW.fullmatch(page.lines[i]))
    rows = [page.lines[index].strip()[1:-1] for index in indices]
    marks = page.alphabet.code_characters("".join(set().union(*rows) - {"|"}))
    spaces_are_cells = page.alphabet.numbers and set(marks) <= _NO_SAFE_MARK

    def words_of(index: int) -> list[str]:
        if "|" in (row := rows[index]):
            return row.split("|")
        words = row.split()
        return list(row) if spaces_are_cells else list(words[0]) if len(words) == 1 else words

    coded = (page.alphabet.code_words(words_of(index)) for index in range(len(rows)))
    sheet = make_sheet(coded, line_numbers(indices), words_of, page.alphabet)
    return sheet if spaces_are_cells else sheet.refuse_empty_cells()
