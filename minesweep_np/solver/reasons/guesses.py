"""Judge clicks from their views alone, so that luck changes no verdict."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...base.aliases import Array, Cell, Cells, Floats, Indices, Mask, Shape
from ...base.cells import FLAG, KNOWN, is_covered
from ...base.chunks import ALONE
from ...base.inputs.arrays import first_where, place
from ...base.inputs.clicks import check_any_clicks, flat
from ...bitplanes.planes import Plane, count_cells, from_mask
from ...errors import ClickError
from ...views import check_view
from .. import rules
from ..counting import count_odds
from ..knowledge import POSSIBLE, Knowledge
from ..questions import CHUNK_CELLS, Case, ask_each, required
from .clues import square
from .hints import hint
from .logic import Detailed, Reason, as_data
from .prover import cells_of
from .sentences import listed, percent

NO_GUESSES = "No move that can be judged was a guess."

Kind: TypeAlias = Literal["safe", "forced", "needless", "blunder", "unknown"]


class Verdict(NamedTuple):
    """A str and a float for one view; for a stack, arrays shaped like its leading axes."""

    kind: Kind | NDArray[np.str_]
    risk: float | Floats


def judge(
    view: ArrayLike, total: ArrayLike, row: ArrayLike, col: ArrayLike, *, workers: int = 1
) -> Verdict:
    """Score one click on each view, before anyone knows whether it survives.

    The other arguments are those of `mine_probabilities`. A revealed cell is a `ClickError`.

    Returns
    -------
    kind : str
        "safe"; "forced" if no cell was safe; "needless" if another was; "blunder" on a certain
        mine; or "unknown" past the solver's limit.
    risk : float
        The cell's chance of a mine; NaN if that is unknown.

    Examples
    --------
    >>> judge([[0, 1, 0]], 1, 0, 0)
    Verdict(kind='forced', risk=0.5)
    """
    views, totals = check_view(view, required(total))
    rows, cols = check_any_clicks(views.shape, row, col)
    clicked = views[*np.indices(rows.shape, sparse=True), rows, cols]
    if (at := first_where(~is_covered(clicked) & (clicked != KNOWN), np.asarray)) is not None:
        raise ClickError(f"the click at {place((*at, rows[at], cols[at]))} is on a revealed cell")
    kinds, risks = np.empty(rows.shape, "U8"), np.empty(rows.shape)

    def answer(case: Case) -> None:
        case.odds.spread(case.known, chances := np.empty(case.views.shape))
        found = verdicts(case.views, chances, flat(rows[case.chunk]), flat(cols[case.chunk]))
        for whole, part in zip((kinds, risks), found, strict=True):
            whole[case.chunk] = part.reshape(whole[case.chunk].shape)

    ask_each(answer, views, totals, workers, strict=False)
    return Verdict(kinds, risks) if risks.ndim else Verdict(kinds.item(), risks.item())


def verdicts(views: Cells, chances: Floats, rows: Indices, cols: Indices) -> tuple[Array, Floats]:
    """The kind and the risk of one click on each view of a stack."""
    risks = chances[np.arange(len(views)), rows, cols]
    has_safe_cell = (is_covered(views) & (chances == 0)).any(axis=(1, 2))
    cases = [np.isnan(risks), risks == 0, risks == 1, has_safe_cell]
    return np.select(cases, ["unknown", "safe", "blunder", "needless"], "forced"), risks


def chances_if_in_doubt(known: Knowledge, totals: Indices, clicks: Plane) -> tuple[Indices, Floats]:
    """The boards on which the local rules do not clear every click, and their cells' chances."""
    rules.glance(known)
    boards = count_cells(clicks & known.planes[POSSIBLE]).nonzero()[0]
    chances = np.empty((len(boards), *known.shape[1:]))
    if len(boards):
        some = known.take(boards)
        count_odds(some, totals[boards], strict=False).spread(some, chances)
    return boards, chances


class _Judged(NamedTuple):
    move: int
    view: Cells
    cell: Cell
    risk: float
    kind: Kind
    better: Cell | None


