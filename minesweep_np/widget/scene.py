"""What the page shows of a game. Until the game is over, none of it depends on the hidden mines."""

from typing import Any

import numpy as np

from ..base.cells import CHARACTERS, FLAG, HIDDEN, KNOWN, MINE, Array, Cells
from ..display.looks import ODDS_LOOKS, WRONG_FLAG, odds_index
from ..errors import LimitError
from ..games.basics import Status
from ..games.game import Game
from ..solver.questions import mine_probabilities
from .pages import FIRST_CLICK, PAST_THE_LIMIT, Page, is_protected

ODDS_NOTE = "Each percentage is the chance that the cell is a mine."
_FACES = np.array([*CHARACTERS], "U4")
_RISKS = np.array([look.mark for look in ODDS_LOOKS])


def describe(game: Game, page: Page | None, *, odds: bool) -> dict[str, Any]:
    """`rows` has the name of each cell's face."""
    page = page or Page("")
    view, note = game.view if page.view is None else page.view, page.text
    faces, is_shaded = _FACES[view - KNOWN], False
    if page.has_odds or (odds and game.status is Status.PLAYING):
        if is_protected(game):
            note = FIRST_CLICK
        elif (risks := _risks(view, game.level.mines)) is None:
            note = PAST_THE_LIMIT
        else:
            faces, is_shaded, note = np.where(view == HIDDEN, risks, faces), True, note or ODDS_NOTE
    elif page.view is None and game.status is Status.WON:
        faces[view == HIDDEN] = "*"  # not flags, which the counter would have to count
    elif page.view is None and game.status is Status.LOST:
        faces[(view == FLAG) & (game.board != MINE)] = WRONG_FLAG.symbol
    return {
        "rows": faces.tolist(),
        "status": game.status.name.lower(),
        "minesLeft": game.mines_left,
        "canUndo": game.can_undo,
        "odds": odds,
        "isShaded": is_shaded,
        "hint": page.cell,
        "marks": page.marks or {},
        "note": note,
    }


def _risks(view: Cells, total: int) -> Array | None:
    try:
        risks: Array = _RISKS[odds_index(mine_probabilities(view, total))]
    except LimitError:
        return None
    return risks
