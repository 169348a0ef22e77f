"""Proofs that a person can follow: `hint` gives the shortest, and `explain` gives them all."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any, NamedTuple, Protocol, SupportsIndex, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from ...base.aliases import Array, Cell, Cells, Click
from ...base.cells import EXPLODED, FLAG, KNOWN, MAX_COUNT, is_covered
from ...base.inputs.arrays import check_single
from ...base.inputs.boards import to_cells
from ...base.inputs.clicks import check_click_pair
from ...views import check_view
from ..questions import Deduction, best_click, deduce_checked, mine_probabilities
from .clues import Clue, Link, alone, square, together
from .logic import Detailed, Logic, Reason, as_data
from .prover import Prover, cells_of, needed_by_last, prove
from .sentences import listed, percent

TRIED_STEPS = 20  # with no short proof, the first of `explain`'s steps that free a cell


class _Advice(NamedTuple):
    cell: Cell | None
    risk: float | None
    reasons: list[Reason]
    wrong_flags: tuple[Cell, ...]


class Hint(Detailed, _Advice):
    """A `cell` to click, its `risk`, the `reasons` if it is safe, and the provably `wrong_flags`.

    ``str(hint)`` is the whole of it in sentences.
    """

    aside: str = ""
    """What more there is to say: of a guess, or of flags that a proof passes over."""

    def to_dict(self) -> dict[str, Any]:
        """As JSON data: `click`, `risk`, `reasons`, `wrong_flags` and `text`."""
        reasons = [reason.to_dict() for reason in self.reasons]
        advice = {"click": self.cell, "risk": self.risk, "reasons": reasons}
        return as_data(advice | {"wrong_flags": self.wrong_flags, "text": str(self)})

    def __str__(self) -> str:
        return " ".join(filter(None, [self.advice, *map(str, self.reasons), self.remarks]))

    @property
    def advice(self) -> str:
        """Its words before the proof."""
        if self.cell is None:
            return "" if self.aside else "There is nothing to click."
        if self.cell in self.wrong_flags:
            return f"Take your flag off {self.cell}, and click there."
        if not self.risk:
            return f"Click {self.cell}."
        guess = f"Try {self.cell}: its chance of a mine is {percent(self.risk)}."
        return f"No cell is safe, so this is a guess. {guess}"

    @property
    def remarks(self) -> str:
        """Its words after the proof."""
        warning = f"Your flag at {flags[0]} is wrong." if (flags := self.wrong_flags) else ""
        if len(flags) > 1:
            warning = f"Your flags at {listed(flags, most=len(flags))} are wrong."
        return f"{self.aside} {warning}".strip()


@runtime_checkable
class GameLike(Protocol):
    """What `hint` reads of a `Game`."""

    @property
    def view(self) -> Cells: ...
    @property
    def level(self) -> tuple[int, int, int]: ...
    def _protected_click(self) -> Cell | None: ...


def hint(view: ArrayLike | GameLike, total: SupportsIndex | None = None) -> Hint:
    """The safe cell that is easiest to prove, or else the "strongest" strategy's guess.

    Single numbers come first, however many it takes; and then the proof that cites the fewest.
    A flag on a certain mine is not proved again, and no other flag is believed. With no safe cell
    and no `total`, nothing to click, or a lost game, the cell is None. The errors are `deduce`'s.
    `view` may be a `Game`, which brings its total, and a first click that its rule protects.

    See Also
    --------
    explain : A proof of every certain cell, by the easiest logic.

    Examples
    --------
    >>> print(hint([[1, FLAG, 1, 0, 0]]))
    Click (0, 3). The 1 at (0, 2) already has its mine, at (0, 1), so (0, 3) is safe.
    """
    if isinstance(view, GameLike):
        if first := view._protected_click():
            return Hint(first, 0.0, [], (), aside="The game's rule makes that first click safe.")
        return hint(view.view, view.level[2] if total is None else total)
    views, totals = check_view(view, total)
    check_single(views.shape, "view")
    if EXPLODED in views:
        return Hint(None, None, [], (), aside="The game is lost, so there is nothing to click.")
    cells, certain = to_cells(views), deduce_checked(views, totals)
    if not certain.safe.any():
        return _guess(cells, totals, certain)
    is_flag = cells == FLAG
    reasons = _shortest_proof(np.where(is_flag & certain.mines, KNOWN, cells), totals, certain)
    cell = min(reasons[-1].safe, key=lambda cell: bool(is_flag[cell]))
    beside = {near for step in reasons for number in step.numbers for near in square(number)}
    unproved = [at for at in cells_of(is_flag & ~certain.safe & ~certain.mines) if at in beside]
    aside = _on_unproved_flags(unproved, cells, totals) if unproved else ""
    return Hint(cell, 0.0, reasons, tuple(cells_of(is_flag & certain.safe)), aside=aside)


def _on_unproved_flags(flags: list[Cell], view: Cells, total: Array | None) -> str:
    words = f"Your flags at {listed(flags)} are not proved, so they are taken as hidden"
    if len(flags) == 1:
        words = f"Your flag at {flags[0]} is not proved, so it is taken as hidden"
    if total is None:
        return f"{words}."
    risks = mine_probabilities(view, total)
    return f"{words}: the chance of a mine there is {listed([percent(risks[at]) for at in flags])}."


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


def _guess(view: Cells, total: Array | None, certain: Deduction) -> Hint:
    is_open = is_covered(view) & ~certain.mines
    if total is None or not is_open.any():
        aside = "No cell is safe, and a guess needs the total." * bool(is_open.any())
        return Hint(None, None, [], (), aside=aside)
    row, col = map(int, best_click(view, total, strategy="strongest"))
    risks = np.where(is_open, mine_probabilities(view, total), 1)
    aside = ""
    if risks.min() < risks[row, col] - 1e-9:
        least, safest = percent(risks.min()), divmod(int(risks.argmin()), view.shape[1])
        safer = "a little safer" if least == percent(risks[row, col]) else f"safer, at {least}"
        aside = f"{safest} is {safer}, but this click should win more often."
    aside += " Take your flag off it first." * bool(view[row, col] == FLAG)
    return Hint((row, col), float(risks[row, col]), [], (), aside=aside.strip())


def _shortest_proof(view: Array, totals: Array | None, certain: Deduction) -> list[Reason]:
    prover = Prover(view)
    if links := _search(prover):
        return [prover.take_again(link) for link in links]
    prover.singles = deque(sorted(prover.clues, key=lambda clue: -clue.need))  # for fewer steps
    steps, proofs = [], list[list[Reason]]()
    for step in prove(prover, view, totals, certain):
        if proofs and (step.logic == Logic.TOTAL or len(proofs) == TRIED_STEPS):
            break
        steps.append(step)
        if step.safe:
            proofs.append(needed_by_last(steps))
            if step.logic == Logic.TOTAL:
                break
    return min(proofs, key=_cost)


def _cost(proof: list[Reason]) -> tuple[int, Logic]:
    return sum(len(step.numbers) for step in proof), max(step.logic for step in proof)


def _search(prover: Prover) -> list[Link] | None:
    """The first proof by single numbers; or else one of up to three numbers, fewest first.

    Only its last step frees a cell. Those before it mark mines, beside the last one's numbers.
    """
    single = {clue: alone(clue) for clue in prover.clues}
    singles = [*filter(None, single.values())]
    # A number that settles its cells by itself is of no other use.
    undecided = [clue for clue, link in single.items() if not link]
    helpers = {
        clue: [link for other in prover.touching(clue.cells) if (link := single[other])]
        for clue in undecided
    }

    def then_alone(clue: Clue, *before: Link) -> Iterator[list[Link]]:
        if link := alone(clue.given(_mines_of(before))):
            yield [*before, link]

    def then_paired(clue: Clue, *before: Link) -> Iterator[list[Link]]:
        one = clue.given(mines := _mines_of(before))
        for other in prover.touching(one.cells):
            if other in helpers and (link := together(one, other.given(mines))):
                yield [*before, link]

    def proofs() -> Iterator[list[Link]]:
        yield from ([link] for link in singles)
        full = [clue for clue in undecided if any(then_alone(clue, *helpers[clue]))]
        for count, clue in product(range(1, MAX_COUNT), full):
            useful = {frozenset(link.mines & clue.cells): link for link in reversed(helpers[clue])}
            for links in combinations(reversed(useful.values()), count):
                yield from then_alone(clue, *links)
        yield from (pairs := [proof for clue in undecided for proof in then_paired(clue)])
        for (pair,) in pairs:
            for clue in prover.touching(pair.mines):
                yield from then_alone(clue, pair)
        for clue, links_before in helpers.items():
            for link in links_before:
                yield from then_paired(clue, link)

    return next((links for links in proofs() if links[-1].safe), None)


def _mines_of(links: Iterable[Link]) -> dict[Cell, bool]:
    return {cell: True for link in links for cell in link.mines}
