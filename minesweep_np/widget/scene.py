"""What the page shows of a game. Until the game is over, none of it depends on the hidden mines."""

from typing import Any

import numpy as np

from ..base.cells import FLAG, HIDDEN, MINE
from ..display.looks import ODDS_LOOKS, WRONG_FLAG, odds_index
from ..errors import LimitError
from ..formats.text import to_text
from ..games.rules import Status
from ..games.single import Game
from ..solver.questions import best_click, mine_probabilities

PAST_THE_LIMIT = "This position is too tangled for the solver, so there are no odds and no hint."


def describe(game: Game, *, odds: bool, hint: bool) -> dict[str, Any]:
    """`rows` has the name of each cell's face."""
    faces = np.array([list(row) for row in to_text(game.view).split()], "U4")
    scene = {
        "status": game.status.name.lower(),
        "minesLeft": 0 if game.status is Status.WON else game.mines_left,
        "canUndo": game.can_undo,
        "odds": odds,
        "hint": None,
        "note": "",
    }
    if game.status is Status.WON:
        faces[game.view == HIDDEN] = "F"
    elif game.status is Status.LOST:
        faces[(game.view == FLAG) & (game.board != MINE)] = WRONG_FLAG.symbol
    elif (odds or hint) and game.rule != "none" and not game.board.any():
        scene["note"] = "The first click is safe anywhere."
    elif odds or hint:
        try:
            view, total = game.view, game.level.mines
            risks = np.array([look.mark for look in ODDS_LOOKS])[
                odds_index(mine_probabilities(view, total))
            ]
            faces = np.where(odds & (view == HIDDEN), risks, faces)
            if hint:
                row, col = best_click(view, total)
                risk = (
                    "It is safe." if risks[row, col] == "0%" else f"Its risk is {risks[row, col]}."
                )
                scene |= {"hint": [row, col], "note": f"Try row {row}, column {col}. {risk}"}
        except LimitError:
            scene["note"] = PAST_THE_LIMIT
    return scene | {"rows": faces.tolist()}
