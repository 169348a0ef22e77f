"""Decide a grid's layout, once. The alphabet says only which words could be cells."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence
from string import ascii_lowercase
from typing import Literal, NamedTuple

from ..faults import Doubt, Fault
from .alphabets import BOARD, MINE_MARKS, SAFE_MARKS, Alphabet, whole_number
from .decoding import filled

SAMPLED_LINES = 9

_LONG_VALUE = re.compile(r"(?i)-[0-9]\S*|[0-9]\.0+(e[-+][0-9]+)?")
_ANY_SAFE_MARK = re.compile(r"(?i)[-._0eb]")  # alone, or in a number, true or false
OPENING = re.compile(
    r"""\s*+(>>>\s*+)?(\w++\s*+=\s*+)?(?P<call>((np|numpy)\.)?array\(\s*+)?"""
    r"""(?=[\[(]\s*+([\[(\]"'0-9-]|true|false|np\.|$)|\{\s*+(["}]|$))""",
    re.IGNORECASE,
)
BOARD_KEY = re.compile(r'(?i)"(board|boards|grid)"\s*+:\s*+(?=\[)')
_FIRST_LIST = re.compile(r"[\[(]([^][()]*+)[\])]")
QUOTED = re.compile(r""""[^"]*+"|'[^']*+'|[^\s"']++|["']""")


class Dialect(NamedTuple):
    kind: Literal["brackets", "table", "characters"]
    edges: Edges
    separator: str = ""
    """Between cells. In brackets there is none if each string is a row of characters."""
    keeps_blanks: bool = False
    """Whether spaces, or empty fields, are cells."""


def sniff(lines: list[str], titles: list[int], span: range, alphabet: Alphabet) -> Dialect:
    """Of the grid in `span`. The last of the `titles` above it may turn out to label it."""
    marked = filled(lines, span)
    if marked and OPENING.match(lines[marked[0]]):
        strings = _first_strings("\n".join(lines[marked[0] : span.stop]))
        are_rows = all(len(string) > 1 for string in strings) and not alphabet.knows(strings)
        return Dialect("brackets", Edges(range(marked[0], span.stop)), "" if are_rows else ",")

    edges = find_edges(lines, titles, span, alphabet)
    texts = [*map(edges.inside, dict.fromkeys(lines[row] for row in edges.rows))]
    sample = [edges.inside(lines[row]) for row in filled(lines, edges.rows)[:SAMPLED_LINES]]
    if separator := _delimiter(sample, alphabet):
        keeps_blanks = separator == "|" or _empty_fields_are_cells(texts, separator, alphabet)
        return Dialect("table", edges, separator, keeps_blanks)
    if _spaces_are_cells(texts, edges, alphabet):
        return Dialect("characters", edges, keeps_blanks=True)
    is_spaced = _most([len(text.split(maxsplit=1)) > 1 for text in sample])
    if is_spaced or any(_is_one_long_word(text.strip(), alphabet) for text in texts):
        return Dialect("table", edges, " ")
    return Dialect("characters", edges)


def _first_strings(text: str) -> list[str]:
    """What is quoted in the first list of the board that holds no lists."""
    key = BOARD_KEY.search(text)
    found = _FIRST_LIST.search(text, key.end() if key else 0)
    words = QUOTED.findall(found[1]) if found else []
    return [word[1:-1] for word in words if word[0] in "'\""]


def _delimiter(rows: list[str], alphabet: Alphabet) -> str | None:
    # A tab before or after a row of characters is only white space.
    texts = [row if "," not in row and alphabet.knows(row.split()) else row.strip() for row in rows]
    marks = (mark for mark in "|;\t," if not alphabet.knows(mark))  # a comma may be decimal
    return next((mark for mark in marks if _most([mark in text for text in texts])), None)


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


def _spaces_are_cells(texts: list[str], edges: Edges, alphabet: Alphabet) -> bool:
    """On a board they are if nothing else marks a safe cell, and they are not just even gaps."""
    text, rows = "\n".join(texts), [row for row in texts if row.strip()]
    if alphabet is not BOARD or _ANY_SAFE_MARK.search(text):
        if alphabet.knows(" ") and _may_be_gaps(texts, edges):
            cause = "these spaces may be cells or gaps; put a comma or a | between the cells"
            raise Doubt(cause, edges.rows[0] + 1)
        return alphabet.knows(" ")
    has_numbers, is_spaced = re.search("[1-8mM]", text), not re.search(r"\S\S", text)
    if edges.is_framed:
        if not rows or _differ([*map(_spacing, texts)]) or not rows[0][0] == rows[0][-1] == " ":
            return True
        if has_numbers and is_spaced and len(rows[0].split()) > 1:
            return False
        cause = "the spaces inside this frame may be cells or margins; write safe cells as '.'"
        raise Doubt(cause, edges.rows[0] + 1)
    if edges.labels or not re.search("[*xX]", text):
        return text.isspace()
    if not has_numbers:
        return True
    if " " in text and is_spaced:
        return _differ([len(row.split()) for row in rows])
    are_even = " " in text and not _differ([*map(len, rows)])
    return are_even or _differ([len(row.strip()) for row in rows])


def _may_be_gaps(texts: list[str], edges: Edges) -> bool:
    """Whether all that is written stands at even steps, and no label says that spaces count."""
    used = sorted({at for text in texts for at, symbol in enumerate(text) if symbol != " "})
    if not texts or (edges.labels and edges.labels.columns == len(texts[0])):
        return False
    is_padded = edges.is_framed and len(texts[0]) == 3 and used in ([], [1])
    return is_padded or math.gcd(*(at - used[0] for at in used)) > 1


def check_spaces(lines: list[str], dialect: Dialect, alphabet: Alphabet) -> None:
    """Refuse spaces that are taken for gaps and margins, but are placed as cells would be."""
    kind, edges, separator, keeps_blanks = dialect
    if keeps_blanks or separator.strip(" ") or kind == "brackets":
        return
    texts = [*map(edges.inside, dict.fromkeys(lines[row] for row in edges.rows))]
    if not (rows := [text for text in texts if text.strip()]):
        return
    words, widths = {word for row in rows for word in row.split()}, {*map(len, rows)}
    is_uneven = _differ([*map(_spacing, rows)])
    if separator and alphabet.knows(words) and _differ([*map(len, words)]):
        return  # the spaces align words of several lengths
    is_odd = any(text.isspace() and {len(text)} == widths for text in texts)
    if alphabet.knows("".join(words)) and not alphabet.knows(words):  # cells stand side by side
        is_odd |= any(" " in row.strip() for row in rows)
        is_odd |= _differ([row.find(row.strip()) for row in rows]) and _differ([*map(len, words)])
    if edges.is_framed:  # a margin with room for a cell could be zeros, unless beside a hidden one
        gaps = {len(gap) for gap in re.findall(" +", rows[0].strip())}
        for side in rows, [row[::-1] for row in rows]:
            is_wide = len(side[0]) - len(side[0].lstrip()) > max(gaps, default=0)
            is_odd |= is_wide and all(row.lstrip()[:1] in "_012345678" for row in side)
        is_odd |= is_uneven or len(gaps) > 1
    if is_odd or (is_uneven and len(widths) == 1):
        cause = "spaces here may be cells; name them with symbols, or write _ or ?"
        raise Doubt(cause, edges.rows[0] + 1)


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


# What stands around a grid and is no part of it: rules, a frame, and labels. Labels are beyond
# doubt if their line has nothing over the first column, and both count up from 0, 1 or A. A
# DataFrame may have any names, or any index, if its gap is plain.

DRAWN = re.compile(r"[:|\s]*+[-+=][-+=:|\s]*+")
_LABEL = re.compile(r"""[\s,;|"]*+([^\s,;|":]*+):?"? *+([,;|\t]?)""")
_NO_NUMBER = re.compile(r"(?i)[*_a-df-z]|(?<![0-9])[.e]")
_WORD = re.compile(r"""[^\s|"]+""")


