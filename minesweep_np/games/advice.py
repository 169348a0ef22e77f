"""`hint`, for a view or a whole game; and which clicks a game's first-click rule protects.

Nothing here reads a hidden mine.
"""

from __future__ import annotations

from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ..base.aliases import Cells, Mask
from ..base.cells import BLANK, FLAG, is_covered
from ..boards.generation import CLEAR_SIDE, has_room
from ..solver.reasons.hints import TAKE_FLAG_OFF, Hint, hint_for_view
from .game import Game, snapshot_of
from .game_engine import GameEngine

OPENING_OFFSET = 3  # a sure opening wins most about this far from a corner; a safe cell, in one


def hint(view: ArrayLike | Game, total: SupportsIndex | None = None) -> Hint:
    """Say where to click, and why: the safe cell that is easiest to prove, or else a guess.

    Parameters
    ----------
    view : array_like or Game
        One view, as in `mine_probabilities`. A game brings its total and its first-click rule.
    total : int, optional
        All the mines on the board. Without it there is no guess.

    Returns
    -------
    Hint
        Its `cell` is None if the game is over, or if a guess is needed and there is no total.

    Raises
    ------
    ContradictionError, LimitError
        As `deduce` does.

    See Also
    --------
    explain : A proof of every certain cell, by the easiest logic.

    Notes
    -----
    If single numbers can free a cell, the proof uses only those. Otherwise it cites the fewest
    numbers; beyond three, the fewest of the proofs that are tried. A flag on a certain mine is
    not proved again, and any other flag is taken as hidden.

    A guess is the "strongest" strategy's and, among equals, one with no flag.

    A hint uses only what the player sees. So on a game that lays its own mines the first hint is
    safe, but on given mines it is a guess, since nothing shows where the rule holds.

    Examples
    --------
    >>> print(ms.hint([[1, ms.FLAG, 1, 0, 0]]))
    Click (0, 3). The 1 at (0, 2) already has its mine, at (0, 1), so (0, 3) is safe.
    """
    if isinstance(view, Game):
        return hint_for_game(snapshot_of(view), total)
    return hint_for_view(view, total)


def hint_for_game(game: GameEngine, total: SupportsIndex | None = None) -> Hint:
    protected = protected_clicks(game)
    if protected.any():
        return _first_hint(game, protected)
    return hint_for_view(game.view(), game.level.mines if total is None else total)


def protected_clicks(game: GameEngine, view_after: Cells | None = None) -> Mask:
    """The cells on which the game's rule protects the next click.

    A game that has still to lay its mines keeps them away from any click that leaves them room.
    Given mines stay where they are, so there the player learns that the rule held only from the
    view after the click.
    """
    nowhere = np.zeros(game.level[:2], bool)
    clear_side = CLEAR_SIDE[game.rule]
    if not clear_side or not is_covered(game.view()).all():
        return nowhere
    if game.state.field is None:
        return has_room(game.level, game.rule)
    if view_after is None:
        return nowhere
    is_zero: Mask = view_after == BLANK
    return is_zero if clear_side > 1 else is_zero | (view_after > 0)


def _first_hint(game: GameEngine, protected: Mask) -> Hint:
    """The protected click that is nearest to the best start, and has no flag if that can be."""
    is_opening_sure = CLEAR_SIDE[game.rule] > 1 and protected.all()
    best = OPENING_OFFSET if is_opening_sure else 0
    rows, cols = np.ogrid[: game.level.rows, : game.level.cols]
    distance = abs(rows - best) + abs(cols - best)

    unflagged = protected & (game.view() != FLAG)
    choices = unflagged if unflagged.any() else protected
    cell = divmod(int(np.where(choices, distance, np.inf).argmin()), game.level.cols)
    aside = "The game's rule makes that first click safe."
    if not unflagged.any():
        aside = f"{aside} {TAKE_FLAG_OFF}"
    return Hint(cell, 0.0, [], (), aside=aside)
