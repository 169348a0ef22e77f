"""Set aside what stands around a grid and is no part of it: rules, a frame, and labels.

        A B C         labels
      +-------+       a rule
    1 | * . . |       a label, and a row between bars
      +-------+

The trouble is the dash, which draws rules and is also a hidden cell in printed puzzles. So a drawn
line is a rule only if it could not be a row like the others: see `DRAWN_RULES`, at the end.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..faults import Doubt, Fault
from .alphabets import Alphabet
from .candidates import ROW_LABEL
from .decoding import filled
from .labels import Header, find_header

DRAWN = re.compile(r"[:|\s]*+[-+=][-+=:|\s]*+")
FRAME_TOP = re.compile(r"\s*\+.*\+\s*")
_WITHOUT_DASHES = dict.fromkeys(b"-| \t")  # for str.translate


class Edges(NamedTuple):
    rows: Sequence[int]
    """The indices of the lines that may hold cells."""
    is_framed: bool = False
    labels: Header | None = None

    @property
    def has_index(self) -> bool:
        return self.labels is not None and self.labels.has_index

    def inside(self, line: str) -> str:
        """A row without its label and its outer bars."""
        if self.labels and self.labels.has_index:
            line = _without_label(line, self.labels.start)
        return _unbarred(line) if self.is_framed else line

    def distinct_rows(self, lines: list[str]) -> list[str]:
        """The inside of each row, with repeats left out."""
        return [self.inside(line) for line in dict.fromkeys(lines[row] for row in self.rows)]


def find_edges(lines: list[str], titles: list[int], span: range, alphabet: Alphabet) -> Edges:
    """Of the grid in `span`. The last of the `titles` above it may turn out to label it.

    Each step needs those before it:

    1. Bars in the last rows, as in `| * . . |`, show a frame.
    2. The lines that are not drawn show any labels, such as `A B C`.
    3. The labels, or else the rows, show which drawn lines are rules, such as `+-------+`.
    4. A frame must close. At its top there may be an empty header, such as `|   |   |`.
    """
    written = filled(lines, span)
    is_framed = any("|" in lines[index] for index in written[-3:]) and not alphabet.knows("|")

    drawn = {index for index in written if DRAWN.fullmatch(lines[index])}
    undrawn = (index for index in written if index not in drawn)
    body = filled(lines, undrawn, None if is_framed else ' \t,;"')
    labels = find_header(lines, titles, body, alphabet)

    if labels and labels.has_index:  # every row has a label, so no drawn line is a row
        aside = set(drawn)
        if lines[body[-1]] == lines[labels.line]:  # the labels may be repeated below
            aside.add(body[-1])
    else:
        rows_like = RowsLike.of([lines[index] for index in body], is_framed, alphabet)
        aside = {index for index in drawn if _is_rule(lines[index], rows_like)}

    if is_framed:
        _check_has_bottom(lines, written, aside)
        aside |= _top_of_table(lines, written, drawn, aside, labels, alphabet)

    start = span.start
    if labels and labels.line < body[-1]:
        start = max(start, labels.line + 1)
    rows = (index for index in range(start, span.stop) if index not in aside)
    return Edges(filled(lines, rows, None if is_framed else ""), is_framed, labels)


def _check_has_bottom(lines: list[str], written: Sequence[int], rules: set[int]) -> None:
    if FRAME_TOP.fullmatch(lines[written[0]]) and written[-1] not in rules:
        raise Fault("the frame has no bottom; was the text cut off?", written[-1] + 1)


def _top_of_table(
    lines: list[str],
    written: Sequence[int],
    drawn: set[int],
    rules: set[int],
    labels: Header | None,
    alphabet: Alphabet,
) -> set[int]:
    """More lines to set aside, between bars: the rule under a header, and an empty header."""
    if labels:
        return drawn & {labels.line + 1}
    is_second_line_drawn = len(written) > 1 and written[1] in drawn
    if is_second_line_drawn and rules <= {written[1]}:
        return _markdown_header(lines, written, bool(rules), alphabet.knows(" "))
    return set()


def _markdown_header(
    lines: list[str], written: Sequence[int], is_surely_a_rule: bool, are_blanks_cells: bool
) -> set[int]:
    """Markdown needs a header, so a table with no labels has an empty one, or its first row there.

    |   |   |          | * | . |
    |---|---|          |---|---|
    | * | . |          | . | . |
    """
    top, rule, *_ = written
    header, dashes, *rows = (_between_bars(lines[index]) for index in written)
    is_markdown_rule = "|" in lines[rule] and "+" not in lines[rule] and "" not in dashes
    if not is_markdown_rule or len(header) != len(dashes):
        return set()
    is_spaced_like_a_row = (" " in lines[rule].strip()) == (" " in lines[top].strip())
    if is_spaced_like_a_row and not is_surely_a_rule:
        raise Doubt("this may be the table's rule or a row; draw rules as |---|", rule + 1, 1)
    is_empty = not any(header)
    may_be_blank_row = is_empty and (are_blanks_cells or any("" in row for row in rows))
    if may_be_blank_row or header in (["0", "1"], ["1", "2"]):
        raise Doubt("this may be the table's header or a row; label both axes", top + 1, 1)
    return {top, rule} if is_empty else {rule}


def _without_label(line: str, start_of_cells: int) -> str:
    label = ROW_LABEL.match(line)
    if not label:
        return line
    if label["separator"] == "|":  # which is the frame's
        return line[label.end() - 1 :]
    if label["separator"]:
        return line[label.end() :]
    aligned = " " * label.end() + line[label.end() :]  # spaces take its place
    return aligned[start_of_cells:]


def _unbarred(line: str) -> str:
    return line.strip().removeprefix("|").removesuffix("|")


def _between_bars(line: str) -> list[str]:
    return [field.strip() for field in _unbarred(line).split("|")]


# Whether a drawn line is a rule, or a row of dashes.


class RowsLike(NamedTuple):
    """What the undrawn rows are like."""

    row: str
    """One of them, if there is any."""
    is_framed: bool
    are_dashes_cells: bool
    """Whether a dash is a symbol, and the rows use no other for its cell."""
    alphabet: Alphabet

    @classmethod
    def of(cls, rows: list[str], is_framed: bool, alphabet: Alphabet) -> "RowsLike":
        are_dashes_cells = alphabet.is_alone("-", "".join(set(rows)))
        return cls(rows[-1] if rows else "", is_framed, are_dashes_cells, alphabet)


def _is_rule(line: str, rows: RowsLike) -> bool:
    return next((rule.is_rule for rule in DRAWN_RULES if rule.applies(line, rows)), False)


def _has_a_stroke_that_is_no_cell(line: str, rows: RowsLike) -> bool:
    return not rows.alphabet.knows(line.translate(_WITHOUT_DASHES))


def _has_other_strokes(line: str, rows: RowsLike) -> bool:
    return bool(line.translate(_WITHOUT_DASHES))


def _is_unlike_the_framed_rows(line: str, rows: RowsLike) -> bool:
    has_the_rows_bars = line.count("|") == (rows.row or line).count("|") > 0
    return rows.is_framed and not (rows.are_dashes_cells and has_the_rows_bars)


def _joins_dashes_where_cells_are_apart(line: str, rows: RowsLike) -> bool:
    cells = _unbarred(rows.row) if rows.is_framed else rows.row.strip()
    are_cells_apart = "|" in _unbarred(line) or (" " in cells and not rows.alphabet.knows(" "))
    return are_cells_apart and "--" in line


def _underlines_each_column(line: str, rows: RowsLike) -> bool:
    return "-  -" in line and not rows.are_dashes_cells


class DrawnRule(NamedTuple):
    example: tuple[str, str]
    """A drawn line, and a row of the same position, in which a dash may be a hidden cell."""
    applies: Callable[[str, RowsLike], bool]
    is_rule: bool


# The first that applies decides. A line to which none does is a row, such as "- - -" by "1 - 0".
DRAWN_RULES = [
    DrawnRule(("+-----+", "| 1 - |"), _has_a_stroke_that_is_no_cell, is_rule=True),
    DrawnRule(("= - =", "1 - 0"), _has_other_strokes, is_rule=False),  # where = is a symbol
    DrawnRule(("-------", "| 1 - |"), _is_unlike_the_framed_rows, is_rule=True),
    DrawnRule(("-----", "1 - 0"), _joins_dashes_where_cells_are_apart, is_rule=True),
    DrawnRule(("-  -  -", "1  ?  0"), _underlines_each_column, is_rule=True),
]