class Header(NamedTuple):
    line: int
    columns: int
    has_index: bool = True
    start: int = 0
    """Where the cells begin, if they and their labels stand side by side."""


class Edges(NamedTuple):
    rows: Sequence[int]
    """The indices of the lines that may hold cells."""
    is_framed: bool = False
    labels: Header | None = None

    def inside(self, line: str) -> str:
        """A row without its label and its outer bars."""
        if self.labels and self.labels.has_index and (label := _LABEL.match(line)):
            if label[2]:
                line = line[label.end() - (label[2] == "|") :]
            else:  # spaces take its place, so that the cells stay aligned
                line = (" " * label.end() + line[label.end() :])[self.labels.start :]
        return _unbarred(line) if self.is_framed else line


def find_edges(lines: list[str], titles: list[int], span: range, alphabet: Alphabet) -> Edges:
    """The last of the `titles` above the grid may turn out to label it."""
    marked = filled(lines, span)
    is_framed = any("|" in lines[index] for index in marked[-3:]) and not alphabet.knows("|")
    drawn = {index for index in marked if DRAWN.fullmatch(lines[index])}
    words = filled(lines, (at for at in marked if at not in drawn), None if is_framed else ' \t,;"')
    labels = _find_header(lines, titles, words, alphabet)
    if labels and labels.has_index:  # every row has a label, so no drawn line is one
        aside = drawn | {at for at in words[-1:] if lines[at] == lines[labels.line]}
    else:
        row = "".join(lines[at] for at in words[-1:])
        has_dashes = alphabet.is_alone("-", "".join({lines[at] for at in words}))
        aside = {at for at in drawn if _is_rule(lines[at], row, is_framed, has_dashes, alphabet)}
    if is_framed and re.fullmatch(r"\s*\+.*\+\s*", lines[marked[0]]) and marked[-1] not in aside:
        raise Fault("the frame has no bottom; was the text cut off?", marked[-1] + 1)
    if is_framed and labels:
        aside |= drawn & {labels.line + 1}
    elif is_framed and drawn.intersection(marked[1:2]) and aside <= {marked[1]}:
        aside |= _markdown_header(lines, marked, bool(aside), alphabet.knows(" "))
    start = labels.line + 1 if labels and words and labels.line < words[-1] else span.start
    below = (index for index in range(max(start, span.start), span.stop) if index not in aside)
    return Edges(filled(lines, below, None if is_framed else ""), is_framed, labels)


