"""A reader for each dialect gives rows of symbols. It guesses nothing."""

import csv
import json
import re
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..faults import Fault, quote
from . import claims
from .claims import Claim
from .decoding import filled
from .dialects import BOARD_KEY, OPENING, QUOTED, Dialect

SHORTENED = "the array was shortened with '...'; print all of it, or save it with np.save"
MOST_SYMBOLS = 255  # so that a cell takes a byte
EMPTY = bytes(1)  # the empty word, as a cell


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
    has_index: bool = False


def _is_quoted(word: str) -> bool:
    return len(word) > 1 and word[0] == word[-1] and word[0] in "'\""


def _unquoted(word: str) -> str:
    if not _is_quoted(word):
        return word
    inside = word[1:-1]
    return inside.strip() or inside[:1]  # quoted spaces are one blank, and not an empty word


def read_sheets(lines: list[str], dialect: Dialect) -> list[Sheet]:
    """One sheet or, from brackets that hold a list of boards, several."""
    edges = dialect.edges
    if dialect.kind == "brackets":
        text = "\n".join(lines[row] for row in edges.rows)
        return _read_brackets(text, edges.rows[0], strings_are_rows=not dialect.separator)
    read = _read_table if dialect.kind == "table" else _read_characters
    sheet = read(lines, dialect)
    return [sheet._replace(has_margins=not edges.is_framed, has_index=edges.has_index)]


def _read_characters(lines: list[str], dialect: Dialect) -> Sheet:
    symbols, edges = Numbering(), dialect.edges
    rows = edges.rows if dialect.keeps_blanks else filled(lines, edges.rows)
    texts = {line: edges.inside(line) for line in dict.fromkeys(lines[row] for row in rows)}
    skips_lines = bool(rows) and rows[-1] - rows[0] >= len(rows)
    if not dialect.keeps_blanks:
        texts = {line: text.strip() for line, text in texts.items()}
    elif skips_lines and not any(line.endswith((" ", "|")) for line in texts):
        cause = "this empty line may be a row that lost its spaces; write safe cells as '.'"
        raise Fault(cause, lines.index("", rows[0]) + 1, 1)
    coded = {line: symbols.of_characters(text) for line, text in texts.items()}
    indent = next((line.rfind(text) for line, text in texts.items()), 0)
    return Sheet([coded[lines[row]] for row in rows], symbols.spelled(), rows, indent + 1)


def _read_table(lines: list[str], dialect: Dialect) -> Sheet:
    symbols, rows = Numbering(), filled(lines, dialect.edges.rows, " ")
    coded: dict[str, bytes] = {}  # by their text, so that equal lines are split once
    for row in rows:
        if lines[row] not in coded:
            words = _split(dialect.edges.inside(lines[row]), dialect, row)
            coded[lines[row]] = symbols.of_words(words)
    left = 0
    if not dialect.keeps_blanks:  # a spreadsheet's empty rows and margins are padding
        coded = {line: cells for line, cells in coded.items() if cells.strip(EMPTY)}
        left = min((len(cells) - len(cells.lstrip(EMPTY)) for cells in coded.values()), default=0)
        right = max((len(cells.rstrip(EMPTY)) for cells in coded.values()), default=0)
        coded = {line: cells[left:right] for line, cells in coded.items()}
        rows = array("i", (row for row in rows if lines[row] in coded))
    first_column = left + 2 if dialect.edges.has_index else left + 1
    return Sheet([coded[lines[row]] for row in rows], symbols.spelled(), rows, first_column)


def _split(text: str, dialect: Dialect, row: int) -> list[str]:
    if dialect.separator == " ":
        return text.split()
    if dialect.separator == "|":  # between bars, a blank is a space that was drawn
        return [word.strip() or "' '" for word in text.split("|")]
    if '"' not in text:
        return text.split(dialect.separator)
    try:
        return next(csv.reader([text.rstrip(" ")], delimiter=dialect.separator, strict=True))
    except csv.Error as error:
        raise Fault(f"bad quoting: {error}", row + 1) from None


# JSON, pasted Python lists and printed NumPy arrays. Nothing is evaluated.
#
# One scanner reads all three, because `json` and `ast` keep no line for a value and cannot read
# an array printed without commas.

DEEPEST = 3  # a stack of boards of rows

_CLOSER_OF = {"[": "]", "(": ")"}
# What follows the brackets of a printed array: ", dtype=int8)".
_CALL_END = re.compile(r"(?i)\s*+(,\s*+(dtype=[\w.'\"<>|]++|shape=\([0-9, ]*+\))\s*+)*+\)[\s;]*+")
_SCALAR = re.compile(r"(?i)np\.(?:\w++\(([^()]{0,50})\)|(True|False)_)")  # as NumPy 2 prints one


class Leaf(NamedTuple):
    """A list that holds no lists."""

    text: str
    line: int

    def words(self) -> list[str]:
        if "," in self.text:
            return self.text.rstrip().removesuffix(",").split(",")
        return QUOTED.findall(self.text)


