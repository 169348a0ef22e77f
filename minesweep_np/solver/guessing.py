"""Where to click: on the safe cells or, when there is none, on a strategy's guess.

The safest cell is not always the best. With 2 mines here, (0, 1) is as safe as any, but it can
show only a 2, so it tells nothing, and another guess must follow:

    1 . .
    . . .

Each strategy is the one before it, with more care:

    safest       takes the first cell of the `ranking`
    lookahead    scores the first few by what they may show, in `lookahead`
    strongest    passes over cells that tell nothing, takes a coin flip that must come anyway, and
                 plays an `endgame` out
"""

import reprlib
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from scipy import ndimage

from ..base.aliases import Cells, Floats, Indices, Mask
from ..base.cells import FLAG, is_covered
from ..base.chunks import ALONE
from ..base.inputs.clicks import check_clicks, check_integer_clicks, onto_the_board, reads_two_ways
from ..base.inputs.options import check_choice
from ..bitplanes.planes import Plane, count_cells, from_mask
from ..errors import ClickError
from . import endgame, shapes
from .counting import ALMOST_1, Odds
from .knowledge import Knowledge
from .lookahead import score_guesses
from .ranking import DEAD, FLAGGED, STEPS, rank_cells, take_candidates

StrategyName: TypeAlias = Literal["safest", "lookahead", "strongest"]
# (views, totals, probabilities) -> (rows, cols)
Chooser: TypeAlias = Callable[[Cells, Indices, Floats], Any]
Strategy: TypeAlias = StrategyName | Chooser
STRATEGIES = get_args(StrategyName)

CANDIDATES = {"lookahead": 3, "strongest": 6}
ENDGAME_LAYOUTS = 400
NO_CELL = -1


def check_strategy(strategy: Strategy) -> Strategy:
    return strategy if callable(strategy) else check_choice(strategy, STRATEGIES, "strategy")


def choose(
    known: Knowledge,
    odds: Odds,
    totals: Indices,
    strategy: Strategy | None,
    views: Cells | None = None,
) -> tuple[Plane, Mask]:
    """Every safe cell to click on each board, or else a guess; and which boards guess.

    `known` gains the certain mines. Without `views`, the cells that it has cleared are open.
    """
    clicks = from_mask(odds.certain(known, 0), ALONE)
    if views is not None:
        clicks |= from_mask(is_covered(views), ALONE) & ~known.possible
    odds.mark_mines(known)
    if strategy is None:
        return clicks, np.zeros(len(totals), bool)
    is_unfinished = count_cells(known.possible) > totals
    is_guess = is_unfinished & (count_cells(clicks) == 0)
    stuck = np.flatnonzero(is_guess)
    if len(stuck):
        seen = known.take(stuck).seen()
        stuck_odds = odds.take(stuck, known.board_cells)
        stuck_views = None if views is None else views[stuck]
        cells = _guess(seen, stuck_odds, totals[stuck], strategy, stuck_views)
        clicks[:, stuck] = seen.to_plane(cells)
    return clicks, is_guess


def _guess(
    known: Knowledge, odds: Odds, totals: Indices, strategy: Strategy, views: Cells | None
) -> Indices:
    """A flat cell for each board."""
    if callable(strategy):
        return ask(strategy, known.to_views() if views is None else views, totals, known, odds)
    if odds.is_limited.any():
        odds = _with_local_evidence(known, odds, totals)
    ranks = rank_cells(known, odds)
    if strategy == "safest":
        safest: Indices = ranks.argmin(axis=1)
        return safest

    is_strongest = strategy == "strongest"
    unbeatable = np.full(len(totals), NO_CELL)
    if is_strongest:
        flags = np.zeros(known.shape, bool) if views is None else views == FLAG
        unbeatable = _unbeatable(known, odds, totals, flags)
        is_dead = known.to_mask(shapes.dead_cells(known))
        ranks += np.int32(FLAGGED) * flags.reshape(ranks.shape)
        ranks += np.int32(DEAD) * is_dead.reshape(ranks.shape)

    cells, is_candidate = take_candidates(ranks, CANDIDATES[strategy])
    has_a_choice = (is_candidate.sum(axis=1) > 1) & (unbeatable == NO_CELL) & ~odds.is_limited
    is_scored = is_candidate & has_a_choice[:, None]
    boards, _ = is_scored.nonzero()
    scores = np.zeros(cells.shape)
    scores[is_scored] = score_guesses(
        known, odds, totals, boards, cells[is_scored], careful=is_strongest
    )
    best_places = np.rint(scores * STEPS).argmax(axis=1)
    return np.where(unbeatable == NO_CELL, cells[np.arange(len(cells)), best_places], unbeatable)


