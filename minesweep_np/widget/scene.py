"""What the page shows of a game. Until the game is over, none of it depends on the hidden mines."""

from typing import Any

import numpy as np

from ..base.cells import FLAG, HIDDEN, MINE
from ..display.looks import ODDS_LOOKS, WRONG_FLAG, odds_index
from ..errors import LimitError
from ..formats.text import to_text
from ..games.basics import Status
from ..games.game import Game
from ..solver.questions import mine_probabilities
from .hints import hints

ODDS_NOTE = "Each percentage is the chance that the cell is a mine."
PAST_THE_LIMIT = "This position is too tangled for the solver, so there are no odds and no hint."


def describe(game: Game, *, odds: bool, hint: int | None) -> dict[str, Any]:
    """`rows` has the name of each cell's face. `hint` is the step to show, if any."""
    faces = np.array([list(row) for row in to_text(game.view).split()], "U4")
    scene = {
        "status": game.status.name.lower(),
        "minesLeft": 0 if game.status is Status.WON else game.mines_left,
        "canUndo": game.can_undo,
        "odds": odds,
        "hint": None,
        "numbers": [],
        "settled": [],
        "note": "",
    }
    if game.status is Status.WON:
        faces[game.view == HIDDEN] = "F"
    elif game.status is Status.LOST:
        faces[(game.view == FLAG) & (game.board != MINE)] = WRONG_FLAG.symbol
    elif (odds or hint is not None) and game.rule != "none" and not game.board.any():
        scene["note"] = "The first click is safe anywhere."
    else:
        try:
            if odds:
                chances = odds_index(mine_probabilities(game.view, game.level.mines))
                risks = np.array([look.mark for look in ODDS_LOOKS])[chances]
                faces, scene["note"] = np.where(game.view == HIDDEN, risks, faces), ODDS_NOTE
            if hint is not None:
                steps = hints(game)
                click, note, numbers, settled = steps[hint % len(steps)]
                scene |= {"hint": click, "note": note, "numbers": numbers, "settled": settled}
        except LimitError:
            scene["note"] = PAST_THE_LIMIT
    return scene | {"rows": faces.tolist()}
