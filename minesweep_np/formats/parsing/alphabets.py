"""The symbols that can stand for a cell."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...base.cells import BLANK, CHARACTERS, FLAG, HIDDEN, KNOWN, MAX_COUNT, MINE, NUMERALS
from .decoding import normalise

_NUMBER = re.compile(r"(?i)[-+]?(0|[1-9][0-9]{0,9})([.,][0-9]{0,40})?(e[-+]?[0-9]{1,3})?")

MINE_MARKS, SAFE_MARKS = {"*", "x"}, {".", "0", "e", "false"}  # of a board
# Beside a caller's symbols, these still stand for the cells that it leaves out.
USUAL_ON_BOARDS, USUAL_IN_POSITIONS = "*._", "FK._"


class Alphabet(NamedTuple):
    cells: dict[str, int]
    expected: str
    ignores_case: bool = True

    def name(self, word: str) -> str | None:
        """The key in `cells` that a word spells, as 1.0 does 1."""
        spellings = word, word.lower() if self.ignores_case else word, whole_number(word)
        return next((spelling for spelling in spellings if spelling in self.cells), None)

    def knows(self, words: Iterable[str]) -> bool:
        """Whether each word is a cell. A string is taken a character at a time."""
        return all(self.name(word) is not None for word in set(words))

    def is_alone(self, symbol: str, text: str) -> bool:
        """Whether it is a symbol, and `text` does not use another for the same cell."""
        meanings = (self.cells.get(str(self.name(character))) for character in set(text) - {symbol})
        return symbol in self.cells and self.cells[symbol] not in meanings


def whole_number(word: str) -> str:
    """The plain spelling of a word that is a whole number; any other word as it is."""
    if _NUMBER.fullmatch(word) and (value := float(word.replace(",", "."))).is_integer():
        return str(int(value))
    return word


BOARD = Alphabet(
    {str(value): value for value in range(BLANK, MAX_COUNT + 1)}
    | dict.fromkeys([*MINE_MARKS, "m", "true"], MINE)
    | dict.fromkeys(SAFE_MARKS, HIDDEN)
    | dict.fromkeys("_b", BLANK),
    "* x . _ M E B, a number from -2 to 8, true or false; name any others with symbols",
)
GRID = Alphabet({"x": True, "o": False}, "X or O")
MASK = Alphabet({"0": 0, "false": 0, "1": 1, "true": 1, "255": 1}, "0 and 1, or X and O")
POSITION = Alphabet(
    NUMERALS | dict.fromkeys(".?h-", HIDDEN) | {"_": BLANK, "f": FLAG, "k": KNOWN},
    ". ? H or - for hidden, _ or 0 to 8 for revealed, F or K; name any others with symbols",
)
MINE_FILE = Alphabet(
    NUMERALS
    | dict.fromkeys(".hm", HIDDEN)
    | dict.fromkeys("?ik", KNOWN)
    | {"_": BLANK, "f": FLAG, "o": FLAG},
    "H or M for hidden, 0 to 8, F for a flag or I for a known mine; name any others with symbols",
)


def of_symbols(symbols: dict[object, int], usual: str) -> Alphabet:
    """A caller's own, in which a space names an empty field too. See `completed` for `usual`."""
    cells: dict[str, int] = {}
    for symbol, cell in symbols.items():
        word = normalise(str(symbol)).strip()
        for name in [word] if word else ["", " "]:
            if cells.setdefault(name, cell) != cell:
                raise ValueError(f"symbols has two meanings for {name!r} and what looks like it")
    expected = "0 to 8, or one that symbols names"
    return Alphabet(completed(cells, usual), expected, ignores_case=False)


def completed(symbols: dict[str, int], usual: str) -> dict[str, int]:
    """A caller's symbols, then the numerals, then any `usual` character whose cell has no symbol.

    A character that the caller uses keeps the caller's meaning.
    """
    cells = symbols | {word: cell for word, cell in NUMERALS.items() if word not in symbols}
    for character in usual:
        cell = KNOWN + CHARACTERS.index(character)
        if cell not in cells.values():
            cells.setdefault(character, cell)
    return cells
