"""A reader for each kind of dialect. They do as it says, and know nothing of Minesweeper."""

import csv
from array import array
from collections.abc import Callable

from ..faults import Fault
from . import brackets
from .decoding import filled
from .dialects import Dialect
from .sheets import Numbering, Sheet

EMPTY = bytes(1)


def read_brackets(lines: list[str], dialect: Dialect) -> list[Sheet]:
    text = "\n".join(lines[row] for row in dialect.rows)
    return brackets.read(text, dialect.rows[0], strings_are_rows=not dialect.separator)


def read_characters(lines: list[str], dialect: Dialect) -> list[Sheet]:
    symbols, rows = (
        Numbering(),
        dialect.rows if dialect.keeps_blanks else filled(lines, dialect.rows),
    )
    texts = {line: dialect.inside(line) for line in dict.fromkeys(lines[row] for row in rows)}
    if not dialect.keeps_blanks:
        texts = {line: text.strip() for line, text in texts.items()}
    elif (
        rows
        and rows[-1] - rows[0] >= len(rows)
        and not any(line.endswith((" ", "|")) for line in texts)
    ):
        cause = "this empty line may be a row that lost its spaces; write safe cells as '.'"
        raise Fault(cause, lines.index("", rows[0]) + 1, 1)
    coded = {line: symbols.of_characters(text) for line, text in texts.items()}
    indent = next((line.rfind(text) for line, text in texts.items()), 0)
    return [
        Sheet(
            [coded[lines[row]] for row in rows],
            symbols.spelled(),
            rows,
            indent + 1,
            has_margins=not dialect.is_framed,
        )
    ]


def read_table(lines: list[str], dialect: Dialect) -> list[Sheet]:
    symbols, rows = Numbering(), filled(lines, dialect.rows, " ")
    coded: dict[str, bytes] = {}  # by their text, so that equal lines are split once
    for row in rows:
        if lines[row] not in coded:
            coded[lines[row]] = symbols.of_words(_split(dialect.inside(lines[row]), dialect, row))
    left = 0
    if not dialect.keeps_blanks:  # a spreadsheet's empty rows and margins are padding
        coded = {line: cells for line, cells in coded.items() if cells.strip(EMPTY)}
        left = min((len(cells) - len(cells.lstrip(EMPTY)) for cells in coded.values()), default=0)
        right = max((len(cells.rstrip(EMPTY)) for cells in coded.values()), default=0)
        coded = {line: cells[left:right] for line, cells in coded.items()}
        rows = array("i", (row for row in rows if lines[row] in coded))
    first_column = left + 1 + bool(dialect.labels and dialect.labels.has_index)
    return [
        Sheet(
            [coded[lines[row]] for row in rows],
            symbols.spelled(),
            rows,
            first_column,
            has_margins=not dialect.is_framed,
        )
    ]


def _split(text: str, dialect: Dialect, row: int) -> list[str]:
    if dialect.separator == " ":
        return text.split()
    if dialect.separator == "|":  # between bars, a blank is a space that was drawn
        return [word.strip() or "' '" for word in text.split("|")]
    if '"' not in text:
        return text.split(dialect.separator)
    try:
        return next(csv.reader([text.rstrip(" ")], delimiter=dialect.separator, strict=True))
    except csv.Error as error:
        raise Fault(f"bad quoting: {error}", row + 1) from None


READERS: dict[str, Callable[[list[str], Dialect], list[Sheet]]] = {
    "brackets": read_brackets,
    "characters": read_characters,
    "table": read_table,
}
