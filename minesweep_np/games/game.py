"""One game, with undo."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from .. import migrations
from ..base.aliases import Cells, Indices, Mask
from ..base.cells import EXPLODED, FLAG, HIDDEN, MINE, is_covered
from ..base.inputs.arrays import check_single
from ..base.inputs.boards import check_board, to_cells
from ..base.inputs.clicks import check_click, check_mask
from ..base.inputs.options import check_rng
from ..boards.generation import Rule, Seed
from ..boards.levels import Level, LevelLike
from ..display.picture import show
from ..views import fully_revealed, solution_and_view
from . import records
from .basics import Status, as_played_board, playable_level, read_only, with_mines_shown
from .dealing import INSIDE, Dealer, Minefield, framed, from_frame, in_frame, square_offsets
from .records import Move, Record


class State(NamedTuple):
    """All but the view. It never changes, so copies of a game share it, and its whole past."""

    field: Minefield | None
    """None until the mines are laid."""
    safe_left: int
    flags: int = 0
    lost: bool = False
    moves: int = 0
    last: Entry | None = None


class Entry(NamedTuple):
    """A move as it was asked for, and what undoes it. Cells are indices into the framed view."""

    action: str
    asked: Indices | int
    changed: Indices | int
    before: Cells | int
    state: State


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
        self._set_up(playable_level(level, rule), rule, Dealer(check_rng(rng)))

    def _set_up(
        self, level: Level, rule: Rule, dealer: Dealer | None, board: Cells | None = None
    ) -> None:
        """Start on a given board, or on one that the `dealer` has still to lay."""
        self._level, self._rule, self._dealer = level, rule, dealer
        self._watchers: list[Callable[[Game], object]] = []
        self._view, self._state = _start(level, board)
        self._told: tuple[State, tuple[Move, ...]] = self._state, ()  # the last `history` read

    @classmethod
    def from_mines(cls, board: ArrayLike, *, rule: Rule = "none") -> Self:
        """Play a given board or bool mine mask, keeping what it already shows.

        `rule` says what protected its first click, for `review`. It moves no mine.
        """
        cells = to_cells(check_board(board))
        check_single(cells.shape, "board")
        level = playable_level((*cells.shape, int(np.count_nonzero(cells == MINE))), rule)
        game = object.__new__(cls)
        game._set_up(level, rule, None, cells)
        return game

    @property
    def level(self) -> Level:
        return self._level

    @property
    def rule(self) -> Rule:
        """What protects the first click."""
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
        return self._state.last is not None

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves that changed anything, as they were made, so that they can be played again."""
        (told, moves), state, new = self._told, self._state, []
        while state.last is not told.last:  # back to the past that they share
            if state.last and state.moves > told.moves:
                new.append(records.to_move(*self._asked(state.last), self._level.cols))
                state = state.last.state
            elif told.last:
                told = told.last.state
        self._told = self._state, moves[: state.moves] + tuple(reversed(new))
        return self._told[1]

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
        cell, state = self._cell(row, col), self._state
        field, safe_left, flags, lost, moves, _ = state
        if self._view.item(cell) != HIDDEN or lost or not safe_left:
            return 0
        if field and (number := field.solution.item(cell)) > 0:  # most clicks
            entry = Entry("reveal", cell, cell, HIDDEN, state)
            self._change(cell, number, State(field, safe_left - 1, flags, False, moves + 1, entry))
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
            after, more = (FLAG, 1) if before == HIDDEN else (HIDDEN, -1)
            entry = Entry("flag", cell, cell, before, state)
            state = state._replace(flags=state.flags + more, moves=state.moves + 1, last=entry)
            self._change(cell, after, state)

    def undo(self) -> bool:
        """Take back the last move that changed anything; return False if there is none.

        If that laid the mines, they wait for a first click again: the same one lays the same.
        """
        if last := self._state.last:
            self._change(last.changed, last.before, last.state)
        return last is not None

    def reset(self) -> None:
        """Deal a new board or, after `from_mines`, go back to the given one."""
        view, state = _start(self._level, None if self._dealer else self._first_board())
        self._change(slice(None), view, state, self._dealer and Dealer(self._dealer.stream))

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
        return records.to_json(self._record())

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Resume a game from `to_dict`. Anything inconsistent, or newer, is a `FormatError`."""
        game = object.__new__(cls)
        game._resume(records.from_data(data))
        return game

    def __getstate__(self) -> dict[str, Any]:
        return records.to_data(self._record())

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._resume(records.from_data(migrations.pickled_game(state)))

    def __copy__(self) -> Self:
        """An independent game."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _view=self._view.copy(), _watchers=[])
        twin._dealer = self._dealer and self._dealer.apart()
        return twin

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Whatever shares this game's generator, if it is copied along, shares the copy's."""
        twin = copy.copy(self)
        if self._dealer:
            twin._dealer = self._dealer._replace(stream=copy.deepcopy(self._dealer.stream, memo))
        return twin

    def _entries(self) -> Iterator[Entry]:
        """From the last move to the first."""
        entry = self._state.last
        while entry:
            yield entry
            entry = entry.state.last

    def _asked(self, entry: Entry) -> tuple[str, list[int]]:
        if isinstance(entry.asked, int):
            return entry.action, [from_frame(entry.asked, self._level.cols)]
        return entry.action, from_frame(entry.asked, self._level.cols).tolist()

    def _first_board(self) -> Cells | None:
        view, field = self._view.copy(), self._state.field
        for entry in self._entries():
            view[entry.changed] = entry.before
        shown = view.reshape(self._level.rows + 2, -1)[INSIDE]
        return as_played_board(shown, field.solution[INSIDE]) if field else None

    def _record(self) -> Record:
        moves = moves_of(self)
        ending = self.view, self.status.name.lower()
        return Record(self._level, self._rule, self._dealer, self._first_board(), moves, *ending)

    def _resume(self, record: Record) -> None:
        """Play the record's moves again, which is what checks it."""
        level, rule, dealer, start, moves, view, status = record
        self._set_up(level, rule, dealer, start)
        field = self._state.field
        if start is not None and dealer and dealer.laid_by:
            if same_dealer := records.dealer_of_start(record):  # so an undo takes them back
                self._dealer = same_dealer
                self._state = self._state._replace(field=None)
            else:
                self._dealer = Dealer(dealer.stream)
        for index, (action, cells) in enumerate(moves):
            asked = in_frame(np.array(cells), level.cols)
            if action == "flag" or (action in ("reveal", "chord") and self._state.field):
                getattr(self, action)(*divmod(cells[0], level.cols))
            elif field and action != "chord" and len(clicks := self._playable(asked)):
                self._open(field, action, asked, clicks)
            last = self._state.last
            if (
                not last
                or self._state.moves <= index
                or (action == records.CHANGED and not np.array_equal(np.sort(last.changed), asked))
            ):
                raise records.unsound(f"move {index} cannot be played as it is written")
        if self.status.name.lower() != status or not np.array_equal(self.view, view):
            raise records.unsound('the moves do not lead to this "view" and "status"')

    def _change(
        self,
        cells: Indices | int | slice,
        values: Cells | int,
        state: State,
        dealer: Dealer | None = None,
    ) -> None:
        """Every move, undo and reset: all of it or, if a watcher raises or after Ctrl-C, none."""
        shown = self._view[cells].copy() if isinstance(cells, slice) else self._view[cells]
        before = shown, self._state, self._dealer
        try:
            self._view[cells], self._state, self._dealer = values, state, dealer or self._dealer
            self._announce()
        except BaseException:
            self._view[cells], self._state, self._dealer = before
            self._announce()
            raise

    def _announce(self) -> None:
        for watcher in self._watchers:
            watcher(self)

    def _playable(self, clicks: Indices) -> Indices:
        return clicks[self._view[clicks] == HIDDEN] if self.status is Status.PLAYING else clicks[:0]

    def _click(self, action: str, asked: Indices | int, clicks: Indices) -> int:
        if not len(clicks := self._playable(clicks)):
            return 0
        if self._state.field:
            return self._open(self._state.field, action, asked, clicks)

        def play(mines: Mask, dealer: Dealer) -> int:
            return self._open(Minefield(fully_revealed(mines)), action, asked, clicks, dealer)

        assert self._dealer
        first = divmod(from_frame(clicks.item(0), self._level.cols), self._level.cols)
        return self._dealer.lay(self._level, self._rule, first, play)

    def _open(
        self,
        field: Minefield,
        action: str,
        asked: Indices | int,
        clicks: Indices,
        dealer: Dealer | None = None,
    ) -> int:
        cells = field.opened_by(clicks)
        cells = cells[is_covered(self._view[cells])]
        before, shown = self._view[cells], field.solution.ravel()[cells]
        shown[hit := shown == MINE] = EXPLODED
        hits, cleared_flags = int(np.count_nonzero(hit)), int(np.count_nonzero(before))
        opened, (_, safe_left, flags, _, moves, _) = len(cells) - hits, self._state
        entry = Entry(action, asked, cells, before, self._state)
        after = State(field, safe_left - opened, flags - cleared_flags, hits > 0, moves + 1, entry)
        self._change(cells, shown, after, dealer)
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


def awaits_mines(game: Game) -> bool:
    """Whether the next click will lay the mines."""
    return game._state.field is None


def moves_of(game: Game) -> list[tuple[str, list[int]]]:
    """The moves as a `Record` has them. Unlike `history`, they show where a click was not kept."""
    return [game._asked(entry) for entry in game._entries()][::-1]


def _start(level: Level, board: Cells | None) -> tuple[Cells, State]:
    """The flat, framed view and the state before any move."""
    safe = level.rows * level.cols - level.mines
    if board is None:
        return framed(np.zeros(level[:2], np.int8)).ravel(), State(None, safe)
    solution, view = solution_and_view(board, "board")
    return framed(view).ravel(), State(Minefield(solution), safe - int(np.count_nonzero(view)))