def _is_rule(line: str, row: str, is_framed: bool, has_dashes: bool, alphabet: Alphabet) -> bool:
    """Whether a drawn line could not be a row like `row`, where dashes may be cells or not."""
    if strokes := line.translate(dict.fromkeys(b"-| \t")):
        return not alphabet.knows(strokes)
    if is_framed and not (has_dashes and line.count("|") == (row or line).count("|") > 0):
        return True
    cells = _unbarred(row) if is_framed else row.strip()
    are_apart = "|" in _unbarred(line) or (" " in cells and not alphabet.knows(" "))
    return (are_apart and "--" in line) or ("-  -" in line and not has_dashes)


def _markdown_header(
    lines: list[str], marked: Sequence[int], is_ruled: bool, has_blanks: bool
) -> set[int]:
    """Markdown needs a header, so a table with no labels has an empty one or its first row."""
    top, rule, *_ = marked
    header, dashes, *rows = ([*map(str.strip, _unbarred(lines[at]).split("|"))] for at in marked)
    if "|" not in lines[rule] or "+" in lines[rule] or len(header) != len(dashes) or "" in dashes:
        return set()
    if not is_ruled and (" " in lines[rule].strip()) == (" " in lines[top].strip()):
        raise Doubt("this may be the table's rule or a row; draw rules as |---|", rule + 1, 1)
    has_blanks |= not all(map(all, rows))
    if header in (["0", "1"], ["1", "2"]) or (not any(header) and has_blanks):
        raise Doubt("this may be the table's header or a row; label both axes", top + 1, 1)
    return {rule} if any(header) else {top, rule}


def _find_header(
    lines: list[str], titles: list[int], words: Sequence[int], alphabet: Alphabet
) -> Header | None:
    """The first line, a title, or the last line. The last title may be the index's own name."""
    is_named = any(len(re.findall(r'[^\s,;|"]+', lines[at])) == 1 for at in titles[-1:])
    places = [(line, words[1:]) for line in words[:1]]
    places += [(line, words) for line in reversed(titles[-1 - is_named :])]
    places += [(line, words[:-1]) for line in words[-1:]]
    found = (_read_header(lines, line, rows, alphabet) for line, rows in places if rows)
    return next(filter(None, found), None)


