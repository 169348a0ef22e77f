"""`load_game`: play the mouse events of a replay, as the program that recorded them did."""

from __future__ import annotations

import numpy as np

from ..base.aliases import Cell
from ..base.cells import FLAG, HIDDEN, around
from ..errors import FormatError
from ..formats.faults import Fault, in_file
from ..formats.reading import Source, name_of, read_game
from ..formats.replays import Replay
from ..solver.reasons.clues import square
from .game import Game

_PRESSED = {"both": {"left", "right"}, "shift": {"left", "shift"}}


def load_game(source: Source, *, format: str | None = None) -> Game:
    """Read a whole game, for `review`, `undo` or `play`: a replay, or the JSON of `Game.to_dict`.

    Parameters
    ----------
    source : path, or file object
    format : {"json", "rawvf", "avf", "rmv", "evf"}, optional
        By default it is told from the file's suffix and content.

    Raises
    ------
    FormatError
        If the file is damaged or cut short, or records a win that its clicks do not reach.
    """
    with in_file(name_of(source)):
        if isinstance(found := read_game(source, format), Replay):
            return _played(found)
        try:
            return Game.from_dict(found)
        except FormatError as error:
            raise Fault(str(error)) from None


def _played(replay: Replay) -> Game:
    client = _Client(Game.from_mines(replay.board, rule="none" if replay.board.all() else "safe"))
    actions = set()
    for action, row, col in replay.events:
        actions.add(action)
        client.take(action, (row, col))
    status = client.game.status.name.lower()
    if "won" in actions and status != "won":
        raise Fault(f"the replay records a win, but its clicks leave the game {status}")
    if "over" in actions and status == "playing":
        raise Fault("the replay's events end before its time does; was it cut off?")
    return client.game


class _Client:
    """It has flags of its own, since it keeps a wrong one that an opening clears from a `Game`."""

    def __init__(self, game: Game) -> None:
        self.game, self.down = game, set[str]()
        self.flags, self.marks = set[Cell](), set[Cell]()
        self.has_marks = self.has_chorded = False

    def take(self, action: str, cell: Cell) -> None:
        if action in ("left", "right", "middle"):
            action += " up" if action in self.down else " down"
        (button, _, way), held = action.partition(" "), self.down.copy()
        if way == "up":
            self.down -= {button, "shift"}
        elif way or action in _PRESSED:
            self.down |= _PRESSED.get(action, {button})
        self.has_marks ^= action == "marks"

        move = None
        if action == "flag" or (action == "right down" and "left" not in held):
            move = self._flag
        elif action in ("left up", "right up"):
            are_both = bool({"left", "right"} & held - {button})
            if are_both or "shift" in held:
                move = self._chord
            elif button == "left" and not self.has_chorded:
                move = self._reveal
            self.has_chorded = are_both
        elif action == "middle up":
            move = self._chord
        if move and 0 <= cell[0] < self.game.level.rows and 0 <= cell[1] < self.game.level.cols:
            move(cell)

    def _reveal(self, cell: Cell) -> None:
        self.game.reveal(*cell)

    def _flag(self, cell: Cell) -> None:
        if cell in self.marks:
            self.marks.remove(cell)
        elif cell in self.flags or self.game._visible()[cell] == HIDDEN:
            self.marks |= {cell} if cell in self.flags and self.has_marks else set()
            self.flags ^= {cell}
            self.game.flag(*cell)

    def _chord(self, cell: Cell) -> None:
        view, flags = self.game._visible(), self.flags.intersection(square(cell))
        if cell in flags or view[cell] != len(flags):
            return
        if all(view[flag] == FLAG for flag in flags):
            self.game.chord(*cell)
        else:
            near = np.zeros(view.shape, bool)
            near[around(*cell)] = True
            self.game.reveal_cells(near)
