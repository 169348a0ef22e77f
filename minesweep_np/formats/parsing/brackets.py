"""JSON, pasted Python lists and printed NumPy arrays. Nothing is evaluated.

One scanner reads all three, because `json` and `ast` keep no line for a value and cannot read
an array printed without commas.
"""

import json
import re
from typing import NamedTuple, TypeAlias

from ..faults import Fault, quote
from . import claims
from .sheets import SHORTENED, Numbering, Sheet

DEEPEST = 3  # a stack of boards of rows

OPENING = re.compile(
    r"""\s*+(>>>\s*+)?(\w++\s*+=\s*+)?(?P<call>((np|numpy)\.)?array\(\s*+)?"""
    r"""(?=[\[(]\s*+([\[(\]"'0-9-]|true|false|np\.|$)|\{\s*+(["}]|$))""",
    re.IGNORECASE,
)
_CALL_END = re.compile(r"(?i)\s*+(,\s*+(dtype=[\w.'\"<>|]++|shape=\([0-9, ]*+\))\s*+)*+\)[\s;]*+")
_SCALAR = re.compile(r"(?i)np\.(?:\w++\(([^()]{0,50})\)|(True|False)_)")  # as NumPy 2 prints one
_KEY = re.compile(r'(?i)"(board|boards|grid)"\s*+:\s*+(?=\[)')
_FIRST_LIST = re.compile(r"[\[(]([^][()]*+)[\])]")
_QUOTED = re.compile(r""""[^"]*+"|'[^']*+'|[^\s"']++|["']""")


class Leaf(NamedTuple):
    """A list that holds no lists."""

    text: str
    line: int

    def words(self) -> list[str]:
        if "," in self.text:
            return self.text.rstrip().removesuffix(",").split(",")
        return _QUOTED.findall(self.text)


Node: TypeAlias = "Leaf | list[Node]"


def first_strings(text: str) -> list[str]:
    """What is quoted in the first list of the board that holds no lists."""
    key = _KEY.search(text)
    found = _FIRST_LIST.search(text, key.end() if key else 0)
    words = _QUOTED.findall(found[1]) if found else []
    return [word[1:-1] for word in words if word[0] in "'\""]


def read(text: str, line: int, *, strings_are_rows: bool) -> list[Sheet]:
    """Read `text`, which starts at the index `line` with an OPENING."""
    if not (opening := OPENING.match(text)):  # its first line only seemed to be one
        raise Fault("expected a list of rows, such as [[0, -1], [0, 0]]", line + 1, 1)
    line += text.count("\n", 0, opening.end())
    text, stated = text[opening.end() :], tuple[claims.Claim, ...]()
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
    keys = list(_KEY.finditer(text))
    if len(keys) != 1 or keys[0][1] not in dict(pairs):
        raise Fault('expected a list of rows, or an object with one under "board"', line + 1, 1)
    start = keys[0].end()
    end = json.JSONDecoder().raw_decode(text, start)[1]
    stated = (claim for key, value in pairs for claim in claims.in_json(key, value, line + 1))
    return text[start:end], line + text.count("\n", 0, start), claims.distinct(stated)


def _scan(text: str, line: int) -> list[Node]:
    """The lists at the top level."""
    stack: list[list[Node]] = [[]]
    closers, last = "", 0
    for bracket in re.finditer(r"[][()]|\Z", text):
        between, last = text[last : bracket.start()], bracket.end()
        is_leaf = bool(closers) and bracket[0] == closers[-1] and not stack[-1]
        if not bracket[0] and closers:
            raise Fault(f"a closing {closers[-1]!r} is missing; was the text cut off?", line)
        if not is_leaf:
            _check_gap(between, line)
        if bracket[0] in ("[", "("):
            if len(closers) == DEEPEST:
                raise Fault("the lists are nested too deeply for a board or a list of boards", line)
            stack.append([])
            closers += "]" if bracket[0] == "[" else ")"
        elif bracket[0]:
            if not closers.endswith(bracket[0]):
                raise Fault(f"unexpected {bracket[0]!r}", line + between.count("\n"))
            closers, items = closers[:-1], stack.pop()
            stack[-1].append(Leaf(between, line) if is_leaf else items)
        line += between.count("\n")
    return stack[0]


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
    symbols, rows, lines, line, last = Numbering(), [], [], leaf.line, 0
    for word in map(str.strip, leaf.words()):
        start = leaf.text.index(word, last)
        line, last = line + leaf.text.count("\n", last, start), start + len(word)
        if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
            raise Fault(SHORTENED if word == "..." else f"expected a row, not {quote(word)}", line)
        rows.append(symbols.of_characters(word[1:-1]))
        lines.append(line - 1)
    return Sheet(rows, symbols.spelled(), lines or [leaf.line - 1])
