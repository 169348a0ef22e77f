"""Find the line that labels a grid's columns, if there is one, and whether its rows have labels.

Labels are made of the same digits as cells, so a header could pass for a row, and a row for a
header. Either mistake would shift the whole board. `HEADER_RULES`, at the end, lists each kind of
line with an example, and the first rule that applies decides. A line that could be either is a
`Doubt`.
"""

import re
from collections.abc import Callable, Sequence
from string import digits
from typing import NamedTuple, NoReturn

from ..faults import Doubt
from . import claims
from .alphabets import POSITION, Alphabet
from .candidates import Candidate, counts_from_0, counts_up

_FIELD = re.compile(r'[^\s,;|"]+')
_SYMBOL_THAT_IS_NO_NUMBER = re.compile(r"(?i)[*_a-df-z]|(?<![0-9])[.e]")


class Header(NamedTuple):
    line: int
    columns: int
    has_index: bool = True
    start: int = 0
    """Where the cells begin, if they and their labels stand side by side."""


def find_header(
    lines: list[str], titles: list[int], body: Sequence[int], alphabet: Alphabet
) -> Header | None:
    """The first line of the `body`, the last of the `titles` above it, or its last line."""
    if not body:
        return None
    # pandas prints the index's own name on a line of its own, under the header.
    has_index_name = bool(titles) and len(_FIELD.findall(lines[titles[-1]])) == 1
    last_titles = titles[-2:] if has_index_name else titles[-1:]
    places = [(body[0], body[1:])]
    places += [(title, body) for title in reversed(last_titles)]
    places += [(body[-1], body[:-1])]
    for line, rows in places:
        if rows and (header := _as_header(Candidate(lines, line, rows, alphabet))):
            return header
    return None


def _as_header(line: Candidate) -> Header | None:
    rule = next((rule for rule in HEADER_RULES if rule.applies(line)), None)
    return rule.outcome(line) if rule else None


# The kinds of line, in the order of the rules.


def _lacks_a_name(line: Candidate) -> bool:
    return not line.names or "" in line.names or not line.cells


def _counts_both_axes(line: Candidate) -> bool:
    """Each from 0, 1 or A."""
    return bool(line.index) and line.are_names_counted and counts_up(line.index)


def _is_a_lone_label(line: Candidate) -> bool:
    """One column, or one row with no gap, is too little to show that labels count."""
    is_one_row = len(line.index) == 1 and not line.has_gap
    return _counts_both_axes(line) and (line.names == ["1"] or is_one_row)


def _spells_both_axes(line: Candidate) -> bool:
    return line.is_spelled and _counts_both_axes(line)


def _is_below(line: Candidate) -> bool:
    return not line.is_above


def _may_be_a_row_with_blanks(line: Candidate) -> bool:
    """Where blanks are cells, a row too may begin with a gap, or seem a word short."""
    if not line.alphabet.knows(" "):
        return False
    if not line.delimiter or line.text.endswith(line.delimiter):
        return True
    return line.has_gap and not line.are_names_words


def _is_a_printed_frame(line: Candidate) -> bool:
    """A DataFrame with a plain gap, in which one axis is as usual."""
    is_aligned = bool(line.delimiter) or len(line.text) == len(line.first_row)
    if not (line.has_gap and line.is_one_short and is_aligned):
        return False
    has_usual_names = line.are_names_words or line.are_names_from_0
    if has_usual_names and "".join(line.index).isdecimal():
        return True
    return counts_from_0(line.index) and "".join(line.names).isalpha()


def _names_a_counted_index(line: Candidate) -> bool:
    """A DataFrame that has lost its gap, with enough rows to show that its index counts."""
    is_counted = counts_from_0(line.index) and len(line.index) > 2
    return is_counted and line.are_names_words and line.is_one_short


def _may_be_a_title_over_an_index(line: Candidate) -> bool:
    """Words in a table, right above a first column of 0, 1..."""
    could_name_columns = line.are_names_words and bool(line.delimiter) and not line.has_corner
    is_right_above = bool(line.lines[line.line + 1].strip())
    return could_name_columns and is_right_above and counts_from_0(line.index)


def _counts_from_0_alone(line: Candidate) -> bool:
    return line.are_names_from_0 and not line.is_spelled and not line.has_corner


