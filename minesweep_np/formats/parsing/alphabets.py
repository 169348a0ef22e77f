"""The words that can stand for a cell, and the one-byte code of each."""

import re
from collections.abc import Iterable
from functools import cached_property

from ...base.cells import BLANK, FLAG, MAX_COUNT, MINE

# A number's code is its value as a byte. The other words keep codes of their own for now,
# because what 0, 1 and an empty cell mean depends on the words around them.
STAR, CROSS, SAFE, EMPTY, UNKNOWN = range(100, 105)
MINE_MARKS = STAR, CROSS

_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,9})([.,][0-9]{0,40})?(e[-+]?[0-9]{1,3})?")


class Alphabet:
    def __init__(self, words: dict[str, int], *, numbers: bool, expected: str) -> None:
        self.words, self.numbers, self.expected = words, numbers, expected

    def code(self, word: str) -> int:
        word = word.strip().lower()
        if len(word) > 1 and word[0] == word[-1] in "'\"":
            word = word[1:-1].strip()
        if not word:
            return EMPTY
        if self.numbers and _NUMBER.fullmatch(word):
            value = float(word.replace(",", "."))
            return int(value) % 256 if value in range(BLANK, MAX_COUNT + 1) else UNKNOWN
        return self.words.get(word, UNKNOWN)

    def code_words(self, words: list[str]) -> bytes:
        codes = {word: self.code(word) for word in set(words)}
        return bytes(map(codes.__getitem__, words))

    def code_characters(self, line: str) -> bytes:
        return line.encode("ascii", "replace").translate(self._characters)

    @property
    def is_for_views(self) -> bool:
        """In a view a space may be a revealed zero or a hidden cell, so it stands for neither."""
        return "f" in self.words

    def knows(self, words: Iterable[str]) -> bool:
        return all(self.code(word) != UNKNOWN for word in words)

    @cached_property
    def symbols(self) -> str:
        """The characters that are cells by themselves, in lower case."""
        characters = {chr(byte).lower() for byte in range(128)}
        return "".join(sorted(c for c in characters if self.code(c) not in (EMPTY, UNKNOWN)))

    @cached_property
    def _characters(self) -> bytes:
        table = bytearray(self.code(chr(byte)) for byte in range(256))
        table = table.replace(bytes([EMPTY]), bytes([UNKNOWN]))
        table[ord(" ")] = EMPTY  # unlike a tab or a form feed, a space can be a cell
        return bytes(table)


BOARD = Alphabet(
    {"*": STAR, "x": CROSS, ".": SAFE, "_": BLANK % 256}
    | {"m": MINE % 256, "e": SAFE, "b": BLANK % 256}
    | {"true": MINE % 256, "false": SAFE},
    numbers=True,
    expected="* x . _ M E B, a number from -2 to 8, true or false",
)
GRID = Alphabet({"x": 1, "o": 0}, numbers=False, expected="X or O")
_SHOWN = {str(number): number for number in range(MAX_COUNT + 1)} | {"f": FLAG % 256}
POSITION = Alphabet(
    _SHOWN | {".": SAFE, "?": SAFE, "h": SAFE, "_": BLANK % 256},
    numbers=False,
    expected=". ? or H for hidden, _ or 0 to 8 for revealed, or F",
)
PUZZLE = Alphabet(
    _SHOWN | {"-": SAFE}, numbers=False, expected="- for hidden, 0 to 8 for revealed, or F"
)
MINE_FILE = Alphabet(
    POSITION.words | {"o": FLAG % 256, "?": MINE % 256, "i": MINE % 256, "m": SAFE},
    numbers=False,
    expected="H or M for hidden, 0 to 8 for revealed, F for a flag, or I for a known mine",
)
