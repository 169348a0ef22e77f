"""What is said of a move: a `Verdict` for a program, and a `Guess`, in sentences, for a person.

A click on a cell with a 50% chance of a mine is a *forced* guess if no cell was safe, and a
*needless* one if another cell was. `judging` decides which; this module holds and words the answer.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base.aliases import Cell, Cells, Floats
from ...results import Detailed, as_data
from .hints import UNAVOIDABLE, is_any_safer, is_coin_flip, on_wrong_flags
from .logic import Reason
from .sentences import listed, percent, plural

NO_GUESSES = "No move that can be judged was a guess."

Kind: TypeAlias = Literal[
    "safe", "forced", "needless", "blunder", "unknown", "first", "over", "invalid"
]
KIND_DTYPE = np.dtype("U8")


class _Scored(NamedTuple):
    kind: Kind | NDArray[np.str_]
    risk: float | Floats


class Verdict(Detailed, _Scored):
    """What `judge` says of a click. It unpacks as ``kind, risk``.

    For a stack of views, each attribute is an array shaped like the stack's leading axes.

    Attributes
    ----------
    kind : str
        One of those that `judge` lists.
    risk : float
        The clicked cell's chance of a mine. It is NaN for "over", "invalid" and "unknown".
    least_risk : float
        The lowest such chance among the view's hidden cells. It is NaN for "over", and past the
        solver's limit.

    Examples
    --------
    >>> verdict = ms.judge([[0, 1, 0, 0]], 1, 0, 0)
    >>> verdict.kind, verdict.risk, verdict.least_risk
    ('needless', 0.5, 0.0)
    """

    least_risk: float | Floats | None = None

    def __repr__(self) -> str:
        return f"Verdict(kind={self.kind!r}, risk={self.risk!r}, least_risk={self.least_risk!r})"

    def to_dict(self) -> dict[str, Any]:
        """As JSON data: `kind`, `risk` and `least_risk`, with None in the place of NaN."""
        return {
            "kind": np.asarray(self.kind).tolist(),
            "risk": _without_nan(self.risk),
            "least_risk": _without_nan(self.least_risk),
        }


def _without_nan(risks: float | Floats | None) -> Any:
    numbers = np.asarray(risks, float)
    return np.where(np.isnan(numbers), np.array(None), numbers).tolist()


class _Judged(NamedTuple):
    move: int
    view: Cells
    cell: Cell
    risk: float
    kind: Kind
    better: Cell | None


class Guess(Detailed, _Judged):
    """A move that could have lost, from `review`. It unpacks as its first six attributes.

    As a string it is in sentences, and `show` draws it.

    Attributes
    ----------
    move : int
        Its index in the game's `history`.
    view : ndarray
        What the player saw before it.
    cell : (row, col)
        The riskiest cell that it clicked.
    risk : float
        The chance that any cell that it clicked was a mine; NaN if that is unknown.
    kind : {"forced", "needless", "blunder", "unknown"}
        As in `judge`. A blunder is a move that was certain to lose.
    better : (row, col) or None
        The cell that `hint` would have given; None if the kind is unknown.
    cells, hit : tuple of (row, col)
        All the cells that it clicked, and the mines among them. `hit` is None if that was not kept.
    chord : (row, col) or None
        The number, if the move was a chord.
    trusted, wrong_flags : tuple of (row, col)
        The chord's flags that were not proved; and every flag on a certainly safe cell.
    probabilities : ndarray or None
        Each cell's chance of a mine; None past the solver's limit.
    reasons, mine_reasons : tuple of Reason
        The proof that `better` was safe, and the proof that `cell` was a mine, where that is so.
    flag_reasons : tuple of Reason
        The proof that the cells under the `wrong_flags` were safe.

    Examples
    --------
    >>> game = ms.Game.from_mines([[0, 1, -1, 0]])
    >>> game.reveal(0, 0)
    1
    >>> (guess,) = ms.review(game)
    >>> guess.kind, guess.risk, guess.better
    ('needless', 0.5, (0, 3))
    """

    cells: tuple[Cell, ...]
    hit: tuple[Cell, ...] | None = None
    chord: Cell | None = None
    trusted: tuple[Cell, ...] = ()
    wrong_flags: tuple[Cell, ...] = ()
    probabilities: Floats | None = None
    reasons: Sequence[Reason] = ()
    mine_reasons: Sequence[Reason] = ()
    flag_reasons: Sequence[Reason] = ()

    def __new__(cls, *fields: Any, **keywords: Any) -> Self:
        guess = super().__new__(cls, *fields, **keywords)
        vars(guess).setdefault("cells", (guess.cell,))
        return guess

    def __eq__(self, other: object) -> bool:
        """Views are compared whole, and an unknown risk equals another."""
        if not isinstance(other, tuple) or len(other) != len(self):
            return NotImplemented
        return all(map(_is_same, self, other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def to_dict(self) -> dict[str, Any]:
        """As JSON data, with its `text` but not its `probabilities`. An unknown risk is None."""
        details = {
            "view": self.view.tolist(),
            "risk": _without_nan(self.risk),
            "text": str(self),
            "cells": self.cells,
            "hit": self.hit,
            "chord": self.chord,
            "trusted": self.trusted,
            "wrong_flags": self.wrong_flags,
            "reasons": [reason.to_dict() for reason in self.reasons],
            "mine_reasons": [reason.to_dict() for reason in self.mine_reasons],
            "flag_reasons": [reason.to_dict() for reason in self.flag_reasons],
        }
        return as_data(self._asdict() | details)

    def __str__(self) -> str:
        return in_words(self, with_proofs=True)


def _is_same(first: Any, second: Any) -> bool:
    return np.array_equal(first, second, equal_nan=isinstance(first, float))


def in_words(guess: Guess, *, with_proofs: bool) -> str:
    """The verdict, the wrong flags, a better click and the end. Each proof follows its claim."""
    of_the_mine = [*map(str, guess.mine_reasons)] if with_proofs else []
    of_the_flags = [*map(str, guess.flag_reasons)] if with_proofs else []
    sentences = [
        f"{_the_move(guess)} {_the_verdict(guess)}",
        *of_the_mine,
        on_wrong_flags(guess.wrong_flags),
        *(step for step in of_the_flags if step not in of_the_mine),
        _the_better_click(guess),
        _the_ending(guess),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _the_move(guess: Guess) -> str:
    cells = listed(guess.cells, "other cells")
    if guess.chord is None:
        return f"The click on {cells}"
    if not guess.trusted:
        return f"The chord on {guess.chord} opened {cells}, which"
    flags = f"{plural('flag', len(guess.trusted))} at {listed(guess.trusted)}"
    return f"The chord on {guess.chord} trusted the {flags}, and opened {cells}, which"


def _the_verdict(guess: Guess) -> str:
    if guess.kind == "unknown":
        return "was in a position too tangled to judge."
    if guess.kind == "needless":
        risk = percent(guess.risk)
        return f"was a needless guess, at {risk} risk: {guess.better} was certainly safe."
    if guess.kind == "forced":
        return f"was a forced guess, at {percent(guess.risk)} risk."
    if len(guess.cells) == 1:
        return "was a blunder: it was certainly a mine."
    if guess.mine_reasons:
        return f"was a blunder: {guess.cell} was certainly a mine."
    if guess.chord is None:
        return "was a blunder: no layout of mines leaves all those cells safe."
    return (
        "was a blunder: no layout of mines agrees with the chord's flags, so one cell had a mine."
    )


def _the_better_click(guess: Guess) -> str:
    if guess.kind == "blunder":
        return f"{guess.better} was better."
    view, better, risks = guess.view, guess.better, guess.probabilities
    if guess.kind != "forced" or better is None or risks is None:
        return ""
    if guess.cells == (better,):
        choice = "the same"
    else:
        alone = " alone" if better in guess.cells else ""
        choice = f"{better}{alone}, at {percent(risks[better])}"
    if is_any_safer(view, better, risks) and is_coin_flip(view, better, risks):
        return f"The solver would try {choice}: {UNAVOIDABLE}."
    return f"The solver would try {choice}."


def _the_ending(guess: Guess) -> str:
    if guess.hit is None:
        return ""
    if not guess.hit:
        return "You survived."
    if len(guess.cells) == 1 and guess.hit == (guess.cell,):
        return "You hit the mine."
    return f"You hit the {plural('mine', len(guess.hit))} at {listed(guess.hit)}."
