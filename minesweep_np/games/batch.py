"""Many games at once: `GameBatch` checks its arguments, and its `Engine` holds the rules."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .. import migrations
from ..base.aliases import Cells, Indices, Mask
from ..base.cells import BLANK, EXPLODED, FLAG, HIDDEN, MINE, SQUARE_OFFSETS, is_covered
from ..base.inputs.clicks import check_clicks, check_mask, flat
from ..base.inputs.options import check_integer, check_rng, check_size
from ..boards.generation import Rule, Seed, random_mines
from ..boards.levels import Level, LevelLike
from ..display.picture import show
from ..errors import BoardError
from ..kernels.packed import spread
from ..views import fully_revealed, solution_and_view
from .basics import Status, as_played_board, playable_level, read_only, with_mines_shown


class GameBatch:
    """`size` games, played in step by the rules of `Game`.

    Moves take one click a game, or one for all, and `where`, a bool mask of the games to act
    on. Those that reveal return how many safe cells they opened in each game.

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
        self._engine = Engine.dealt(check_size(check_integer(size, "size"))[0], self._level)
        self._rng = check_rng(rng)
        self._replay: tuple[Cells, Cells] | None = None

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
            self._engine.set_up(games, self._replay[0][games], self._replay[1][games])
        else:
            self._engine.deal(games, self._level)

    def _lay(self, *, first_click: tuple[Indices, Indices]) -> Mask:
        return random_mines(self._level, first_click=first_click, rule=self._rule, rng=self._rng)

    def _opened(self, move: Callable[[], None]) -> Indices:
        """Make a move that reveals: all of it or, after Ctrl-C, none."""
        games, place = self._engine, self._rng.bit_generator.state
        before = games.visible.copy(), games.safe_left.copy(), games.laid.copy(), games.lost.copy()
        try:
            move()
            opened: Indices = before[1] - games.safe_left
            return opened
        except BaseException:
            games.visible, games.safe_left, games.laid, games.lost = before
            games.solution[~games.laid], self._rng.bit_generator.state = HIDDEN, place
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


Minelayer: TypeAlias = Callable[..., Mask]  # `random_mines`, with all but its `first_click`


