"""Tables with commas, semicolons, tabs or spaces between cells."""

import csv
import re

from ...base.cells import Cells
from ..faults import Fault
from .alphabets import EMPTY, SAFE, STAR, UNKNOWN
from .sheets import Sheet, make_sheet
from .titles import Page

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
    indices = [i for i in span if page.lines[i].strip(" " if delimiter == "\t" else None)]
    titles, indices, skip = _without_labels(page, titles, indices, delimiter)

    def words_of(index: int) -> list[str]:
        return split(page, index, delimiter)[skip:]

    rows = {index: page.alphabet.code_words(words_of(index)) for index in indices}
    trimmed, margin = _without_padding(rows)
    empties_are_cells = _empties_are_cells(trimmed)
    if not empties_are_cells:
        rows, skip = trimmed, skip + margin
    indices, lines = list(rows), [index + 1 for index in rows]
    coded = list(rows.values())
    sheet = make_sheet(coded, lines, lambda row: words_of(indices[row]), page.alphabet, skip + 1)

    padding = "" if empties_are_cells else delimiter + ' "'
    for index in titles:
        line = page.lines[index].strip(padding)
        words = line.split(None if delimiter == SPACES else delimiter)
        is_comment = words[:1] == ["#"] and set(page.alphabet.code_words(words)) == {UNKNOWN}
        page.check_title(index, len(words) == sheet.codes.shape[1] and not is_comment, padding)
    return sheet if empties_are_cells else sheet.refuse_empty_cells()


def _without_labels(
    page: Page, titles: list[int], indices: list[int], delimiter: str
) -> tuple[list[int], list[int], int]:
    """Set aside pandas' header and index. Return titles, rows, and the columns to skip."""
    filled = [index for index in indices if page.lines[index].strip(delimiter + ' "')]
    if len(filled) > 1:
        header, first = (_bare(split(page, index, delimiter)) for index in filled[:2])
        rest = [index for index in indices if index > filled[0]]
        if header == ["", *_counting(len(header) - 1)] and first[0] not in ("", "*"):
            return titles, rest, 1
        columns = header if page.alphabet.knows(header[:1]) else header[1:]
        if columns == _counting(len(first) - 1) and _has_index(page, filled[1:], delimiter):
            return titles, rest, 1  # as pandas prints it, or with a name for the index
        # No board's edge reads 0, 1, 2, since a corner cannot then show 2 or more.
        is_data = len(header) < 3 and not {"true", "false"} & set(first)
        if header == _counting(len(header)) and not is_data:
            return titles, rest, 0
    if titles and filled and _has_index(page, filled, delimiter):
        header, first = (split(page, index, delimiter) for index in (titles[-1], filled[0]))
        is_nameless = len(header) == len(first) and not header[0].strip()
        if is_nameless or (len(filled) > 2 and len(first) - len(header) in (0, 1)):
            return titles[:-1], indices, 1
    return titles, indices, 0


def _has_index(page: Page, indices: list[int], delimiter: str) -> bool:
    firsts = (_bare(split(page, index, delimiter)[:1]) for index in indices)
    return all(first == [str(row)] for row, first in enumerate(firsts))


def _bare(words: list[str]) -> list[str]:
    words = [_ZERO_FRACTION.sub("", word.strip().lower()) for word in words]
    return words[:-1] if words[-1:] == [""] and len(words) > 1 else words


def _counting(length: int) -> list[str]:
    return list(map(str, range(length))) or ["0"]


def _without_padding(rows: dict[int, bytes]) -> tuple[dict[int, bytes], int]:
    """Drop the empty rows and margins of a spreadsheet; also return the left margin's width."""
    empty = bytes([EMPTY])
    rows = {index: row for index, row in rows.items() if row.strip(empty)}
    left = min((len(row) - len(row.lstrip(empty)) for row in rows.values()), default=0)
    right = max((len(row.rstrip(empty)) for row in rows.values()), default=0)
    return {index: row[left:right] for index, row in rows.items()}, left


def _empties_are_cells(trimmed: dict[int, bytes]) -> bool:
    """Beside * marks they are safe cells, unless they only pad a table that marks those."""
    used = b"".join(trimmed.values())
    return STAR in used and (EMPTY in used or (SAFE not in used and 0 not in used))
