"""The rules for a stack of games, in array operations. Arguments are already checked.

`games` is always an array of distinct indices into the stack.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..base.cells import (
    BLANK,
    EXPLODED,
    FLAG,
    HIDDEN,
    MINE,
    SQUARE_OFFSETS,
    Cells,
    Indices,
    Mask,
    Shape,
    is_covered,
)
from ..boards.generation import Rule, random_mines
from ..boards.levels import Level
from ..kernels.packed import spread
from ..solutions import fully_revealed
from .basics import Status, as_played_board, with_mines_shown


class BatchEngine:
    def __init__(self, shape: Shape, mines: int, rule: Rule) -> None:
        size, rows, cols = shape
        self.level, self.rule = Level(rows, cols, mines), rule
        self.visible = np.zeros(shape, np.int8)  # the view, before a loss shows the mines
        self.solution = np.zeros(shape, np.int8)  # all hidden until the mines are laid
        self.mines = np.full(size, mines)
        self.safe_left = np.full(size, rows * cols - mines)
        self.laid, self.lost = np.zeros((2, size), bool)

    def deal(self, games: Indices) -> None:
        """Start afresh; the mines wait for the first reveal."""
        rows, cols, mines = self.level
        self.visible[games] = self.solution[games] = HIDDEN
        self.mines[games], self.safe_left[games] = mines, rows * cols - mines
        self.laid[games] = self.lost[games] = False

    def set_up(self, games: Indices, solution: Cells, visible: Cells) -> None:
        """Start from given positions."""
        self.solution[games], self.visible[games] = solution, visible
        self.mines[games] = _count(solution == MINE)
        self.safe_left[games] = _count(visible == HIDDEN) - self.mines[games]
        self.laid[games], self.lost[games] = True, False

    @contextmanager
    def restored_on_error(self) -> Iterator[None]:
        """Take back a reveal that raises, as after Ctrl-C."""
        before = self.visible.copy(), self.safe_left.copy(), self.laid.copy(), self.lost.copy()
        try:
            yield
        except BaseException:
            self.visible, self.safe_left, self.laid, self.lost = before
            self.solution[~self.laid] = HIDDEN
            raise

    def won(self) -> Mask:
        won: Mask = (self.safe_left == 0) & ~self.lost
        return won

    def status(self) -> Cells:
        return np.select([self.lost, self.won()], [Status.LOST, Status.WON]).astype(np.int8)

    def mines_left(self) -> Indices:
        left: Indices = self.mines - _count(self.visible == FLAG)
        return left

    def playing(self, where: Mask) -> Indices:
        return (where & (self.safe_left > 0) & ~self.lost).nonzero()[0]

    def view(self) -> Cells:
        view = self.visible.copy()
        view[self.lost] = with_mines_shown(view[self.lost], self.solution[self.lost])
        return view

    def board(self) -> Cells:
        return as_played_board(self.visible, self.solution)

    def reveal(
        self, games: Indices, rows: Indices, cols: Indices, rng: np.random.Generator
    ) -> None:
        """Most clicks change one cell; only those on a zero flood."""
        free = self.visible[games, rows, cols] == HIDDEN
        games, rows, cols = games[free], rows[free], cols[free]
        self._lay_mines(games, rows, cols, rng)
        shown = self.solution[games, rows, cols]
        hit, zero = shown == MINE, shown == BLANK
        self.visible[games, rows, cols] = np.where(hit, EXPLODED, shown)
        self.lost[games] = hit
        self.safe_left[games] -= ~hit
        if zero.any():
            games = games[zero]
            clicks = np.zeros((len(games), *self.level[:2]), bool)
            clicks[np.arange(len(games)), rows[zero], cols[zero]] = True
            self._open(games, clicks)

    def reveal_cells(self, games: Indices, clicks: Mask, rng: np.random.Generator) -> None:
        clicks = clicks & (self.visible[games] == HIDDEN)
        if (any_click := clicks.any(axis=(1, 2))).any():
            games, clicks = games[any_click], clicks[any_click]
            first = clicks.reshape(len(games), -1).argmax(axis=1)
            self._lay_mines(games, first // self.level.cols, first % self.level.cols, rng)
            self._open(games, clicks)

    def chord(self, games: Indices, rows: Indices, cols: Indices) -> None:
        near_rows, near_cols = rows[:, None] + SQUARE_OFFSETS[0], cols[:, None] + SQUARE_OFFSETS[1]
        # Clipping repeats cells of the same square, which must not count twice.
        near = near_rows.clip(0, self.level.rows - 1), near_cols.clip(0, self.level.cols - 1)
        on_board = (near[0] == near_rows) & (near[1] == near_cols)
        around = self.visible[games[:, None], *near]
        number = self.visible[games, rows, cols]
        ready = (number > 0) & (number == ((around == FLAG) & on_board).sum(axis=1))
        if count := np.count_nonzero(ready):
            clicks = np.zeros((count, *self.level[:2]), bool)
            clicks[np.arange(count)[:, None], near[0][ready], near[1][ready]] = (
                around[ready] == HIDDEN
            )
            self._open(games[ready], clicks)

    def flag(self, games: Indices, rows: Indices, cols: Indices) -> None:
        before = self.visible[games, rows, cols]
        self.visible[games, rows, cols] = np.where(is_covered(before), FLAG - before, before)

    def _lay_mines(
        self, games: Indices, rows: Indices, cols: Indices, rng: np.random.Generator
    ) -> None:
        if (fresh := ~self.laid[games]).any():
            click = rows[fresh], cols[fresh]
            mines = random_mines(self.level, first_click=click, rule=self.rule, rng=rng)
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
