"""What every reader gives: rows of symbols, which remember their lines."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .claims import Claim

SHORTENED = "the array was shortened with '...'; print all of it, or save it with np.save"
MOST_SYMBOLS = 255


class Numbering(dict[Any, int]):
    """Numbers each word, or each character's code point, as it is met. 0 is the empty word."""

    def __init__(self) -> None:
        super().__init__({"": 0})

    def __missing__(self, key: str | int) -> int:
        return self.setdefault(key, min(len(self), MOST_SYMBOLS))

    def of_words(self, words: Iterable[str]) -> bytes:
        return bytes(map(self.__getitem__, map(str.strip, words)))

    def of_characters(self, row: str) -> bytes:
        return row.translate(self).encode("latin-1")

    def spelled(self) -> list[str]:
        """Without their quotes. Any past the most share a spelling that no alphabet has."""
        words = [chr(key) if isinstance(key, int) else _unquoted(key) for key in self]
        return [*words[:MOST_SYMBOLS], "one of too many"]


class Sheet(NamedTuple):
    rows: Sequence[bytes]
    """Each cell as an index into `symbols`."""
    symbols: list[str]
    lines: Sequence[int]
    """Of each row, from 0."""
    first_column: int = 1
    claims: tuple[Claim, ...] = ()
    has_margins: bool = False
    """Whether blanks around the cells might be only indentation or trailing separators."""
    is_list: bool = False
    has_odd_spaces: bool = False
    """Whether spaces that were taken for gaps are placed as cells would be."""


def _unquoted(word: str) -> str:
    is_quoted = len(word) > 1 and word[0] == word[-1] in "'\""
    return word[1:-1].strip() or word[1:2].strip(word[0]) if is_quoted else word
