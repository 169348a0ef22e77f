"""Decide a grid's layout, once. The alphabet says only which words could be cells."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from string import ascii_lowercase
from typing import Literal, NamedTuple

from ..faults import Doubt, Fault
from . import brackets
from .alphabets import BOARD, MINE_MARKS, SAFE_MARKS, Alphabet, whole_number
from .decoding import filled

SAMPLED_LINES = 9

_LONG_VALUE = re.compile(r"(?i)-[0-9]\S*|[0-9]\.0+(e[-+][0-9]+)?")
_ANY_SAFE_MARK = re.compile(r"(?i)[-._0eb]")  # alone, or in a number, true or false


class Dialect(NamedTuple):
    kind: Literal["brackets", "table", "characters"]
    rows: Sequence[int]
    """The indices of the lines that may hold cells."""
    separator: str = ""
    """Between cells. In brackets there is none if each string is a row of characters."""
    keeps_blanks: bool = False
    """Whether spaces, or empty fields, are cells."""
    is_framed: bool = False
    labels: Header | None = None

    def inside(self, line: str) -> str:
        has_index = self.labels is not None and self.labels.has_index
        return _inside(line, has_index=has_index, is_framed=self.is_framed)


def sniff(lines: list[str], titles: list[int], span: range, alphabet: Alphabet) -> Dialect:
    """Of the grid in `span`. The last of the `titles` above it may turn out to label it."""
    marked = filled(lines, span)
    if marked and brackets.OPENING.match(lines[marked[0]]):
        strings = brackets.first_strings("\n".join(lines[marked[0] : span.stop]))
        are_rows = all(len(string) > 1 for string in strings) and not alphabet.knows(strings)
        return Dialect("brackets", range(marked[0], span.stop), "" if are_rows else ",")

    dialect = _find_edges(lines, titles, span, marked, alphabet)
    texts = [*map(dialect.inside, dict.fromkeys(lines[row] for row in dialect.rows))]
    sample = [dialect.inside(lines[row]) for row in filled(lines, dialect.rows)[:SAMPLED_LINES]]
    if separator := _delimiter(sample, alphabet):
        keeps_blanks = separator == "|" or _empty_fields_are_cells(texts, separator, alphabet)
        return dialect._replace(kind="table", separator=separator, keeps_blanks=keeps_blanks)
    if _spaces_are_cells(texts, dialect, alphabet):
        return dialect._replace(keeps_blanks=True)
    is_spaced = _most([len(text.split(maxsplit=1)) > 1 for text in sample])
    if is_spaced or any(_is_one_long_word(text.strip(), alphabet) for text in texts):
        return dialect._replace(kind="table", separator=" ")
    return dialect


def _find_edges(
    lines: list[str], titles: list[int], span: range, marked: Sequence[int], alphabet: Alphabet
) -> Dialect:
    is_framed = any("|" in lines[index] for index in marked[-2:]) and not alphabet.knows("|")
    # Without a frame, a rule can stand only under the title or the labels.
    rules = {
        index
        for index in (marked if is_framed else marked[:2])
        if is_rule(lines[index], alphabet, in_frame=is_framed)
    }
    if is_framed and re.fullmatch(r"\s*\+.*\+\s*", lines[marked[0]]) and marked[-1] not in rules:
        raise Fault("the frame has no bottom; was the text cut off?", marked[-1] + 1)
    words = filled(
        lines, (index for index in marked if index not in rules), None if is_framed else ' \t,;"'
    )

    labels = None
    if len(words) > 1:
        labels = find_labels(lines, words[0], words[1:], alphabet)
    for title in reversed(titles[-2:] if words else []):  # the last may be the index's own name
        labels = labels or find_labels(lines, title, words, alphabet)
    if not labels and len(words) > 1 and marked[1] in rules and "+" not in lines[marked[1]]:
        labels = _markdown_header(lines, words)
    start = max(labels.header + 1, span.start) if labels else span.start
    below = (index for index in range(start, span.stop) if index not in rules)
    rows = filled(lines, below, None if is_framed else "")
    return Dialect("characters", rows, is_framed=is_framed, labels=labels)


def _markdown_header(lines: list[str], rows: Sequence[int]) -> Header | None:
    """Markdown needs a header, so a table with no labels has an empty one or its first row."""
    header, *others = (
        [cell.strip() for cell in _inside(lines[row], has_index=False, is_framed=True).split("|")]
        for row in rows
    )
    if header in (["0", "1"], ["1", "2"]) or (not any(header) and not all(map(all, others))):
        raise Doubt("this may be the table's header or a row; label both axes", rows[0] + 1, 1)
    return None if any(header) else Header(rows[0], len(header), has_index=False)


def _delimiter(sample: list[str], alphabet: Alphabet) -> str | None:
    for mark in "|", ";", "\t", ",":  # the comma last, since it may be a decimal one
        # A tab before or after a row of characters is only white space.
        found = [
            mark in (text if mark != "\t" or _is_one_cell(text, alphabet) else text.strip())
            for text in sample
        ]
        if _most(found) and not alphabet.knows(mark):
            return mark
    return None


def _is_one_cell(text: str, alphabet: Alphabet) -> bool:
    return "," not in text and alphabet.knows(text.split())


def _empty_fields_are_cells(texts: list[str], separator: str, alphabet: Alphabet) -> bool:
    """On a board they are beside * marks, unless they only pad a table that marks safe cells."""
    if alphabet is not BOARD or not any(re.search("[*xX]", text) for text in texts):
        return alphabet.knows([""])
    rows = [[alphabet.name(word.strip(' "')) for word in text.split(separator)] for text in texts]
    rows = [row for row in rows if any(row)]
    used = [place for row in rows for place, name in enumerate(row) if name]
    block = slice(min(used, default=0), max(used, default=0) + 1)
    names = {name for row in rows for name in row[block]}
    return bool(names & MINE_MARKS) and (None in names or not names & SAFE_MARKS)


def _spaces_are_cells(texts: list[str], dialect: Dialect, alphabet: Alphabet) -> bool:
    """On a board they are if nothing else marks a safe cell, and they are not just even gaps."""
    text, rows = "\n".join(texts), [row for row in texts if row.strip()]
    if alphabet is not BOARD or _ANY_SAFE_MARK.search(text):
        return alphabet.knows(" ")
    has_numbers, is_spaced = re.search("[1-8mM]", text), not re.search(r"\S\S", text)
    if dialect.is_framed:
        if not rows or _differ([*map(_spacing, texts)]) or not rows[0][0] == rows[0][-1] == " ":
            return True
        if has_numbers and is_spaced and len(rows[0].split()) > 1:
            return False
        cause = "the spaces inside this frame may be cells or margins; write safe cells as '.'"
        raise Doubt(cause, dialect.rows[0] + 1)
    if dialect.labels or not re.search("[*xX]", text):
        return text.isspace()
    if not has_numbers:
        return True
    if " " in text and is_spaced:
        return _differ([len(row.split()) for row in rows])
    are_even = " " in text and not _differ([*map(len, rows)])
    return are_even or _differ([len(row.strip()) for row in rows])


def has_odd_spaces(lines: list[str], dialect: Dialect) -> bool:
    """Whether spaces that are taken for gaps and margins are more than even ones."""
    if dialect.keeps_blanks or dialect.separator.strip(" ") or dialect.kind == "brackets":
        return False
    rows = [dialect.inside(line) for line in {lines[row] for row in filled(lines, dialect.rows)}]
    is_uneven = _differ([*map(_spacing, rows)])
    if dialect.separator and _differ([len(word) for row in rows for word in row.split()]):
        return False  # the spaces align words of several lengths
    if not dialect.is_framed:
        return is_uneven and not _differ([*map(len, rows)])
    gaps = {len(gap) for gap in re.findall(" +", rows[0].strip())}
    # A margin with room for a cell could be zeros, unless it is beside a hidden cell.
    return (
        is_uneven
        or len(gaps) > 1
        or any(
            len(side[0]) - len(side[0].lstrip()) > max(gaps, default=0)
            and all(row.lstrip()[:1] in "_012345678" for row in side)
            for side in (rows, [row[::-1] for row in rows])
        )
    )


def _is_one_long_word(text: str, alphabet: Alphabet) -> bool:
    """Only on a board is 1.0 a number: in a view it is a 1, a hidden cell and a 0."""
    is_number = alphabet is BOARD and _LONG_VALUE.fullmatch(text)
    is_named = len(text) > 1 and not alphabet.cells.keys().isdisjoint((text, text.lower()))
    return bool(is_number or is_named or re.fullmatch(r"""(["']).*\1""", text))


