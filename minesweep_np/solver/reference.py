"""The definition of every answer that the solver gives: list the layouts, and average them.

It is the readable reference and the tests' oracle. Its time doubles with each hidden cell, so it
is only for positions with about twenty.
"""

from itertools import combinations

import numpy as np

from ..base.aliases import Cells, Floats, Mask
from ..base.cells import BLANK, is_covered, is_known_mine
from ..operations import count_adjacent


def layouts(view: Cells, total: int | None = None) -> Mask:
    """The stack of all mine masks that agree with a view, and have `total` mines if it is given."""
    known, hidden = is_known_mine(view), np.flatnonzero(is_covered(view))

    # 1. Lay mines on the hidden cells in every way.
    choices = [
        cells
        for count in range(len(hidden) + 1)
        if total is None or known.sum() + count == total
        for cells in combinations(hidden, count)
    ]
    mines = np.repeat(known[None], len(choices), axis=0)
    for layout, cells in zip(mines, choices, strict=True):
        layout.put(cells, True)

    # 2. Keep the layouts in which every revealed cell would show what it does.
    is_revealed = (view > 0) | (view == BLANK)
    is_wrong = is_revealed & (count_adjacent(mines) != view.clip(min=0))
    fitting: Mask = mines[~is_wrong.any(axis=(1, 2))]
    return fitting


def mine_probabilities(view: Cells, total: int) -> Floats:
    """Each cell's share of the layouts in which it is a mine. At 0 or 1 the cell is certain.

    >>> mine_probabilities(np.int8([[0, 1, 0, 0, 0, 0, 0]]), 2)
    array([[0.5 , 0.  , 0.5 , 0.25, 0.25, 0.25, 0.25]])
    """
    chances: Floats = layouts(view, total).mean(axis=0)
    return chances
