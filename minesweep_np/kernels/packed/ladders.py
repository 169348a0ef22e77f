"""Which techniques a click on a zero tries, by its board's size and density: one table.

A *ladder* is a few steps, tried in order. A step is a technique and the side of a window around
the click or, with no side, the whole board:

    i   `integer`, a flood on one Python integer
    f   `bytewise`, with `strip_flood`
    g   `bytewise`, with `strip_graph`
    p   `openings`, on bit planes, which also takes any click that is left

Openings percolate: below about 10% mines one of them spans the board, and above that they shrink
quickly. A wrong ladder costs time, and never changes a result. `make bench-ladders` measures
every step on random boards, and prints the table of the cheapest ladders.
"""

# ruff: noqa: E501

from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from ...base.cells import MAX_CELLS, Board, Cells
from . import bytewise, integer
from .integer import Rim
from .strip_flood import keep_by_flood
from .strip_graph import keep_by_graph

DENSITIES = 0.01, 0.05, 0.09, 0.10, 0.125, 0.16, 0.21
TABLE = {
    32:   "i | i | i     | i           | i                    | i                   | i                      ",
    50:   "f | f | f     | i           | i                    | i31 i               | i31 i                  ",
    70:   "f | f | f     | f           | i31 f                | i31 f               | i31 f                  ",
    100:  "f | f | f     | f           | i45 f                | i31 i45 f           | i31 f                  ",
    150:  "f | f | f     | f           | i45 f                | i45 f91 f           | i31 i45 f              ",
    220:  "g | f | g     | f           | i45 f127 f           | i31 i63 f127 f      | i31 i45 f              ",
    316:  "g | g | g     | i45 g       | i45 f127 f255 f      | i31 f91 f           | i31 i45 i63 f          ",
    500:  "g | g | i45 g | f181 g      | i45 f127 f181 f255 g | i45 f91 f127 g      | i31 i45 i63 g          ",
    1024: "p | p | i63 p | f127 g511 p | f91 f181 f255 g511 p | i31 f91 g181 g511 p | i31 i45 i63 g181 g511 p",
}  # fmt: skip

Technique: TypeAlias = Callable[[Board, int, int, Rim], Cells | None]

TECHNIQUES: dict[str, Technique] = {
    "i": integer.reveal,
    "f": partial(bytewise.reveal, keep_by_flood),
    "g": partial(bytewise.reveal, keep_by_graph),
}


class Step(NamedTuple):
    technique: Technique
    side: int


Ladder: TypeAlias = list[Step]


def ladder_for(cells: int, density: Callable[[], float]) -> Ladder:
    """From the nearest row and column. The density is measured only if it matters."""
    row = _LADDERS[bisect(_BETWEEN_ROWS, cells)]
    return row[0] if row[0] == row[-1] else row[bisect(_BETWEEN_COLUMNS, density())]


def read_ladder(text: str) -> Ladder:
    steps = [step for step in text.split() if step != "p"]
    return [Step(TECHNIQUES[step[0]], int(step[1:] or MAX_CELLS)) for step in steps]


_LADDERS = [[*map(read_ladder, row.split("|"))] for row in TABLE.values()]
_BETWEEN_ROWS = [one * other for one, other in pairwise(TABLE)]
_BETWEEN_COLUMNS = [(one + other) / 2 for one, other in pairwise(DENSITIES)]