def _spacing(row: str) -> str:
    return re.sub(r"\S", "x", row)


def _most(votes: list[bool]) -> bool:
    return any(votes) and 2 * sum(votes) >= len(votes)


def _differ(things: Collection[object]) -> bool:
    return len(set(things)) > 1


# What stands around a grid and is no part of it: a frame, and labels for its rows and columns.
#
# Header are set aside where they are beyond doubt: the header has no cell above the first column,
# and both count up from 0, 1 or A. A DataFrame may have any names, or any index, if its gap is
# plain.

_RULE = re.compile(r"[-:| ]*+[+=][-+=:| ]*+")
_DASHES = re.compile(r"[- ]++|\s*+\|?+( *+:?-{2,}+:? *+\|)+( *+:?-{2,}+:?)?\s*+")  # or Markdown's
_LABEL = re.compile(r"""[\s,;|"]*+([^\s,;|":]*+):?"? *+([,;|\t]?)""")
_TOKEN = re.compile(r"""[^\s|"]+""")


class Header(NamedTuple):
    header: int
    """The index of the line that labels the columns."""
    columns: int
    has_index: bool


def is_rule(line: str, alphabet: Alphabet, *, in_frame: bool = False) -> bool:
    """Whether a line only draws. Dashes alone can be cells, unless the rows have bars."""
    if _RULE.fullmatch(line := line.rstrip()):
        return not alphabet.knows(line.replace(" ", ""))
    return in_frame and bool(_DASHES.fullmatch(line)) and line.count("|") != 2


