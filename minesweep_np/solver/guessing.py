"""Where to click: the safe cells, or a guess. Each strategy is the one before, with more care."""

import reprlib
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from scipy import ndimage

from ..base.aliases import Array, Cells, Floats, Indices, Mask
from ..base.cells import FLAG, is_covered, starts_of
from ..base.chunks import ALONE, chunks
from ..base.inputs.clicks import check_clicks, check_integer_clicks, onto_the_board, reads_two_ways
from ..base.inputs.options import check_choice
from ..bitplanes.planes import Plane, changed_boards, count_cells, from_mask
from ..errors import ClickError
from . import endgame, rules
from .counting import ALMOST_1, Odds, settle_and_count
from .knowledge import MINES, NUMBER, POSSIBLE, SPEAKS, Knowledge

StrategyName: TypeAlias = Literal["safest", "lookahead", "strongest"]
# (views, totals, probabilities) -> (rows, cols)
Chooser: TypeAlias = Callable[[Cells, Indices, Floats], Any]
Strategy: TypeAlias = StrategyName | Chooser
STRATEGIES = get_args(StrategyName)

CANDIDATES = {"lookahead": 3, "strongest": 6}
ENDGAME_LAYOUTS = 400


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
        clicks |= from_mask(is_covered(views), ALONE) & ~known.planes[POSSIBLE]
    odds.mark_mines(known)
    is_unfinished = count_cells(known.planes[POSSIBLE]) > totals
    is_guess = (count_cells(clicks) == 0) & is_unfinished & (strategy is not None)
    if strategy and len(stuck := is_guess.nonzero()[0]):
        seen, odds = known.take(stuck).seen(), odds.take(stuck, known.shape[1] * known.cols)
        cells = _guess(seen, odds, totals[stuck], strategy, None if views is None else views[stuck])
        clicks[:, stuck] = seen.to_plane(cells)
    return clicks, is_guess


def _guess(
    known: Knowledge, odds: Odds, totals: Indices, strategy: Strategy, views: Cells | None
) -> Indices:
    """A flat cell for each board."""
    if callable(strategy):
        return ask(strategy, known.to_views() if views is None else views, totals, known, odds)
    is_counted = ~odds.is_limited
    if not is_counted.all():
        odds = _with_local_evidence(known, odds, totals)
    rank, is_strongest = rank_cells(known, odds), strategy == "strongest"
    if strategy == "safest":
        safest: Indices = rank.argmin(axis=1)
        return safest

    forced = np.full(len(totals), -1)
    if is_strongest:
        # Among equals it takes a cell with no flag, which a player can click.
        flags = np.zeros(known.shape, bool) if views is None else views == FLAG
        rank += np.int32(FLAGGED) * flags.reshape(rank.shape)
        forced = _forced(known, odds, totals, flags)
        rank += np.int32(DEAD) * known.to_mask(rules.dead_cells(known)).reshape(rank.shape)
    cells, is_close = take_candidates(rank, CANDIDATES[strategy])
    is_close &= ((is_close.sum(axis=1) > 1) & is_counted & (forced < 0))[:, None]
    scores = np.zeros(cells.shape)
    scores[is_close] = _score_ahead(
        known, odds, totals, is_close.nonzero()[0], cells[is_close], careful=is_strongest
    )
    best = cells[np.arange(len(cells)), np.rint(scores * STEPS).argmax(axis=1)]
    return np.where(forced < 0, best, forced)


def _forced(known: Knowledge, odds: Odds, totals: Indices, flags: Mask) -> Indices:
    """A click that no other can beat, or -1: from an endgame's search, or else a coin flip."""
    is_flip = known.to_mask(rules.coin_flips(known, from_mask(flags, ALONE)))
    flips = (is_flip * (np.int8(2) - flags)).reshape(len(totals), -1)
    cells = np.where(flips.any(axis=1), flips.argmax(axis=1), -1)
    for board in np.flatnonzero(odds.layouts < np.log(ENDGAME_LAYOUTS + 0.5)).tolist():
        cell = endgame.best_cell(known.take(np.array([board])), int(totals[board]), flags[board])
        if cell is not None:
            cells[board] = cell
    return cells


