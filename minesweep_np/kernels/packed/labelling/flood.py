"""Flood many small boards at once, by dilating their seeds until they stop growing.

A round costs a few passes over bits, but a winding region needs a round for each cell of its
length. So the rounds are limited, and the boards still growing after them are labelled.
"""

import numpy as np

from ....base.chunks import Plan
from ..storage.planes import Plane, dilate
from .bands import connected_to
from .strips import Layout

MOST_ROUNDS = 48
ROUNDS_PER_CHECK = 6
LEAST_FLOODED_BOARDS = 8  # with fewer, the calls of many rounds cost more than labelling
# On larger boards most floods would run out of rounds. A board's changed words also fit a byte.
MOST_FLOODED_WORDS = 255


def flood(seeds: Plane, cells: Plane, layout: Layout, plan: Plan) -> Plane:
    """The regions of `cells` that hold any of `seeds`, which are some of the cells."""
    if len(cells) < LEAST_FLOODED_BOARDS or cells[0].size > MOST_FLOODED_WORDS:
        return connected_to(seeds, cells, layout, plan)
    found = np.empty_like(cells)
    growing, reached = np.arange(len(cells)), seeds
    for _ in range(MOST_ROUNDS // ROUNDS_PER_CHECK):
        for _ in range(ROUNDS_PER_CHECK):
            before, reached = reached, dilate(reached, layout.diagonal)
            reached &= cells
        found[growing] = reached
        grew = np.einsum("brw->b", (reached != before).view(np.uint8)).nonzero()[0]  # a quick any
        if not len(grew):
            return found
        growing, reached, cells = growing[grew], reached.take(grew, 0), cells.take(grew, 0)
    found[growing] = connected_to(seeds[growing], cells, layout, plan)
    return found
