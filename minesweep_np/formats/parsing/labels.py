"""Find the line that labels a grid's columns, if there is one, and whether its rows have labels.

Labels are made of the same digits as cells, so a header could pass for a row, and a row for a
header. Either mistake would shift the whole board. Each kind of header that is safe to take has a
test here, with an example. A line that could be either is a `Doubt`.

The labels of the rows are the *index*, as in pandas. The *gap* is the empty corner above it.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase, digits
from typing import NamedTuple

from ..faults import Doubt, quote
from . import claims
from .alphabets import POSITION, Alphabet, whole_number

# A row's first word, and the separator after it, if there is one.
ROW_LABEL = re.compile(r"""[\s,;|"]*+(?P<label>[^\s,;|":]*+):?"? *+(?P<separator>[,;|\t]?)""")
_WORD = re.compile(r"""[^\s|"]+""")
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
        if rows and (header := _Candidate(lines, line, rows, alphabet).as_header()):
            return header
    return None


class _Candidate:
    """A line that may label the columns of some `rows`, split into words as the first row is."""

    def __init__(
        self, lines: list[str], line: int, rows: Sequence[int], alphabet: Alphabet
    ) -> None:
        self.lines, self.line, self.rows, self.alphabet = lines, line, rows, alphabet
        self.text = lines[line].rstrip()
        self.first_row = lines[rows[0]].rstrip()
        self.delimiter = _shared_delimiter(self.text, self.first_row)
        self.gap, names = _split(self.text, self.delimiter)
        indent, self.cells = _split(self.first_row, self.delimiter)
        self.has_gap = self.gap >= indent + self._width_of_first_label()

        # As in "0123456789012", over a grid with no spaces.
        self.is_spelled = len(names) == 1 and len(names[0]) > 1 and _counts_up([*names[0]], 10)
        if self.is_spelled:
            names = [*names[0]]
        # As in "y/x 0 1 2", with a word in the place of the gap.
        is_full_width = not self.has_gap and len(names) == len(self.cells) > 2
        self.has_corner = is_full_width and not alphabet.knows(names[:1])
        self.all_names = names
        self.names = names[1:] if self.has_corner else names

    def as_header(self) -> Header | None:
        if not self.names or "" in self.names or not self.cells:
            return None
        index = self._index()
        if self._counts_both_axes(index):
            self._refuse_a_lone_label(index)
            return Header(self.line, len(self.names), start=self.gap if self.is_spelled else 0)
        if self.line > self.rows[0] or self._may_be_a_row_with_blanks():
            return None
        if self._is_printed_frame(index) or self._names_a_counted_index(index):
            return Header(self.line, len(self.names))
        self._refuse_names_beside_an_index(index)
        if self._counts_the_columns_alone() or self._names_the_columns_alone():
            return Header(self.line, len(self.all_names), has_index=False)
        return None

    # The kinds of header.

    def _counts_both_axes(self, index: list[str]) -> bool:
        """Each from 0, 1 or A. Only such a header may stand below its grid.

        |   A B C
        | 1 * . .
        | 2 . . .
        """
        return bool(index) and self._are_names_counted() and _counts_up(index)

    def _is_printed_frame(self, index: list[str]) -> bool:
        """A DataFrame with a plain gap, in which one axis is as usual.

        |    left  right            0  1           x  y
        | 7    -1      0        7  -1  0        0  *  .
        """
        is_aligned = bool(self.delimiter) or len(self.text) == len(self.first_row)
        if not (self.has_gap and self._is_one_short() and is_aligned):
            return False
        has_usual_names = self._are_names_words() or self._are_names_from_0()
        if has_usual_names and "".join(index).isdecimal():
            return True
        return _counts_from_0(index) and "".join(self.names).isalpha()

    def _names_a_counted_index(self, index: list[str]) -> bool:
        """A DataFrame that has lost its gap, with enough rows to show that its index counts.

        | left right
        | 0 -1 0
        | 1 0 0
        | 2 0 0
        """
        is_counted = _counts_from_0(index) and len(index) > 2
        return is_counted and self._are_names_words() and self._is_one_short()

    def _counts_the_columns_alone(self) -> bool:
        """A DataFrame saved with no index. No edge of a board reads 0, 1, 2, but one may read 0, 1.

        | 0,1,2
        | -1,0,0
        """
        if not self._are_names_from_0() or self.is_spelled or self.has_corner:
            return False
        has_bools = any(cell.lower() in ("true", "false") for cell in self.cells)
        if len(self.names) > 2 or has_bools:
            return True
        has_two_columns = len(self.names) == len(self.cells) == 2
        if has_two_columns and any(
            _SYMBOL_THAT_IS_NO_NUMBER.search(self.lines[row]) for row in self.rows
        ):
            raise self._doubt("this may be a header or a row; remove it, or write _ or .")
        return False

    def _names_the_columns_alone(self) -> bool:
        """A CSV with no index, under distinct names of which none could be a cell.

        | left,right
        | -1,0
        """
        names = self.all_names
        are_distinct = len(set(names)) == len(names) > 1
        if not self.delimiter or self.gap or not are_distinct:
            return False
        is_as_wide = len(names) in (len(self.cells), self.first_row.count(self.delimiter) + 1)
        if not is_as_wide or not all(_is_a_name(name, self.alphabet) for name in names):
            return False
        if any(claims.in_title(self.text, self.line + 1)):  # a title, which has to be checked
            return False
        starts = [_split(self.lines[row], self.delimiter)[1][0] for row in self.rows[:3]]
        are_names_alike = len({name.rstrip(digits) for name in names}) == 1
        if starts == ["0", "1"] and not are_names_alike:
            raise self._doubt(
                f"{quote(names[0])} may name an index, or cells; remove this line and any index"
            )
        return True

    # The lines that may be no header.

    def _may_be_a_row_with_blanks(self) -> bool:
        """Where blanks are cells, a row too may begin with a gap, or seem a word short."""
        if not self.alphabet.knows(" "):
            return False
        if not self.delimiter or self.text.endswith(self.delimiter):
            return True
        return self.has_gap and not self._are_names_words()

    def _refuse_a_lone_label(self, index: list[str]) -> None:
        """One column, or one row with no gap, is too little to show that labels count."""
        if self.names == ["1"] or (len(index) == 1 and not self.has_gap):
            raise self._doubt("this may be a row, or label the columns; remove the labels")

    def _refuse_names_beside_an_index(self, index: list[str]) -> None:
        """Words in a table, right above a first column of 0, 1..., may be a title or a header."""
        could_name_columns = (
            self._are_names_words() and bool(self.delimiter) and not self.has_corner
        )
        if could_name_columns and _counts_from_0(index) and self.lines[self.line + 1].strip():
            cause = "this may name the columns beside an index; put a blank line after a title"
            raise self._doubt(cause)

    # What those tests go by.

    def _index(self) -> list[str]:
        """Each row's first word, if the line leaves room for those to be labels."""
        is_above = self.line < self.rows[0]
        has_lost_its_gap = self._is_one_short() and is_above and not self.alphabet.knows(" ")
        if not (self.has_gap or has_lost_its_gap):
            return []
        starts = (ROW_LABEL.match(self.lines[row]) for row in self.rows)
        return [whole_number(start["label"]) for start in starts if start]

    def _width_of_first_label(self) -> int:
        """In fields, or else in characters."""
        if self.delimiter:
            return 1
        word = _WORD.search(self.first_row)
        return len(word[0]) if word else 0

    def _is_one_short(self) -> bool:
        return len(self.names) == len(self.cells) - 1

    def _are_names_words(self) -> bool:
        return not self.alphabet.knows(self.names)

    def _are_names_counted(self) -> bool:
        return self.is_spelled or _counts_up(self.names)

    def _are_names_from_0(self) -> bool:
        return self.names[0] == "0" and self._are_names_counted()

    def _doubt(self, cause: str) -> Doubt:
        return Doubt(cause, self.line + 1, 1)


