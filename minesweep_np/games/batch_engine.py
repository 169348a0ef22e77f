"""The rules of `Game` for a whole stack, on checked arguments: for batches and environments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, SupportsIndex, TypeAlias

import numpy as np

from ..base.aliases import Cells, Indices, Mask
from ..base.cells import BLANK, EXPLODED, FLAG, HIDDEN, MINE, SQUARE_OFFSETS, is_covered
from ..boards.levels import Level
from ..kernels.packed import spread
from ..views import fully_revealed
from .basics import Status, as_played_board, with_mines_shown

Minelayer: TypeAlias = Callable[..., Mask]  # `random_mines`, with all but its `first_click`


@dataclass(eq=False)
class Engine:
    """Each array has an entry for each game. An argument `games` holds distinct indices of them."""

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
        return cls(
            visible,
            solution,
            mines=np.full(size, mines),
            safe_left=np.full(size, rows * cols - mines),
            laid=np.zeros(size, bool),
            lost=np.zeros(size, bool),
        )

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
        self.mines[games] = mines
        self.safe_left[games] = rows * cols - mines
        self.laid[games] = self.lost[games] = False

    def set_up(self, games: Indices, solution: Cells, visible: Cells) -> None:
        """Start from given positions."""
        self.solution[games] = solution
        self.visible[games] = visible
        self.mines[games] = _count(solution == MINE)
        self.safe_left[games] = _count(visible == HIDDEN) - self.mines[games]
        self.laid[games] = True
        self.lost[games] = False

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
        is_hidden = self.visible[games, rows, cols] == HIDDEN
        games, rows, cols = games[is_hidden], rows[is_hidden], cols[is_hidden]
        self._lay_mines(games, rows, cols, lay)
        self.show(games, rows, cols)

    def show(self, games: Indices, rows: Indices, cols: Indices) -> None:
        """Click hidden cells of laid boards. Most clicks change one cell; only a zero floods."""
        shown = self.solution[games, rows, cols]
        is_hit = shown == MINE
        self.visible[games, rows, cols] = np.where(is_hit, EXPLODED, shown)
        self.lost[games] = is_hit
        self.safe_left[games] -= ~is_hit
        is_zero = shown == BLANK
        if is_zero.any():
            clicks = self._no_clicks(np.count_nonzero(is_zero))
            clicks[np.arange(len(clicks)), rows[is_zero], cols[is_zero]] = True
            self._open(games[is_zero], clicks)

    def reveal_cells(self, games: Indices, clicks: Mask, lay: Minelayer) -> None:
        clicks = clicks & (self.visible[games] == HIDDEN)
        has_click = clicks.any(axis=(1, 2))
        if has_click.any():
            games, clicks = games[has_click], clicks[has_click]
            first_cells = clicks.reshape(len(games), -1).argmax(axis=1)
            rows, cols = np.divmod(first_cells, clicks.shape[2])
            self._lay_mines(games, rows, cols, lay)
            self._open(games, clicks)

    def chord(self, games: Indices, rows: Indices, cols: Indices) -> None:
        _, height, width = self.visible.shape
        wanted_rows = rows[:, None] + SQUARE_OFFSETS[0]
        wanted_cols = cols[:, None] + SQUARE_OFFSETS[1]
        near_rows = wanted_rows.clip(0, height - 1)
        near_cols = wanted_cols.clip(0, width - 1)
        # Clipping repeats cells of the same square, whose flags must not count twice.
        is_on_board = (near_rows == wanted_rows) & (near_cols == wanted_cols)
        squares = self.visible[games[:, None], near_rows, near_cols]
        flags = ((squares == FLAG) & is_on_board).sum(axis=1)
        numbers = self.visible[games, rows, cols]
        is_ready = (numbers > 0) & (numbers == flags)
        if is_ready.any():
            clicks = self._no_clicks(np.count_nonzero(is_ready))
            each = np.arange(len(clicks))[:, None]
            clicks[each, near_rows[is_ready], near_cols[is_ready]] = squares[is_ready] == HIDDEN
            self._open(games[is_ready], clicks)

    def flag(self, games: Indices, rows: Indices, cols: Indices) -> None:
        before = self.visible[games, rows, cols]
        toggled = np.where(before == FLAG, HIDDEN, FLAG)
        self.visible[games, rows, cols] = np.where(is_covered(before), toggled, before)

    def _no_clicks(self, games: SupportsIndex) -> Mask:
        return np.zeros((games, *self.visible.shape[1:]), bool)

    def _lay_mines(self, games: Indices, rows: Indices, cols: Indices, lay: Minelayer) -> None:
        """In those games for which this is the first click."""
        is_first = ~self.laid[games]
        if is_first.any():
            mines = lay(first_click=(rows[is_first], cols[is_first]))
            self.solution[games[is_first]] = fully_revealed(mines)
            self.laid[games[is_first]] = True

    def _open(self, games: Indices, clicks: Mask) -> None:
        """Show the clicked cells, and the openings of the zeros among them."""
        solution, visible = self.solution[games], self.visible[games]
        is_opened = spread(clicks, solution == BLANK) & is_covered(visible)
        is_hit = is_opened & (solution == MINE)
        # Plainly, where(is_hit, EXPLODED, where(is_opened, solution, visible)). Products have no
        # branch to mispredict, and are several times as fast.
        visible += (solution - visible) * is_opened
        visible += np.int8(EXPLODED - MINE) * is_hit
        self.visible[games] = visible
        hits = _count(is_hit)
        self.lost[games] = hits > 0
        self.safe_left[games] -= _count(is_opened) - hits


def _count(masks: Mask) -> Indices:
    """The true cells of each board. A narrow sum is quicker than `count_nonzero` on an axis."""
    narrow = np.uint16 if masks.shape[1] * masks.shape[2] < 2**16 else np.uint32
    counts: Indices = masks.view(np.uint8).sum(axis=(1, 2), dtype=narrow).astype(np.intp)
    return counts
