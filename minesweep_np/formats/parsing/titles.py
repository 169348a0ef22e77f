"""Tell a title above a grid from the grid's first row."""

import re
from collections.abc import Callable
from functools import cached_property

from ..faults import Fault, quote
from .alphabets import Alphabet

SEPARATORS = " \t,;\"'"
JUDGED_CHARACTERS = 2000

_LONG_WORDS = re.compile(r"\b(true|false)\b|-?[0-9]\.[0-9]*e[-+][0-9]+|-[12]\b")


class Page:
    """The lines of a text, by index. Messages count them from 1."""

    def __init__(self, text: str, alphabet: Alphabet) -> None:
        self.text, self.alphabet, self.lines = text, alphabet, text.split("\n")

    def filled(self, span: range) -> list[int]:
        """The lines that are more than white space."""
        lines = self.lines
        return [index for index in span if lines[index] and not lines[index].isspace()]

    def is_prose(self, index: int) -> bool:
        """Whether most of a line's characters are not the grid's symbols."""
        line = self.lines[index][:JUDGED_CHARACTERS].lower()
        if self.alphabet.numbers:
            line = _LONG_WORDS.sub(lambda word: "0" * len(word[0]), line)
        characters = [character for character in line if character not in SEPARATORS]
        if set(characters) <= set(self.alphabet.symbols):
            return False
        return 2 * sum(map(self._used_symbols.__contains__, characters)) < len(characters)

    def leading_prose(self, stop_at: Callable[[str], object]) -> tuple[list[int], int]:
        """The prose lines at the top, and the index of the first other line with words."""
        titles: list[int] = []
        for index, line in enumerate(self.lines):
            if stop_at(line):
                return titles, index
            if line.strip(SEPARATORS) and not line.isspace():
                if not self.is_prose(index):
                    return titles, index
                titles.append(index)
        return titles, len(self.lines)

    def check_title(self, index: int, is_as_wide: bool, blank: str = "") -> None:
        """A line as wide as the grid could be a mistyped row, unless a blank line follows it."""
        if is_as_wide and self.lines[index + 1].strip(blank):
            cause = (
                f"{quote(self.lines[index])} is as wide as the grid, "
                f"but its cells are not {self.alphabet.expected}; "
                "if it is a title, put a blank line after it"
            )
            raise Fault(cause, index + 1, 1)

    @cached_property
    def _used_symbols(self) -> str:
        """Letters count as the grid's symbols only if some row is written in them."""
        symbols = self.alphabet.symbols
        marks = "".join(symbol for symbol in symbols if not symbol.isalpha())
        plain, every = (re.escape(some + SEPARATORS) for some in (marks, symbols))
        lettered = re.search(f"(?im)^[{plain}]*+[{every}]++$", self.text)
        return symbols if lettered else marks