def _with_local_evidence(known: Knowledge, odds: Odds, totals: Indices) -> Odds:
    """Past the limit, take a cell to be as risky as the neediest number beside it says."""
    unknown, shape = known.to_mask(known.unknown), known.shape
    number = known.to_numbers(known.planes[NUMBER:])
    mines, room = (
        known.count_around(plane).reshape(shape) for plane in (known.planes[MINES], known.unknown)
    )
    shares = known.to_mask(known.planes[SPEAKS]) * (number - mines) / room.clip(min=1)
    risks = ndimage.maximum_filter(shares, (1, 3, 3), mode="constant")
    is_limited = odds.is_limited
    cells = np.flatnonzero(unknown & (risks > 0) & is_limited[:, None, None])
    density = (totals - count_cells(known.planes[MINES])) / count_cells(known.unknown)
    return odds._replace(
        cells=np.append(odds.cells, cells),
        chances=np.append(odds.chances, risks.take(cells).clip(max=ALMOST_1)),
        interior=np.where(is_limited, density, odds.interior),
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


# Order each board's cells from the best guess to the worst.
#
# A rank is one int32, so that `argmin` finds the best cell. From its top bit down:
#
#     NEVER     set unless the cell is unknown and might be safe
#     DEAD      set, by the strongest strategy, if the cell would tell nothing
#     25 bits   its chance of a mine, in STEPS
#     4 bits    its unknown neighbours: with fewer, it is likelier to open a zero. The strongest
#               strategy adds FLAGGED for a flag, which a player would have to take off

NEVER, DEAD, RISK_UNIT, FLAGGED = 1 << 30, 1 << 29, 1 << 4, 7

# Chances are compared in this many steps, so that rounding errors, which differ between the two
# counts, break no tie. No simple fraction falls halfway between two steps.
STEPS = 2**25 - 2**0.5
NEARLY_AS_SAFE = 0.9  # as the safest cell, to be a candidate


def rank_cells(known: Knowledge, odds: Odds) -> Array:
    """The ranks of each board's flat cells."""
    neighbours = known.count_around(known.unknown)
    is_unknown = known.to_mask(known.unknown).reshape(neighbours.shape)
    # A product is several times quicker than `where`.
    rank: Array = NEVER - is_unknown * (NEVER - _by_risk(odds.interior))[:, None]
    rank.ravel()[odds.cells] = _by_risk(odds.chances)
    rank += neighbours
    return rank


def take_candidates(rank: Array, count: int) -> tuple[Indices, Array]:
    """Strike out each board's best cells. Return them, and which are close to its first."""
    boards = np.arange(len(rank))
    cells, ranks = np.empty((2, len(rank), count), np.intp)
    for place in range(count):
        cells[:, place] = best = rank.argmin(axis=1)
        ranks[:, place] = rank[boards, best]
        rank[boards, best] = NEVER
    safety = STEPS - ranks // RISK_UNIT  # below zero with DEAD or NEVER, and so never close
    return cells, safety >= NEARLY_AS_SAFE * safety[:, :1]


def _by_risk(chances: Floats) -> Array:
    return np.where(chances < 1, np.rint(chances * STEPS) * RISK_UNIT, NEVER).astype(np.int32)


# Score a guess by the chance of surviving both it and the click after it.
#
# Each number that the cell could show makes a position of its own, and all of those are counted as
# one stack. A position's share of the layouts is the chance that the cell is safe and shows that.

CHUNK_CELLS = 1 << 21
PROGRESS, CAREFUL_PROGRESS = 0.05, 0.02  # the bonus for a certainly safe cell afterwards


def _score_ahead(
    known: Knowledge, odds: Odds, totals: Indices, boards: Indices, cells: Indices, *, careful: bool
) -> Floats:
    """The score of each of `cells` on its one of `boards`.

    A `careful` score passes over dead cells, now and afterwards: they are no way forward.
    """
    ways = known.count_around(known.unknown)[boards, cells].astype(np.intp) + 1
    least = known.count_around(known.planes[MINES])[boards, cells]
    click = np.arange(len(cells)).repeat(ways)
    number = np.arange(len(click)) - (starts_of(ways) - least).repeat(ways)

    chance, worth = np.empty((2, len(click)))
    for (part,) in chunks(click.shape, CHUNK_CELLS // (known.shape[1] * known.cols)):
        board = boards[click[part]]
        after = _showing(known.take(board), cells[click[part]], number[part])
        layouts, worth[part] = _prospects(after, totals[board], careful)
        chance[part] = np.nan_to_num(np.exp(layouts - odds.layouts[board]))
    scores = np.bincount(click, chance * worth, len(cells)).astype(float)
    if careful:  # a cell that can show only one number tells nothing
        scores[np.bincount(click[chance > 0], minlength=len(cells)) == 1] /= 2
    return scores


def _showing(known: Knowledge, cells: Indices, numbers: Indices) -> Knowledge:
    """Reveal a number on each board, in place."""
    click = known.to_plane(cells)
    known.planes[POSSIBLE] ^= click
    known.planes[SPEAKS] |= click
    for digit, plane in enumerate(known.planes[NUMBER:]):
        plane |= click * (numbers >> digit & 1).astype(click.dtype)[:, None]
    return known


def _prospects(known: Knowledge, totals: Indices, careful: bool) -> tuple[Floats, Floats]:
    """Each position's layouts, as in `Odds`, and how safe its next click is."""
    before = known.planes[POSSIBLE].copy()
    odds = settle_and_count(known, totals, strict=False)
    boards, chances = odds.cells // (known.shape[1] * known.cols), odds.chances
    interior = np.where(odds.has_interior, odds.interior, 1)

    def least(among: slice | Mask) -> Floats:
        risk = interior.copy()
        np.minimum.at(risk, boards[among], chances[among])
        return risk

    risk = least(slice(None))
    is_free = (risk == 0) | (risk == 1)  # a safe cell, or a won game
    is_free[changed_boards(before, known.planes[POSSIBLE])] = True
    if careful:
        odds.mark_mines(known)
        is_live = ~known.to_mask(rules.dead_cells(known)).take(odds.cells)
        live_risk = least(is_live)
        risk = np.where(live_risk < 1, live_risk, risk)
    bonus = CAREFUL_PROGRESS if careful else PROGRESS
    return odds.layouts, np.where(is_free, 1 + bonus, 1 - risk)
