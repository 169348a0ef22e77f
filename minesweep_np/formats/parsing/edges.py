"""What stands around a grid and is no part of it: a frame, and labels for its rows and columns.

Labels are set aside where they are beyond doubt: the header has no cell above the first column, and
both count up from 0, 1 or A. A DataFrame may have any names, or any index, if its gap is plain.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from ..faults import Doubt
from .alphabets import Alphabet, whole_number

_RULE = re.compile(r"[-:| ]*+[+=][-+=:| ]*+")
_DASHES = re.compile(r"[- ]++|\s*+\|?+( *+:?-{2,}+:? *+\|)+( *+:?-{2,}+:?)?\s*+")  # or Markdown's
_LABEL = re.compile(r"""[\s,;|"]*+([^\s,;|":]*+):?"? *+([,;|\t]?)""")
_TOKEN = re.compile(r"""[^\s|"]+""")


class Labels(NamedTuple):
    header: int
    """The index of the line that labels the columns."""
    columns: int
    has_index: bool


def is_rule(line: str, alphabet: Alphabet, *, in_frame: bool = False) -> bool:
    """Whether a line only draws. Dashes alone can be cells, unless the rows have bars."""
    if _RULE.fullmatch(line := line.rstrip()):
        return not alphabet.knows(line.replace(" ", ""))
    return in_frame and bool(_DASHES.fullmatch(line)) and line.count("|") != 2


def inside(line: str, *, has_index: bool, is_framed: bool) -> str:
    """A row without its label and its outer bars."""
    if has_index and (label := _LABEL.match(line)):
        if label[2]:
            line = line[label.end() - (label[2] == "|") :]
        else:  # spaces take its place, so that the cells stay aligned
            line = re.sub(r"[^|]", " ", label[0]) + line[label.end() :]
    return line.strip().removeprefix("|").removesuffix("|") if is_framed else line


def find_labels(
    lines: list[str], header: int, rows: Sequence[int], alphabet: Alphabet
) -> Labels | None:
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
            return Labels(header, len(names), has_index=True)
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
        return Labels(header, len(names), has_index=False)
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
