"""Tell a title above a grid from the grid's first row."""

import io
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from ..faults import Fault, quote
from .alphabets import STAR, UNKNOWN, Alphabet

SEPARATORS = " \t,;\"'"
JUDGED_CHARACTERS = 2000

_LONG_WORDS = re.compile(r"\b(true|false)\b|-?[0-9]\.[0-9]*e[-+][0-9]+|-[12]\b")


class Page:
    """The lines of a text, by index. Messages count them from 1."""

    def __init__(self, text: str, alphabet: Alphabet) -> None:
        self.text, self.alphabet = text, alphabet
        # Equal lines share one string, so that a tall, narrow text takes little memory.
        distinct: dict[str, str] = {}
        lines = (line.removesuffix("\n") for line in io.StringIO(text + "\n", newline="\n"))
        self.lines = [distinct.setdefault(line, line) for line in lines]

    def filled(self, span: Iterable[int], blank: str | None = None) -> Sequence[int]:
        """The lines that are more than white space, or than the `blank` characters."""
        return array("i", (index for index in span if self.lines[index].strip(blank)))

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

    def rows_within(self, index: int, width: int, *, with_empty_cells: bool) -> Iterator[bytes]:
        """The stretches of a title that could be a row of `width` cells, as codes."""
        line, alphabet = self.lines[index], self.alphabet
        symbols = re.escape(alphabet.symbols)
        for run in re.findall(
            rf"(?i)(?<![\w{symbols}])[{symbols}]{{{width}}}(?![\w{symbols}])", line
        ):
            yield alphabet.code_characters(run)
        words = alphabet.code_words(re.findall(r"""[^\s,;:=|"'()[\]]+""", line))
        for run in words.split(bytes([UNKNOWN])):
            yield from (end for end in (run[:width], run[-width:]) if len(end) == width)
        if with_empty_cells:
            for codes in (
                alphabet.code_words(re.split("[,;\t]", line)),
                alphabet.code_characters(line),
            ):
                ends = (end for end in (codes[:width], codes[-width:]) if len(end) == width)
                yield from (end for end in ends if STAR in end and UNKNOWN not in end)

    @cached_property
    def _used_symbols(self) -> str:
        """Letters count as the grid's symbols only if some row is written in them."""
        symbols = self.alphabet.symbols
        marks = "".join(symbol for symbol in symbols if not symbol.isalpha())
        plain, every = (re.escape(some + SEPARATORS) for some in (marks, symbols))
        lettered = re.search(f"(?im)^[{plain}]*+[{every}]++$", self.text)
        return symbols if lettered else marks


def line_numbers(indices: Sequence[int]) -> Sequence[int]:
    return array("i", (index + 1 for index in indices))
