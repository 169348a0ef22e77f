"""Measure a line that may label a grid's columns. `labels` has the rules that go by this.

|    left  right       the *names*, after a *gap*: the empty corner
| 0    -1      0       the *cells* of the first row, with its label
| 1     0      0       the *index*, as in pandas: 0 and 1
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from .alphabets import Alphabet, whole_number

# A row's first word, and the separator after it, if there is one.
ROW_LABEL = re.compile(r"""[\s,;|"]*+(?P<label>[^\s,;|":]*+):?"? *+(?P<separator>[,;|\t]?)""")
_WORD = re.compile(r"""[^\s|"]+""")


class Candidate:
    """A `line` and the `rows` that it may label. It is split into words as the first row is."""

    def __init__(
        self, lines: list[str], line: int, rows: Sequence[int], alphabet: Alphabet
    ) -> None:
        self.lines, self.line, self.rows, self.alphabet = lines, line, rows, alphabet
        self.is_above = line < rows[0]
        self.text = lines[line].rstrip()
        self.first_row = lines[rows[0]].rstrip()
        self.delimiter = _shared_delimiter(self.text, self.first_row)
        self.gap, self.words = _split(self.text, self.delimiter)
        indent, self.cells = _split(self.first_row, self.delimiter)
        self.has_gap = self.gap >= indent + self._width_of_first_label()

        # As in "0123456789012", over a grid with no spaces.
        first, *others = self.words or [""]
        self.is_spelled = not others and len(first) > 1 and counts_up([*first], 10)
        if self.is_spelled:
            self.words = [*first]
        # As in "y/x 0 1 2", with a word in the place of the gap.
        is_full_width = not self.has_gap and len(self.words) == len(self.cells) > 2
        self.has_corner = is_full_width and not alphabet.knows(self.words[:1])
        self.names = self.words[1:] if self.has_corner else self.words
        self.is_one_short = len(self.names) == len(self.cells) - 1
        self.are_names_counted = self.is_spelled or (bool(self.names) and counts_up(self.names))
        self.are_names_from_0 = self.are_names_counted and self.names[0] == "0"
        self.index = self._index()

    @property
    def are_names_words(self) -> bool:
        return not self.alphabet.knows(self.names)

    def _index(self) -> list[str]:
        """Each row's first word, if the line leaves room for those to be labels."""
        has_lost_its_gap = self.is_one_short and self.is_above and not self.alphabet.knows(" ")
        if not (self.has_gap or has_lost_its_gap):
            return []
        starts = (ROW_LABEL.match(self.lines[row]) for row in self.rows)
        return [whole_number(start["label"]) for start in starts if start]

    def first_word_of(self, row: int) -> str:
        _, words = _split(self.lines[row], self.delimiter)
        return words[0]

    def _width_of_first_label(self) -> int:
        """In fields, or else in characters."""
        if self.delimiter:
            return 1
        word = _WORD.search(self.first_row)
        return len(word[0]) if word else 0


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


def counts_from_0(words: list[str]) -> bool:
    return words[:1] == ["0"] and counts_up(words)


def counts_up(words: list[str], base: int | None = None) -> bool:
    """From 0, 1 or A. With a `base`, the numbers go round, as labels of one digit do."""
    if words[0] in ("a", "A"):
        return [word.lower() for word in words] == list(ascii_lowercase[: len(words)])
    first = 1 if words[0] == "1" else 0
    numbered = enumerate(words, first)
    return all(word == str(number % base if base else number) for number, word in numbered)
