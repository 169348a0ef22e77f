"""Grids framed in `+`, `-` and `|`, perhaps with such lines between the cells too."""

import re

from ..faults import Fault
from .alphabets import EMPTY, MINE_MARKS
from .sheets import SPACES_AS_CELLS, Sheet, make_sheet, spacing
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

    if page.alphabet.is_for_views and not any("|" in row for row in rows) and _may_hide_cells(rows):
        raise Fault(SPACES_AS_CELLS, indices[0] + 1)

    def words_of(index: int) -> list[str]:
        if "|" in (row := rows[index]):
            return row.split("|")
        words = row.split()
        return list(row) if spaces_are_cells else list(words[0]) if len(words) == 1 else words

    coded = (page.alphabet.code_words(words_of(index)) for index in range(len(rows)))
    sheet = make_sheet(coded, line_numbers(indices), words_of, page.alphabet)
    return sheet if spaces_are_cells else sheet.refuse_empty_cells()


def _may_hide_cells(rows: list[str]) -> bool:
    """Whether a view's spaces are more than even gaps and margins."""
    gaps = {len(gap) for gap in re.findall(" +", rows[0].strip())}
    if len(set(map(spacing, rows))) > 1 or len(gaps) > 1 or not rows[0].strip():
        return True
    # A margin with room for a cell could be zeros, unless it is beside a hidden cell.
    return any(
        len(side[0]) - len(side[0].lstrip()) > max(gaps, default=0)
        and all(row.lstrip()[0] in "_012345678" for row in side)
        for side in (rows, [row[::-1] for row in rows])
    )