def _read_header(
    lines: list[str], line: int, rows: Sequence[int], alphabet: Alphabet
) -> Header | None:
    """Whether that line labels the columns, and the first column the `rows`."""
    top, first = lines[line].rstrip(), lines[rows[0]].rstrip()
    delimiter = next((mark for mark in ";\t," if mark in top.strip(" ") and mark in first), "")
    (gap, names), (indent, cells) = _fields(top, delimiter), _fields(first, delimiter)
    has_gap = gap >= indent + (1 if delimiter else len("".join(_WORD.findall(first)[:1])))
    if is_spelled := len(names) == 1 and len(names[0]) > 1 and _counts_up([*names[0]], 10):
        names = [*names[0]]
    has_corner = not has_gap and len(names) == len(cells) > 2 and not alphabet.knows(names[:1])
    if not (names := names[has_corner:]) or "" in names or not cells:
        return None
    is_one_short, are_counted = len(names) == len(cells) - 1, _counts_up(names) or is_spelled
    # Where blanks are cells, a row too may begin with a gap, or seem a word short.
    has_blanks, are_words = alphabet.knows(" "), not alphabet.knows(names)
    starts = map(_LABEL.match, map(lines.__getitem__, rows))
    may_have_index = has_gap or (is_one_short and line < rows[0] and not has_blanks)
    index = [whole_number(start[1]) for start in starts if start] if may_have_index else []
    if index and are_counted and _counts_up(index):
        if names == ["1"] or not (has_gap or index[1:]):
            raise Doubt("this may be a row, or label the columns; remove the labels", line + 1, 1)
        return Header(line, len(names), start=gap * is_spelled)
    may_be_a_row = not delimiter or top.endswith(delimiter) or (has_gap and not are_words)
    if line > rows[0] or (has_blanks and may_be_a_row):
        return None

    is_from_0 = index[:1] == ["0"] and _counts_up(index)
    are_from_0 = are_counted and names[0] == "0"
    is_printed = has_gap and is_one_short and bool(delimiter or len(top) == len(first))
    if (
        (is_printed and (are_words or are_from_0) and "".join(index).isdecimal())
        or (is_printed and is_from_0 and "".join(names).isalpha())
        or (are_words and is_one_short and is_from_0 and len(index) > 2)
    ):
        return Header(line, len(names))
    if are_words and delimiter and is_from_0 and not has_corner and lines[line + 1].strip():
        cause = "this may name the columns beside an index; put a blank line after a title"
        raise Doubt(cause, line + 1, 1)
    if not are_from_0 or is_spelled or has_corner:
        return None
    # No edge of a board reads 0, 1, 2, since its corner cannot then show 2 or more.
    if len(names) > 2 or not {"true", "false"}.isdisjoint(map(str.lower, cells)):
        return Header(line, len(names), has_index=False)
    if len(names) == len(cells) == 2 and any(_NO_NUMBER.search(lines[row]) for row in rows):
        raise Doubt("this may be a header or a row; remove it, or write _ or .", line + 1, 1)
    return None


def _unbarred(line: str) -> str:
    return line.strip().removeprefix("|").removesuffix("|")


def _fields(line: str, delimiter: str) -> tuple[int, list[str]]:
    """How far in a line's words begin, and the words."""
    if not delimiter:
        start = len(line) - len(line.lstrip(" \t|"))
        return start, [whole_number(word) for word in _WORD.findall(line)]
    text = line.lstrip(delimiter + ' "')
    words = text.rstrip(delimiter + ' "').split(delimiter)
    start = line.count(delimiter, 0, len(line) - len(text))
    return start, [whole_number(word.strip(' "')) for word in words]


def _counts_up(words: list[str], base: int | None = None) -> bool:
    """From 0, 1 or A. Where each label has one character, the digits go round."""
    if words[0] in ("a", "A"):
        return [*map(str.lower, words)] == [*ascii_lowercase[: len(words)]]
    numbers = enumerate(words, int(words[0] == "1"))
    return all(word == str(number % base if base else number) for number, word in numbers)
