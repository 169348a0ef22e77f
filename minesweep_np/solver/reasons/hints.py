"""Advice that a person can follow: one click with its shortest proof, or all the proofs.

The exact count says which cells are certain, but not why. In this view it finds (0, 2) safe:

    . . .
    1 1 .

A person wants to hear that the left 1 has its mine in the two cells above, and that this is all
the right 1 needs. `shortest` and `prover` search for such steps. Where no cell is safe, the advice
is a guess, with a reason if a safer cell was passed over.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ...base.aliases import Array, Cell, Cells, Click, Floats, Mask
from ...base.cells import BLANK, EXPLODED, FLAG, KNOWN, MAX_COUNT, cells_of, is_covered, square
from ...base.inputs.arrays import check_single
from ...base.inputs.boards import to_cells
from ...base.inputs.clicks import check_click_pair
from ...errors import LimitError
from ...results import Detailed, as_data
from ...views import check_view
from ..guessing import ENDGAME_LAYOUTS
from ..knowledge import Knowledge
from ..questions import (
    Deduction,
    best_click,
    deduce_checked,
    log_layouts,
    mine_probabilities,
    play_out,
)
from ..shapes import coin_flips
from .logic import Reason
from .prover import Prover, needed_for, prove
from .sentences import listed, percent
from .shortest import shortest_proof

TAKE_FLAG_OFF = "Take your flag off it first."
UNAVOIDABLE = "this coin flip cannot be avoided, and taking it now may show something"
ROUNDING = 1e-9  # chances that differ by less are equal
COMPARISON_WORK = 500_000  # about half a second, to learn which of two guesses wins more


class _Advice(NamedTuple):
    cell: Cell | None
    risk: float | None
    reasons: list[Reason]
    wrong_flags: tuple[Cell, ...]


class Hint(Detailed, _Advice):
    """What `hint` gives. As a string it is the whole advice, in sentences.

    Attributes
    ----------
    cell : (row, col) or None
        Where to click.
    risk : float or None
        That cell's chance of a mine.
    reasons : list of Reason
        The steps of the proof, if the cell is safe.
    wrong_flags : tuple of (row, col)
        Every flag that is on a certainly safe cell.

    Examples
    --------
    >>> cell, risk, reasons, wrong_flags = ms.hint([[0, 1, 0]], 1)
    >>> cell, risk
    ((0, 0), 0.5)
    """

    aside: str = ""
    """What more there is to say: of a guess, or of flags that a proof passes over."""

    def to_dict(self) -> dict[str, Any]:
        """As JSON data: `click`, `risk`, `reasons`, `wrong_flags` and `text`."""
        return as_data(
            {
                "click": self.cell,
                "risk": self.risk,
                "reasons": [reason.to_dict() for reason in self.reasons],
                "wrong_flags": self.wrong_flags,
                "text": str(self),
            }
        )

    def __str__(self) -> str:
        parts = [self.advice, self.aside, *map(str, self.reasons), on_wrong_flags(self.wrong_flags)]
        return " ".join(part for part in parts if part)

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


def on_wrong_flags(flags: tuple[Cell, ...]) -> str:
    if not flags:
        return ""
    if len(flags) == 1:
        return f"Your flag at {flags[0]} is wrong."
    return f"Your flags at {listed(flags, most=len(flags))} are wrong."


def hint_for_view(view: ArrayLike, total: SupportsIndex | None) -> Hint:
    views, totals = check_view(view, total)
    check_single(views.shape, "view")
    if EXPLODED in views:
        return Hint(None, None, [], (), aside="The game is lost, so there is nothing to click.")
    cells = to_cells(views)
    certain = deduce_checked(views, totals)
    if certain.safe.any():
        return _safe_hint(cells, totals, certain)
    is_playable = is_covered(cells) & ~certain.mines
    if not is_playable.any():
        return Hint(None, None, [], ())
    if totals is None:
        aside = "The numbers alone prove no cell safe, and a guess needs the total."
        return Hint(None, None, [], (), aside=aside)
    return _guess(cells, totals)


def _safe_hint(view: Cells, total: Array | None, certain: Deduction) -> Hint:
    is_flag = view == FLAG
    reasons = shortest_proof(with_proved_flags(view, certain.mines), total, certain)
    freed = reasons[-1].safe
    cell = next((cell for cell in freed if not is_flag[cell]), freed[0])

    beside = {near for step in reasons for number in step.numbers for near in square(number)}
    unproved = [
        flag for flag in cells_of(is_flag & ~certain.safe & ~certain.mines) if flag in beside
    ]
    risks = mine_probabilities(view, total) if unproved and total is not None else None
    aside = on_unproved_flags(unproved, risks)
    return Hint(cell, 0.0, reasons, tuple(cells_of(is_flag & certain.safe)), aside=aside)


def with_proved_flags(view: Cells, is_mine: Mask) -> Cells:
    """The view, with its flags on certain mines as `KNOWN`, so that no proof goes over them."""
    return np.where((view == FLAG) & is_mine, np.int8(KNOWN), view)


def on_unproved_flags(flags: list[Cell], risks: Floats | None) -> str:
    if not flags:
        return ""
    if len(flags) == 1:
        words = f"Your flag at {flags[0]} is not proved, so it is taken as hidden"
    else:
        words = f"Your flags at {listed(flags)} are not proved, so they are taken as hidden"
    if risks is None:
        return f"{words}."
    percentages = [percent(risks[flag]) for flag in flags]
    return f"{words}: the chance of a mine there is {listed(percentages)}."


def _guess(view: Cells, total: Array) -> Hint:
    row, col = best_click(view, total, strategy="strongest")
    cell = int(row), int(col)
    risks = mine_probabilities(view, total)
    remarks = []
    if is_any_safer(view, cell, risks):
        remarks.append(_on_a_safer_cell(view, total, cell, risks))
    if view[cell] == FLAG:
        remarks.append(f"Take your flag off {cell} first." if remarks else TAKE_FLAG_OFF)
    return Hint(cell, float(risks[cell]), [], (), aside=" ".join(remarks))


def is_any_safer(view: Cells, cell: Cell, risks: Floats) -> bool:
    return bool(risks[is_covered(view)].min() < risks[cell] - ROUNDING)


def _on_a_safer_cell(view: Cells, total: Array, chosen: Cell, risks: Floats) -> str:
    """Why the guess is not the safest cell. It claims only what has been worked out."""
    is_hidden = is_covered(view)
    is_safest = is_hidden & (risks <= risks[is_hidden].min() + ROUNDING)
    safest = divmod(int(is_safest.argmax()), view.shape[1])
    least = percent(risks[safest])
    how_much = "a little safer" if least == percent(risks[chosen]) else f"safer, at {least}"
    opening = f"{safest} is {how_much}, but"
    if is_coin_flip(view, chosen, risks):
        return f"{opening} {UNAVOIDABLE}."
    if _is_number_known(view, int(total), safest):
        return f"{opening} its number is known already, so it would show nothing new."
    gain = _gain_in_wins(view, total, chosen, is_safest)
    if gain > ROUNDING:
        return f"{opening} with best play you win more often from {chosen}."
    if gain > -ROUNDING:
        return f"{opening} with best play it wins no more often."
    return f"{opening} the solver also weighs what a click may show."


def is_coin_flip(view: Cells, cell: Cell, risks: Floats) -> bool:
    """Whether a cell is one of two that share a mine, and that no number can ever tell apart."""
    if abs(risks[cell] - 0.5) > ROUNDING:
        return False
    known = Knowledge.of_views(np.where(risks == 1, np.int8(KNOWN), view)[None])
    either_of_each_pair = coin_flips(known) | coin_flips(known, flags=known.unknown)
    return bool(known.to_mask(either_of_each_pair)[0, *cell])


def _is_number_known(view: Cells, total: int, cell: Cell) -> bool:
    """Whether a hidden cell, if it is safe, shows the same number in every layout."""
    possible_numbers = 0
    for count in range(MAX_COUNT + 1):
        revealed = view.copy()
        revealed[cell] = count or BLANK
        if log_layouts(revealed, total) != -np.inf:
            possible_numbers += 1
        if possible_numbers > 1:
            return False
    return True


def _gain_in_wins(view: Cells, total: Array, chosen: Cell, rivals: Mask) -> float:
    """How much more often a click wins than the best of its rivals; NaN outside an endgame."""
    try:
        wins = play_out(view, total, ENDGAME_LAYOUTS, COMPARISON_WORK)
    except LimitError:
        return np.nan
    return float(wins[chosen] - wins[rivals].max())


def explain(
    view: ArrayLike,
    total: SupportsIndex | None = None,
    *,
    cell: Click | None = None,
    trust_flags: bool = False,
) -> list[Reason]:
    """Say why the certain cells of one view are certain, a step at a time.

    Parameters
    ----------
    view, total, trust_flags
        As in `deduce`, whose errors this raises.
    cell : (row, col), optional
        Give only the steps that this cell needs; none if it is not certain.

    Returns
    -------
    list of Reason
        Each step follows from its numbers and the steps before it. Together they settle what
        `deduce` does.

    Notes
    -----
    A harder step comes only when no easier one is left. A step uses no number that it could
    spare, unless it is by the total or has over 40 numbers.

    Examples
    --------
    >>> for reason in ms.explain([[0, 0, 0], [1, 1, 0]], cell=(0, 2)):
    ...     print(reason)
    The 1 at (1, 0) has its mine among cells that the 1 at (1, 1) also touches,
    and that is all the second needs, so (0, 2) and (1, 2) are safe.
    """
    views, totals = check_view(view, total, trust_flags)
    check_single(views.shape, "view")
    if cell is None:
        return list(prove(Prover(to_cells(views)), views, totals, deduce_checked(views, totals)))
    row, col = check_click_pair(views.shape, cell, (), "cell")
    return proof_of([(int(row), int(col))], views, totals)


def proof_of(cells: Sequence[Cell], view: Array, total: Array | None) -> list[Reason]:
    """Only the steps that those of the cells need which are certain."""
    certain = deduce_checked(view, total)
    targets = [cell for cell in cells if certain.safe[cell] or certain.mines[cell]]
    if not targets:
        return []
    prover = Prover(to_cells(view))
    prover.singles.extendleft(reversed(prover.touching(targets)))  # those may be enough
    steps, waiting = [], set(targets)
    for step in prove(prover, view, total, certain, targets[0]):
        steps.append(step)
        waiting.difference_update(step.safe, step.mines)
        if not waiting:
            break
    return needed_for(targets, steps)
