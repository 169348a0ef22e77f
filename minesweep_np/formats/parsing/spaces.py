"""Decide what the spaces in a grid are: gaps between cells, or cells themselves.

    * . *       three cells, with gaps
    *   *       five cells, if nothing else marks a safe one

A board's numbers can be checked against its mines, so there a reading is chosen by the evidence.
A position's cannot, so there any space that might be a cell is refused.
"""

import math
import re
from collections.abc import Iterable

from ..faults import Doubt
from .alphabets import BOARD, Alphabet
from .edges import Edges

_ANY_SAFE_MARK = re.compile(r"(?i)[-._0eb]")  # alone, or in a number, true or false
_REVEALED = "_012345678"


def are_cells(texts: list[str], edges: Edges, alphabet: Alphabet) -> bool:
    """Whether the spaces in a grid's distinct rows are cells."""
    if alphabet is not BOARD:
        are_named = alphabet.knows(" ")
        if are_named and _may_be_gaps(texts, edges):
            cause = "these spaces may be cells or gaps; put a comma or a | between the cells"
            raise Doubt(cause, edges.rows[0] + 1)
        return are_named
    text = "\n".join(texts)
    if _ANY_SAFE_MARK.search(text):
        return False
    if edges.is_framed:
        return _are_cells_in_a_frame(texts, edges)
    if edges.labels or not re.search("[*xX]", text):
        return text.isspace()
    return not _has_numbers(text) or _are_cells_among_numbers(texts)


def _are_cells_in_a_frame(texts: list[str], edges: Edges) -> bool:
    """They are, unless every row is spaced alike and has a margin on both sides: | * 1 |."""
    rows = _written(texts)
    if not rows or _differ(map(_spacing, texts)):
        return True
    if not (rows[0].startswith(" ") and rows[0].endswith(" ")):
        return True
    text = "\n".join(texts)
    if _has_numbers(text) and _is_spaced(text) and len(rows[0].split()) > 1:
        return False
    cause = "the spaces inside this frame may be cells or margins; write safe cells as '.'"
    raise Doubt(cause, edges.rows[0] + 1)


def _are_cells_among_numbers(texts: list[str]) -> bool:
    """On a solved board they are its zeros, if the rows make a rectangle with them."""
    text, rows = "\n".join(texts), _written(texts)
    if " " in text and _is_spaced(text):
        return _differ(len(row.split()) for row in rows)
    is_rectangle_with_them = " " in text and not _differ(map(len, rows))
    is_ragged_without_them = _differ(len(row.strip()) for row in rows)
    return is_rectangle_with_them or is_ragged_without_them


def _may_be_gaps(texts: list[str], edges: Edges) -> bool:
    """Whether all that is written stands at even steps, and no label says that spaces count."""
    if not texts or (edges.labels and edges.labels.columns == len(texts[0])):
        return False
    used = sorted({col for text in texts for col, symbol in enumerate(text) if symbol != " "})
    is_one_padded_column = edges.is_framed and len(texts[0]) == 3 and used in ([], [1])
    return is_one_padded_column or math.gcd(*(col - used[0] for col in used)) > 1


def check_are_gaps(texts: list[str], edges: Edges, alphabet: Alphabet, *, is_table: bool) -> None:
    """Refuse spaces that are taken for gaps and margins, but are placed as cells would be."""
    rows = _written(texts)
    if not rows:
        return
    words = {word for row in rows for word in row.split()}
    if is_table and alphabet.knows(words) and _differ(map(len, words)):
        return  # the spaces align words of several lengths
    widths = {len(row) for row in rows}
    signs = [
        any(text.isspace() and {len(text)} == widths for text in texts),  # a row of spaces
        len(widths) == 1 and _differ(map(_spacing, rows)),  # a rectangle only with its spaces
        _interrupt_the_cells(rows, words, alphabet),
        edges.is_framed and _are_odd_for_a_frame(rows),
    ]
    if any(signs):
        cause = "spaces here may be cells; name them with symbols, or write _ or ?"
        raise Doubt(cause, edges.rows[0] + 1)


def _interrupt_the_cells(rows: list[str], words: set[str], alphabet: Alphabet) -> bool:
    """Whether cells stand side by side, and yet a row has spaces: "1?? 1", or an uneven indent."""
    are_side_by_side = alphabet.knows("".join(words)) and not alphabet.knows(words)
    if not are_side_by_side:
        return False
    if any(" " in row.strip() for row in rows):
        return True
    return _differ(row.find(row.strip()) for row in rows) and _differ(map(len, words))


def _are_odd_for_a_frame(rows: list[str]) -> bool:
    gaps = {len(gap) for gap in re.findall(" +", rows[0].strip())}
    if len(gaps) > 1 or _differ(map(_spacing, rows)):
        return True
    gap = max(gaps, default=0)
    return _may_start_with_zeros(rows, gap) or _may_start_with_zeros(
        [row[::-1] for row in rows], gap
    )


def _may_start_with_zeros(rows: list[str], gap: int) -> bool:
    """A margin with room for a cell could be zeros, unless it is beside a hidden cell."""
    margin = len(rows[0]) - len(rows[0].lstrip())
    return margin > gap and all(row.lstrip()[:1] in _REVEALED for row in rows)


def _written(texts: list[str]) -> list[str]:
    return [text for text in texts if text.strip()]


def _has_numbers(text: str) -> bool:
    return re.search("[1-8mM]", text) is not None


def _is_spaced(text: str) -> bool:
    """Whether no two symbols stand side by side."""
    return re.search(r"\S\S", text) is None


def _spacing(row: str) -> str:
    return re.sub(r"\S", "x", row)


def _differ(things: Iterable[object]) -> bool:
    return len(set(things)) > 1
