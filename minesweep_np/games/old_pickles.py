"""Open a pickle from 0.1, which holds a game's insides of that time and not its record."""

from typing import Any, NamedTuple

import numpy as np

from ..base.cells import is_covered
from .basics import as_played_board, with_mines_shown
from .minefield import INSIDE, from_frame
from .records import CHANGED, Record


class Tally(NamedTuple):
    safe_left: int
    flags: int
    lost: bool


class Undo(NamedTuple):
    cells: Any
    before: Any
    tally: Tally


def from_insides(state: dict[str, Any]) -> Record:
    level, field, tally, flat = (state[key] for key in ("_level", "_field", "_tally", "_view"))
    view = flat.reshape(level.rows + 2, -1)[INSIDE]
    last = with_mines_shown(view, field.solution[INSIDE]) if tally.lost else view.copy()
    status = "lost" if tally.lost else "playing" if tally.safe_left else "won"
    moves = []
    for cells, before, _ in reversed(state["_moves"]):
        action = "flag" if is_covered(flat[cells]).all() else CHANGED
        moves.append((action, from_frame(np.sort(cells, axis=None), level.cols)))
        flat[cells] = before
    start = field and as_played_board(view, field.solution[INSIDE])
    return Record(level, state["_rule"], state["_rng"], None, start, moves[::-1], last, status)
