"""The exact count: what `reference` finds by listing layouts, without listing them.

Cells that touch the same numbers are interchangeable, so they form a group. With 3 mines in all,
this view has three groups, and an interior that no number sees:

    a 1 b 1 c i i
    a a b c c i i

    mines in a, b, c    ways there    mines left    ways in the interior    layouts
    0, 1, 0             2             2             6                       12
    1, 0, 1             3 * 3         1             4                       36

So `b` holds a mine in 12 of 48 layouts, and each of its two cells in half of those: 12.5%. A real
position has too many such rows to list, so a sweep counts together all that leave the same needs.

`integers` counts one board on Python integers, and has the whole idea: read it first. `arrays/`
is the same count for all the boards of a stack at once. This module chooses between them.
"""

from contextlib import suppress

import numpy as np

from ...base.aliases import Array, Floats, Indices
from ...base.inputs.boards import to_cells
from .. import rules
from ..knowledge import Knowledge
from . import arrays, integers
from .arrays import OverBudget
from .integers import GiveUp, certain_cells, mine_range
from .odds import ALMOST_1, TOO_LARGE, Odds

__all__ = [
    "ALMOST_1",
    "TOO_LARGE",
    "Odds",
    "certain_cells",
    "count_odds",
    "mine_range",
    "quick_probabilities",
    "settle_and_count",
]


def quick_probabilities(view: Array, total: int) -> Floats | None:
    """One checked view's chances, in few calls; None if it is large, tangled or impossible."""
    if 0 < view.size <= integers.MOST_BITS:
        with suppress(GiveUp):
            return integers.probabilities(to_cells(view), total)
    return None


def settle_and_count(known: Knowledge, totals: Indices | None, *, strict: bool) -> Odds:
    """Settle what the local rules can, in place, and count the rest."""
    rules.glance(known)
    return count_odds(known, totals, strict=strict)


def count_odds(known: Knowledge, totals: Indices | None, *, strict: bool) -> Odds:
    """The odds of boards that the local rules have seen.

    A board past the limit has NaN for its layouts. If `strict`, the first such ends the count, and
    is the only one.
    """
    boards, rows, _ = known.shape
    if boards * rows * known.width <= integers.MOST_BITS:
        with suppress(GiveUp):  # the arrays go further, and find the cause of a contradiction
            return integers.count_each(known, totals)
    try:
        return arrays.count_stack(known, totals)
    except OverBudget as over:
        costly = over.board
        cause = -1 if over.is_tangled else TOO_LARGE
    # Out here, where the traceback no longer holds the arrays.
    if boards == 1:
        return Odds.uncounted(1)._replace(fault=np.array([cause]))
    return _count_in_parts(known, totals, costly, strict)


def _count_in_parts(known: Knowledge, totals: Indices | None, costly: int, strict: bool) -> Odds:
    """Count the costliest board alone, and then each half of the others."""
    boards, rows, cols = known.shape
    odds = Odds.uncounted(boards)
    others = np.delete(np.arange(boards), costly)
    odds.layouts[:] = 0  # a strict count may end early, and only its cause is past the limit
    for part in filter(len, [np.array([costly]), *np.array_split(others, 2)]):
        part_totals = None if totals is None else totals[part]
        part_odds = count_odds(known.take(part), part_totals, strict=strict)
        odds = odds.with_part(part, part_odds, rows * cols)
        if strict and part_odds.is_limited.any():
            break
    return odds
