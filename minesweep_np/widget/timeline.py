"""Undo and redo, and trying other moves in a replay without losing it.

    kept      1 - 2 - 3 - 4 - 5      After two undos and two clicks, the game stands at b: "move 3
                       \\             of 5, and 2 of your own". Undo twice, and Redo makes move 4.
    own                 a - b

A game that was begun in the widget keeps no moves until one is tried from its review. Until then a
new move ends what can be redone, as in an editor.
"""

from typing import NamedTuple

from ..base.cells import mask_of
from ..games.game import Game
from ..games.records import Move


class Whereabouts(NamedTuple):
    shared: int
    """How many of the kept moves the game has made."""
    own: int
    """How many it has made since."""


class Timeline:
    """Its owner calls `note_move` after each change to the game that did not come from here."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.kept = game.history
        self._undone: list[Move] = []  # the last is the next to redo
        self._left_at: int | None = None  # where a review was, when a move was tried from it

    def whereabouts(self) -> Whereabouts:
        history = self._game.history
        shared = 0
        for made, kept in zip(history, self.kept, strict=False):
            if made != kept:
                break
            shared += 1
        return Whereabouts(shared, len(history) - shared)

    def note_move(self) -> None:
        self._undone = []
        if not self._game.can_undo:  # a new game
            self.kept = ()
        elif self.kept and self._game.history[: len(self.kept)] == self.kept:  # it is played on
            self.kept = self._game.history
        self._note_return()

    def next_move(self) -> Move | None:
        """The one that `redo` would make."""
        if self.kept and not self.is_trying():
            ahead = self.kept[self.whereabouts().shared :]
            return ahead[0] if ahead else None
        return self._undone[-1] if self._undone else None

    def is_trying(self) -> bool:
        return bool(self.kept) and self.whereabouts().own > 0

    def undo(self) -> Move | None:
        history = self._game.history
        if not self._game.undo():
            return None
        self._undone.append(history[-1])
        self._note_return()
        return history[-1]

    def redo(self) -> Move | None:
        if move := self.next_move():
            _make(move, self._game)
            self._undone = self._undone[:-1]
        return move

    def rewind(self, moves: int) -> None:
        """Go back to the position after that many, so that another move can be tried there."""
        self.kept = self.kept or self._game.history
        if not self.is_trying():
            self._left_at = len(self._game.history)
        undo_to(moves, self._game)

    def go_back(self) -> None:
        """Take back the player's own moves, and return to where they left the kept game."""
        shared, _ = self.whereabouts()
        undo_to(shared, self._game)
        for move in self.kept[shared : self._left_at or shared]:
            _make(move, self._game)
        self._left_at = None

    def _note_return(self) -> None:
        if self._left_at is not None and not self.is_trying():
            self._left_at = None


def undo_to(moves: int, game: Game) -> None:
    for _ in game.history[moves:]:
        game.undo()


def _make(move: Move, game: Game) -> None:
    if move.action == "reveal_cells":
        game.reveal_cells(mask_of(move.cells, game.level[:2]))
    else:
        getattr(game, move.action)(*move.cells[0])
