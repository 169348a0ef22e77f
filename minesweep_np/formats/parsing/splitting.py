"""Split text into sheets of cells, whichever of the text formats it is in."""

from collections.abc import Callable
from typing import TypeVar

from ..faults import Fault, quote
from . import brackets, contest, grids
from .alphabets import Alphabet
from .sheets import Sheet
from .titles import Page

Result = TypeVar("Result")


def read(text: str, alphabet: Alphabet, finish: Callable[[Sheet], Result]) -> list[Result]:
    """`finish` interprets each sheet, and may refuse it."""
    page = Page(text, alphabet)

    def begins_a_format(line: str) -> object:
        return brackets.OPENING.match(line) or contest.HEADER.fullmatch(line)

    titles, start = page.leading_prose(stop_at=begins_a_format)
    below_titles = range(titles[-1] + 1 if titles else 0, len(page.lines))

    def as_grid() -> list[Result]:
        return [finish(grids.read(page, titles, below_titles))]

    def as_contest() -> list[Result]:
        return list(map(finish, contest.read(page, start)))

    if start == len(page.lines):
        if titles:
            cause = (
                f"there is no board here: {quote(page.lines[titles[0]])} is not {alphabet.expected}"
            )
            raise Fault(cause, titles[0] + 1, 1)
        return as_grid()
    if brackets.OPENING.match(page.lines[start]):
        return list(map(finish, brackets.read("\n".join(page.lines[start:]), start + 1, alphabet)))
    if not contest.begins_at(page, start):
        return as_grid()
    second = next((line for line in page.lines[start + 1 :] if line.strip()), "")
    if len(second.split(maxsplit=2)) not in (0, 2):
        return as_contest()
    return _the_one_reading(as_grid, as_contest, start + 1)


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