def _inside(line: str, *, has_index: bool, is_framed: bool) -> str:
    """A row without its label and its outer bars."""
    if has_index and (label := _LABEL.match(line)):
        if label[2]:
            line = line[label.end() - (label[2] == "|") :]
        else:  # spaces take its place, so that the cells stay aligned
            line = re.sub(r"[^|]", " ", label[0]) + line[label.end() :]
    return line.strip().removeprefix("|").removesuffix("|") if is_framed else line


def find_labels(
    lines: list[str], header: int, rows: Sequence[int], alphabet: Alphabet
) -> Header | None:
    """Whether the line `header` labels the columns, and the first column the `rows`."""
    top, first = lines[header].rstrip(), lines[rows[0]].rstrip()
    delimiter = next((mark for mark in ";\t," if mark in top.strip(" ") and mark in first), "")
    (gap, names), (indent, cells) = _fields(top, delimiter), _fields(first, delimiter)
    is_spelled = len(names) == 1 and len(names[0]) > 1 and _counts_up([*names[0]], 10)
    has_gap = gap > indent and bool(delimiter or is_spelled or len(names) != len(cells))
    if is_spelled:
        names = [*names[0]]
    has_corner = not has_gap and len(names) == len(cells) > 2 and not alphabet.knows(names[:1])
    names = names[has_corner:]
    if not names or "" in names or not cells:
        return None

    is_one_short, are_counted = len(names) == len(cells) - 1, _counts_up(names) or is_spelled
    are_words = not alphabet.knows(names)
    if has_gap or is_one_short:
        index = [
            whole_number(label[1]).lower() for row in rows if (label := _LABEL.match(lines[row]))
        ]
        counts_from_0 = index[0] == "0" and _counts_up(index)
        is_printed = has_gap and is_one_short and bool(delimiter or len(top) == len(first))
        if are_counted and _counts_up(index) and (names == ["1"] or not (has_gap or index[1:])):
            raise Doubt("this may be a row, or label the columns; remove the labels", header + 1, 1)
        if (
            (are_counted and _counts_up(index))
            or (is_printed and (are_words or names[0] == "0") and "".join(index).isdecimal())
            or (is_printed and counts_from_0 and "".join(names).isalpha())
            or (are_words and is_one_short and counts_from_0 and len(index) > 2)
        ):
            return Header(header, len(names), has_index=True)
        if (
            are_words
            and delimiter
            and counts_from_0
            and not has_corner
            and lines[header + 1].strip()
        ):
            cause = "this may name the columns beside an index"
            raise Doubt(f"{cause}; if it is a title, put a blank line after it", header + 1, 1)
    # No edge of a board reads 0, 1, 2, since its corner cannot then show 2 or more.
    is_no_row = len(names) > 2 or not {"true", "false"}.isdisjoint(cells)
    if are_counted and names[0] == "0" and is_no_row and not (is_spelled or has_corner):
        return Header(header, len(names), has_index=False)
    return None


def _fields(line: str, delimiter: str) -> tuple[int, list[str]]:
    """How far in a line's words begin, and the words."""
    if not delimiter:
        start = len(line) - len(line.lstrip(" \t|"))
        return start, [whole_number(word).lower() for word in _TOKEN.findall(line)]
    text = line.lstrip(delimiter + ' "')
    words = text.rstrip(delimiter + ' "').split(delimiter)
    start = line.count(delimiter, 0, len(line) - len(text))
    return start, [whole_number(word.strip(' "')).lower() for word in words]


def _counts_up(words: list[str], base: int | None = None) -> bool:
    """From 0, 1 or A. Where each label has one character, the digits go round."""
    if words[0] == "a":
        return words == [*ascii_lowercase[: len(words)]]
    numbers = enumerate(words, int(words[0] == "1"))
    return all(word == str(number % base if base else number) for number, word in numbers)
