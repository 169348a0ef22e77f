"""One game, with undo."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self, SupportsIndex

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
from ..views import fully_revealed
from . import records
from .basics import Status, as_played_board, playable_level, read_only, with_mines_shown
from .dealing import Dealer
from .frames import INSIDE, Minefield, from_frame, in_frame, square_offsets
from .records import Move, Record, SavedMove
from .states import Entry, History, State, entries_backwards, starting_position


class Game:
    """A game of Minesweeper. Its mines are laid at the first reveal.

    A finished game ignores moves, and a move that raises changes nothing. Games can be copied
    and pickled, and `to_dict` saves one as JSON.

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
        self._set_up(playable_level(level, rule), rule, Dealer(check_rng(rng)))

    def _set_up(
        self, level: Level, rule: Rule, dealer: Dealer | None, board: Cells | None = None
    ) -> None:
        """Start on a given board, or on one that the `dealer` has still to lay."""
        self._level, self._rule, self._dealer = level, rule, dealer
        self._watchers: list[Callable[[Game], object]] = []
        self._view, self._state = starting_position(level, board)
        self._history = History(self._state)

    @classmethod
    def from_mines(cls, board: ArrayLike, *, rule: Rule = "none") -> Self:
        """Play a given board, keeping what it already shows.

        Parameters
        ----------
        board : array_like
            A board or a bool mine mask. A number that contradicts the mines is a `BoardError`.
        rule : str
            What protected the first click, so that `review` calls that no guess. It moves no mine.

        Returns
        -------
        Game
        """
        cells = to_cells(check_board(board))
        check_single(cells.shape, "board")
        level = playable_level((*cells.shape, int(np.count_nonzero(cells == MINE))), rule)
        game = object.__new__(cls)
        game._set_up(level, rule, None, cells)
        return game

    @property
    def level(self) -> Level:
        """The rows, the columns and the mines."""
        return self._level

    @property
    def rule(self) -> Rule:
        """What protects the first click."""
        return self._rule

    @property
    def status(self) -> Status:
        """Whether the game is playing, won or lost."""
        if self._state.lost:
            return Status.LOST
        return Status.PLAYING if self._state.safe_left else Status.WON

    @property
    def mines_left(self) -> int:
        """Mines less flags."""
        return self._level.mines - self._state.flags

    @property
    def can_undo(self) -> bool:
        """Whether there is a move to take back."""
        return self._state.last is not None

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves that changed anything, as they were made, so that they can be played again."""
        self._history = self._history.brought_to(self._state, self._level.cols)
        return self._history.moves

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
        """Click a cell, unless it is flagged or revealed. Return how many safe cells it opens.

        An opening clears the wrong flags inside it.
        """
        cell = self._cell(row, col)
        state = self._state
        field, safe_left, flags, lost, moves, _ = state
        if self._view.item(cell) != HIDDEN or lost or not safe_left:
            return 0
        # Most clicks are on a number, and need no array.
        if field and (number := field.solution.item(cell)) > 0:
            entry = Entry("reveal", cell, cell, HIDDEN, state)
            self._change(cell, number, State(field, safe_left - 1, flags, False, moves + 1, entry))
            return 1
        return self._click("reveal", cell, np.array([cell]))

    def reveal_cells(self, mask: ArrayLike) -> int:
        """Click every cell of a bool mask, as one move. Return how many safe cells it opens.

        If the mines are not laid yet, the rule protects only the mask's first cell, in reading
        order. A move that hits a mine loses, though it still opens its other cells.
        """
        clicks = check_mask(mask, self._level[:2], "mask")
        cells = in_frame(np.flatnonzero(clicks), self._level.cols)
        return self._click("reveal_cells", cells, cells)

    def chord(self, row: SupportsIndex, col: SupportsIndex) -> int:
        """On a number with that many flags around it, click its other neighbours.

        It loses if a flag is wrong. Return how many safe cells it opens.
        """
        cell = self._cell(row, col)
        square = cell + square_offsets(self._level.cols + 2)
        number = self._view[cell]
        if number > 0 and number == np.count_nonzero(self._view[square] == FLAG):
            return self._click("chord", cell, square)
        return 0

    def flag(self, row: SupportsIndex, col: SupportsIndex) -> None:
        """Put a flag on a hidden cell, or take one off."""
        cell = self._cell(row, col)
        state, before = self._state, self._view.item(cell)
        if self.status is not Status.PLAYING or before not in (HIDDEN, FLAG):
            return
        after = FLAG if before == HIDDEN else HIDDEN
        flags = state.flags + 1 if after == FLAG else state.flags - 1
        entry = Entry("flag", cell, cell, before, state)
        self._change(cell, after, state._replace(flags=flags, moves=state.moves + 1, last=entry))

    def undo(self) -> bool:
        """Take back the last move that changed anything; return False if there is none.

        If that move laid the mines, they wait for a first click again. The same click lays the
        same board, and any other lays a fresh one.
        """
        last = self._state.last
        if last is None:
            return False
        self._change(last.changed, last.cells_before, last.state_before)
        return True

    def reset(self) -> None:
        """Deal a new board or, after `from_mines`, go back to the given one."""
        if self._dealer:
            board, dealer = None, Dealer(self._dealer.stream)
        else:
            board, dealer = self._first_board(), None
        view, state = starting_position(self._level, board)
        self._change(slice(None), view, state, dealer)

    def watch(self, watcher: Callable[[Game], object]) -> Callable[[], None]:
        """Call `watcher(game)` after every change. Return a function that stops the calls.

        Copies and pickles are not watched. If a watcher raises, the move is taken back.
        """
        call = partial(watcher)  # which has an identity of its own, even if a watcher comes twice
        self._watchers.append(call)

        def unwatch() -> None:
            self._watchers = [kept for kept in self._watchers if kept is not call]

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

    def _first_board(self) -> Cells | None:
        """The board before any move; None if its mines are not laid."""
        field = self._state.field
        if field is None:
            return None
        view = self._view.copy()
        for entry in entries_backwards(self._state):
            view[entry.changed] = entry.cells_before
        return as_played_board(view.reshape(field.solution.shape)[INSIDE], field.solution[INSIDE])

    def _record(self) -> Record:
        return Record(
            level=self._level,
            rule=self._rule,
            dealer=self._dealer,
            start=self._first_board(),
            moves=moves_of(self),
            view=self.view,
            status=self.status.name.lower(),
        )

    def _resume(self, record: Record) -> None:
        """Play the record's moves again, which is what checks it."""
        self._set_up(record.level, record.rule, record.dealer, record.start)
        field = self._state.field
        if field and record.dealer and record.dealer.laid_by:
            if dealer := records.dealer_of_start(record):
                self._dealer = dealer
                self._state = self._state._replace(field=None)  # so that an undo takes them back
            else:
                self._dealer = Dealer(record.dealer.stream)
        for index, (action, cells) in enumerate(record.moves):
            if not self._play_saved(action, cells, field):
                raise records.unsound(f"move {index} cannot be played as it is written")
        if self.status.name.lower() != record.status or not np.array_equal(self.view, record.view):
            raise records.unsound('the moves do not lead to this "view" and "status"')

    def _play_saved(self, action: str, cells: list[int], field: Minefield | None) -> bool:
        """Make a move on the saved mines, and never on new ones. Return whether it is as saved."""
        last_before = self._state.last
        asked = in_frame(np.array(cells), self._level.cols)
        are_mines_laid = self._state.field is not None
        if action == "flag" or (action in ("reveal", "chord") and are_mines_laid):
            getattr(self, action)(*divmod(cells[0], self._level.cols))
        elif field and action != "chord" and len(clicks := self._playable(asked)):
            self._open(field, action, asked, clicks)
        last = self._state.last
        if last is None or last is last_before:
            return False
        return action != records.CHANGED or np.array_equal(np.sort(last.changed), asked)

    def _change(
        self,
        cells: Indices | int | slice,
        values: Cells | int,
        state: State,
        dealer: Dealer | None = None,
    ) -> None:
        """Every move, undo and reset: all of it or, if a watcher raises or after Ctrl-C, none."""
        old_values = self._view[cells]
        if isinstance(cells, slice):
            old_values = old_values.copy()
        old_state, old_dealer = self._state, self._dealer
        try:
            self._view[cells] = values
            self._state, self._dealer = state, dealer or old_dealer
            self._announce()
        except BaseException:
            self._view[cells] = old_values
            self._state, self._dealer = old_state, old_dealer
            self._announce()
            raise

    def _announce(self) -> None:
        for watcher in self._watchers:
            watcher(self)

    def _playable(self, clicks: Indices) -> Indices:
        return clicks[self._view[clicks] == HIDDEN] if self.status is Status.PLAYING else clicks[:0]

    def _click(self, action: str, asked: Indices | int, clicks: Indices) -> int:
        """Open the hidden cells among the `clicks`, and lay the mines first if need be."""
        clicks = self._playable(clicks)
        if not len(clicks):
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
        """Return how many safe cells the clicks open."""
        cells = field.opened_by(clicks)
        cells = cells[is_covered(self._view[cells])]
        before = self._view[cells]
        shown = field.solution.ravel()[cells]
        is_hit = shown == MINE
        shown[is_hit] = EXPLODED

        state = self._state
        opened = len(cells) - int(np.count_nonzero(is_hit))
        flags = state.flags - int(np.count_nonzero(before))  # what is not HIDDEN is a FLAG
        lost = opened < len(cells)
        entry = Entry(action, asked, cells, before, state)
        after = State(field, state.safe_left - opened, flags, lost, state.moves + 1, entry)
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


def moves_of(game: Game) -> list[SavedMove]:
    """The moves as a `Record` has them. Unlike `history`, they show where a click was not kept."""
    last_first = [entry.as_saved(game.level.cols) for entry in entries_backwards(game._state)]
    return last_first[::-1]
