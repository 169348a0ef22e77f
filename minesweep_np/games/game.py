"""One game, with undo. `Game` checks its arguments, and locks its engine, which has the rules."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from .. import migrations
from ..base.aliases import Cells
from ..base.cells import MINE
from ..base.inputs.arrays import check_single
from ..base.inputs.boards import check_board, to_cells
from ..base.inputs.clicks import check_click, check_mask
from ..base.inputs.options import check_boolean, check_rng
from ..boards.generation import Rule, Seed
from ..boards.levels import Level, LevelLike
from ..display.picture import show
from . import records
from .basics import Status, playable_level, read_only
from .dealing import Dealer
from .frames import in_frame
from .game_engine import GameEngine
from .records import Move


class Game:
    """A game of Minesweeper. Its mines are laid at the first reveal.

    A finished game ignores moves, and a move that raises changes nothing. Games can be copied
    and pickled, and `to_dict` saves one as JSON. Every call is atomic, so threads may share a game.

    Parameters
    ----------
    level, rule, rng
        As in `random_mines`. A seed gives the boards that it gives there, one for each `reset`.

    See Also
    --------
    GameBatch : Many games in step.
    review : Whether a loss was bad luck, or a bad click.

    Examples
    --------
    >>> game = ms.Game.from_mines([[0, 0, -1, 0]])
    >>> game.reveal(0, 0)
    2
    >>> game.flag(0, 2)
    >>> game
    <Game 1x4, playing, mines left: 0>
    _1F.
    >>> game.reveal(0, 3), game.status
    (1, <Status.WON: 1>)
    """

    def __init__(self, level: LevelLike, *, rule: Rule = "safe", rng: Seed = None) -> None:
        self._engine = GameEngine(playable_level(level, rule), rule, Dealer(check_rng(rng)))

    @classmethod
    def _on(cls, engine: GameEngine) -> Self:
        game = object.__new__(cls)
        game._engine = engine
        return game

    @classmethod
    def from_mines(cls, board: ArrayLike, *, rule: Rule = "none", keep_flags: bool = False) -> Self:
        """Play a given board, keeping what it already shows.

        Parameters
        ----------
        board : array_like
            A board or a bool mine mask. A number that contradicts the mines is a `BoardError`.
        rule : str
            What protected the first click, so that `review` calls that no guess. It moves no mine.
        keep_flags : bool
            Whether an opening stops at a wrong flag, as on most clients. By default it clears the
            flag, and goes on.

        Returns
        -------
        Game

        Examples
        --------
        >>> game = ms.Game.from_mines([[0, 0, 0, 0, 0, -1]], keep_flags=True)
        >>> game.flag(0, 2)
        >>> game.reveal(0, 0), ms.to_text(game)
        (2, '__F...')
        """
        keep_flags = check_boolean(keep_flags, "keep_flags")
        cells = to_cells(check_board(board))
        check_single(cells.shape, "board")
        level = playable_level((*cells.shape, int(np.count_nonzero(cells == MINE))), rule)
        return cls._on(GameEngine(level, rule, None, cells, keep_flags=keep_flags))

    @property
    def level(self) -> Level:
        """The rows, the columns and the mines."""
        return self._engine.level

    @property
    def rule(self) -> Rule:
        """What protects the first click."""
        return self._engine.rule

    @property
    def keep_flags(self) -> bool:
        """Whether an opening stops at a wrong flag, and leaves it there."""
        return self._engine.keep_flags

    @property
    def status(self) -> Status:
        """Whether the game is playing, won or lost."""
        with self._engine.lock:
            return self._engine.status()

    @property
    def mines_left(self) -> int:
        """Mines less flags."""
        with self._engine.lock:
            return self.level.mines - self._engine.state.flags

    @property
    def can_undo(self) -> bool:
        """Whether there is a move to take back."""
        with self._engine.lock:
            return self._engine.state.last is not None

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves that changed anything, as they were made, so that they can be played again."""
        with self._engine.lock:
            return self._engine.history()

    @property
    def view(self) -> Cells:
        """What the player sees, as a read-only snapshot. Mines show only once the game is lost."""
        with self._engine.lock:
            return read_only(self._engine.view())

    @property
    def board(self) -> Cells:
        """A copy of the board, mines included; all hidden until they are laid."""
        with self._engine.lock:
            return self._engine.board()

    def reveal(self, row: SupportsIndex, col: SupportsIndex) -> int:
        """Click a cell, unless it is flagged or revealed. Return how many safe cells it opens.

        An opening clears the wrong flags inside it, unless the game has `keep_flags`.
        """
        with self._engine.lock:
            return self._engine.reveal(self._cell(row, col))

    def reveal_cells(self, mask: ArrayLike) -> int:
        """Click every cell of a bool mask, as one move. Return how many safe cells it opens.

        If the mines are not laid yet, the rule protects only the mask's first cell, in reading
        order. A move that hits a mine loses, though it still opens its other cells.
        """
        rows, cols, _ = self.level
        clicks = np.flatnonzero(check_mask(mask, (rows, cols), "mask"))
        with self._engine.lock:
            return self._engine.reveal_cells(in_frame(clicks, cols))

    def chord(self, row: SupportsIndex, col: SupportsIndex) -> int:
        """On a number with that many flags around it, click its other neighbours.

        It loses if a flag is wrong. Return how many safe cells it opens.
        """
        with self._engine.lock:
            return self._engine.chord(self._cell(row, col))

    def flag(self, row: SupportsIndex, col: SupportsIndex) -> None:
        """Put a flag on a hidden cell, or take one off."""
        with self._engine.lock:
            self._engine.flag(self._cell(row, col))

    def undo(self) -> bool:
        """Take back the last move that changed anything; return False if there is none.

        If that move laid the mines, they wait for a first click again. The same click lays the
        same board, and any other lays a fresh one.
        """
        with self._engine.lock:
            return self._engine.undo()

    def reset(self) -> None:
        """Deal a new board or, after `from_mines`, go back to the given one."""
        with self._engine.lock:
            self._engine.reset()

    def watch(self, watcher: Callable[[Game], object]) -> Callable[[], None]:
        """Call `watcher(game)` after every change. Return a function that stops the calls.

        A watcher runs inside the move, so other threads wait for it. It may read or move its game.
        If it raises, the move is taken back, with any that the watchers made. Copies and pickles
        are not watched.
        """
        engine = self._engine
        call = partial(watcher, self)
        with self._engine.lock:
            engine.watchers = [*engine.watchers, call]

        def unwatch() -> None:
            with self._engine.lock:
                engine.watchers = [kept for kept in engine.watchers if kept is not call]

        return unwatch

    def to_dict(self) -> dict[str, Any]:
        """The whole game as JSON data: its mines or what will lay them, and its history."""
        return records.to_json(snapshot_of(self).record())

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Resume a game from `to_dict`. Anything inconsistent, or newer, is a `FormatError`."""
        return cls._on(GameEngine.resumed(records.from_data(data)))

    def __getstate__(self) -> dict[str, Any]:
        with self._engine.lock:
            state = records.to_data(self._engine.record())
            attributes = self._own_attributes()
        return state | {"attributes": attributes} if attributes else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state.pop("attributes", {}))
        self._engine = GameEngine.resumed(records.from_data(migrations.pickled_game(state)))

    def __copy__(self) -> Self:
        """An independent game."""
        with self._engine.lock:
            twin = self._on(self._engine.twin())
            vars(twin).update(self._own_attributes())
        return twin

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Whatever shares this game's generator, if it is copied along, shares the copy's."""
        with self._engine.lock:
            twin = memo[id(self)] = copy.copy(self)
            if dealer := self._engine.dealer:
                twin._engine.dealer = dealer._replace(stream=copy.deepcopy(dealer.stream, memo))
            vars(twin).update(copy.deepcopy(self._own_attributes(), memo))
        return twin

    def _own_attributes(self) -> dict[str, Any]:
        """Those that a subclass, or a caller, has added."""
        return {name: value for name, value in vars(self).items() if name != "_engine"}

    def _cell(self, row: SupportsIndex, col: SupportsIndex) -> int:
        rows, cols, _ = self._engine.level
        row, col = check_click((rows, cols), row, col)
        return in_frame(row * cols + col, cols)

    def _summary(self) -> str:
        rows, cols, _ = self.level
        return f"{rows}x{cols}, {self.status.name.lower()}, mines left: {self.mines_left}"

    def __repr__(self) -> str:
        with self._engine.lock:
            return f"<Game {self._summary()}>\n{show(self)!r}"

    def _repr_svg_(self) -> str:
        with self._engine.lock:
            picture = show(self, caption=self._summary())
        return picture._repr_svg_()


def lock_of(game: Game) -> AbstractContextManager[object]:
    """Hold it to make several calls on a game as one."""
    return game._engine.lock


def snapshot_of(game: Game) -> GameEngine:
    """The game as it stands, on an engine that no other thread can move."""
    with game._engine.lock:
        return game._engine.twin()
