"""Tables with commas, semicolons, tabs or spaces between cells."""

import csv
import re
from collections.abc import Iterable, Sequence

from ...base.cells import Cells
from ..faults import Fault
from .alphabets import EMPTY, MINE_MARKS, SAFE, UNKNOWN
from .sheets import Sheet, make_sheet
from .titles import Page, line_numbers

SPACES = " "

_ZERO_FRACTION = re.compile(r"(?<=[0-9])([.,]0*+)?(e\+?0++)?$")


def write(board: Cells) -> str:
    return "".join(",".join(map(str, row.tolist())) + "\n" for row in board)


def split(page: Page, index: int, delimiter: str) -> list[str]:
    line = page.lines[index]
    if delimiter == SPACES:
        return line.split()
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(csv.reader([line.rstrip(" ")], delimiter=delimiter, strict=True))
    except csv.Error as error:
        raise Fault(f"bad quoting: {error}", index + 1) from None


def read(page: Page, titles: list[int], span: range, delimiter: str) -> Sheet:
    indices = page.filled(span, " " if delimiter == "\t" else None)
    titles, indices, skip = _without_labels(page, titles, indices, delimiter)
    rows: dict[str, bytes] = {}  # by their text, so that equal lines are split once
    for index in indices:
        if page.lines[index] not in rows:
            rows[page.lines[index]] = page.alphabet.code_words(split(page, index, delimiter)[skip:])

    trimmed, margin = _without_padding(rows)
    empties_are_cells = _empties_are_cells(trimmed.values())
    if not empties_are_cells:
        rows, skip = trimmed, skip + margin
        indices = page.filled(index for index in indices if page.lines[index] in rows)

    def words_of(row: int) -> list[str]:
        return split(page, indices[row], delimiter)[skip:]

    coded = (rows[page.lines[index]] for index in indices)
    sheet = make_sheet(coded, line_numbers(indices), words_of, page.alphabet, skip + 1)

    padding = "" if empties_are_cells else delimiter + ' "'
    for index in titles:
        line = page.lines[index].strip(padding)
        words = line.split(None if delimiter == SPACES else delimiter)
        is_comment = words[:1] == ["#"] and set(page.alphabet.code_words(words)) == {UNKNOWN}
        page.check_title(index, len(words) == sheet.codes.shape[1] and not is_comment, padding)
    return sheet if empties_are_cells else sheet.refuse_empty_cells()


def _without_labels(
    page: Page, titles: list[int], indices: Sequence[int], delimiter: str
) -> tuple[list[int], Sequence[int], int]:
    """Set aside pandas' header and index. Return titles, rows, and the columns to skip."""
    filled = page.filled(indices, delimiter + ' "')
    if len(filled) > 1:
        header, first = (_bare(split(page, index, delimiter)) for index in filled[:2])
        rest = indices[indices.index(filled[0]) + 1 :]
        if header == ["", *_counting(len(header) - 1)] and first[0] not in ("", "*", "x"):
            return titles, rest, 1
        if not header[0] and "".join(header).isalpha() and _has_index(page, filled[1:], delimiter):
            return titles, rest, 1  # names that are also symbols, such as x
        columns = header if page.alphabet.knows(header[:1]) else header[1:]
        if columns == _counting(len(first) - 1) and _has_index(page, filled[1:], delimiter):
            return titles, rest, 1  # as pandas prints it, or with a name for the index
        # No board's edge reads 0, 1, 2, since a corner cannot then show 2 or more.
        is_data = len(header) < 3 and not {"true", "false"} & set(first)
        if header == _counting(len(header)) and not is_data:
            return titles, rest, 0
    for title in reversed(titles[-2:] if filled else []):  # the last may be the index's own name
        if _names_columns(page, title, filled, delimiter):
            return [other for other in titles if other < title], indices, 1
    return titles, indices, 0


def _names_columns(page: Page, title: int, filled: Sequence[int], delimiter: str) -> bool:
    """Whether a title is a DataFrame's header, which makes the first column its index."""
    line, row = page.lines[title].rstrip(), page.lines[filled[0]].rstrip()
    try:
        header, first = (_bare(split(page, index, delimiter)) for index in (title, filled[0]))
    except Fault:  # prose need not be quoted properly
        return False
    missing = len(first) - len(header)
    if delimiter == SPACES:
        has_gap = missing == 1 and len(line) == len(row) and len(line.lstrip()) < len(row.lstrip())
    else:
        has_gap = missing == 0 and not header[0] and all(header[1:]) and first[0].isdecimal()
    if has_gap or missing not in (0, 1) or not _has_index(page, filled, delimiter):
        return has_gap
    # No board's edge reads 0, 1, 2, but 0, 1 is a common one.
    looks_named = "  " in line if delimiter == SPACES else len(header) > 1
    if len(filled) < 3 and missing and looks_named and page.lines[title + 1].strip():
        cause = "ambiguous: this may name the columns beside an index"
        raise Fault(f"{cause}; if it is a title, put a blank line after it", title + 1, 1)
    return len(filled) > 2 or not (missing or header[0])


def _has_index(page: Page, indices: Sequence[int], delimiter: str) -> bool:
    firsts = (_bare(split(page, index, delimiter)[:1]) for index in indices)
    return all(first == [str(row)] for row, first in enumerate(firsts))


def _bare(words: list[str]) -> list[str]:
    words = [_ZERO_FRACTION.sub("", word.strip().lower()) for word in words]
    return words[:-1] if words[-1:] == [""] and len(words) > 1 else words


def _counting(length: int) -> list[str]:
    return list(map(str, range(length))) or ["0"]


def _without_padding(rows: dict[str, bytes]) -> tuple[dict[str, bytes], int]:
    """Drop the empty rows and margins of a spreadsheet; also return the left margin's width."""
    empty = bytes([EMPTY])
    rows = {text: row for text, row in rows.items() if row.strip(empty)}
    left = min((len(row) - len(row.lstrip(empty)) for row in rows.values()), default=0)
    right = max((len(row.rstrip(empty)) for row in rows.values()), default=0)
    return {text: row[left:right] for text, row in rows.items()}, left


def _empties_are_cells(trimmed: Iterable[bytes]) -> bool:
    """Beside * marks they are safe cells, unless they only pad a table that marks those."""
    used = b"".join(trimmed)
    return any(mark in used for mark in MINE_MARKS) and (
        EMPTY in used or (SAFE not in used and 0 not in used)
    )
