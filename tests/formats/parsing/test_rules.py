"""The example beside each ordered rule is one that this rule, and no earlier one, decides."""

import pytest

from minesweep_np.formats.parsing import edges, labels
from minesweep_np.formats.parsing.alphabets import BOARD, POSITION, Alphabet
from minesweep_np.formats.parsing.candidates import Candidate

WITH_BLANKS = Alphabet(BOARD.cells | {" ": 0}, "")
WITH_EQUALS = Alphabet(POSITION.cells | {"=": -3}, "")


def name_of(rule):
    return rule.applies.__name__


@pytest.mark.parametrize("rule", labels.HEADER_RULES, ids=name_of)
def test_a_headers_example(rule):
    marked = rule.example.split("/")
    rows = [index for index, line in enumerate(marked) if not line.startswith(">")]
    (judged,) = set(range(len(marked))).difference(rows)
    alphabet = WITH_BLANKS if "blanks" in name_of(rule) else BOARD
    line = Candidate([line.removeprefix(">") for line in marked], judged, rows, alphabet)
    assert next(first for first in labels.HEADER_RULES if first.applies(line)) is rule


@pytest.mark.parametrize("rule", edges.DRAWN_RULES, ids=name_of)
def test_a_drawn_lines_example(rule):
    line, row = rule.example
    rows = edges.RowsLike.of([row], "|" in row, WITH_EQUALS)
    assert next(first for first in edges.DRAWN_RULES if first.applies(line, rows)) is rule
