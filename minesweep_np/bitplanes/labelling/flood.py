"""Flood many small boards at once, by dilating their seeds until they stop growing.

A round costs a few passes over bits, but a winding region needs a round for each cell of its
length. So the rounds are limited, and the boards still growing after them are labelled.
"""

from ...base.chunks import Plan
from ..planes import Plane, changed_boards, dilate
from .bands import connected_to
from .strips import Layout

MOST_ROUNDS = 18  # for half of the boards to stop growing
ROUNDS_PER_CHECK = 6
LEAST_FLOODED_BOARDS = 8  # with fewer, the calls of many rounds cost more than labelling
# On larger boards most floods would run out of rounds.
MOST_FLOODED_WORDS = 255


def flood(seeds: Plane, cells: Plane, layout: Layout, plan: Plan) -> Plane:
    """The regions of `cells` that hold any of `seeds`."""
    if cells.shape[1] < LEAST_FLOODED_BOARDS or cells[:, 0].size > MOST_FLOODED_WORDS:
        return connected_to(seeds, cells, layout, plan)
    # Dilate until half of the boards have stopped, then go on with the others alone.
    reached = seeds & cells
    for _ in range(MOST_ROUNDS // ROUNDS_PER_CHECK):
        for _ in range(ROUNDS_PER_CHECK):
            before, reached = reached, dilate(reached, layout.diagonal)
            reached &= cells
        growing = changed_boards(before, reached)
        if 2 * len(growing) <= cells.shape[1]:
            if len(growing):
                rest = reached.take(growing, axis=1), cells.take(growing, axis=1)
                reached[:, growing] = flood(*rest, layout, plan)
            return reached
    return connected_to(seeds, cells, layout, plan)
