"""The rules of one game, and how it is played again from its record. `Game` is its face.

Cells here are flat indices into the framed board: see `frames`.
"""

from __future__ import annotations

from collections.abc import Callable
from threading import RLock

import numpy as np

from ..base.aliases import Cells, Indices, Mask
from ..base.cells import BLANK, EXPLODED, FLAG, HIDDEN, MINE, is_covered
from ..boards.generation import Rule
from ..boards.levels import Level
from ..views import fully_revealed
from . import records
from .basics import Status, as_played_board, with_mines_shown
from .dealing import Dealer
from .frames import INSIDE, Minefield, from_frame, in_frame, square_offsets
from .records import Move, Record, SavedMove
from .states import Entry, History, State, entries_backwards, starting_position


class GameEngine:
    """It starts on a given `board`, or on one that the `dealer` has still to lay."""

    def __init__(
        self,
        level: Level,
        rule: Rule,
        dealer: Dealer | None,
        board: Cells | None = None,
        *,
        keep_flags: bool = False,
    ) -> None:
        self.level, self.rule, self.dealer, self.keep_flags = level, rule, dealer, keep_flags
        self.lock = RLock()  # re-entrant, since a watcher may read or move its game
        self.watchers: list[Callable[[], object]] = []
        self._view, self.state = starting_position(level, board)
        self._history = History(self.state)
        # What the change that is under way has overwritten, and then any that its watchers make.
        self._overwritten: list[tuple[Indices | int | slice, Cells]] = []

    def twin(self) -> GameEngine:
        """An independent game, with no watchers."""
        twin = object.__new__(GameEngine)  # `copy.copy` would take as long as all the rest
        vars(twin).update(vars(self))
        twin.lock, twin.watchers = RLock(), []
        twin._view, twin._overwritten = self._view.copy(), []
        twin.dealer = self.dealer and self.dealer.apart()
        return twin

    # What can be read.

    def status(self) -> Status:
        if self.state.lost:
            return Status.LOST
        return Status.PLAYING if self.state.safe_left else Status.WON

    def view(self) -> Cells:
        view, field = self._visible(), self.state.field
        if field and self.state.lost:
            return with_mines_shown(view, field.solution[INSIDE])
        return view.copy()

    def board(self) -> Cells:
        view, field = self._visible(), self.state.field
        return as_played_board(view, field.solution[INSIDE]) if field else np.zeros_like(view)

    def history(self) -> tuple[Move, ...]:
        self._history = self._history.brought_to(self.state, self.level.cols)
        return self._history.moves

    def saved_moves(self) -> list[SavedMove]:
        """Unlike `history`, they show where a click was not kept."""
        last_first = [entry.as_saved(self.level.cols) for entry in entries_backwards(self.state)]
        return last_first[::-1]

    def _visible(self) -> Cells:
        return self._view.reshape(self.level.rows + 2, -1)[INSIDE]

    def _first_board(self) -> Cells | None:
        """The board before any move; None if its mines are not laid."""
        field = self.state.field
        if field is None:
            return None
        view = self._view.copy()
        for entry in entries_backwards(self.state):
            view[entry.changed] = entry.cells_before
        return as_played_board(view.reshape(field.solution.shape)[INSIDE], field.solution[INSIDE])

    # The moves. Those that reveal return how many safe cells they open.

    def reveal(self, cell: int) -> int:
        state = self.state
        field, safe_left, flags, lost, moves, _ = state
        if self._view.item(cell) != HIDDEN or lost or not safe_left:
            return 0
        # Most clicks are on a number, and need no array.
        if field and (number := field.solution.item(cell)) > 0:
            entry = Entry("reveal", cell, cell, HIDDEN, state)
            self._change(cell, number, State(field, safe_left - 1, flags, False, moves + 1, entry))
            return 1
        return self._click("reveal", cell, np.array([cell]))

    def reveal_cells(self, cells: Indices) -> int:
        return self._click("reveal_cells", cells, cells)

    def chord(self, cell: int) -> int:
        shown = self._view.item(cell)
        # A flag that was kept, and then taken off, leaves a hidden cell beside a zero.
        is_number = shown > 0 or (shown == BLANK and self.keep_flags)
        square = cell + square_offsets(self.level.cols + 2)
        if is_number and max(shown, 0) == np.count_nonzero(self._view[square] == FLAG):
            return self._click("chord", cell, square)
        return 0

    def flag(self, cell: int) -> None:
        state, before = self.state, self._view.item(cell)
        if self.status() is not Status.PLAYING or before not in (HIDDEN, FLAG):
            return
        after = FLAG if before == HIDDEN else HIDDEN
        flags = state.flags + 1 if after == FLAG else state.flags - 1
        entry = Entry("flag", cell, cell, before, state)
        self._change(cell, after, state._replace(flags=flags, moves=state.moves + 1, last=entry))

    def undo(self) -> bool:
        last = self.state.last
        if last is None:
            return False
        self._change(last.changed, last.cells_before, last.state_before)
        return True

    def reset(self) -> None:
        if self.dealer:
            board, dealer = None, Dealer(self.dealer.stream)
        else:
            board, dealer = self._first_board(), None
        view, state = starting_position(self.level, board)
        self._change(slice(None), view, state, dealer)

    def _playable(self, clicks: Indices) -> Indices:
        if self.status() is not Status.PLAYING:
            return clicks[:0]
        hidden: Indices = clicks[self._view[clicks] == HIDDEN]
        return hidden

    def _click(self, action: str, asked: Indices | int, clicks: Indices) -> int:
        """Open the hidden cells among the `clicks`, and lay the mines first if need be."""
        clicks = self._playable(clicks)
        if not len(clicks):
            return 0
        if self.state.field:
            return self._open(self.state.field, action, asked, clicks)

        def play(mines: Mask, dealer: Dealer) -> int:
            return self._open(Minefield(fully_revealed(mines)), action, asked, clicks, dealer)

        assert self.dealer
        first = divmod(from_frame(clicks.item(0), self.level.cols), self.level.cols)
        return self.dealer.lay(self.level, self.rule, first, play)

    def _open(
        self,
        field: Minefield,
        action: str,
        asked: Indices | int,
        clicks: Indices,
        dealer: Dealer | None = None,
    ) -> int:
        if self.keep_flags:
            cells = field.opened_over_hidden(clicks, self._view)
        else:
            cells = field.opened_by(clicks)
            cells = cells[is_covered(self._view[cells])]
        before = self._view[cells]
        shown = field.solution.ravel()[cells]
        is_hit = shown == MINE
        shown[is_hit] = EXPLODED

        state = self.state
        opened = len(cells) - int(np.count_nonzero(is_hit))
        flags = state.flags - int(np.count_nonzero(before))  # what is not HIDDEN is a FLAG
        lost = opened < len(cells)
        entry = Entry(action, asked, cells, before, state)
        after = State(field, state.safe_left - opened, flags, lost, state.moves + 1, entry)
        self._change(cells, shown, after, dealer)
        return opened

    def _change(
        self,
        cells: Indices | int | slice,
        values: Cells | int,
        state: State,
        dealer: Dealer | None = None,
    ) -> None:
        """Every move, undo and reset: all of it or, if a watcher raises or after Ctrl-C, none.

        A watcher may make changes of its own, which stand or fall with this one.
        """
        old_values = self._view[cells]
        if isinstance(cells, slice):
            old_values = old_values.copy()
        old_state, old_dealer, earlier = self.state, self.dealer, len(self._overwritten)
        try:
            self._overwritten.append((cells, old_values))
            self._view[cells] = values
            self.state, self.dealer = state, dealer or old_dealer
            for watcher in self.watchers:
                watcher()
        except BaseException:
            while len(self._overwritten) > earlier:
                cells, old_values = self._overwritten.pop()
                self._view[cells] = old_values
            self.state, self.dealer = old_state, old_dealer
            for watcher in self.watchers:
                watcher()
            raise
        if not earlier:
            self._overwritten.clear()

    # To and from a record.

    def record(self) -> Record:
        return Record(
            level=self.level,
            rule=self.rule,
            keep_flags=self.keep_flags,
            dealer=self.dealer,
            start=self._first_board(),
            moves=self.saved_moves(),
            view=self.view(),
            status=self.status().name.lower(),
        )

    @classmethod
    def resumed(cls, record: Record) -> GameEngine:
        """Play the record's moves again, which is what checks it."""
        game = cls(
            record.level, record.rule, record.dealer, record.start, keep_flags=record.keep_flags
        )
        field = game.state.field
        if field and record.dealer and record.dealer.laid_by:
            if dealer := records.dealer_of_start(record):
                game.dealer = dealer
                game.state = game.state._replace(field=None)  # so that an undo takes them back
            else:
                game.dealer = Dealer(record.dealer.stream)
        for index, (action, cells) in enumerate(record.moves):
            if not game._play_saved(action, cells, field):
                raise records.unsound(f"move {index} cannot be played as it is written")
        has_its_status = game.status().name.lower() == record.status
        if not has_its_status or not np.array_equal(game.view(), record.view):
            raise records.unsound('the moves do not lead to this "view" and "status"')
        return game

    def _play_saved(self, action: str, cells: list[int], field: Minefield | None) -> bool:
        """Make a move on the saved mines, and never on new ones. Return whether it is as saved."""
        last_before = self.state.last
        asked = in_frame(np.array(cells), self.level.cols)
        are_mines_laid = self.state.field is not None
        if action == "flag" or (action in ("reveal", "chord") and are_mines_laid):
            getattr(self, action)(asked.item(0))
        elif field and action != "chord" and len(clicks := self._playable(asked)):
            self._open(field, action, asked, clicks)
        last = self.state.last
        if last is None or last is last_before:
            return False
        return action != records.CHANGED or np.array_equal(np.sort(last.changed), asked)