@dataclass(eq=False)
class Engine:
    """The rules, on checked arguments. `games` is an array of distinct indices into the stack."""

    visible: Cells
    """The view, before a loss shows the mines."""
    solution: Cells
    """All hidden until the mines are laid."""
    mines: Indices
    safe_left: Indices
    laid: Mask
    lost: Mask

    @classmethod
    def dealt(cls, size: int, level: Level) -> Self:
        rows, cols, mines = level
        visible, solution = np.zeros((2, size, rows, cols), np.int8)
        counts = np.full(size, mines), np.full(size, rows * cols - mines)
        return cls(visible, solution, *counts, laid=np.zeros(size, bool), lost=np.zeros(size, bool))

    @classmethod
    def of_mines(cls, mines: Mask) -> Self:
        """Unplayed games on a stack of mine masks."""
        size, rows, cols = mines.shape
        engine = cls.dealt(size, Level(rows, cols, 0))
        engine.set_up(np.arange(size), fully_revealed(mines), engine.visible)
        return engine

    def deal(self, games: Indices, level: Level) -> None:
        """Start afresh; the mines wait for the first reveal."""
        rows, cols, mines = level
        self.visible[games] = self.solution[games] = HIDDEN
        self.mines[games], self.safe_left[games] = mines, rows * cols - mines
        self.laid[games] = self.lost[games] = False

    def set_up(self, games: Indices, solution: Cells, visible: Cells) -> None:
        """Start from given positions."""
        self.solution[games], self.visible[games] = solution, visible
        self.mines[games] = _count(solution == MINE)
        self.safe_left[games] = _count(visible == HIDDEN) - self.mines[games]
        self.laid[games], self.lost[games] = True, False

    def won(self) -> Mask:
        won: Mask = (self.safe_left == 0) & ~self.lost
        return won

    def status(self) -> Cells:
        return np.select([self.lost, self.won()], [Status.LOST, Status.WON]).astype(np.int8)

    def mines_left(self) -> Indices:
        left: Indices = self.mines - _count(self.visible == FLAG)
        return left

    def playing(self, where: Mask | bool = True) -> Indices:
        return (where & (self.safe_left > 0) & ~self.lost).nonzero()[0]

    def view(self) -> Cells:
        view = self.visible.copy()
        view[self.lost] = with_mines_shown(view[self.lost], self.solution[self.lost])
        return view

    def board(self) -> Cells:
        return as_played_board(self.visible, self.solution)

    def reveal(self, games: Indices, rows: Indices, cols: Indices, lay: Minelayer) -> None:
        free = self.visible[games, rows, cols] == HIDDEN
        games, rows, cols = games[free], rows[free], cols[free]
        self._lay_mines(games, rows, cols, lay)
        self.show(games, rows, cols)

    def show(self, games: Indices, rows: Indices, cols: Indices) -> None:
        """Click hidden cells of laid boards. Most clicks change one cell; only a zero floods."""
        shown = self.solution[games, rows, cols]
        hit, zero = shown == MINE, shown == BLANK
        self.visible[games, rows, cols] = np.where(hit, EXPLODED, shown)
        self.lost[games] = hit
        self.safe_left[games] -= ~hit
        if zero.any():
            games = games[zero]
            clicks = np.zeros((len(games), *self.visible.shape[1:]), bool)
            clicks[np.arange(len(games)), rows[zero], cols[zero]] = True
            self._open(games, clicks)

    def reveal_cells(self, games: Indices, clicks: Mask, lay: Minelayer) -> None:
        clicks = clicks & (self.visible[games] == HIDDEN)
        if (any_click := clicks.any(axis=(1, 2))).any():
            games, clicks = games[any_click], clicks[any_click]
            first = clicks.reshape(len(games), -1).argmax(axis=1)
            self._lay_mines(games, first // clicks.shape[2], first % clicks.shape[2], lay)
            self._open(games, clicks)

    def chord(self, games: Indices, rows: Indices, cols: Indices) -> None:
        near_rows, near_cols = rows[:, None] + SQUARE_OFFSETS[0], cols[:, None] + SQUARE_OFFSETS[1]
        # Clipping repeats cells of the same square, which must not count twice.
        _, height, width = self.visible.shape
        near = near_rows.clip(0, height - 1), near_cols.clip(0, width - 1)
        on_board = (near[0] == near_rows) & (near[1] == near_cols)
        around = self.visible[games[:, None], *near]
        number = self.visible[games, rows, cols]
        ready = (number > 0) & (number == ((around == FLAG) & on_board).sum(axis=1))
        if count := np.count_nonzero(ready):
            clicks = np.zeros((count, *self.visible.shape[1:]), bool)
            clicks[np.arange(count)[:, None], near[0][ready], near[1][ready]] = (
                around[ready] == HIDDEN
            )
            self._open(games[ready], clicks)

    def flag(self, games: Indices, rows: Indices, cols: Indices) -> None:
        before = self.visible[games, rows, cols]
        self.visible[games, rows, cols] = np.where(is_covered(before), FLAG - before, before)

    def _lay_mines(self, games: Indices, rows: Indices, cols: Indices, lay: Minelayer) -> None:
        if (fresh := ~self.laid[games]).any():
            mines = lay(first_click=(rows[fresh], cols[fresh]))
            self.solution[games[fresh]], self.laid[games[fresh]] = fully_revealed(mines), True

    def _open(self, games: Indices, clicks: Mask) -> None:
        """Show the clicked cells, and the openings of the zeros among them."""
        solution, visible = self.solution[games], self.visible[games]
        changed = spread(clicks, solution == BLANK) & is_covered(visible)
        hit = changed & (solution == MINE)
        self.visible[games] = (
            visible + (solution - visible) * changed + np.int8(EXPLODED - MINE) * hit
        )
        hits = _count(hit)
        self.lost[games] = hits > 0
        self.safe_left[games] -= _count(changed) - hits


def _count(masks: Mask) -> Indices:
    """The true cells of each board."""
    narrow = np.uint16 if masks.shape[1] * masks.shape[2] < 2**16 else np.uint32
    counts: Indices = masks.view(np.uint8).sum(axis=(1, 2), dtype=narrow).astype(np.intp)
    return counts
