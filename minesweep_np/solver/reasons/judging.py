"""Judge moves from their views alone, so that luck changes no verdict.

    view, with 1 mine:  .    1    .    .
    chance of a mine:   50%  -    50%  0%

A click on either of the first two hidden cells is a needless guess, since the last cell is safe.
A move that clicks both is a blunder: each is a coin flip, but no layout leaves both clear. So the
risk of a move is not that of its worst cell, but the share of the layouts in which it loses.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...base.aliases import Array, Cell, Cells, Floats, Indices, Mask, Shape
from ...base.cells import EXPLODED, FLAG, KNOWN, cells_of, is_covered, is_known_mine, square
from ...base.chunks import ALONE
from ...base.inputs.arrays import first_where, place
from ...base.inputs.clicks import check_integer_clicks, off_the_board, onto_the_board
from ...base.inputs.options import check_boolean
from ...bitplanes.planes import Plane, count_cells, from_mask
from ...errors import ClickError
from ...views import check_view
from .. import rules
from ..counting import ALMOST_1, count_odds
from ..knowledge import Knowledge
from ..questions import CHUNK_CELLS, Case, ask_each, log_layouts, required
from .guesses import KIND_DTYPE, Guess, Kind, Verdict
from .hints import Hint, hint_for_view, proof_of, with_proved_flags


class Scores(NamedTuple):
    """The parts of a `Verdict`, for one click on each view of a stack."""

    kinds: NDArray[np.str_]
    risks: Floats
    least_risks: Floats


def judge(
    view: ArrayLike,
    total: ArrayLike,
    row: ArrayLike,
    col: ArrayLike,
    *,
    strict: bool = True,
    workers: int = 1,
) -> Verdict:
    """Score one click on each view, before anyone knows whether it survives.

    Parameters
    ----------
    view, total, workers
        As in `mine_probabilities`.
    row, col : int or array_like of int
        The click, or one for each view of a stack.
    strict : bool
        If False, a click that cannot be made is "invalid", and no error.

    Returns
    -------
    Verdict
        With the click's `risk`, the view's `least_risk`, and one of these as its `kind`:

        - "safe": the cell cannot be a mine.
        - "forced": it may be a mine, and no cell is safe.
        - "needless": it may be a mine, and another cell is safe.
        - "blunder": it is certainly a mine.
        - "first": nothing is revealed yet. The risk is that with no rule to protect the click.
        - "over": the game is won or lost, whatever the click.
        - "invalid": the click is off the board, or on a revealed cell.
        - "unknown": the position is past the solver's limit.

    Raises
    ------
    ClickError
        For an invalid click, if `strict`.
    ContradictionError
        If no layout fits a view.

    Examples
    --------
    >>> ms.judge([[0, 1, 0]], 1, 0, 0)
    Verdict(kind='forced', risk=0.5, least_risk=0.5)
    >>> ms.judge([[0, 1, 0]], 1, 0, 7, strict=False).kind
    'invalid'
    """
    strict = check_boolean(strict, "strict")
    views, totals = check_view(view, required(total))
    rows, cols = check_integer_clicks(views.shape, row, col)
    # A board with no cells is never asked about, and its game is over.
    scores = Scores(
        np.full(rows.shape, "over", KIND_DTYPE),
        np.full(rows.shape, np.nan),
        np.full(rows.shape, np.nan),
    )

    def answer(case: Case) -> None:
        chunk_scores = _score_case(case, rows[case.chunk], cols[case.chunk])
        for whole, part in zip(scores, chunk_scores, strict=True):
            whole[case.chunk] = part.reshape(whole[case.chunk].shape)

    ask_each(answer, views, totals, workers, strict=False)
    if strict:
        _refuse_invalid_clicks(scores.kinds, views.shape, rows, cols)
    kind, risk, least_risk = (part if part.ndim else part.item() for part in scores)
    return Verdict(kind, risk, least_risk=least_risk)


def _score_case(case: Case, given_rows: Array, given_cols: Array) -> Scores:
    views = case.views
    rows, cols, is_on_board = onto_the_board(views.shape, given_rows, given_cols)
    chances = np.empty(views.shape)
    case.odds.spread(case.known, chances)
    kinds, risks, least_risks = score_clicks(views, chances, rows, cols)

    unrevealed = np.count_nonzero(is_covered(views) | is_known_mine(views), axis=(1, 2))
    kinds[unrevealed == views[0].size] = "first"

    clicked = views[np.arange(len(views)), rows, cols]
    is_valid = is_on_board & (is_covered(clicked) | (clicked == KNOWN))
    kinds[~is_valid] = "invalid"
    risks[~is_valid] = np.nan

    is_over = (views == EXPLODED).any(axis=(1, 2)) | (unrevealed == case.totals)
    kinds[is_over] = "over"
    risks[is_over] = least_risks[is_over] = np.nan
    return Scores(kinds, risks, least_risks)


def _refuse_invalid_clicks(kinds: Array, shape: Shape, rows: Array, cols: Array) -> None:
    board = first_where(np.asarray(kinds == "invalid"), np.asarray)
    if board is None:
        return
    row, col = int(rows[board]), int(cols[board])
    if 0 <= row < shape[-2] and 0 <= col < shape[-1]:
        raise ClickError(f"the click at {place((*board, row, col))} is on a revealed cell")
    raise off_the_board((*board, row, col), shape)


def score_clicks(views: Cells, chances: Floats, rows: Indices, cols: Indices) -> Scores:
    """For a click on a hidden cell of each view, in games that are under way."""
    risks = chances[np.arange(len(views)), rows, cols]
    least_risks = np.where(is_covered(views), chances, 1).min(axis=(1, 2))
    return Scores(_kinds(risks, least_risks), risks, least_risks)


def _kinds(risks: Floats, least_risks: Floats) -> NDArray[np.str_]:
    tests = {
        "unknown": np.isnan(risks),
        "safe": risks == 0,
        "blunder": risks == 1,
        "needless": least_risks == 0,
    }
    return np.select(list(tests.values()), list(tests), "forced")


def chances_if_in_doubt(known: Knowledge, totals: Indices, clicks: Plane) -> tuple[Indices, Floats]:
    """The boards on which the local rules do not clear every click, and their cells' chances."""
    rules.glance(known)
    boards = np.flatnonzero(count_cells(clicks & known.possible))
    chances = np.empty((len(boards), *known.shape[1:]))
    if len(boards):
        doubtful = known.take(boards)
        count_odds(doubtful, totals[boards], strict=False).spread(doubtful, chances)
    return boards, chances


