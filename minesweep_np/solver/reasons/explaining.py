"""`explain`: a proof that a person can follow."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import SupportsIndex

from numpy.typing import ArrayLike

from ...base.cells import Array, Cell, Click
from ...base.inputs.arrays import check_single
from ...base.inputs.boards import to_cells
from ...base.inputs.clicks import check_click_pair
from ...views import check_view
from ..questions import Deduction, deduce_checked
from .clues import square
from .logic import Logic, Reason
from .prover import Prover, cells_of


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
    views, totals = check_view(view, total, trust_flags)
    check_single(views.shape, "view")
    target = None
    if cell is not None:
        row, col = check_click_pair(views.shape, cell, (), "cell")
        target = int(row), int(col)
    certain = deduce_checked(views, totals)
    if target and not (certain.safe[target] or certain.mines[target]):
        return []
    steps, prover = [], Prover(to_cells(views))
    for step in prove(prover, views, totals, certain, target):
        steps.append(step)
        if target in step.safe + step.mines:
            return needed_by_last(steps)
    return steps


def needed_by_last(steps: list[Reason]) -> list[Reason]:
    """The last step, and those that it rests on. The total rests on all before it."""
    needed, wanted = list[Reason](), set[Cell](steps[-1].safe + steps[-1].mines)
    wanted_mines = set(wanted)
    for index, step in reversed([*enumerate(steps)]):
        if wanted.intersection(step.safe) or wanted_mines.intersection(step.mines):
            if step.logic == Logic.TOTAL:
                return steps[: index + 1] + needed[::-1]
            needed.append(step)
            near = {cell for number in step.numbers for cell in square(number)}
            wanted_mines |= near
            if step.logic > Logic.ONE or step.mines:  # a full number asks only where its mines are
                wanted |= near
    return needed[::-1]


def prove(
    prover: Prover, view: Array, totals: Array | None, certain: Deduction, first: Cell | None = None
) -> Iterator[Reason]:
    """The steps to all that is `certain`, easiest first. Hard steps try `first` first."""
    yield from iter(prover.easy_step, None)
    if not (targets := [c for c in cells_of(certain.safe | certain.mines) if c in prover.unknown]):
        return
    targets.sort(key=lambda cell: (cell != first, bool(certain.mines[cell])))
    by_numbers = certain if totals is None else deduce_checked(view, None)
    is_plain = by_numbers.safe | by_numbers.mines
    waiting = deque(cell for cell in targets if is_plain[cell])
    while waiting:
        if waiting[0] not in prover.unknown:
            waiting.popleft()
            continue
        yield prover.many_step((cell for cell in waiting if cell in prover.unknown), certain.mines)
        yield from iter(prover.easy_step, None)
    while totals is not None and (targets := [cell for cell in targets if cell in prover.unknown]):
        yield prover.total_step(int(totals), {cell: bool(certain.mines[cell]) for cell in targets})
        yield from iter(prover.easy_step, None)
