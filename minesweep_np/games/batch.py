"""Many games at once. `GameBatch` checks its arguments, and leaves the rules to its engine."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import migrations
from ..base.aliases import Cells, Indices, Mask
from ..base.cells import HIDDEN
from ..base.inputs.clicks import check_clicks, check_mask, flat
from ..base.inputs.options import check_integer, check_rng, check_size
from ..boards.generation import Rule, Seed, random_mines
from ..boards.levels import Level, LevelLike
from ..display.picture import show
from ..errors import BoardError
from ..views import solution_and_view
from .basics import Status, playable_level, read_only
from .batch_engine import Engine

_CHANGED_BY_A_MOVE = "visible", "safe_left", "laid", "lost"  # of the engine's arrays


class GameBatch:
    """`size` games, played in step by the rules of `Game`.

    Moves take one click a game, or one for all, and `where`, a bool mask of the games to act
    on; every click must be on the board all the same. Those that reveal return how many safe
    cells they opened in each game.

    Parameters
    ----------
    level, rule, rng
        As in `random_mines`.
    size : int
        The number of games.

    Examples
    --------
    >>> games = ms.GameBatch.from_mines([[[0, 0, -1]], [[-1, 0, 0]]])
    >>> games.reveal(0, 0)
    array([2, 0])
    >>> games.status == ms.Status.WON
    array([ True, False])
    """

    def __init__(
        self, level: LevelLike, size: int, *, rule: Rule = "safe", rng: Seed = None
    ) -> None:
        self._level, self._rule = playable_level(level, rule), rule
        (games,) = check_size(check_integer(size, "size"))
        self._engine = Engine.dealt(games, self._level)
        self._rng = check_rng(rng)
        self._replay: tuple[Cells, Cells] | None = None  # given boards: their solutions and views

    @classmethod
    def from_mines(cls, stack: ArrayLike) -> Self:
        """Play given boards or bool mine masks, keeping what they show. `reset` replays them."""
        solution, view = solution_and_view(stack, "stack")
        if view.ndim != 3:
            raise BoardError(f"stack has shape {view.shape}; expected (games, rows, cols)")
        batch = cls((*view.shape[1:], 0), len(view))
        batch._replay = solution, view
        batch.reset()
        return batch

    def __len__(self) -> int:
        return len(self._engine.visible)

    @property
    def level(self) -> Level:
        """After `from_mines`, with the most mines that any board has."""
        return self._level._replace(mines=int(self._engine.mines.max(initial=self._level.mines)))

    @property
    def status(self) -> Cells:
        """Each game's `Status`, as int8."""
        return self._engine.status()

    @property
    def mines_left(self) -> Indices:
        """Each game's mines less its flags."""
        return self._engine.mines_left()

    @property
    def view(self) -> Cells:
        """What the players see, as a read-only snapshot. Mines show only in lost games."""
        return read_only(self._engine.view())

    @property
    def board(self) -> Cells:
        """A copy of the boards, mines included; each all hidden until its mines are laid."""
        return self._engine.board()

    def reveal(self, row: ArrayLike, col: ArrayLike, *, where: ArrayLike | None = None) -> Indices:
        """Click a cell in each game."""
        return self._opened(lambda: self._engine.reveal(*self._clicks(row, col, where), self._lay))

    def reveal_cells(self, mask: ArrayLike, *, where: ArrayLike | None = None) -> Indices:
        """Click every cell of a bool mask at once. The first-click rule protects the first."""
        games = self._engine.playing(self._where(where))
        clicks = check_mask(mask, self._engine.visible.shape, "mask")[games]
        return self._opened(lambda: self._engine.reveal_cells(games, clicks, self._lay))

    def chord(self, row: ArrayLike, col: ArrayLike, *, where: ArrayLike | None = None) -> Indices:
        """On a number with that many flags around it, click its other neighbours."""
        return self._opened(lambda: self._engine.chord(*self._clicks(row, col, where)))

    def flag(self, row: ArrayLike, col: ArrayLike, *, where: ArrayLike | None = None) -> None:
        """Put a flag on a hidden cell in each game, or take one off."""
        self._engine.flag(*self._clicks(row, col, where))

    def reset(self, *, where: ArrayLike | None = None) -> None:
        """Deal new boards or, after `from_mines`, go back to the given ones."""
        games = self._where(where).nonzero()[0]
        if self._replay:
            solutions, views = self._replay
            self._engine.set_up(games, solutions[games], views[games])
        else:
            self._engine.deal(games, self._level)

    def _lay(self, *, first_click: tuple[Indices, Indices]) -> Mask:
        return random_mines(self._level, first_click=first_click, rule=self._rule, rng=self._rng)

    def _opened(self, move: Callable[[], None]) -> Indices:
        """Make a move that reveals: all of it or, after Ctrl-C, none. Count the cells it opens."""
        engine = self._engine
        random_state = self._rng.bit_generator.state
        before = {name: getattr(engine, name).copy() for name in _CHANGED_BY_A_MOVE}
        try:
            move()
            opened: Indices = before["safe_left"] - engine.safe_left
            return opened
        except BaseException:
            vars(engine).update(before)
            engine.solution[~engine.laid] = HIDDEN
            self._rng.bit_generator.state = random_state
            raise

    def _where(self, where: ArrayLike | None) -> Mask:
        return check_mask(True if where is None else where, (len(self),), "where")

    def _clicks(
        self, row: ArrayLike, col: ArrayLike, where: ArrayLike | None
    ) -> tuple[Indices, Indices, Indices]:
        """The games that move, and their clicks."""
        rows, cols = check_clicks(self._engine.visible.shape, row, col)
        games = self._engine.playing(self._where(where))
        return games, flat(rows[games]), flat(cols[games])

    def __copy__(self) -> Self:
        """An independent batch."""
        return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_version": 2, "_engine": vars(self._engine)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = migrations.pickled_batch(state)
        vars(self).update(state, _engine=Engine(**state["_engine"]))

    def _summary(self) -> str:
        size, rows, cols = self._engine.visible.shape
        counts = (f"{np.sum(self.status == status):,} {status.name.lower()}" for status in Status)
        return f"{size:,} games of {rows}x{cols}: {', '.join(counts)}"

    def __repr__(self) -> str:
        return f"<GameBatch of {self._summary()}>"

    def _repr_svg_(self) -> str:
        return show(self, caption=self._summary())._repr_svg_()
