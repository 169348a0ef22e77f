"""Split text into sheets of cells, whichever of the text formats it is in."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from ..faults import Fault, quote
from . import brackets, claims, contest, frames, grids
from .alphabets import EMPTY, STAR, Alphabet
from .sheets import Sheet
from .titles import Page

Result = TypeVar("Result")

MOST_TRIED_ROWS = 20  # each try reads the whole grid; a title with more is taken to hold a row

# A Markdown fence or a heading such as "Field #2:" ends a board. A blank line does not.
_BOUNDARY = re.compile(r"(?im)^[ \t]*+(?:(?:```|~~~)[\w-]*+|(?:field|case) #?[0-9]++:)[ \t]*+$")


def read(text: str, alphabet: Alphabet, finish: Callable[[Sheet], Result]) -> list[Result]:
    """`finish` interprets each sheet, and may refuse it."""
    results: list[Result] = []
    lines_above = 0
    for section in _sections(text, alphabet):
        try:
            results += _read_section(Page(section, alphabet), finish)
        except Fault as fault:
            raise fault.lower_by(lines_above) from None
        lines_above += section.count("\n")
    return results


def without_fences(text: str) -> str:
    return _BOUNDARY.sub("", text)


def _sections(text: str, alphabet: Alphabet) -> Iterator[str]:
    """The text between boundaries. Prose alone stays with what follows it, as its title."""
    *parts, last = _BOUNDARY.split(text)
    waiting, found = [], False
    for part in parts:
        waiting.append(part)
        page = Page(part, alphabet)
        has_cells = page.leading_prose(_begins_a_format)[1] < len(page.lines)
        if has_cells or frames.find(page) is not None or (part.isspace() and "  \n" in part):
            yield "".join(waiting)
            waiting, found = [], True
    if (rest := "".join([*waiting, last])).strip() or "  \n" in rest or not found:
        yield rest


def _begins_a_format(line: str) -> object:
    return brackets.OPENING.match(line) or contest.HEADER.fullmatch(line)


def _read_section(page: Page, finish: Callable[[Sheet], Result]) -> list[Result]:
    titles, start = page.leading_prose(_begins_a_format)
    if (top := frames.find(page)) is not None and top > start:  # cells above it: it is no frame
        top = None
    if top is not None:
        titles = [index for index in titles if index < top]
    stated = {claim: index + 1 for index in titles for claim in claims.in_title(page.lines[index])}

    def finished(sheets: Iterable[Sheet]) -> list[Result]:
        results: list[Result] = []
        for sheet in sheets:
            if not results:
                _refuse_rows_in_titles(page, titles, sheet, finish)
            results.append(finish(claims.check(sheet, stated)))
        return results

    def as_grid() -> list[Result]:
        below_titles = range(titles[-1] + 1 if titles else 0, len(page.lines))
        return finished([grids.read(page, titles, below_titles)])

    def as_contest() -> list[Result]:
        return finished(contest.read(page, start))

    if top is not None:
        return finished([frames.read(page, top)])
    if start == len(page.lines):
        if titles:
            cause = f"{quote(page.lines[titles[0]])} is not {page.alphabet.expected}"
            raise Fault(f"there is no board here: {cause}", titles[0] + 1, 1)
        return as_grid()
    if brackets.OPENING.match(page.lines[start]):
        return finished(brackets.read("\n".join(page.lines[start:]), start + 1, page.alphabet))
    if not contest.begins_at(page, start):
        return as_grid()
    second = next((line for line in page.lines[start + 1 :] if line.strip()), "")
    if len(second.split(maxsplit=2)) not in (0, 2):
        return as_contest()
    return _the_one_reading(as_grid, as_contest, start + 1)


def _refuse_rows_in_titles(
    page: Page, titles: list[int], sheet: Sheet, finish: Callable[[Sheet], object]
) -> None:
    """A title may not hold a row with a * in it, or one that would fit above the grid."""
    has_empties = bool(titles) and EMPTY in sheet.codes
    tried: set[bytes] = set()
    for index in titles:
        for row in page.rows_within(index, sheet.codes.shape[1], with_empty_cells=has_empties):
            if row in tried:
                continue
            tried.add(row)
            try:
                if len(tried) <= MOST_TRIED_ROWS and STAR not in row:
                    codes = np.vstack((np.frombuffer(row, np.uint8), sheet.codes))
                    finish(Sheet(codes, range(len(codes))))
            except Fault:
                continue
            cause = f"{quote(page.lines[index])} holds a row of cells beside other text"
            raise Fault(
                f"{cause}; put the row on a line of its own, or reword the title", index + 1, 1
            )


def _the_one_reading(
    as_grid: Callable[[], list[Result]], as_contest: Callable[[], list[Result]], line: int
) -> list[Result]:
    """Above rows of two words, two numbers could be a contest's header or a row."""
    readings, faults = [], []
    for reading in as_grid, as_contest:
        try:
            readings.append(reading())
        except Fault as fault:
            faults.append(fault)
    if len(readings) == 1:
        return readings[0]
    if readings:
        raise Fault("ambiguous: this may be a 'rows cols' header or a row; use commas", line, 1)
    row, header = faults
    raise Fault(f"{row.cause} (nor is it a contest file: {header.cause})", row.line, row.column)
