"""Which techniques a click on a zero tries, by its board's size and density: one table.

A *ladder* is a few steps, tried in order: each is a technique, and the side of a window around the
click. A click that outlasts its ladder goes to the bit planes. On a 100×100 board with 15% mines:

    (INTEGER, 31), (INTEGER, 45), (FLOOD, ALL)

tries a 31×31 window as one integer, then a 45×45 one, and then floods the whole board by strips.

Openings percolate: below about 10% mines one of them spans the board, and above that they shrink
quickly. A wrong ladder costs time, and never changes a result. `make bench-ladders` measures
every step on random boards, and prints the table of the cheapest ladders.
"""

from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from ...base.aliases import Board, Cells
from ...base.cells import MAX_CELLS
from . import bytewise, integer

Technique: TypeAlias = Callable[[Board, int, int, integer.Rim], Cells | None]
Ladder: TypeAlias = list[tuple[Technique, int]]

INTEGER = integer.reveal
FLOOD = partial(bytewise.reveal, bytewise.keep_by_flood)
GRAPH = partial(bytewise.reveal, bytewise.keep_by_graph)
ALL = MAX_CELLS  # a window that holds any board

# For boards of about each side, the ladder from each density of mines upwards.
LADDERS: dict[int, dict[float, Ladder]] = {
    32: {0: [(INTEGER, ALL)]},
    50: {0: [(FLOOD, ALL)], 0.095: [(INTEGER, ALL)], 0.143: [(INTEGER, 31), (INTEGER, ALL)]},
    70: {0: [(FLOOD, ALL)], 0.113: [(INTEGER, 31), (FLOOD, ALL)]},
    100: {
        0: [(FLOOD, ALL)],
        0.113: [(INTEGER, 45), (FLOOD, ALL)],
        0.143: [(INTEGER, 31), (INTEGER, 45), (FLOOD, ALL)],
        0.185: [(INTEGER, 31), (FLOOD, ALL)],
    },
    150: {
        0: [(FLOOD, ALL)],
        0.113: [(INTEGER, 45), (FLOOD, ALL)],
        0.143: [(INTEGER, 45), (FLOOD, 91), (FLOOD, ALL)],
        0.185: [(INTEGER, 31), (INTEGER, 45), (FLOOD, ALL)],
    },
    220: {
        0: [(GRAPH, ALL)],
        0.03: [(FLOOD, ALL)],
        0.07: [(GRAPH, ALL)],
        0.095: [(FLOOD, ALL)],
        0.113: [(INTEGER, 45), (FLOOD, 127), (FLOOD, ALL)],
        0.143: [(INTEGER, 31), (INTEGER, 63), (FLOOD, 127), (FLOOD, ALL)],
        0.185: [(INTEGER, 31), (INTEGER, 45), (FLOOD, ALL)],
    },
    316: {
        0: [(GRAPH, ALL)],
        0.095: [(INTEGER, 45), (GRAPH, ALL)],
        0.113: [(INTEGER, 45), (FLOOD, 127), (FLOOD, 255), (FLOOD, ALL)],
        0.143: [(INTEGER, 31), (FLOOD, 91), (FLOOD, ALL)],
        0.185: [(INTEGER, 31), (INTEGER, 45), (INTEGER, 63), (FLOOD, ALL)],
    },
    500: {
        0: [(GRAPH, ALL)],
        0.07: [(INTEGER, 45), (GRAPH, ALL)],
        0.095: [(FLOOD, 181), (GRAPH, ALL)],
        0.113: [(INTEGER, 45), (FLOOD, 127), (FLOOD, 181), (FLOOD, 255), (GRAPH, ALL)],
        0.143: [(INTEGER, 45), (FLOOD, 91), (FLOOD, 127), (GRAPH, ALL)],
        0.185: [(INTEGER, 31), (INTEGER, 45), (INTEGER, 63), (GRAPH, ALL)],
    },
    1024: {
        0: [],
        0.07: [(INTEGER, 63)],
        0.095: [(FLOOD, 127), (GRAPH, 511)],
        0.113: [(FLOOD, 91), (FLOOD, 181), (FLOOD, 255), (GRAPH, 511)],
        0.143: [(INTEGER, 31), (FLOOD, 91), (GRAPH, 181), (GRAPH, 511)],
        0.185: [(INTEGER, 31), (INTEGER, 45), (INTEGER, 63), (GRAPH, 181), (GRAPH, 511)],
    },
}
_ROWS = [(list(row), list(row.values())) for row in LADDERS.values()]
# A board takes the row whose side is nearest by ratio, so rows change at the geometric means.
_CELLS_BETWEEN_ROWS = [smaller * larger for smaller, larger in pairwise(LADDERS)]


def ladder_for(cells: int, density: Callable[[], float]) -> Ladder:
    """The density is measured only if it matters."""
    densities, ladders = _ROWS[bisect(_CELLS_BETWEEN_ROWS, cells)]
    if len(ladders) == 1:
        return ladders[0]
    return ladders[bisect(densities, density()) - 1]
