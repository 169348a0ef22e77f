"""Choose how to count: a few small boards on integers, and anything else on arrays."""

from contextlib import suppress

import numpy as np

from ..base.cells import Indices
from . import arrays, bits, integers, local, plain
from .arrays.budget import OverBudget
from .knowledge import Knowledge
from .odds import Odds


def weigh_views(known: Knowledge, totals: Indices | None, *, strict: bool) -> Odds:
    """Settle what the local rules can, in place, and weigh the rest."""
    local.settle(known, thorough=False)
    return weigh(known, totals, strict=strict)


def weigh(known: Knowledge, totals: Indices | None, *, strict: bool) -> Odds:
    """The odds of boards that the local rules have seen.

    A board past the limit has NaN for its layouts. If `strict`, the first such ends the count, and
    is the only one.
    """
    boards, rows, cols = known.shape
    if boards * rows * known.width <= integers.MOST_BITS:
        with suppress(plain.GiveUp):  # the arrays go further, and find the cause of a contradiction
            return _weigh_on_integers(known, totals)
    try:
        return arrays.weigh(known, totals)
    except OverBudget as over:
        costly = over.board
    # Out here, where the traceback no longer holds the arrays.
    odds, others = Odds.blank(boards), np.delete(np.arange(boards), costly)
    for part in filter(len, [np.array([costly]), *np.array_split(others, 2)] if boards > 1 else []):
        more = weigh(known.take(part), None if totals is None else totals[part], strict=strict)
        for field, values in zip(odds[2:], more[2:], strict=True):
            field[part] = values
        if strict and np.isnan(more.layouts).any():
            odds.layouts[np.isnan(odds.layouts) & ~np.isin(np.arange(boards), part)] = 0
            break
        board, cell = np.divmod(more.cells, rows * cols)
        cells = np.append(odds.cells, part[board] * rows * cols + cell)
        odds = odds._replace(cells=cells, chances=np.append(odds.chances, more.chances))
    return odds


def _weigh_on_integers(known: Knowledge, totals: Indices | None) -> Odds:
    (boards, rows, cols), width = known.shape, known.width
    found = [
        integers.weigh(bits.to_integers(known.planes[:, :, board]), width, total)
        for board, total in enumerate([None] * boards if totals is None else totals.tolist())
    ]
    cells = [
        (board * rows + at // width) * cols + at % width
        for board, one in enumerate(found)
        for at in one.cells
    ]
    chances = [chance for one in found for chance in one.chances]
    interior, has_interior, layouts = map(np.array, zip(*(one[2:] for one in found), strict=True))
    return Odds(
        np.array(cells, np.intp),
        np.array(chances),
        interior,
        has_interior,
        layouts,
        *Odds.blank(boards)[5:],
    )
