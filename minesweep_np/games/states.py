"""A game's past, as a chain of states that never change.

    state  <-  move  <-  state  <-  move  <-  state now

Each move points to the state before it, and keeps only the cells that it changed. So an undo is one
step back along the chain, and copies of a game share all the past that they have in common.
Cells here are flat indices into the framed board: see `frames`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..base.aliases import Cells, Indices
from ..boards.levels import Level
from ..views import solution_and_view
from .frames import Minefield, framed, from_frame
from .records import Move, SavedMove, to_move


class State(NamedTuple):
    """All of a game but its view."""

    field: Minefield | None
    """None until the mines are laid."""
    safe_left: int
    flags: int = 0
    lost: bool = False
    moves: int = 0
    last: Entry | None = None


class Entry(NamedTuple):
    """A move as it was asked for, and what undoes it."""

    action: str
    asked: Indices | int
    changed: Indices | int
    cells_before: Cells | int
    state_before: State

    def as_saved(self, cols: int) -> SavedMove:
        if isinstance(self.asked, int):
            return self.action, [from_frame(self.asked, cols)]
        return self.action, from_frame(self.asked, cols).tolist()


def starting_position(level: Level, board: Cells | None) -> tuple[Cells, State]:
    """The flat, framed view and the state before any move. A given board keeps what it shows."""
    safe = level.rows * level.cols - level.mines
    if board is None:
        return framed(np.zeros(level[:2], np.int8)).ravel(), State(None, safe)
    solution, view = solution_and_view(board, "board")
    shown = int(np.count_nonzero(view))
    return framed(view).ravel(), State(Minefield(solution), safe - shown)


def entries_backwards(state: State) -> Iterator[Entry]:
    entry = state.last
    while entry:
        yield entry
        entry = entry.state_before.last


class History(NamedTuple):
    """The moves that lead to a state. A game keeps the last that it was asked for."""

    state: State
    moves: tuple[Move, ...] = ()

    def brought_to(self, state: State, cols: int) -> History:
        """Only the moves since the two states parted are worked out."""
        old, new = self.state, state
        new_moves = []
        while new.last is not old.last:
            if new.last and new.moves > old.moves:
                new_moves.append(to_move(*new.last.as_saved(cols), cols))
                new = new.last.state_before
            elif old.last:
                old = old.last.state_before
        return History(state, self.moves[: new.moves] + tuple(reversed(new_moves)))
