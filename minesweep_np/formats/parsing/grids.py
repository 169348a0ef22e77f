"""Choose how a run of lines splits into cells: as characters, or as a table."""

import re

from ..faults import Fault
from . import characters, tables
from .sheets import SPACES_AS_CELLS, Sheet, spacing
from .titles import Page

SAMPLED_LINES = 9

_VALUE = re.compile(r"-[0-9]\S*|[0-9]\.0+(e[-+][0-9]+)?|true|false", re.I)
_QUOTED = re.compile(r"""(["']).*\1""")


def read(page: Page, titles: list[int], span: range, *, sized: bool = False) -> Sheet:
    """If a header has `sized` the grid, that tells its margins from its cells."""
    sheet = _read(page, titles, span)
    return sheet if sized else sheet.without_margins()


def _read(page: Page, titles: list[int], span: range) -> Sheet:
    sample = [page.lines[index] for index in page.filled(span)[:SAMPLED_LINES]]
    if delimiter := _delimiter(page, sample):
        return tables.read(page, titles, span, delimiter)
    if characters.spaces_are_cells(page, span):
        return characters.read_with_spaces(page, titles, span)
    is_spaced = _most([len(line.split(maxsplit=1)) > 1 for line in sample])
    if is_spaced or _is_one_column(page, span):
        sheet = tables.read(page, titles, span, tables.SPACES)
    else:
        sheet = characters.read(page, titles, span)
    if page.alphabet.is_for_views and (sheet.first_column == 1 or not is_spaced):  # has no index
        rows = {page.lines[line - 1] for line in sheet.lines}
        if len(set(map(len, rows))) == 1 and len(set(map(spacing, rows))) > 1:
            raise Fault(SPACES_AS_CELLS, sheet.lines[0])
    return sheet


def _delimiter(page: Page, sample: list[str]) -> str | None:
    for delimiter in ";", "\t", ",":  # the comma last, since it may be a decimal one
        if delimiter == "\t":  # tabs before or after a row of characters are only white space
            found = [
                "\t" in line
                and ("\t" in line.strip() or ("," not in line and page.alphabet.knows([line])))
                for line in sample
            ]
        else:
            found = [delimiter in line for line in sample]
        if _most(found):
            return delimiter
    return None


def _is_one_column(page: Page, span: range) -> bool:
    # A view has no decimals: there, 1.0 is a 1, a hidden cell and a 0.
    words = (_QUOTED,) if page.alphabet.is_for_views else (_QUOTED, _VALUE)
    return any(word.fullmatch(page.lines[index].strip()) for index in span for word in words)


def _most(votes: list[bool]) -> bool:
    return any(votes) and 2 * sum(votes) >= len(votes)