Node: TypeAlias = "Leaf | list[Node]"


def _read_brackets(text: str, line: int, strings_are_rows: bool) -> list[Sheet]:
    """Read `text`, which starts at the index `line` with an OPENING."""
    if not (opening := OPENING.match(text)):  # its first line only seemed to be one
        raise Fault("expected a list of rows, such as [[0, -1], [0, 0]]", line + 1, 1)
    line += text.count("\n", 0, opening.end())
    text = text[opening.end() :]
    stated: tuple[Claim, ...] = ()
    if text.startswith("{"):
        text, line, stated = _unwrap(text, line)
    if opening["call"] and (end := _CALL_END.fullmatch(text, text.rfind("]") + 1)):
        text = text[: end.start()]
    text = _SCALAR.sub(lambda scalar: scalar[1] or scalar[2] or "", text)
    root = _scan(text.rstrip("; \t\n"), line + 1)
    sheets = _sheets(root[0] if len(root) == 1 else root, strings_are_rows)
    return [sheet._replace(claims=stated) for sheet in sheets]


def _unwrap(text: str, line: int) -> tuple[str, int, tuple[claims.Claim, ...]]:
    """The board in a JSON object, the line on which it starts, and what the other keys claim."""
    try:
        pairs = json.loads(text, object_pairs_hook=list)
    except json.JSONDecodeError as error:
        raise Fault(f"bad JSON: {error.msg}", line + error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise Fault("the JSON is nested too deeply, or has a huge number", line + 1) from None
    keys = list(BOARD_KEY.finditer(text))
    if len(keys) != 1 or keys[0][1] not in dict(pairs):
        raise Fault('expected a list of rows, or an object with one under "board"', line + 1, 1)
    start = keys[0].end()
    end = json.JSONDecoder().raw_decode(text, start)[1]
    stated = (claim for key, value in pairs for claim in claims.in_json(key, value, line + 1))
    return text[start:end], line + text.count("\n", 0, start), claims.distinct(stated)


def _scan(text: str, line: int) -> list[Node]:
    """The lists at the top level."""
    open_lists: list[list[Node]] = [[]]  # the items so far, at the top and in each open bracket
    closers = ""  # what must close those brackets
    scanned = 0
    for match in re.finditer(r"[][()]", text):
        bracket, between = match[0], text[scanned : match.start()]
        is_leaf = closers.endswith(bracket) and not open_lists[-1]
        if not is_leaf:
            _check_gap(between, line)
        if bracket in _CLOSER_OF:
            if len(closers) == DEEPEST:
                raise Fault("the lists are nested too deeply for a board or a list of boards", line)
            open_lists.append([])
            closers += _CLOSER_OF[bracket]
        elif closers.endswith(bracket):
            closers = closers[:-1]
            items = open_lists.pop()
            open_lists[-1].append(Leaf(between, line) if is_leaf else items)
        else:
            raise Fault(f"unexpected {bracket!r}", line + between.count("\n"))
        line += between.count("\n")
        scanned = match.end()
    if closers:
        raise Fault(f"a closing {closers[-1]!r} is missing; was the text cut off?", line)
    _check_gap(text[scanned:], line)
    return open_lists[0]


def _check_gap(gap: str, line: int) -> None:
    if stray := gap.strip().removeprefix(",").strip():
        line += gap.count("\n", 0, gap.index(stray))
        if stray.startswith("..."):
            raise Fault(SHORTENED, line)
        raise Fault(f"unexpected {quote(stray)} between rows", line)


def _sheets(node: Node, strings_are_rows: bool) -> list[Sheet]:
    """A list of rows is a board, and so is a leaf of strings; any other list holds boards."""
    if isinstance(node, Leaf):
        return [_sheet_of_strings(node)]
    leaves = [item for item in node if isinstance(item, Leaf)]
    if strings_are_rows or not leaves:
        return [sheet for item in node for sheet in _sheets(item, strings_are_rows)]
    if len(leaves) < len(node):
        raise Fault("ragged: this row stands beside a list of rows", leaves[0].line)
    symbols = Numbering()
    rows = [symbols.of_words(leaf.words()) for leaf in leaves]
    return [Sheet(rows, symbols.spelled(), [leaf.line - 1 for leaf in leaves], is_list=True)]


def _sheet_of_strings(leaf: Leaf) -> Sheet:
    symbols = Numbering()
    rows, lines = [], []
    line, scanned = leaf.line, 0
    for word in map(str.strip, leaf.words()):
        start = leaf.text.index(word, scanned)
        line += leaf.text.count("\n", scanned, start)
        scanned = start + len(word)
        if not _is_quoted(word):
            raise Fault(SHORTENED if word == "..." else f"expected a row, not {quote(word)}", line)
        rows.append(symbols.of_characters(word[1:-1]))
        lines.append(line - 1)
    return Sheet(rows, symbols.spelled(), lines or [leaf.line - 1])
