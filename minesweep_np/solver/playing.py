"""Play whole stacks: open every cell that is certainly safe and, when there is none, guess.

A game has hundreds of moves, and one at a time they would take seconds. But most need only the
local `rules`, which run on all the boards at once. So each turn of `play` is:

    settle by the rules  ->  count the boards that are stuck  ->  click what is safe, or guess

Boards drop out as they end. The numbers are all laid out beforehand, so a click is one cleared bit:
see `knowledge`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..base.aliases import Array, Cells, Count, Floats, Indices, Mask
from ..base.cells import BLANK, MINE, as_stack
from ..base.chunks import ALONE, Chunk, Plan, chunks, for_each_board
from ..base.inputs.boards import check_mines
from ..base.inputs.clicks import check_any_clicks, flat, one_a_board
from ..base.inputs.options import check_workers
from ..base.threads import solver_threads
from ..bitplanes.planes import count_cells, from_clicks, from_mask
from ..errors import LimitError
from ..kernels import packed
from ..views import fully_revealed
from . import rules, shapes
from .counting import count_odds, settle_and_count
from .guessing import Strategy, check_strategy, choose
from .knowledge import Knowledge

CHUNK_CELLS = 1 << 22
CELLS_A_THREAD = 3 << 21  # about 13,000 Expert boards: as games end, the calls get shorter
STRAGGLERS = 5  # one board in this many is not worth a cycle of the rules
PLAYED = bool, np.int64, bool  # the dtypes of `Played`


class Outcome(NamedTuple):
    """How `autoplay` ended. For a stack, each attribute is an array shaped like its leading axes.

    Attributes
    ----------
    won : bool
    guesses : int
        The clicks that might have been mines, the first click not counted.

    Examples
    --------
    >>> won, guesses = ms.autoplay([[0, 0, 1]], 0, 0)
    >>> won
    True
    """

    won: bool | Mask
    guesses: Count


class Played(NamedTuple):
    won: Mask
    guesses: Indices
    limited: Mask
    """Whether some position was past the limit."""


def autoplay(
    mines: ArrayLike,
    row: ArrayLike,
    col: ArrayLike,
    *,
    strategy: Strategy = "lookahead",
    workers: int = 1,
) -> Outcome:
    """Play each board from a first click, as `best_click` would on its views.

    Where a position is past the solver's limit, it guesses from the nearest numbers and goes on.

    Parameters
    ----------
    mines : array_like, shape (..., rows, cols)
        A board or a mine mask. What a board already shows is ignored.
    row, col : int or array_like of int
        The first click, or one a board. On a mine, it loses.
    strategy, workers
        As in `best_click`.

    Returns
    -------
    Outcome

    See Also
    --------
    autoplay_steps : The same games, a turn at a time.
    win_rate : Any number of random games.

    Examples
    --------
    >>> ms.autoplay([[0, 0, 0, 1, 0]], 0, 0)
    Outcome(won=True, guesses=0)
    """
    strategy = check_strategy(strategy)
    player = partial(play, strategy=strategy)
    won, guesses, _ = play_chunks(player, PLAYED, mines, row, col, workers)
    return Outcome(won, guesses) if won.ndim else Outcome(bool(won), int(guesses))


def is_solvable(
    mines: ArrayLike, row: ArrayLike, col: ArrayLike, *, workers: int = 1
) -> bool | Mask:
    """Whether a board can be cleared from a click with no guess, knowing its number of mines.

    Parameters
    ----------
    mines, row, col, workers
        As in `autoplay`.

    Returns
    -------
    bool or ndarray of bool

    Raises
    ------
    LimitError
        If play leads to a position that is past the solver's limit.

    Examples
    --------
    >>> ms.is_solvable([[0, 0, 1, 0]], 0, 0), ms.is_solvable([[0, 0, 1, 0, 1]], 0, 0)
    (True, False)
    """
    won, _, limited = play_chunks(play_without_guessing, PLAYED, mines, row, col, workers)
    refuse_limited(limited)
    return won if won.ndim else bool(won)


def refuse_limited(limited: Mask) -> None:
    if limited.any():
        board = ", ".join(map(str, np.argwhere(limited)[0]))
        which = f"board {board} of mines" if limited.ndim else "mines"
        raise LimitError(f"{which} leads to a position that is too large or too tangled to count")


def play_without_guessing(mines: Mask, rows: Indices, cols: Indices) -> Played:
    """A glance at the mines rules out about half of Expert's boards; the rest are played."""
    click = from_clicks(one_a_board(rows, cols), mines.shape, ALONE)
    swaps = shapes.swappable(from_mask(mines, ALONE), click, mines.shape[2])
    played = _unplayed(len(mines))
    hopeful = np.flatnonzero(count_cells(swaps) == 0)
    if len(hopeful):
        outcomes = play(mines[hopeful], rows[hopeful], cols[hopeful], strategy=None)
        for whole, part in zip(played, outcomes, strict=True):
            whole[hopeful] = part
    return played


