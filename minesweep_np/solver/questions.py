"""Questions about a view: each cell's chances, which cells are certain, and where to click.

    view, with 2 mines     .    1    .    .    .
    chance of a mine       0.5       0.5  0.5  0.5
    chance of winning      0.25      0.5  0.5  0.25

Every question takes the same road, `ask_each`: cut the stack into chunks, settle the easy cells by
the `rules`, count the layouts of the rest, and refuse a view that has none. Each then reads its own
answer from that count.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ..base.aliases import Array, Cells, Count, Floats, Indices, Mask, Shape
from ..base.cells import BLANK, HIDDEN, as_stack, is_covered, is_known_mine
from ..base.chunks import ALONE, Chunk, Plan, for_each_chunk
from ..base.inputs.arrays import check_single, place
from ..base.inputs.boards import to_cells
from ..base.inputs.clicks import flat
from ..base.inputs.options import check_integer, check_workers
from ..base.threads import solver_threads
from ..bitplanes.planes import from_mask
from ..errors import ClickError, ContradictionError, LimitError, MinesweepError
from ..operations import count_adjacent
from ..views import check_view
from .counting import TOO_LARGE, Odds, quick_probabilities, settle_and_count
from .endgame import ANALYSIS_WORK, win_shares
from .guessing import Strategy, check_strategy, choose
from .knowledge import Knowledge
from .listing import TooLong

CHUNK_CELLS = 1 << 21
CELLS_A_THREAD = 3 << 19  # about 3,000 Expert boards
MOST_LAYOUTS = 6000  # for `win_chances`


class Deduction(NamedTuple):
    """What `deduce` finds.

    Attributes
    ----------
    safe, mines : ndarray of bool
        Masks of the hidden cells that are certain, shaped like the view.

    Examples
    --------
    >>> safe, mines = ms.deduce([[1, 0, 1, 0]])
    >>> safe
    array([[False, False, False,  True]])
    """

    safe: Mask
    mines: Mask


def mine_probabilities(
    view: ArrayLike, total: ArrayLike, *, trust_flags: bool = False, workers: int = 1
) -> Floats:
    """Each cell's exact chance of being a mine, if all layouts that fit are equally likely.

    Parameters
    ----------
    view : array_like, shape (..., rows, cols)
        What a player sees: 0 hidden, -2 a revealed zero, 1 to 8, -3 a flag, -5 a known mine.
        A board is taken for what a player sees of it, and `total` must be its number of mines.
    total : int or array_like of int
        All the mines on the board, or on each board of a stack.
    trust_flags : bool
        Take flags as known mines. By default they are hidden cells like any other.
    workers : int
        Threads to share a stack among; -1 for all cores. At most two run, on a long stack.

    Returns
    -------
    ndarray of float64
        Exactly 0 or 1 where that is certain, and nowhere else.

    Raises
    ------
    ContradictionError
        If no layout fits. It names a number at fault, or the totals that would fit.
    LimitError
        If a position would take more than a second or two, and about 400 MB. It never estimates.

    See Also
    --------
    deduce : Only the certain cells, with or without a total.

    Examples
    --------
    >>> ms.mine_probabilities([[0, 1, 0, 0, 0, 0, 0]], 2)
    array([[0.5 , 0.  , 0.5 , 0.25, 0.25, 0.25, 0.25]])
    """
    views, totals = check_view(view, required(total), trust_flags)
    if views.ndim == 2:
        check_workers(workers)
        chances = quick_probabilities(views, check_integer(total, "total"))
        if chances is not None:
            return chances
    chances = np.empty(views.shape)

    def answer(case: Case) -> None:
        case.odds.spread(case.known, out=as_stack(chances[case.chunk]))

    ask_each(answer, views, totals, workers)
    return chances


def deduce(
    view: ArrayLike, total: ArrayLike | None = None, *, trust_flags: bool = False, workers: int = 1
) -> Deduction:
    """Find every hidden cell that is the same in all the layouts that fit.

    Parameters
    ----------
    view, trust_flags, workers
        As in `mine_probabilities`, whose errors this raises.
    total : int or array_like of int, optional
        Without it, layouts may have any number of mines, and a board is a `BoardError`.

    Returns
    -------
    Deduction

    See Also
    --------
    explain : Why those cells are certain.

    Examples
    --------
    >>> certain = ms.deduce([[0, 0, 0], [1, 2, 1]])
    >>> certain.mines[0], certain.safe[0]
    (array([ True, False,  True]), array([False,  True, False]))
    """
    return deduce_checked(*check_view(view, total, trust_flags), workers)


def deduce_checked(views: Array, totals: Array | None, workers: int = 1) -> Deduction:
    certain = Deduction(np.empty(views.shape, bool), np.empty(views.shape, bool))

    def answer(case: Case) -> None:
        known, is_hidden = case.known, is_covered(case.views)
        safe = known.to_mask(~known.possible) | case.odds.certain(known, 0)
        mines = is_hidden & (known.to_mask(known.mines) | case.odds.certain(known, 1))
        as_stack(certain.safe[case.chunk])[...] = is_hidden & safe
        as_stack(certain.mines[case.chunk])[...] = mines

    ask_each(answer, views, totals, workers)
    return certain


def best_click(
    view: ArrayLike,
    total: ArrayLike,
    *,
    strategy: Strategy = "lookahead",
    trust_flags: bool = False,
    workers: int = 1,
) -> tuple[Count, Count]:
    """Choose a hidden cell: a safe one if there is any, or else the strategy's guess.

    Parameters
    ----------
    view, total, trust_flags, workers
        As in `mine_probabilities`, whose errors this raises.
    strategy : {"safest", "lookahead", "strongest"} or callable
        How to guess, from quickest to best. Their choices may improve in later releases. Your own
        is a function ``(views, totals, probabilities) -> (rows, cols)``, which gets a stack of
        the positions that have no safe cell.

    Returns
    -------
    row, col : int or ndarray
        For a stack, arrays shaped like its leading axes. Where only mines are left hidden, the
        cell is a revealed one, so that clicking it does nothing.

    Examples
    --------
    >>> ms.best_click([[0, 0, 0], [1, 2, 1]], 2)
    (0, 1)
    """
    strategy = check_strategy(strategy)
    views, totals = check_view(view, required(total), trust_flags)
    if 0 in views.shape[-2:]:
        raise ClickError(f"view has shape {views.shape}, and so no cell to click")
    clicks = np.zeros(views.shape[:-2], np.int64)

    def answer(case: Case) -> None:
        assert case.totals is not None
        chosen, _ = choose(case.known, case.odds, case.totals, strategy, case.views)
        # Best is a chosen cell with no flag; then one with a flag; and then a revealed cell.
        is_chosen = case.known.to_mask(chosen)
        is_revealed = (case.views > 0) | (case.views == BLANK)
        merit = np.int8(2) * is_chosen + (is_chosen & (case.views == HIDDEN)) + is_revealed
        cells = merit.reshape(len(merit), -1).argmax(axis=1)
        clicks[case.chunk] = cells.reshape(clicks[case.chunk].shape)

    ask_each(answer, views, totals, workers)
    rows, cols = np.divmod(clicks, views.shape[-1])
    return (rows, cols) if clicks.ndim else (int(rows), int(cols))


def win_chances(view: ArrayLike, total: SupportsIndex, *, trust_flags: bool = False) -> Floats:
    """For each hidden cell of one view, the chance of winning by clicking it and playing perfectly.

    Parameters
    ----------
    view, total, trust_flags
        As in `mine_probabilities`, but not a stack.

    Returns
    -------
    ndarray of float64
        NaN on revealed cells, and 0 on certain mines.

    Raises
    ------
    LimitError
        Beyond 6,000 layouts, or after up to about ten seconds of search.

    Notes
    -----
    No first click is taken to be protected. For that, divide by the cell's chance of being safe.

    Examples
    --------
    >>> ms.win_chances([[0, 1, 0, 0, 0]], 2)
    array([[0.25,  nan, 0.5 , 0.5 , 0.25]])
    """
    views, totals = check_view(view, required(total))
    check_single(views.shape, "view")
    is_hidden = is_covered(views)  # a trusted flag is still a cell that one could click
    views, _ = check_view(views, total, trust_flags)
    chances = play_out(views, np.asarray(totals), MOST_LAYOUTS, ANALYSIS_WORK)
    return np.where(is_hidden, chances, np.nan)


def play_out(view: Array, total: Array, most_layouts: int, work: int) -> Floats:
    """Each cell's chance of winning, on one checked view; 0 where no click can win.

    It is a `LimitError` beyond `most_layouts`, or once the search has done that much `work`.
    """
    chances = np.zeros(view.shape)

    def answer(case: Case) -> None:
        known, odds = case.known, case.odds
        if not odds.has_at_most(most_layouts)[0]:
            raise LimitError(f"view has over {most_layouts:,} layouts, too many to play through")
        odds.mark_mines(known)
        known.clear(from_mask(odds.certain(known, 0), ALONE))
        is_safe = is_covered(view) & ~known.to_mask(known.possible)[0]
        try:
            cells, shares, best_share = win_shares(known, int(total), is_safe, work)
        except TooLong:
            raise LimitError("view has too many ways to be played to search them all") from None
        chances[is_safe] = best_share
        chances.put(cells, shares)

    ask_each(answer, view, total, workers=1)
    return chances


def log_layouts(view: Cells, total: int, safe: Mask | None = None) -> float:
    """The logarithm of the number of layouts that fit one view, and leave the `safe` cells clear.

    It is -inf if there is none, and NaN past the limit.
    """
    known = Knowledge.of_views(view[None])
    if safe is not None:
        known.clear(from_mask(safe[None], ALONE))
    return float(settle_and_count(known, np.array([total]), strict=False).layouts[0])


def required(total: object) -> object:
    if total is None:
        raise TypeError(
            "total is None; pass the board's number of mines, or use deduce, which needs none"
        )
    return total


class Case(NamedTuple):
    """A chunk of views, and what counting found."""

    chunk: Chunk
    views: Cells
    totals: Indices | None
    known: Knowledge
    odds: Odds


def ask_each(
    answer: Callable[[Case], None],
    views: Array,
    totals: Array | None,
    workers: int,
    *,
    strict: bool = True,
) -> None:
    """A contradiction is an error. So is a position past the limit, if `strict`."""

    def ask_chunk(chunk: Chunk, plan: Plan) -> None:
        cells = as_stack(to_cells(views[chunk]))
        chunk_totals = None if totals is None else flat(totals[chunk])
        known = Knowledge.of_views(cells)
        odds = settle_and_count(known, chunk_totals, strict=strict)
        is_refused = np.isneginf(odds.layouts)
        if strict:
            is_refused |= odds.is_limited
        if is_refused.any():
            board = int(is_refused.argmax())
            total = None if chunk_totals is None else int(chunk_totals[board])
            raise refusal(cells[board], total, odds, board, _place_of(board, chunk, views.shape))
        answer(Case(chunk, cells, chunk_totals, known, odds))

    threads = solver_threads(check_workers(workers), views.size, CELLS_A_THREAD)
    for_each_chunk(ask_chunk, views.shape, CHUNK_CELLS, threads)


def _place_of(board: int, chunk: Chunk, shape: Shape) -> Shape:
    """From a board's place in its chunk to its index in the caller's stack."""
    stack = shape[:-2]
    numbers = np.arange(math.prod(stack)).reshape(stack)
    return tuple(map(int, np.unravel_index(numbers[chunk].flat[board], stack)))


def refusal(view: Cells, total: int | None, odds: Odds, board: int, where: Shape) -> MinesweepError:
    """Why a view has no answer. `board` is its place in `odds`, and `where` in the caller's."""
    name = f"board {where[0] if len(where) == 1 else where} of view" if where else "view"
    if odds.fault[board] == TOO_LARGE:
        return LimitError(f"{name} is too large to count: too many of its numbers are still open")
    if np.isnan(odds.layouts[board]):
        return LimitError(f"{name} has too many tangled numbers to count its layouts exactly")
    if odds.fault[board] >= 0 or total is None:
        cell, cause = _number_at_fault(view, int(odds.fault[board]))
        return ContradictionError(
            f"view has {max(view[cell], 0)} at {place((*where, *cell))}, but {cause}"
        )
    fewest, most = odds.fitting[board]
    fitting = f"only a total of {most}" if fewest == most else f"totals from {fewest} to {most}"
    gap = f", and {total} is not one of them" if fewest <= total <= most else ""
    return ContradictionError(f"total is {total}, but {name} fits {fitting}{gap}")


def _number_at_fault(view: Cells, blamed: int) -> tuple[Shape, str]:
    """A number that is wrong by itself, if any is. Or else the one that the count has `blamed`."""
    mines = is_known_mine(view)
    least, most = count_adjacent(mines), count_adjacent(mines | is_covered(view))
    number = view.clip(min=0)
    is_wrong = ((view > 0) | (view == BLANK)) & ((number < least) | (number > most))
    if not is_wrong.any():
        return divmod(blamed, view.shape[1]), "it conflicts with the numbers near it"
    cell = divmod(int(is_wrong.argmax()), view.shape[1])
    return cell, f"its neighbours hold {least[cell]} to {most[cell]} mines"
