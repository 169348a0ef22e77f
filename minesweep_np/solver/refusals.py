"""Say why a position has no answer."""

import numpy as np

from ..base.cells import BLANK, Cells, Shape, is_covered, is_known_mine
from ..base.inputs.arrays import place
from ..errors import ContradictionError, LimitError, MinesweepError
from ..operations import count_adjacent
from .counting import TOO_LARGE, Odds


def refusal(view: Cells, total: int | None, odds: Odds, board: int, where: Shape) -> MinesweepError:
    """`board` is the view's place in `odds`, and `where` its place in the caller's stack."""
    name = f"board {where[0] if len(where) == 1 else where} of view" if where else "view"
    if odds.fault[board] == TOO_LARGE:
        return LimitError(f"{name} is too large to count: too many of its numbers are still open")
    if np.isnan(odds.layouts[board]):
        return LimitError(f"{name} has too many tangled numbers to count its layouts exactly")
    if odds.fault[board] >= 0 or total is None:
        cell, cause = _number_at_fault(view, int(odds.fault[board]))
        return ContradictionError(
            f"view has {max(view[cell], 0)} at {place((*where, *cell))}, but {cause}"
        )
    fewest, most = odds.fitting[board]
    fitting = f"only a total of {most}" if fewest == most else f"totals from {fewest} to {most}"
    gap = f", and {total} is not one of them" if fewest <= total <= most else ""
    return ContradictionError(f"total is {total}, but {name} fits {fitting}{gap}")


def _number_at_fault(view: Cells, found: int) -> tuple[Shape, str]:
    """One that is wrong by itself if there is any, or else the flat cell that the count `found`."""
    mines = is_known_mine(view)
    least, most = count_adjacent(mines), count_adjacent(mines | is_covered(view))
    number = view.clip(min=0)
    is_wrong = ((view > 0) | (view == BLANK)) & ((number < least) | (number > most))
    if not is_wrong.any():
        return divmod(found, view.shape[1]), "it conflicts with the numbers near it"
    cell = divmod(int(is_wrong.argmax()), view.shape[1])
    return cell, f"its neighbours hold {least[cell]} to {most[cell]} mines"
