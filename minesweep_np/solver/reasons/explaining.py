"""`explain`: a proof that a person can follow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ...base.cells import EXPLODED, FLAG, HIDDEN, MINE, Array, Click
from ...base.inputs.arrays import check_single
from ...base.inputs.boards import to_cells
from ...base.inputs.clicks import check_click_pair
from ...views import check_view
from ..questions import Deduction, deduce_checked
from .logic import Cell, Logic, Reason
from .prover import Prover, cells_of, square


def explain(
    view: ArrayLike,
    total: SupportsIndex | None = None,
    *,
    cell: Click | None = None,
    trust_flags: bool = False,
) -> list[Reason]:
    """Say why the certain cells of one view are certain, a step at a time.

    Each step follows from its numbers and the steps before it, and a harder step comes only when
    no easier one is left. Together they settle what `deduce` does.

    Parameters
    ----------
    view, total, trust_flags
        As in `deduce`, whose errors this raises.
    cell : (row, col), optional
        Give only the steps that this cell needs; none if it is not certain.

    Examples
    --------
    >>> for reason in explain([[0, 0, 0], [1, 1, 0]], cell=(0, 2)):
    ...     print(reason)
    The 1 at (1, 0) has its mine among cells that the 1 at (1, 1) also touches,
    and that is all the second needs, so (0, 2) and (1, 2) are safe.
    """
    views, totals = check_view(view, total)
    check_single(views.shape, "view")
    target = None
    if cell is not None:
        row, col = check_click_pair(views.shape, cell, (), "cell")
        target = int(row), int(col)
    certain = deduce_checked(views, totals, trust_flags)
    if target and not (certain.safe[target] or certain.mines[target]):
        return []
    steps = []
    for step in _steps(to_cells(views), totals, certain, trust_flags, target):
        steps.append(step)
        if target in step.safe + step.mines:
            return needed_by_last(steps)
    return steps


def needed_by_last(steps: list[Reason]) -> list[Reason]:
    """The last step, and those that it rests on. The total rests on them all."""
    if steps[-1].logic == Logic.TOTAL:
        return steps
    needed, wanted = [], set[Cell](steps[-1].safe + steps[-1].mines)
    wanted_mines = set(wanted)
    for step in reversed(steps):
        if wanted.intersection(step.safe) or wanted_mines.intersection(step.mines):
            needed.append(step)
            near = {cell for number in step.numbers for cell in square(number)}
            wanted_mines |= near
            if step.logic > Logic.ONE or step.mines:  # a full number asks only where its mines are
                wanted |= near
    return needed[::-1]


def _steps(
    view: Array, totals: Array | None, certain: Deduction, trust_flags: bool, first: Cell | None
) -> Iterator[Reason]:
    flags = view == FLAG
    unknown = (view == HIDDEN) | flags & (not trust_flags)
    prover = Prover(view, unknown, np.isin(view, (MINE, EXPLODED)) | flags & ~unknown)
    yield from iter(prover.easy_step, None)

    safe, mines = ({*cells_of(mask)} for mask in certain)
    if not (safe | mines) & prover.unknown:
        return
    by_numbers = certain if totals is None else deduce_checked(view, None, trust_flags)
    targets = sorted(cells_of(by_numbers.safe | by_numbers.mines), key=lambda cell: cell != first)
    while targets := [cell for cell in targets if cell in prover.unknown]:
        yield prover.many_step(targets, certain.mines)
        yield from iter(prover.easy_step, None)
    if totals is not None and (safe | mines) & prover.unknown:
        yield prover.total_step(int(totals), safe & prover.unknown, mines & prover.unknown)