def _unbeatable(known: Knowledge, odds: Odds, totals: Indices, flags: Mask) -> Indices:
    """A click that no other can beat, or NO_CELL: from an endgame's search, or else a coin flip."""
    is_flip = known.to_mask(shapes.coin_flips(known, from_mask(flags, ALONE)))
    merits = is_flip.view(np.int8) + (is_flip & ~flags)  # a flip with no flag is the better
    merits = merits.reshape(len(totals), -1)
    cells = np.where(merits.any(axis=1), merits.argmax(axis=1), NO_CELL)
    for board in np.flatnonzero(odds.has_at_most(ENDGAME_LAYOUTS)).tolist():
        cell = endgame.best_cell(known.take(np.array([board])), int(totals[board]), flags[board])
        if cell is not None:
            cells[board] = cell
    return cells


def _with_local_evidence(known: Knowledge, odds: Odds, totals: Indices) -> Odds:
    """Past the limit, take a cell to be as risky as the neediest number beside it says."""
    mines_beside = known.count_around(known.mines).reshape(known.shape)
    unknown_beside = known.count_around(known.unknown).reshape(known.shape)
    needs = known.to_numbers(known.number) - mines_beside
    shares = known.to_mask(known.speaks) * needs / unknown_beside.clip(min=1)
    risks = ndimage.maximum_filter(shares, (1, 3, 3), mode="constant")

    is_estimated = known.to_mask(known.unknown) & (risks > 0) & odds.is_limited[:, None, None]
    cells = np.flatnonzero(is_estimated)
    density = (totals - count_cells(known.mines)) / count_cells(known.unknown)
    return odds._replace(
        cells=np.append(odds.cells, cells),
        chances=np.append(odds.chances, risks.take(cells).clip(max=ALMOST_1)),
        interior=np.where(odds.is_limited, density, odds.interior),
    )


def ask(chooser: Chooser, views: Cells, totals: Indices, known: Knowledge, odds: Odds) -> Indices:
    """Ask a caller's function where to click."""
    chances = np.empty(views.shape)
    odds.spread(known, chances)
    answer = chooser(views.copy(), totals.copy(), chances)
    rows, cols, _ = check_answer(answer, views, "strategy")
    return rows * known.cols + cols


def check_answer(
    answer: Any, views: Cells, who: str, *, strict: bool = True
) -> tuple[Indices, Indices, Mask]:
    """The click that a caller's function gave for each view, and whether it is on a hidden cell.

    If `strict`, it must be.
    """
    check = check_clicks if strict else check_integer_clicks
    clicks = check(views.shape, *_as_rows_and_cols(answer, len(views), who))
    rows, cols, is_on_board = onto_the_board(views.shape, *clicks)
    is_valid = is_on_board & is_covered(views[np.arange(len(views)), rows, cols])
    if strict and not is_valid.all():
        board = int(is_valid.argmin())
        raise ClickError(
            f"{who} clicked ({rows[board]}, {cols[board]}) of its view {board}, "
            "which is revealed already; expected a hidden cell"
        )
    return rows, cols, is_valid


def _as_rows_and_cols(answer: Any, view_count: int, who: str) -> tuple[object, object]:
    if _is_one_number_a_view(answer, view_count):
        raise TypeError(
            f"{who} returned {reprlib.repr(answer)}; expected the tuple (rows, cols). If these are "
            "flat actions, return np.divmod(actions, views.shape[2])"
        )
    try:
        rows, cols = answer
    except (TypeError, ValueError):
        raise TypeError(
            f"{who} returned {reprlib.repr(answer)}; expected (rows, cols), with a click a view"
        ) from None
    # NumPy gives rows and columns as a tuple of arrays. Anything else could be a click a view.
    has_two_tuples = isinstance(rows, tuple) and isinstance(cols, tuple)
    is_plain = isinstance(answer, tuple) and not has_two_tuples
    if view_count == 2 and not is_plain and reads_two_ways([rows, cols]):
        raise ClickError(
            f"{who} returned {reprlib.repr(answer)} for two views, which may be a click each, "
            "or rows and columns; return a tuple of two arrays: (np.array(rows), np.array(cols)) "
            "or, from clicks, tuple(np.transpose(clicks))"
        )
    return rows, cols


def _is_one_number_a_view(answer: Any, view_count: int) -> bool:
    """For two views, such an answer would unpack as a row and a column."""
    if isinstance(answer, list):
        answer = np.array(answer, object) if all(np.size(item) == 1 for item in answer) else None
    return tuple(getattr(answer, "shape", ())) in [(view_count,), (view_count, 1)]
