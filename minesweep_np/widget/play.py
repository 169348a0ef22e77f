"""`play`: a clickable game for Jupyter."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.extras import require
from ..boards.generation import Rule
from ..boards.levels import LevelLike, as_level
from ..errors import BoardError
from ..games.game import Game

if TYPE_CHECKING:
    from .widget import GameWidget
else:
    GameWidget = Any  # it needs an extra, and `typing.get_type_hints` must work without that

MOST_CELLS = 64**2
LONGEST_SIDE = 100


def play(game_or_level: Game | LevelLike, *, rule: Rule = "safe") -> GameWidget:
    """A clickable game, as a Jupyter widget. It needs the ``notebook`` extra.

    A left click reveals or, on a number, chords; a right click flags. From the keyboard, the
    arrows move, Enter or Space clicks, F flags, H hints, O shades the odds, U undoes, Y redoes and
    N starts a new game. A hint says why, a step at a time, and B steps back. When the game is over,
    R steps through its guesses. Escape closes a hint or a review, and M unfolds a long message.

    In a replay or a review you may try other moves. G returns to the game as it was played.

    Parameters
    ----------
    game_or_level : Game, Level, (rows, cols, mines) or str
        A game to go on with, or the level of a new one.
    rule : str
        For a new game, as in `random_mines`.

    Returns
    -------
    widget
        Its `game` is the `Game` being played. Moves made on that in Python show at once.

    Raises
    ------
    BoardError
        If the board has over 4,096 cells, or a side of over 100.

    Examples
    --------
    >>> widget = ms.play("beginner", rule="no_guess")  # doctest: +SKIP
    >>> widget.game.status  # doctest: +SKIP
    <Status.PLAYING: 0>
    """
    given = game_or_level if isinstance(game_or_level, Game) else None
    if given and rule not in ("safe", given.rule):
        raise ValueError(
            f"rule is {rule!r}, but this game's is {given.rule!r}; pass a level instead"
        )
    if not given and np.asarray(game_or_level, object).ndim > 1:
        raise BoardError(
            "play takes a game or a level; for a board, use play(Game.from_mines(board))"
        )
    level = given.level if given else as_level(game_or_level)
    rows, cols, _ = level
    if rows * cols > MOST_CELLS or max(rows, cols) > LONGEST_SIDE:
        raise BoardError(
            f"a {rows}×{cols} board is too large to click (at most {MOST_CELLS} cells, "
            f"{LONGEST_SIDE} a side); draw it with show"
        )
    require("anywidget", "notebook")
    from . import widget

    return widget.GameWidget(given or Game(level, rule=rule))
