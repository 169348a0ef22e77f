"""One game, with undo."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, Self, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..base.cells import EXPLODED, FLAG, HIDDEN, MINE, Cells, Indices
from ..base.inputs.arrays import check_single
from ..base.inputs.clicks import check_click, check_mask
from ..boards.generation import Rule, Seed, random_mines
from ..boards.levels import Level, LevelLike
from ..display.picture import show
from ..formats.faults import Fault, in_file
from ..positions import check_position, fully_revealed
from .minefield import Minefield, framed, square_offsets
from .records import Record, from_data, to_data
from .rules import (
    Status,
    as_played_board,
    is_covered,
    playable_level,
    read_only,
    rewound_on_error,
    with_mines_shown,
)

INSIDE = np.s_[1:-1, 1:-1]

Place = TypeVar("Place", int, Indices)


class Tally(NamedTuple):
    safe_left: int
    flags: int = 0
    lost: bool = False


class Move(NamedTuple):
    """What undo needs: the cells that a move changed, what they held, and the tally before."""

    cells: Indices | int
    before: Cells | int
    tally: Tally


class Game:
    """A game of Minesweeper. Its mines are laid at the first reveal.

    A finished game ignores moves, and a move that raises changes nothing. Games can be copied
    and pickled, and `to_dict` saves one as JSON.

    Parameters
    ----------
    level, rule, rng
        As in `random_mines`.

    Examples
    --------
    >>> game = Game.from_mines([[0, 0, -1, 0]])
    >>> game.reveal(0, 0)
    2
    >>> game.flag(0, 2)
    >>> game
    <Game 1x4, playing, mines left: 0>
    _1F.
    >>> game.reveal(0, 3), game.status
    (1, <Status.WON: 1>)
    """

    _first_click: tuple[int, int] | None = None  # for hints. Saved games do not keep it

    def __init__(self, level: LevelLike, *, rule: Rule = "safe", rng: Seed = None) -> None:
        self._level, self._rule = playable_level(level, rule), rule
        self._rng: np.random.Generator | None = np.random.default_rng(rng)  # None for given mines
        self._square = square_offsets(self._level.cols + 2)
        self._watchers: list[Callable[[Game], object]] = []
        self._deal()

    def _deal(self) -> None:
        rows, cols, mines = self._level
        self._field: Minefield | None = None
        self._first_click = None
        self._view = framed(np.zeros((rows, cols), np.int8)).ravel()
        self._tally = Tally(safe_left=rows * cols - mines)
        self._moves: list[Move] = []

    @classmethod
    def from_mines(cls, board: ArrayLike) -> Self:
        """Play a given board or bool mine mask, keeping what it already shows."""
        solution, view = check_position(board, "board")
        check_single(view.shape, "board")
        game = cls((*view.shape, int(np.sum(solution == MINE))), rule="none")
        game._field, game._rng, game._view = Minefield(solution), None, framed(view).ravel()
        game._tally = Tally(game._tally.safe_left - int(np.count_nonzero(view)))
        return game

    @property
    def level(self) -> Level:
        return self._level

    @property
    def rule(self) -> Rule:
        """What protects the first click: "none" after `from_mines`."""
        return self._rule

    @property
    def status(self) -> Status:
        if self._tally.lost:
            return Status.LOST
        return Status.PLAYING if self._tally.safe_left else Status.WON

    @property
    def mines_left(self) -> int:
        """Mines less flags."""
        return self._level.mines - self._tally.flags

    @property
    def can_undo(self) -> bool:
        return bool(self._moves)

    @property
    def view(self) -> Cells:
        """What the player sees, as a read-only snapshot. Mines show only once the game is lost."""
        view = self._visible()
        if self._field and self._tally.lost:
            return read_only(with_mines_shown(view, self._field.solution[INSIDE]))
        return read_only(view.copy())

    @property
    def board(self) -> Cells:
        """A copy of the board, mines included; all hidden until they are laid."""
        view = self._visible()
        if not self._field:
            return np.zeros_like(view)
        return as_played_board(view, self._field.solution[INSIDE])

    def reveal(self, row: SupportsIndex, col: SupportsIndex) -> int:
        """Click a cell, unless it is flagged or revealed. Return the safe cells opened."""
        cell = self._cell(row, col)
        if self._view.item(cell) != HIDDEN or self.status is not Status.PLAYING:
            return 0
        if self._field and (number := self._field.solution.item(cell)) > 0:  # most clicks
            safe_left, flags, _ = self._tally
            self._change(cell, number, Tally(safe_left - 1, flags))
            return 1
        return self._click(np.array([cell]))

    def reveal_cells(self, mask: ArrayLike) -> int:
        """Click every cell of a bool mask at once. The first-click rule protects the first."""
        rows, cols = check_mask(mask, self._level[:2], "mask").nonzero()
        return self._click(self._framed(rows, cols))

    def chord(self, row: SupportsIndex, col: SupportsIndex) -> int:
        """On a number with that many flags around it, click its other neighbours."""
        cell = self._cell(row, col)
        near = cell + self._square
        if 0 < self._view[cell] == np.count_nonzero(self._view[near] == FLAG):
            return self._click(near)
        return 0

    def flag(self, row: SupportsIndex, col: SupportsIndex) -> None:
        """Put a flag on a hidden cell, or take one off."""
        cell = self._cell(row, col)
        before = self._view.item(cell)
        if self.status is Status.PLAYING and before in (HIDDEN, FLAG):
            after, more_flags = (FLAG, 1) if before == HIDDEN else (HIDDEN, -1)
            self._change(cell, after, self._tally._replace(flags=self._tally.flags + more_flags))

    def undo(self) -> bool:
        """Take back the last move that changed anything; return False if there is none."""
        if not self._moves:
            return False
        self._change(*self._moves[-1], record=False)
        return True

    def reset(self) -> None:
        """Deal a new board or, after `from_mines`, go back to the given one."""
        fresh = copy.copy(self)
        if self._rng:
            fresh._deal()
        while fresh.undo():
            pass
        vars(self).update(vars(fresh), _watchers=self._watchers, _rng=self._rng)
        self._announce()

    def watch(self, watcher: Callable[[Game], object]) -> Callable[[], None]:
        """Call `watcher(game)` after every change. Return a function that stops the calls.

        Copies and pickles are not watched. If a watcher raises, the move is taken back.
        """
        self._watchers.append(call := partial(watcher))  # its own identity, even if given twice

        def unwatch() -> None:
            self._watchers = [other for other in self._watchers if other is not call]

        return unwatch

    def to_dict(self) -> dict[str, Any]:
        """The whole game as JSON data: mines or what will lay them, flags, outcome and undo."""
        past, moves = copy.copy(self), []
        while past._moves:
            cells = np.atleast_1d(past._moves[-1].cells)
            rows, cols = self._unframed(np.sort(cells))
            kind = "flag" if is_covered(past._view[cells]).all() else "reveal"
            moves.append((kind, (rows * self._level.cols + cols).tolist()))
            past.undo()
        start, status = past.board if self._field else None, self.status.name.lower()
        with in_file("<game>"):
            return to_data(
                Record(self._level, self._rule, self._rng, start, moves[::-1], self.view, status)
            )

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Resume a game from `to_dict`. Anything inconsistent, or newer, is a `FormatError`."""
        with in_file("<game>"):
            try:
                return cls._replay(from_data(data))
            except (TypeError, ValueError) as error:
                raise Fault(str(error)) from None

    @classmethod
    def _replay(cls, record: Record) -> Self:
        game = cls(record.level, rule=record.rule, rng=record.rng)
        if record.start is not None:
            laid = cls.from_mines(record.start)
            if laid.level != game.level or (record.rng and laid.view.any()):
                raise Fault('"start" is not a start for this level')
            game._field, game._view, game._tally = laid._field, laid._view, laid._tally
            game._rng = record.rng
        elif not record.rng:
            raise Fault('there is neither a "start" nor an "rng" to lay one')
        for index, (kind, cells) in enumerate(record.moves):
            rows, cols = np.divmod(np.unique(cells), record.level.cols)
            inside = game._framed(rows, cols)
            if kind == "flag":
                game.flag(rows[0], cols[0])
            elif game._field:
                game._click(inside)
            if len(game._moves) <= index or not np.array_equal(
                np.sort(game._moves[-1].cells, axis=None), inside
            ):
                raise Fault(f"move {index} cannot be played as it is written")
        if game.status.name.lower() != record.status or not np.array_equal(game.view, record.view):
            raise Fault('the moves do not lead to this "view" and "status"')
        return game

    def _change(
        self, cells: Indices | int, values: Cells | int, tally: Tally, *, record: bool = True
    ) -> None:
        """Make a move, or unmake the last one: all of it or, after Ctrl-C, none of it."""
        moves, undo = self._moves, Move(cells, self._view[cells], self._tally)
        kept = len(moves) - (not record)
        dropped = moves[kept:]
        try:
            self._view[cells], self._tally, moves[kept:] = values, tally, [undo] * record
            self._announce()
        except BaseException:
            self._view[cells], self._tally, moves[kept:] = undo.before, undo.tally, dropped
            self._announce()
            raise

    def _announce(self) -> None:
        for watcher in self._watchers:
            watcher(self)

    def _click(self, cells: Indices) -> int:
        cells = cells[self._view[cells] == HIDDEN]
        if not len(cells) or self.status is not Status.PLAYING:
            return 0
        if self._field:
            return self._open(self._field, cells)
        moves = len(self._moves)
        with rewound_on_error(self._rng):
            try:
                return self._open(self._lay_mines(int(cells[0])), cells)
            except BaseException:
                if len(self._moves) > moves:
                    self.undo()
                self._field = None
                raise

    def _open(self, field: Minefield, clicks: Indices) -> int:
        cells = field.opened_by(clicks)
        cells = cells[is_covered(self._view[cells])]
        shown = field.solution.ravel()[cells]
        shown[hit := shown == MINE] = EXPLODED
        hits, cleared_flags = int(np.count_nonzero(hit)), int(np.count_nonzero(self._view[cells]))
        opened, (safe_left, flags, _) = len(cells) - hits, self._tally
        self._change(cells, shown, Tally(safe_left - opened, flags - cleared_flags, hits > 0))
        return opened

    def _lay_mines(self, cell: int) -> Minefield:
        click = self._unframed(cell)
        mines = random_mines(self._level, first_click=click, rule=self._rule, rng=self._rng)
        self._field, self._first_click = Minefield(fully_revealed(mines)), click
        return self._field

    def _cell(self, row: SupportsIndex, col: SupportsIndex) -> int:
        row, col = check_click(self._level[:2], row, col)
        return self._framed(row, col)

    def _framed(self, row: Place, col: Place) -> Place:
        """A cell's flat index in the board inside its frame."""
        return (row + 1) * (self._level.cols + 2) + col + 1

    def _unframed(self, cell: Place) -> tuple[Place, Place]:
        return divmod(cell - self._level.cols - 3, self._level.cols + 2)

    def _visible(self) -> Cells:
        return self._view.reshape(self._level.rows + 2, -1)[INSIDE]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_watchers": []}

    def __copy__(self) -> Self:
        """An independent game. Past moves and the minefield never change, so they are shared."""
        twin = object.__new__(type(self))
        vars(twin).update(self.__getstate__(), _view=self._view.copy(), _moves=self._moves.copy())
        if not self._field:
            twin._rng = copy.deepcopy(self._rng)
        return twin

    def _summary(self) -> str:
        rows, cols, _ = self._level
        return f"{rows}x{cols}, {self.status.name.lower()}, mines left: {self.mines_left}"

    def __repr__(self) -> str:
        return f"<Game {self._summary()}>\n{show(self)!r}"

    def _repr_svg_(self) -> str:
        return show(self, caption=self._summary())._repr_svg_()