class Guess(Detailed, _Judged):
    """A move that could have lost. ``str(guess)`` is a sentence, and `show` draws it.

    `move` is its index in the game's history, and `view` what the player saw before it. `cell` is
    the riskiest that it clicked, with that `risk`. Its `kind` is "forced" if no cell was safe,
    "needless" if one was, "blunder" on a certain mine, and "unknown" past the solver's limit.
    `better` is the cell of `hint`.
    """

    probabilities: Floats | None = None
    """Of every cell in `view`; None past the solver's limit."""
    reasons: Sequence[Reason] = ()
    """Why `better` was safe, if it was."""
    chord: Cell | None = None
    """The number, if the move was a chord."""
    trusted: tuple[Cell, ...] = ()
    """The flags of that chord that were not proved."""
    hit: tuple[Cell, ...] | None = None
    """The mines that the move hit."""

    def __eq__(self, other: object) -> bool:
        """Views are compared whole, and an unknown risk equals another."""
        if not isinstance(other, tuple) or len(other) != len(self):
            return NotImplemented
        pairs: Iterable[Any] = zip(self, other, strict=True)
        return all(np.array_equal(a, b, equal_nan=isinstance(a, float)) for a, b in pairs)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def to_dict(self) -> dict[str, Any]:
        """As JSON data, with its `text` but not its `probabilities`. An unknown risk is None."""
        data = self._asdict() | {"view": self.view.tolist(), "text": str(self)}
        data |= {name: getattr(self, name) for name in ("chord", "trusted", "hit")}
        data["reasons"] = [reason.to_dict() for reason in self.reasons]
        return as_data(data | {"risk": None if self.kind == "unknown" else self.risk})

    def __str__(self) -> str:
        move = f"The click on {self.cell}"
        if self.chord:
            flags = f"flag{'s' * (len(self.trusted) > 1)}"
            trust = f" trusted the {flags} at {listed(self.trusted)}, and" if self.trusted else ""
            move = f"The chord on {self.chord}{trust} opened {self.cell}, which"
        return f"{move} {self._verdict()}{self._ending()}"

    def _verdict(self) -> str:
        risk = percent(self.risk)
        if self.kind == "unknown":
            return "was in a position too tangled to judge."
        if self.kind == "blunder":
            return f"was a blunder: it was certainly a mine. {self.better} was better."
        if self.kind == "needless":
            return f"was a needless guess, at {risk} risk: {self.better} was certainly safe."
        choice = "the same" if self.better == self.cell else self.better
        return f"was a forced guess, at {risk} risk. The solver would try {choice}."

    def _ending(self) -> str:
        if not self.hit:
            return "" if self.hit is None else " You survived."
        if self.hit == (self.cell,):
            return " You hit the mine."
        return f" You hit the mine{'s' * (len(self.hit) > 1)} at {listed(self.hit)}."


class Attempt(NamedTuple):
    move: int
    view: Cells
    clicks: Mask
    chord: Cell | None
    hit: tuple[Cell, ...]


def find_guesses(attempts: Iterable[Attempt], shape: Shape, total: int) -> Iterator[Guess]:
    """The attempts go through the solver a stack at a time, and only the guesses are kept."""
    todo = iter(attempts)
    while some := [*islice(todo, max(CHUNK_CELLS // math.prod(shape), 1))]:
        known = Knowledge.of_views(np.array([one.view for one in some]))
        clicks = from_mask(np.array([one.clicks for one in some]), ALONE)
        boards, chances = chances_if_in_doubt(known, np.full(len(some), total), clicks)
        for board, odds in zip(boards, chances, strict=True):
            if odds[some[board].clicks].any():
                yield _as_guess(some[board], odds, total)


def _as_guess(attempt: Attempt, odds: Floats, total: int) -> Guess:
    move, view, clicks, chord, hit = attempt
    cell = divmod(int(np.where(clicks, odds, -1).argmax()), view.shape[1])
    kind, risk = (part.item() for part in verdicts(view[None], odds[None], *np.array([cell]).T))
    doubtful = cells_of((view == FLAG) & (odds != 1))
    trusted = tuple(flag for flag in doubtful if chord and flag in square(chord))
    guess = partial(Guess, move, view, cell, risk, kind, chord=chord, trusted=trusted, hit=hit)
    if kind == "unknown":
        return guess(None)
    better, _, reasons, _ = hint(view, total)
    return guess(better, probabilities=odds.copy(), reasons=tuple(reasons))
