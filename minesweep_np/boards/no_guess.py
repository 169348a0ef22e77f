"""Boards that need no guess, by rejection, which leaves every such layout as likely as any other.

How many boards each round tries decides the boards that a seed gives. Tests pin them.
"""

from collections.abc import Callable

import numpy as np

from ..base.cells import Indices, Mask
from ..errors import LimitError
from ..solver.playing import play_without_guessing
from .levels import Level

ROUND_CELLS = 1 << 23
FIRST_TRIES = 6  # for each board, until the share that passes is known; about right for Expert
# The failures in a row that end the search: this many cells' worth, within these bounds.
MOST_CELLS, LEAST_FAILURES, MOST_FAILURES = 50_000_000, 20, 200_000


def lay_solvable(
    boards: Mask,
    rows: Indices,
    cols: Indices,
    level: Level,
    lay: Callable[[Mask, Indices, Indices], None],
) -> None:
    """Fill flat boards with solvable ones from `lay`. Those with one click share their tries."""
    size, clicks = boards.shape[1], rows * level.cols + cols
    patience = min(max(MOST_CELLS // size, LEAST_FAILURES), MOST_FAILURES)
    waiting, tried, passed, failures = clicks.argsort(kind="stable"), FIRST_TRIES, 1, 0
    while len(waiting):
        if failures >= patience:
            raise LimitError(
                f"{failures:,} boards in a row of {level.rows}×{level.cols} with {level.mines} "
                "mines all needed a guess; use fewer mines, or rule 'zero'"
            )
        count = min(
            (len(waiting) + len(waiting) // 8) * -(-tried // passed), max(ROUND_CELLS // size, 1)
        )
        tries = clicks[waiting[np.arange(count) * len(waiting) // count]]
        laid, click = np.zeros((count, size), bool), np.divmod(tries, level.cols)
        lay(laid, *click)
        good = play_without_guessing(laid.reshape(count, *level[:2]), *click).won.nonzero()[0]

        # Both lists are in order of their clicks: the i-th to wait on a click gets its i-th board.
        wanted, offered = clicks[waiting], tries[good]
        match = offered.searchsorted(wanted) + np.arange(len(wanted)) - wanted.searchsorted(wanted)
        served = match < offered.searchsorted(wanted, "right")
        boards[waiting[served]] = laid[good[match[served]]]
        waiting, tried, passed = waiting[~served], tried + count, passed + len(good)
        failures = 0 if len(good) else failures + count
        if not len(good):
            tried *= 2  # these clicks may be harder than those already served
