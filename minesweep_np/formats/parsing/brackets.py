"""JSON, pasted Python lists and printed NumPy arrays. Nothing is evaluated.

One scanner reads all three, because `json` and `ast` keep no line for a value and cannot read
an array printed without commas.
"""

import json
import re
from typing import NamedTuple, TypeAlias

from ...base.cells import Cells
from ..faults import Fault, quote
from . import claims
from .alphabets import Alphabet
from .sheets import SHORTENED, Sheet, make_sheet

DEEPEST = 3  # a stack of boards of rows
KEYS = "board", "boards", "grid"

OPENING = re.compile(
    r"""\s*+(>>>\s*+)?(\w++\s*+=\s*+)?(?P<call>((np|numpy)\.)?array\(\s*+)?"""
    r"""(?=[\[(]\s*+([\[(\]"'0-9-]|true|false|np\.|$)|\{\s*+(["}]|$))""",
    re.IGNORECASE,
)
_CALL_END = re.compile(r"(?i)\s*+(,\s*+(dtype=[\w.'\"<>|]++|shape=\([0-9, ]*+\))\s*+)*+\)[\s;]*+")
_SCALAR = re.compile(r"(?i)np\.(?:\w++\(([^()]{0,50})\)|(True|False)_)")  # as NumPy 2 prints one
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


def write(boards: Cells) -> str:
    """JSON, with a line for each row."""
    return json.dumps(boards.tolist()).replace("], ", "],\n ") + "\n"


def read(text: str, line: int, alphabet: Alphabet) -> list[Sheet]:
    """Read `text`, which starts on `line` with an OPENING."""
    if not (opening := OPENING.match(text)):
        raise Fault("expected a list of rows, such as [[0, -1], [0, 0]]", line, 1)
    line += text.count("\n", 0, opening.end())
    text = text[opening.end() :]
    if text.startswith("{"):
        return _read_object(text, line, alphabet)
    if opening["call"] and (end := _CALL_END.fullmatch(text, text.rfind("]") + 1)):
        text = text[: end.start()]
    text = _SCALAR.sub(lambda scalar: scalar[1] or scalar[2] or "", text)
    root = _scan(text.rstrip("; \t\n"), line)
    return _sheets(root[0] if len(root) == 1 else root, alphabet)


def _read_object(text: str, line: int, alphabet: Alphabet) -> list[Sheet]:
    """A JSON object that has the board under one of KEYS, and perhaps its size."""
    try:
        pairs = json.loads(text, object_pairs_hook=list)
    except json.JSONDecodeError as error:
        raise Fault(f"bad JSON: {error.msg}", line + error.lineno - 1, error.colno) from None
    except (RecursionError, ValueError):
        raise Fault("the JSON is nested too deeply, or has a huge number", line) from None
    places = list(re.finditer(rf'(?i)"({"|".join(KEYS)})"\s*+:\s*+(?=\[)', text))
    if len(places) != 1 or places[0][1] not in dict(pairs):
        raise Fault('expected a list of rows, or an object with one under "board"', line, 1)
    start = places[0].end()
    end = json.JSONDecoder().raw_decode(text, start)[1]
    sheets = read(text[start:end], line + text.count("\n", 0, start), alphabet)
    stated = {claim: line for pair in pairs for claim in claims.in_json(*pair)}
    return [claims.check(sheet, stated) for sheet in sheets]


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


def _sheets(node: Node, alphabet: Alphabet) -> list[Sheet]:
    """A list of rows is a board, and so is a leaf of strings; any other list holds boards."""
    if isinstance(node, Leaf):
        return [_sheet_of_strings(node, alphabet)]
    rows = [item for item in node if isinstance(item, Leaf) and not _holds_rows(item, alphabet)]
    if not rows:
        return [sheet for item in node for sheet in _sheets(item, alphabet)]
    leaves = [item for item in node if isinstance(item, Leaf)]
    if len(leaves) < len(node):
        raise Fault("ragged: this row stands beside a list of rows", rows[0].line)
    coded = (_code_row(leaf.words(), alphabet) for leaf in leaves)
    lines = [leaf.line for leaf in leaves]
    return [
        make_sheet(coded, lines, lambda row: leaves[row].words(), alphabet).refuse_empty_cells()
    ]


def _holds_rows(leaf: Leaf, alphabet: Alphabet) -> bool:
    if not leaf.text.lstrip().startswith(("'", '"')):
        return False
    words = [word.strip() for word in leaf.words()]
    return all(len(word) > 3 for word in words) and not alphabet.knows(words)


def _code_row(words: list[str], alphabet: Alphabet) -> bytes:
    if alphabet.numbers:  # on a board, a quoted space is a safe cell; nothing at all is a mistake
        words = ["." if word.strip() in ("' '", '" "') else word for word in words]
    return alphabet.code_words(words)


def _sheet_of_strings(leaf: Leaf, alphabet: Alphabet) -> Sheet:
    rows, lines, line, last = [], [], leaf.line, 0
    for word in leaf.words():
        word = word.strip()
        start = leaf.text.index(word, last)
        line, last = line + leaf.text.count("\n", last, start), start + len(word)
        if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
            raise Fault(SHORTENED if word == "..." else f"expected a row, not {quote(word)}", line)
        rows.append(word[1:-1])
        lines.append(line)
    coded = map(alphabet.code_characters, rows)
    sheet = make_sheet(coded, lines or [leaf.line], rows.__getitem__, alphabet)
    has_safe_mark = not alphabet.numbers or any(re.search("(?i)[.0e]", row) for row in rows)
    return sheet.refuse_empty_cells() if has_safe_mark else sheet
