"""What single games and batches share: the status, the level, and what a player may see."""

from enum import IntEnum

import numpy as np

from ..base.aliases import Cells
from ..base.cells import EXPLODED, HIDDEN, MINE, is_covered
from ..boards.generation import check_room, check_rule
from ..boards.levels import Level, LevelLike, as_level


class Status(IntEnum):
    """Whether a game is PLAYING, WON or LOST.

    Won means that every safe cell is revealed, whatever is flagged. A batch has these as int8.

    Examples
    --------
    >>> ms.Game("beginner").status
    <Status.PLAYING: 0>
    """

    PLAYING = 0
    WON = 1
    LOST = 2


def playable_level(level: LevelLike, rule: str) -> Level:
    """The level, if `rule` leaves room for its mines after some first click."""
    checked = as_level(level)
    check_rule(rule)
    check_room(checked, (0, 0), rule)  # a corner needs the least room
    return checked


def with_mines_shown(view: Cells, solution: Cells) -> Cells:
    """The view of a lost game. Flags stay, right or wrong."""
    is_unseen_mine = (solution == MINE) & (view == HIDDEN)
    shown: Cells = view - is_unseen_mine.view(np.int8)  # HIDDEN less 1 is MINE; `where` is slower
    return shown


def as_played_board(view: Cells, solution: Cells) -> Cells:
    """The mines, and what the view has revealed."""
    revealed = ~is_covered(view) & (view != EXPLODED)
    board: Cells = solution * (revealed | (solution == MINE))
    return board


def read_only(cells: Cells) -> Cells:
    cells.flags.writeable = False
    return cells