def _is_a_name(word: str, alphabet: Alphabet) -> bool:
    """Not if it is a cell, even of a view: a row of F and H must be refused, not dropped."""
    is_cell = alphabet.knows([word]) or POSITION.knows([word])
    return any(map(str.isalpha, word)) and not is_cell


def _shared_delimiter(header: str, row: str) -> str:
    return next((mark for mark in ";\t," if mark in header.strip(" ") and mark in row), "")


def _split(line: str, delimiter: str) -> tuple[int, list[str]]:
    """How far in a line's words begin, in fields or else in characters; and the words."""
    if not delimiter:
        start = len(line) - len(line.lstrip(" \t|"))
        return start, [whole_number(word) for word in _WORD.findall(line)]
    padding = delimiter + ' "'
    text = line.lstrip(padding)
    words = text.rstrip(padding).split(delimiter)
    start = line.count(delimiter, 0, len(line) - len(text))
    return start, [whole_number(word.strip(' "')) for word in words]


def _counts_from_0(words: list[str]) -> bool:
    return words[:1] == ["0"] and _counts_up(words)


def _counts_up(words: list[str], base: int | None = None) -> bool:
    """From 0, 1 or A. With a `base`, the numbers go round, as labels of one digit do."""
    if words[0] in ("a", "A"):
        return [word.lower() for word in words] == list(ascii_lowercase[: len(words)])
    first = 1 if words[0] == "1" else 0
    numbered = enumerate(words, first)
    return all(word == str(number % base if base else number) for number, word in numbered)
