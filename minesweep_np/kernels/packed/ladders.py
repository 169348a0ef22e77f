"""Which techniques a click on a zero tries, by its board's size and density: one table.

A *ladder* is a few steps, tried in order. A step is a technique and the side of a window around
the click or, with no side, the whole board:

    i   `integer`, a flood on one Python integer
    l   `bytewise`, with SciPy's labelling
    s   `bytewise`, with `byte_strips`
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
from .byte_strips import keep_by_strips
from .integer import Rim

DENSITIES = 0.05, 0.09, 0.10, 0.125, 0.16, 0.21
TABLE = {
    32:   "i | i     | i               | i                        | i                   | i                  ",
    50:   "l | l     | i               | i                        | i31 i               | i31 i              ",
    70:   "l | l     | l               | i45 l                    | i31 i45 l           | i31 l              ",
    100:  "l | l     | l               | i45 l                    | i45 l63 l           | i31 l              ",
    150:  "s | s     | s               | i45 l91 s                | i45 l91 s           | i31 i45 s          ",
    220:  "s | s     | i45 s           | i45 l91 l127 s           | i31 i63 l127 s      | i31 i45 s          ",
    316:  "s | s     | i45 s           | i63 s127 s181 s          | i45 l91 s           | i31 i63 s          ",
    500:  "s | i45 s | i45 s255 s      | i45 l91 s181 s255 s      | i45 l91 s127 s      | i31 i63 s          ",
    1024: "p | i45 p | i31 s255 s511 p | i45 l91 s181 s255 s511 p | i45 l91 s181 s511 p | i45 i63 s181 s511 p",
}  # fmt: skip

Technique: TypeAlias = Callable[[Board, int, int, Rim], Cells | None]

TECHNIQUES: dict[str, Technique] = {
    "i": integer.reveal,
    "l": partial(bytewise.reveal, bytewise.keep_by_label),
    "s": partial(bytewise.reveal, keep_by_strips),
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