def _counts_the_columns(line: Candidate) -> bool:
    """A DataFrame saved with no index. No edge of a board reads 0, 1, 2, but one may read 0, 1."""
    has_bools = any(cell.lower() in ("true", "false") for cell in line.cells)
    return _counts_from_0_alone(line) and (len(line.names) > 2 or has_bools)


def _may_count_two_columns(line: Candidate) -> bool:
    """Over numbers, 0 and 1 are a row like the others. Over other symbols they stand out."""
    if not _counts_from_0_alone(line) or not len(line.names) == len(line.cells) == 2:
        return False
    return any(_SYMBOL_THAT_IS_NO_NUMBER.search(line.lines[row]) for row in line.rows)


def _names_the_columns(line: Candidate) -> bool:
    """A CSV with no index, under distinct names of which none could be a cell."""
    names = line.words
    are_distinct = len(set(names)) == len(names) > 1
    if not line.delimiter or line.gap or not are_distinct:
        return False
    is_as_wide = len(names) in (len(line.cells), line.first_row.count(line.delimiter) + 1)
    if not is_as_wide or not all(_is_a_name(name, line.alphabet) for name in names):
        return False
    return not any(claims.in_title(line.text, line.line + 1))  # a title's claims are to be checked


def _may_name_an_index(line: Candidate) -> bool:
    """A first column of just 0 and 1 could be either, unless its name is like the others."""
    if len(line.rows) != 2 or not _names_the_columns(line):
        return False
    are_names_alike = len({name.rstrip(digits) for name in line.words}) == 1
    return [*map(line.first_word_of, line.rows)] == ["0", "1"] and not are_names_alike


def _is_a_name(word: str, alphabet: Alphabet) -> bool:
    """Not if it is a cell, even of a view: a row of F and H must be refused, not dropped."""
    is_cell = alphabet.knows([word]) or POSITION.knows([word])
    return any(map(str.isalpha, word)) and not is_cell


# What a rule makes of its line.


def _no_header(line: Candidate) -> None:
    return None


def _both_axes(line: Candidate) -> Header:
    return Header(line.line, len(line.names))


def _both_axes_in_characters(line: Candidate) -> Header:
    return Header(line.line, len(line.names), start=line.gap)


def _columns_alone(line: Candidate) -> Header:
    return Header(line.line, len(line.words), has_index=False)


def _doubt(cause: str) -> Callable[[Candidate], NoReturn]:
    def refuse(line: Candidate) -> NoReturn:
        raise Doubt(cause, line.line + 1, 1)

    return refuse


class HeaderRule(NamedTuple):
    example: str
    """Lines parted by slashes, of which the one to be judged starts with >."""
    applies: Callable[[Candidate], bool]
    outcome: Callable[[Candidate], Header | None]


HEADER_RULES = [
    HeaderRule(">0,,1/0,0,-1", _lacks_a_name, _no_header),
    # Labels that count on both axes are sure enough to stand anywhere.
    HeaderRule(
        ">  1/1 */2 .",
        _is_a_lone_label,
        _doubt("this may be a row, or label the columns; remove the labels"),
    ),
    HeaderRule(">  012/0 *../1 ...", _spells_both_axes, _both_axes_in_characters),
    HeaderRule(">  A B C/1 * . ./2 . . .", _counts_both_axes, _both_axes),
    # Any other header must be above its grid, and unlike a row.
    HeaderRule("-1,0,0/>0,1,2", _is_below, _no_header),
    HeaderRule(">  1 1/* * *", _may_be_a_row_with_blanks, _no_header),
    # Headers over an index.
    HeaderRule(">,left,right/7,-1,0", _is_a_printed_frame, _both_axes),
    HeaderRule(">left right/0 -1 0/1 0 0/2 0 0", _names_a_counted_index, _both_axes),
    HeaderRule(
        ">left,right/0,-1,0/1,0,0",
        _may_be_a_title_over_an_index,
        _doubt("this may name the columns beside an index; put a blank line after a title"),
    ),
    # Headers over cells alone.
    HeaderRule(">0,1,2/-1,0,0", _counts_the_columns, _columns_alone),
    HeaderRule(
        ">0,1/*,.",
        _may_count_two_columns,
        _doubt("this may be a header or a row; remove it, or write _ or ."),
    ),
    HeaderRule(
        ">id,left/0,1/1,0",
        _may_name_an_index,
        _doubt(
            "the first name may be that of an index, or of cells; remove this line, and any index"
        ),
    ),
    HeaderRule(">left,right/-1,0", _names_the_columns, _columns_alone),
]
