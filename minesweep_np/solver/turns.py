"""`autoplay`, a turn at a time, with what the player saw and knew before each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..base.cells import BLANK, MINE, Cells, Floats, Indices, Mask
from ..base.chunks import chunks
from ..base.inputs.boards import check_mines
from ..base.inputs.clicks import check_any_clicks, one_a_board
from ..kernels import packed
from ..solutions import fully_revealed
from . import rules
from .counting import settle_and_count
from .knowledge import Knowledge
from .questions import CHUNK_CELLS
from .strategies import Strategy, check_strategy, choose


class Turn(NamedTuple):
    """One turn of the games that are still playing. Each array has an entry for each of those."""

    games: Indices
    """Their places in the flattened stack."""
    views: Cells
    """What the player sees before the turn."""
    probabilities: Floats
    """As from `mine_probabilities`; NaN for a position past the solver's limit."""
    clicks: Mask
    """Every certainly safe cell, or else the one guess."""


def autoplay_steps(
    mines: ArrayLike, row: ArrayLike, col: ArrayLike, *, strategy: Strategy = "lookahead"
) -> Iterator[Turn]:
    """Play as `autoplay` does, and yield each `Turn` after the first click.

    A turn's arrays are the caller's, to keep or to change.

    Examples
    --------
    >>> for turn in autoplay_steps([[0, 0, 1, 0, 0]], 0, 0):
    ...     print(turn.views[0], turn.probabilities[0], turn.clicks[0].astype(int))
    [[-2  1  0  0  0]] [[0. 0. 1. 0. 0.]] [[0 0 0 1 1]]
    """
    strategy, mask = check_strategy(strategy), check_mines(mines).mask()
    first = one_a_board(*check_any_clicks(mask.shape, row, col))
    solutions = fully_revealed(mask).reshape(len(first[0]), *mask.shape[-2:])
    clicks = np.zeros(solutions.shape, bool)
    clicks[first] = True
    return _turns(solutions, clicks, strategy)  # apart, so that bad input is refused at the call


def _turns(solutions: Cells, clicks: Mask, strategy: Strategy) -> Iterator[Turn]:
    games, shown = np.arange(len(solutions)), np.zeros_like(clicks)
    totals = np.count_nonzero(solutions == MINE, axis=(1, 2))
    while len(games):
        shown |= packed.spread(clicks, solutions == BLANK)
        is_mine = solutions == MINE
        playing = ~(clicks & is_mine).any(axis=(1, 2)) & ~(shown | is_mine).all(axis=(1, 2))
        games, solutions, shown = games[playing], solutions[playing], shown[playing]
        views, chances, clicks = solutions * shown, np.empty(shown.shape), np.empty_like(shown)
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
    return known.to_mask(choose(known, odds, totals, strategy, views)[0])
