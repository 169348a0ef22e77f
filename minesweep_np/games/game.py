"""One game, with undo."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ..base.cells import EXPLODED, FLAG, HIDDEN, MINE, Cells, Indices, is_covered
from ..base.inputs.arrays import check_single
from ..base.inputs.boards import check_board, to_cells
from ..base.inputs.clicks import check_click, check_mask
from ..base.inputs.options import check_rng
from ..boards.generation import CLEAR_SIDE, Rule, Seed, random_mines
from ..boards.levels import Level, LevelLike
from ..display.picture import show
from ..formats.faults import Fault, in_file
from ..solutions import fully_revealed, solution_and_view
from . import records
from .basics import (
    Status,
    as_played_board,
    playable_level,
    read_only,
    rewound_on_error,
    with_mines_shown,
)
from .minefield import INSIDE, Minefield, framed, from_frame, in_frame, square_offsets
from .old_pickles import from_insides
from .records import Move, Record


class State(NamedTuple):
    field: Minefield | None
    """None until the mines are laid."""
    safe_left: int
    flags: int = 0
    lost: bool = False


class Step(NamedTuple):
    """A move as it was asked for, and what undoes it. Cells are indices into the framed view."""

    action: str
    asked: Indices | int
    changed: Indices | int
    before: Cells | int
    state: State
    rng: np.random.Generator | None = None
    """If the move laid the mines, the generator as it was before."""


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

    def __init__(self, level: LevelLike, *, rule: Rule = "safe", rng: Seed = None) -> None:
        self._level, self._rule = playable_level(level, rule), rule
        self._rng: np.random.Generator | None = check_rng(rng)  # None for given mines
        self._watchers: list[Callable[[Game], object]] = []
        self._deal()

    def _deal(self, board: Cells | None = None) -> None:
        """Start on a given board, or on one whose mines are still to be laid."""
        rows, cols, mines = self._level
        field, view = None, np.zeros((rows, cols), np.int8)
        if board is not None:
            solution, view = solution_and_view(board, "board")
            field = Minefield(solution)
        self._view = framed(view).ravel()
        self._state = State(field, safe_left=rows * cols - mines - int(np.count_nonzero(view)))
        self._steps: list[Step] = []

    @classmethod
    def from_mines(cls, board: ArrayLike) -> Self:
        """Play a given board or bool mine mask, keeping what it already shows."""
        cells = to_cells(check_board(board))
        check_single(cells.shape, "board")
        game = cls((*cells.shape, int(np.count_nonzero(cells == MINE))), rule="none")
        game._rng = None
        game._deal(cells)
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
        if self._state.lost:
            return Status.LOST
        return Status.PLAYING if self._state.safe_left else Status.WON

    @property
    def mines_left(self) -> int:
        """Mines less flags."""
        return self._level.mines - self._state.flags

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves that changed anything, as they were made, so that they can be played again."""
        cols = self._level.cols
        return tuple(records.to_move(action, cells, cols) for action, cells in self._moves())

    @property
    def view(self) -> Cells:
        """What the player sees, as a read-only snapshot. Mines show only once the game is lost."""
        view, field = self._visible(), self._state.field
        if field and self._state.lost:
            return read_only(with_mines_shown(view, field.solution[INSIDE]))
        return read_only(view.copy())

    @property
    def board(self) -> Cells:
        """A copy of the board, mines included; all hidden until they are laid."""
        view, field = self._visible(), self._state.field
        return as_played_board(view, field.solution[INSIDE]) if field else np.zeros_like(view)

    def reveal(self, row: SupportsIndex, col: SupportsIndex) -> int:
        """Click a cell, unless it is flagged or revealed. Return the safe cells opened."""
        cell, (field, safe_left, flags, _) = self._cell(row, col), self._state
        if self._view.item(cell) != HIDDEN or self.status is not Status.PLAYING:
            return 0
        if field and (number := field.solution.item(cell)) > 0:  # most clicks
            step = Step("reveal", cell, cell, HIDDEN, self._state)
            self._change(cell, number, State(field, safe_left - 1, flags), step)
            return 1
        return self._click("reveal", cell, np.array([cell]))

    def reveal_cells(self, mask: ArrayLike) -> int:
        """Click every cell of a bool mask at once. The first-click rule protects the first."""
        cells = in_frame(
            np.flatnonzero(check_mask(mask, self._level[:2], "mask")), self._level.cols
        )
        return self._click("reveal_cells", cells, cells)

    def chord(self, row: SupportsIndex, col: SupportsIndex) -> int:
        """On a number with that many flags around it, click its other neighbours."""
        cell = self._cell(row, col)
        near = cell + square_offsets(self._level.cols + 2)
        if 0 < self._view[cell] == np.count_nonzero(self._view[near] == FLAG):
            return self._click("chord", cell, near)
        return 0

    def flag(self, row: SupportsIndex, col: SupportsIndex) -> None:
        """Put a flag on a hidden cell, or take one off."""
        cell, state = self._cell(row, col), self._state
        before = self._view.item(cell)
        if self.status is Status.PLAYING and before in (HIDDEN, FLAG):
            after, flags = (
                (FLAG, state.flags + 1) if before == HIDDEN else (HIDDEN, state.flags - 1)
            )
            step = Step("flag", cell, cell, before, state)
            self._change(cell, after, state._replace(flags=flags), step)

    def undo(self) -> bool:
        """Take back the last move that changed anything; return False if there is none.

        If that laid the mines, they wait for a first click again: the same one lays the same.
        """
        if not self._steps:
            return False
        step = self._steps[-1]
        self._change(step.changed, step.before, step.state, None)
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
        """The whole game as JSON data: its mines or what will lay them, and its history."""
        with in_file("<game>"):
            return records.to_json(self._record())

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Resume a game from `to_dict`. Anything inconsistent, or newer, is a `FormatError`."""
        game = object.__new__(cls)
        with in_file("<game>"):
            game._resume(records.from_data(data))
        return game

    def __getstate__(self) -> dict[str, Any]:
        return records.to_data(self._record())

    def __setstate__(self, state: dict[str, Any]) -> None:
        with in_file("<game>"):
            self._resume(records.from_data(state) if "version" in state else from_insides(state))

    def __copy__(self) -> Self:
        """An independent game. Past moves and the minefield never change, so they are shared."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _view=self._view.copy(), _steps=self._steps.copy())
        twin._watchers = []
        if not self._state.field:
            twin._rng = copy.deepcopy(self._rng)
        return twin

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = copy.copy(self)
        twin._rng = copy.deepcopy(self._rng, memo)
        return twin

    def _moves(self) -> list[tuple[str, Indices]]:
        cols = self._level.cols
        return [(step.action, from_frame(np.atleast_1d(step.asked), cols)) for step in self._steps]

    def _record(self) -> Record:
        first, field = self._view.copy(), self._state.field
        for step in reversed(self._steps):
            first[step.changed] = step.before
        shown = first.reshape(self._level.rows + 2, -1)[INSIDE]
        start = as_played_board(shown, field.solution[INSIDE]) if field else None
        laid_by = next((step.rng for step in self._steps if step.rng), None)
        ending = self.view, self.status.name.lower()
        return Record(self._level, self._rule, self._rng, laid_by, start, self._moves(), *ending)

    def _resume(self, record: Record) -> None:
        """Play the record's moves again, which is what checks it."""
        self._level, self._rule, self._rng = record.level, record.rule, record.rng
        self._watchers = []
        self._deal(record.start)
        field = self._state.field
        if record.laid_by:  # the mines come with the first click, and go with its undo
            self._state = self._state._replace(field=None)
        for index, (action, cells) in enumerate(record.moves):
            asked = in_frame(cells, record.level.cols)
            if action == "flag" or (action in ("reveal", "chord") and self._state.field):
                getattr(self, action)(*divmod(int(cells[0]), record.level.cols))
            elif field and action != "chord" and len(clicks := self._playable(asked)):
                laid_by = None if self._state.field else record.laid_by
                if laid_by and not field.is_clear(clicks[0], CLEAR_SIDE[record.rule]):
                    raise Fault(f"move {index} is a first click that breaks the rule")
                self._open(field, action, asked, clicks, laid_by)
            if len(self._steps) <= index or (
                action == records.CHANGED
                and not np.array_equal(np.sort(self._steps[-1].changed), asked)
            ):
                raise Fault(f"move {index} cannot be played as it is written")
        if field is not self._state.field:
            raise Fault('there is a "laid_by", but no move that lays the mines')
        if self.status.name.lower() != record.status or not np.array_equal(self.view, record.view):
            raise Fault('the moves do not lead to this "view" and "status"')

    def _change(
        self, cells: Indices | int, values: Cells | int, state: State, step: Step | None
    ) -> None:
        """Make a `step`, or unmake the last one: all of it or, after Ctrl-C, none of it."""
        steps, before = self._steps, (self._view[cells], self._state, self._rng)
        kept = len(steps) - (not step)
        dropped = steps[kept:]
        try:
            if dropped and dropped[0].rng:  # a copy, since a caller may have other uses for theirs
                self._rng = copy.deepcopy(dropped[0].rng)
            self._view[cells], self._state, steps[kept:] = values, state, [step] if step else []
            self._announce()
        except BaseException:
            (self._view[cells], self._state, self._rng), steps[kept:] = before, dropped
            self._announce()
            raise

    def _announce(self) -> None:
        for watcher in self._watchers:
            watcher(self)

    def _playable(self, clicks: Indices) -> Indices:
        playable: Indices = clicks[(self._view[clicks] == HIDDEN) & (self.status is Status.PLAYING)]
        return playable

    def _click(self, action: str, asked: Indices | int, clicks: Indices) -> int:
        if not len(clicks := self._playable(clicks)):
            return 0
        if self._state.field:
            return self._open(self._state.field, action, asked, clicks)
        rng, laid_by = self._rng, copy.deepcopy(self._rng)
        first = divmod(int(from_frame(clicks[0], self._level.cols)), self._level.cols)
        with rewound_on_error(rng):
            try:
                mines = random_mines(self._level, first_click=first, rule=self._rule, rng=rng)
                return self._open(Minefield(fully_revealed(mines)), action, asked, clicks, laid_by)
            except BaseException:
                if self._state.field:
                    self.undo()
                self._rng = rng
                raise

    def _open(
        self,
        field: Minefield,
        action: str,
        asked: Indices | int,
        clicks: Indices,
        laid_by: np.random.Generator | None = None,
    ) -> int:
        cells = field.opened_by(clicks)
        cells = cells[is_covered(self._view[cells])]
        before, shown = self._view[cells], field.solution.ravel()[cells]
        shown[hit := shown == MINE] = EXPLODED
        hits, cleared_flags = int(np.count_nonzero(hit)), int(np.count_nonzero(before))
        opened, (_, safe_left, flags, _) = len(cells) - hits, self._state
        after = State(field, safe_left - opened, flags - cleared_flags, hits > 0)
        self._change(cells, shown, after, Step(action, asked, cells, before, self._state, laid_by))
        return opened

    def _cell(self, row: SupportsIndex, col: SupportsIndex) -> int:
        row, col = check_click(self._level[:2], row, col)
        return in_frame(row * self._level.cols + col, self._level.cols)

    def _visible(self) -> Cells:
        return self._view.reshape(self._level.rows + 2, -1)[INSIDE]

    def _summary(self) -> str:
        rows, cols, _ = self._level
        return f"{rows}x{cols}, {self.status.name.lower()}, mines left: {self.mines_left}"

    def __repr__(self) -> str:
        return f"<Game {self._summary()}>\n{show(self)!r}"

    def _repr_svg_(self) -> str:
        return show(self, caption=self._summary())._repr_svg_()