def play(mines: Mask, rows: Indices, cols: Indices, strategy: Strategy | None) -> Played:
    """With no `strategy`, a game ends where it would have to guess."""
    played = _unplayed(len(mines))
    known = Knowledge.after_click(mines, rows, cols)
    mine_plane = from_mask(mines, ALONE)
    totals = count_cells(mine_plane)
    games = np.arange(len(mines))  # those that `known` holds
    goes_on = ~mines[games, rows, cols]
    while goes_on.any():
        known, games = known.take(np.flatnonzero(goes_on)), games[goes_on]
        rules.settle(known, rules.SIDE_BY_SIDE, stragglers=len(games) // STRAGGLERS)
        is_won = count_cells(known.possible) == totals[games]
        played.won[games] = is_won
        if is_won.all():
            break
        known, games = known.take(np.flatnonzero(~is_won)), games[~is_won]

        odds = count_odds(known, totals[games], strict=False)
        played.limited[games] |= odds.is_limited
        clicks, is_guess = choose(known, odds, totals[games], strategy)
        played.guesses[games] += is_guess
        survives = count_cells(clicks & mine_plane.take(games, axis=1)) == 0
        goes_on = survives & (count_cells(clicks) > 0)
        known.clear(clicks)
    return played


def _unplayed(boards: int) -> Played:
    return Played(*(np.zeros(boards, dtype) for dtype in PLAYED))


def play_chunks(
    player: Callable[[Mask, Indices, Indices], Sequence[Array]],
    dtypes: Sequence[DTypeLike],
    mines: ArrayLike,
    row: ArrayLike,
    col: ArrayLike,
    workers: int,
) -> list[Array]:
    """Check a caller's boards and clicks, and gather the figures that `player` gives for each."""
    workers, checked = check_workers(workers), check_mines(mines)
    shape = checked.cells.shape
    rows, cols = check_any_clicks(shape, row, col)

    def play_chunk(chunk: Chunk, plan: Plan) -> Sequence[Array]:
        return player(as_stack(checked.mask(chunk)), flat(rows[chunk]), flat(cols[chunk]))

    threads = solver_threads(workers, checked.cells.size, CELLS_A_THREAD)
    chunk_cells = CHUNK_CELLS if threads == 1 else 2 * CELLS_A_THREAD
    return for_each_board(play_chunk, dtypes, shape, chunk_cells, threads)


class Turn(NamedTuple):
    """One turn of the games that are still playing. Each array has an entry for each of those.

    Attributes
    ----------
    games : ndarray of int
        Their places in the flattened stack.
    views : ndarray of int8
        What the player sees before the turn.
    probabilities : ndarray of float64
        As from `mine_probabilities`; NaN for a position past the solver's limit.
    clicks : ndarray of bool
        Every certainly safe cell, or else the one guess.

    Examples
    --------
    >>> turn = next(ms.autoplay_steps([[0, 0, 1, 0]], 0, 0))
    >>> turn.clicks
    array([[[False, False, False,  True]]])
    """

    games: Indices
    views: Cells
    probabilities: Floats
    clicks: Mask


def autoplay_steps(
    mines: ArrayLike, row: ArrayLike, col: ArrayLike, *, strategy: Strategy = "lookahead"
) -> Iterator[Turn]:
    """Play as `autoplay` does, and yield each `Turn` after the first click.

    Parameters
    ----------
    mines, row, col, strategy
        As in `autoplay`.

    Returns
    -------
    iterator of Turn
        A turn's arrays are the caller's, to keep or to change. So each turn costs whole boards.

    Examples
    --------
    >>> for turn in ms.autoplay_steps([[0, 0, 1, 0, 0]], 0, 0):
    ...     print(turn.views[0], turn.probabilities[0], turn.clicks[0].astype(int))
    [[-2  1  0  0  0]] [[0. 0. 1. 0. 0.]] [[0 0 0 1 1]]
    """
    strategy = check_strategy(strategy)
    mask = check_mines(mines).mask()
    rows, cols = check_any_clicks(mask.shape, row, col)
    solutions = fully_revealed(mask).reshape(rows.size, *mask.shape[-2:])
    clicks = np.zeros(solutions.shape, bool)
    clicks[one_a_board(rows, cols)] = True
    return _turns(solutions, clicks, strategy)  # apart, so that bad input is refused at the call


def _turns(solutions: Cells, clicks: Mask, strategy: Strategy) -> Iterator[Turn]:
    games, shown = np.arange(len(solutions)), np.zeros_like(clicks)
    totals = np.count_nonzero(solutions == MINE, axis=(1, 2))
    while len(games):
        shown |= packed.spread(clicks, solutions == BLANK)
        is_mine = solutions == MINE
        is_lost = (clicks & is_mine).any(axis=(1, 2))
        is_won = (shown | is_mine).all(axis=(1, 2))
        playing = ~(is_lost | is_won)
        games, solutions, shown = games[playing], solutions[playing], shown[playing]
        views = solutions * shown
        chances, clicks = np.empty(shown.shape), np.empty_like(shown)
        for part in chunks(games.shape, CHUNK_CELLS // (shown.shape[1] * shown.shape[2])):
            clicks[part] = _decide(views[part], totals[games[part]], strategy, chances[part])
        if len(games):
            yield Turn(games.copy(), views, chances, clicks.copy())


def _decide(views: Cells, totals: Indices, strategy: Strategy, chances: Floats) -> Mask:
    """The clicks. It fills in `chances`."""
    known = Knowledge.of_views(views)
    odds = settle_and_count(known, totals, strict=False)
    odds.spread(known, chances)
    if odds.is_limited.any():  # the count has found nothing there, so the rules must find all
        rules.settle(known, rules.SIDE_BY_SIDE)
    clicks, _ = choose(known, odds, totals, strategy, views)
    return known.to_mask(clicks)
