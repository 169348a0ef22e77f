"""Set aside what stands around a grid and is no part of it: rules, a frame, and labels.

        A B C         labels
      +-------+       a rule
    1 | * . . |       a label, and a row between bars
      +-------+

The trouble is the dash, which draws rules and is also a hidden cell in printed puzzles. So a drawn
line is a rule only if it could not be a row like the others.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..faults import Doubt, Fault
from .alphabets import Alphabet
from .decoding import filled
from .labels import ROW_LABEL, Header, find_header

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
    """Of the grid in `span`. The last of the `titles` above it may turn out to label it."""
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
        aside = _rules_among(drawn, lines, body, is_framed, alphabet)
    if is_framed:
        _check_has_bottom(lines, written, aside)
        aside |= _top_of_table(lines, written, drawn, aside, labels, alphabet)

    start = span.start
    if labels and labels.line < body[-1]:
        start = max(start, labels.line + 1)
    rows = (index for index in range(start, span.stop) if index not in aside)
    return Edges(filled(lines, rows, None if is_framed else ""), is_framed, labels)


def _rules_among(
    drawn: set[int], lines: list[str], body: Sequence[int], is_framed: bool, alphabet: Alphabet
) -> set[int]:
    row = lines[body[-1]] if body else ""
    are_dashes_cells = alphabet.is_alone("-", "".join({lines[index] for index in body}))
    return {
        index
        for index in drawn
        if _is_rule(lines[index], row, is_framed, are_dashes_cells, alphabet)
    }


def _is_rule(
    line: str, row: str, is_framed: bool, are_dashes_cells: bool, alphabet: Alphabet
) -> bool:
    """Whether a drawn line could not be a row like `row`."""
    if other_strokes := line.translate(_WITHOUT_DASHES):  # as in +---+
        return not alphabet.knows(other_strokes)
    has_the_rows_bars = line.count("|") == (row or line).count("|") > 0
    if is_framed and not (are_dashes_cells and has_the_rows_bars):
        return True
    cells = _unbarred(row) if is_framed else row.strip()
    are_cells_apart = "|" in _unbarred(line) or (" " in cells and not alphabet.knows(" "))
    if are_cells_apart and "--" in line:
        return True
    return "-  -" in line and not are_dashes_cells  # as under each column of a plain table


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
