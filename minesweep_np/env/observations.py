"""What an agent sees: a view, with its cells numbered from 0, and the actions that it may take."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..base.aliases import Cells
from ..base.cells import BLANK, EXPLODED, FLAG, HIDDEN, KNOWN, MAX_COUNT, MINE, translation
from ..base.chunks import ALONE, Chunk, for_each_tile
from ..base.inputs.boards import check_drawable, to_cells

UNSEEN, HIT = 9, 10  # in an observation; 0 to 8 are the revealed counts
SYMBOLS = {0: BLANK, UNSEEN: HIDDEN, HIT: EXPLODED}
"""For `as_view`, which then turns observations into views."""

_COVERED = HIDDEN, FLAG, MINE, KNOWN
_COUNTS = {count: count for count in range(1, MAX_COUNT + 1)} | {BLANK: 0}
_OBSERVED = translation(_COUNTS | dict.fromkeys(_COVERED, UNSEEN) | {EXPLODED: HIT})
_IS_UNSEEN = translation(dict.fromkeys(_COVERED, 1))


def observe(view: ArrayLike) -> Cells:
    """Turn views into the observations that the environments give.

    Parameters
    ----------
    view : array_like, shape (..., rows, cols)

    Returns
    -------
    ndarray of int8
        0 to 8 for a revealed count, 10 for the mine that was hit, and 9 for any other cell.

    Examples
    --------
    >>> observe([[-2, 1, 0, -4]])
    array([[ 0,  1,  9, 10]], dtype=int8)
    """
    observation, _ = observe_one(to_cells(check_drawable(view, "view")))
    return observation


def observe_one(view: Cells) -> tuple[Cells, Cells]:
    """A view's observation, and its flat action mask. A lost game's other mines stay unseen."""
    cells = bytearray(view.tobytes())  # on one board, `translate` is quicker than any NumPy call
    observation: Cells = np.ndarray(view.shape, np.int8, cells.translate(_OBSERVED))
    return observation, np.frombuffer(cells.translate(_IS_UNSEEN), np.int8)


def observe_stack(views: Cells, observations: Cells, masks: Cells) -> None:
    """Fill in a stack's observations, and 1 for each hidden cell, with scratch for only a tile."""

    def observe_tile(tile: Chunk) -> None:
        cells, observed, is_hidden = views[tile], observations[tile], masks[tile]
        np.equal(cells, HIDDEN, out=is_hidden.view(np.bool_))
        # Each cell is one of a count, hidden or hit, so a sum of products picks its value. That is
        # several times as fast as `select`, or a table.
        np.multiply(cells, (cells > 0).view(np.int8), out=observed)
        observed += UNSEEN * is_hidden
        observed += HIT * (cells == EXPLODED).view(np.int8)

    for_each_tile(observe_tile, views.shape, ALONE)
