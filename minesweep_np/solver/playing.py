"""Play whole stacks: open every cell that is certainly safe and, when there is none, guess."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.cells import Array, Count, Indices, Mask, as_stack
from ..base.chunks import ALONE, Chunk, Plan, for_each_board
from ..base.inputs.boards import check_mines
from ..base.inputs.clicks import check_any_clicks, flat, one_a_board
from ..base.inputs.options import check_workers
from ..bitplanes import count_cells, from_clicks, from_mask
from ..errors import LimitError
from . import rules
from .counting import count_odds
from .knowledge import POSSIBLE, Knowledge
from .strategies import Strategy, check_strategy, choose

CHUNK_CELLS = 1 << 22
STRAGGLERS = 5  # one board in this many is not worth a cycle of the rules
PLAYED = bool, np.int64, bool  # the dtypes of `Played`


class Outcome(NamedTuple):
    """A bool and an int for one board; for a stack, arrays shaped like its leading axes."""

    won: bool | Mask
    guesses: Count
    """Clicks that might have been mines, the first click not counted."""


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

    Examples
    --------
    >>> autoplay([[0, 0, 0, 1, 0]], 0, 0)
    Outcome(won=True, guesses=0)
    """
    strategy = check_strategy(strategy)
    won, guesses, _ = play_chunks(
        partial(play, strategy=strategy), PLAYED, mines, row, col, workers
    )
    return Outcome(won, guesses) if won.ndim else Outcome(bool(won), int(guesses))


def is_solvable(
    mines: ArrayLike, row: ArrayLike, col: ArrayLike, *, workers: int = 1
) -> bool | Mask:
    """Whether a board can be cleared from a click with no guess, knowing its number of mines.

    The arguments are those of `autoplay`. A position past the solver's limit is a `LimitError`.

    Examples
    --------
    >>> is_solvable([[0, 0, 1, 0]], 0, 0), is_solvable([[0, 0, 1, 0, 1]], 0, 0)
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
    swaps = rules.swappable(from_mask(mines, ALONE), click, mines.shape[2])
    played, hopeful = _unplayed(len(mines)), np.flatnonzero(count_cells(swaps) == 0)
    if len(hopeful):
        for whole, part in zip(
            played, play(mines[hopeful], rows[hopeful], cols[hopeful], None), strict=True
        ):
            whole[hopeful] = part
    return played


def play(mines: Mask, rows: Indices, cols: Indices, strategy: Strategy | None) -> Played:
    """With no `strategy`, a game ends where it would have to guess."""
    played, known = _unplayed(len(mines)), Knowledge.after_click(mines, rows, cols)
    truth = from_mask(mines, ALONE)
    totals, games = count_cells(truth), np.arange(len(mines))
    alive = ~mines[games, rows, cols]
    while alive.any():
        known, games = known.take(alive.nonzero()[0]), games[alive]
        rules.settle(known, rules.SIDE_BY_SIDE, stragglers=len(games) // STRAGGLERS)
        played.won[games] = won = count_cells(known.planes[POSSIBLE]) == totals[games]
        if won.all():
            break
        known, games = known.take(np.flatnonzero(~won)), games[~won]

        odds = count_odds(known, totals[games], strict=False)
        played.limited[games] |= odds.is_limited
        clicks, is_guess = choose(known, odds, totals[games], strategy)
        played.guesses[games] += is_guess
        alive = (count_cells(clicks) > 0) & (count_cells(clicks & truth.take(games, axis=1)) == 0)
        known.planes[POSSIBLE] ^= clicks
    return played


def _unplayed(boards: int) -> Played:
    return Played(*(np.zeros(boards, dtype) for dtype in PLAYED))


def play_chunks(
    player: Callable[[Mask, Indices, Indices], Sequence[Array]],
    dtypes: Sequence[type],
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

    return for_each_board(play_chunk, dtypes, shape, CHUNK_CELLS, workers)