class Attempt(NamedTuple):
    """A move of a game that clicked some hidden cells."""

    move: int
    view: Cells
    clicks: Mask
    chord: Cell | None
    hit: tuple[Cell, ...]
    protected: Mask | None = None
    """At a protected first click, the cells that the rule kept clear."""
    advice: Hint | None = None
    """The hint before a first click, which the view alone does not decide."""


def find_guesses(attempts: Iterable[Attempt], shape: Shape, total: int) -> Iterator[Guess]:
    """The attempts go through the solver a stack at a time, and only the guesses are kept."""
    remaining = iter(attempts)
    stack_size = max(CHUNK_CELLS // math.prod(shape), 1)
    while stack := list(islice(remaining, stack_size)):
        known = Knowledge.of_views(np.array([attempt.view for attempt in stack]))
        for board, attempt in enumerate(stack):
            if attempt.protected is not None:
                known.clear(from_mask(attempt.protected[None], ALONE), slice(board, board + 1))
        clicks = from_mask(np.array([attempt.clicks for attempt in stack]), ALONE)
        boards, chances = chances_if_in_doubt(known, np.full(len(stack), total), clicks)
        for board, board_chances in zip(boards, chances, strict=True):
            if board_chances[stack[board].clicks].any():
                yield _as_guess(stack[board], board_chances, total)


def _as_guess(attempt: Attempt, chances: Floats, total: int) -> Guess:
    view, clicks, chord = attempt.view, attempt.clicks, attempt.chord
    riskiest = divmod(int(np.where(clicks, chances, -1).argmax()), view.shape[1])
    beside_chord = set(square(chord)) if chord else set()
    unproved = cells_of((view == FLAG) & (chances != 1))
    details = {
        "cells": tuple(cells_of(clicks)),
        "hit": attempt.hit,
        "chord": chord,
        "trusted": tuple(flag for flag in unproved if flag in beside_chord),
    }
    risk = _risk_of_move(attempt, chances, total)
    if math.isnan(risk):
        return Guess(attempt.move, view, riskiest, risk, "unknown", None, **details)

    advice = attempt.advice or hint_for_view(view, total)
    kind = cast(Kind, _kinds(np.array(risk), np.array(advice.risk)).item())
    proved_view, totals = with_proved_flags(view, chances == 1), np.asarray(total)
    mine_reasons = proof_of([riskiest], proved_view, totals) if chances[riskiest] == 1 else []
    flag_reasons = proof_of(advice.wrong_flags, proved_view, totals) if advice.wrong_flags else []
    return Guess(
        attempt.move,
        view,
        riskiest,
        risk,
        kind,
        advice.cell,
        wrong_flags=advice.wrong_flags,
        probabilities=chances.copy(),
        reasons=tuple(advice.reasons),
        mine_reasons=tuple(mine_reasons),
        flag_reasons=tuple(flag_reasons),
        **details,
    )


def _risk_of_move(attempt: Attempt, chances: Floats, total: int) -> float:
    """The chance that any of the clicked cells is a mine; NaN past the limit."""
    risks = chances[attempt.clicks]
    worst = float(risks.max())
    if np.count_nonzero(risks) == 1 or not worst < 1:
        return worst
    protected = attempt.protected
    cleared = attempt.clicks if protected is None else attempt.clicks | protected
    surviving = log_layouts(attempt.view, total, cleared)
    if surviving == -math.inf:
        return 1.0
    risk = -math.expm1(surviving - log_layouts(attempt.view, total, protected))
    return float(np.clip(risk, worst, ALMOST_1))  # rounding must not make it look certain
