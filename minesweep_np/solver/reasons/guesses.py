"""Judge clicks from their views alone, so that luck changes no verdict."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np

from ...base.cells import Cell, Cells, Floats, Indices, Shape, is_covered
from .. import rules
from ..counting import count_odds
from ..knowledge import POSSIBLE, Knowledge
from ..questions import CHUNK_CELLS, best_click
from .hints import hint
from .logic import Detailed
from .sentences import percent

NO_GUESSES = "No move that can be judged was a guess."


class _Judged(NamedTuple):
    move: int
    view: Cells
    cell: Cell
    risk: float
    kind: Literal["forced", "needless", "blunder", "unknown"]
    better: Cell | None


class Guess(Detailed, _Judged):
    """A move that could have lost. ``str(guess)`` is a sentence, and `show` draws it.

    `move` is its index in the game's history, and `view` what the player saw before it. `cell` is
    the riskiest that it clicked, with that `risk`. Its `kind` is "forced" if no cell was safe,
    "needless" if one was, "blunder" on a certain mine, and "unknown" past the solver's limit.
    `better` is a safe cell, or else the strongest strategy's guess.
    """

    probabilities: Floats | None = None
    """Of every cell in `view`; None past the solver's limit."""

    def __eq__(self, other: object) -> bool:
        """Views are compared whole, and an unknown risk equals another."""
        if not isinstance(other, tuple) or len(other) != len(self):
            return NotImplemented
        pairs: Iterable[Any] = zip(self, other, strict=True)
        return all(np.array_equal(a, b, equal_nan=isinstance(a, float)) for a, b in pairs)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __str__(self) -> str:
        move, risk = f"Move {self.move}, on {self.cell},", percent(self.risk)
        if self.kind == "unknown":
            return f"{move} was in a position too tangled to judge."
        if self.kind == "blunder":
            return f"{move} was a blunder: it was certainly a mine. {self.better} was better."
        if self.kind == "needless":
            return f"{move} was a needless guess, at {risk} risk: {self.better} was certainly safe."
        choice = "the same" if self.better == self.cell else self.better
        return f"{move} was a forced guess, at {risk} risk. The solver would try {choice}."


class Attempt(NamedTuple):
    move: int
    view: Cells
    cells: Indices
    """Flat, and hidden in the view."""


def find_guesses(clicks: Iterable[Attempt], shape: Shape, total: int) -> Iterator[Guess]:
    """The clicks go through the solver a stack at a time, and only the guesses are kept."""
    todo = iter(clicks)
    while some := [*islice(todo, max(CHUNK_CELLS // math.prod(shape), 1))]:
        known = Knowledge.of_views(np.array([click.view for click in some]))
        rules.glance(known)
        possible = known.to_mask(known.planes[POSSIBLE])
        doubtful = np.flatnonzero(
            [mask.take(c.cells).any() for mask, c in zip(possible, some, strict=True)]
        )
        if len(doubtful):
            known = known.take(doubtful)
            chances = np.empty(known.shape)
            count_odds(known, np.full(len(doubtful), total), strict=False).spread(known, chances)
            for index, odds in zip(doubtful, chances, strict=True):
                if odds.take(some[index].cells).any():
                    yield _judge(some[index], odds, total)


def _judge(click: Attempt, odds: Floats, total: int) -> Guess:
    move, view, cells = click
    cell = divmod(int(cells[odds.take(cells).argmax()]), view.shape[1])
    if math.isnan(risk := float(odds[cell])):
        return Guess(move, view, cell, risk, "unknown", None)
    if was_safe := (is_covered(view) & (odds == 0)).any():
        better = hint(view, total).cell
    else:
        row, col = best_click(view, total, strategy="strongest")
        better = int(row), int(col)
    kind = "blunder" if risk == 1 else "needless" if was_safe else "forced"
    return Guess(move, view, cell, risk, kind, better, probabilities=odds.copy())
