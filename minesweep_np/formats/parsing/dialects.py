"""Decide a grid's layout, once, as a `Dialect`. Its reader then guesses nothing.

    [[-1, 0],         -1,0          *.
     [0, 0]]          0,0           ..
    brackets          a table       characters

The alphabet tells cells from the text around them. No symbol gets its value here.
"""

import re
from typing import Literal, NamedTuple

from . import spaces
from .alphabets import BOARD, MINE_MARKS, SAFE_MARKS, Alphabet
from .decoding import filled
from .edges import Edges, find_edges

SAMPLED_LINES = 9

# The start of a list or of a JSON object, perhaps after ">>> board = np.array(".
OPENING = re.compile(
    r"""\s*+(>>>\s*+)?(\w++\s*+=\s*+)?(?P<call>((np|numpy)\.)?array\(\s*+)?"""
    r"""(?=[\[(]\s*+([\[(\]"'0-9-]|true|false|np\.|$)|\{\s*+(["}]|$))""",
    re.IGNORECASE,
)
BOARD_KEY = re.compile(r'(?i)"(board|boards|grid)"\s*+:\s*+(?=\[)')
# A word of a list: in quotes, bare, or a stray quote.
QUOTED = re.compile(r""""[^"]*+"|'[^']*+'|[^\s"']++|["']""")
_INNERMOST_LIST = re.compile(r"[\[(]([^][()]*+)[\])]")
_LONG_NUMBER = re.compile(r"(?i)-[0-9]\S*|[0-9]\.0+(e[-+][0-9]+)?")  # -1, 1.0 or 0.00e+00


class Dialect(NamedTuple):
    kind: Literal["brackets", "table", "characters"]
    edges: Edges
    separator: str = ""
    """Between cells. In brackets there is none if each string is a row of characters."""
    keeps_blanks: bool = False
    """Whether spaces, or empty fields, are cells."""

    @property
    def drops_spaces(self) -> bool:
        """Whether spaces are all that could part or pad the cells, and are taken to do so."""
        return self.kind != "brackets" and self.separator in ("", " ") and not self.keeps_blanks


def sniff(lines: list[str], titles: list[int], span: range, alphabet: Alphabet) -> Dialect:
    """Of the grid in `span`. The last of the `titles` above it may turn out to label it."""
    written = filled(lines, span)
    if written and _opens_a_list(lines[written[0]], alphabet):
        return _of_brackets(lines, range(written[0], span.stop), alphabet)

    edges = find_edges(lines, titles, span, alphabet)
    texts = edges.distinct_rows(lines)
    sample = [edges.inside(lines[row]) for row in filled(lines, edges.rows)[:SAMPLED_LINES]]
    if separator := _delimiter(sample, alphabet):
        keeps_blanks = separator == "|" or _are_empty_fields_cells(texts, separator, alphabet)
        return Dialect("table", edges, separator, keeps_blanks)
    if spaces.are_cells(texts, edges, alphabet):
        return Dialect("characters", edges, keeps_blanks=True)
    is_spaced = _most([len(text.split(maxsplit=1)) > 1 for text in sample])
    if is_spaced or any(_is_one_long_cell(text.strip(), alphabet) for text in texts):
        return Dialect("table", edges, " ")
    return Dialect("characters", edges)


def _opens_a_list(line: str, alphabet: Alphabet) -> bool:
    """Not if its bracket begins a caller's symbol, such as [1]."""
    bracketed = tuple(symbol for symbol in alphabet.cells if symbol.startswith(("[", "(", "{")))
    return bool(OPENING.match(line)) and not line.lstrip().startswith(bracketed)


def _of_brackets(lines: list[str], span: range, alphabet: Alphabet) -> Dialect:
    """The first strings tell ["*.", ".."], which are rows, from [["*", "."]], which are cells."""
    text = "\n".join(lines[span.start : span.stop])
    key = BOARD_KEY.search(text)
    first_list = _INNERMOST_LIST.search(text, key.end() if key else 0)
    words = QUOTED.findall(first_list[1]) if first_list else []
    strings = [word[1:-1] for word in words if word[0] in "'\""]
    are_rows = all(len(string) > 1 for string in strings) and not alphabet.knows(strings)
    return Dialect("brackets", Edges(span), "" if are_rows else ",")


def _delimiter(rows: list[str], alphabet: Alphabet) -> str | None:
    texts = [row if _may_have_empty_fields(row, alphabet) else row.strip() for row in rows]
    for mark in "|;\t,":  # the comma comes last, since it may be a decimal one
        if not alphabet.knows(mark) and _most([mark in text for text in texts]):
            return mark
    return None


def _may_have_empty_fields(row: str, alphabet: Alphabet) -> bool:
    """Whether tabs at its ends could part cells. Around a row of characters they are padding."""
    return "," not in row and alphabet.knows(row.split())


def _are_empty_fields_cells(texts: list[str], separator: str, alphabet: Alphabet) -> bool:
    """On a board they are beside * marks, unless they only pad a table that marks safe cells."""
    if alphabet is not BOARD or not any(re.search("[*xX]", text) for text in texts):
        return alphabet.knows([""])
    rows = [[alphabet.name(word.strip(' "')) for word in text.split(separator)] for text in texts]
    rows = [row for row in rows if any(row)]
    used_columns = [col for row in rows for col, name in enumerate(row) if name]
    block = slice(min(used_columns, default=0), max(used_columns, default=0) + 1)
    names = {name for row in rows for name in row[block]}
    has_empty_field_inside = None in names
    return bool(names & MINE_MARKS) and (has_empty_field_inside or not names & SAFE_MARKS)


def _is_one_long_cell(text: str, alphabet: Alphabet) -> bool:
    """Whether a row is one cell of several characters, such as -1, true or "*".

    Only on a board is 1.0 a number: in a view it is a 1, a hidden cell and a 0.
    """
    is_number = alphabet is BOARD and _LONG_NUMBER.fullmatch(text)
    is_named = len(text) > 1 and (text in alphabet.cells or text.lower() in alphabet.cells)
    is_quoted = re.fullmatch(r"""(["']).*\1""", text)
    return bool(is_number or is_named or is_quoted)


def _most(votes: list[bool]) -> bool:
    """Whether at least half are true."""
    return any(votes) and 2 * sum(votes) >= len(votes)
