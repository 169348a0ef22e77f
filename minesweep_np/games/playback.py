"""`load_game`: play a replay's events as the client that recorded them did, and check the result.

A replay records the mouse, and not the moves. `_Mouse` turns presses and releases into clicks,
flags and chords, and `_Client` makes those on a `Game`, with the client's own options.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum, auto

from ..base.aliases import Cell, Cells
from ..boards.generation import Rule
from ..boards.stats import board_stats
from ..errors import FormatError
from ..formats.faults import Fault, in_file
from ..formats.reading import read_game
from ..formats.replays.events import Action, Ending, Event, Recording, Replay
from ..formats.sources import Source, name_of
from .basics import Status
from .game import Game

AGREEING_STATUSES = {
    Ending.WON: [Status.WON],
    Ending.LOST: [Status.LOST],
    Ending.NOT_WON: [Status.LOST, Status.PLAYING],
    Ending.FINISHED: [Status.WON, Status.LOST],
    Ending.LATER: [Status.WON, Status.LOST],  # a game that has ended has lost none of its events
}


def load_game(source: Source, *, format: str | None = None) -> Game:
    """Read a whole game, for `review`, `undo` or `play`: a replay, or the JSON of `Game.to_dict`.

    Parameters
    ----------
    source : path, or file object
    format : {"json", "rawvf", "avf", "rmv", "evf"}, optional
        By default it is told from the file's suffix and content. AVF and EVF need their suffix.

    Returns
    -------
    Game
        With all its moves. A replay's first click counts as protected, and times are not kept.

    Raises
    ------
    FormatError
        If the file is damaged or cut short, if its clicks do not lead to the end that it records,
        if its 3BV is not its board's, or if it was played under other rules.

    Notes
    -----
    RAWVF's `SquareSize`, `SuperClick` and `Marks` are followed. Its `SuperFlag`, `Autoflag`,
    `Lawnmower`, `ElmarTechnique`, `NonoMouse` and extra `Lives` are refused, and so are a second
    board and the recursive modes of EVF and RMV. A RAWVF that is cut between two events reads as
    an unfinished game, unless its `Status` or its `Time` shows that more should follow.

    The game has `keep_flags`, since most clients leave a wrong flag inside an opening.
    LlamaSweeper clears it, and so do its games here.

    Examples
    --------
    >>> import io
    >>> text = "Width: 4\\nHeight: 1\\nBoard:\\n00*0\\n0.00 lc (5 5)\\n0.08 lr (5 5)"
    >>> ms.load_game(io.StringIO(text))
    <Game 1x4, playing, mines left: 1>
    _1..
    """
    with in_file(name_of(source)):
        contents = read_game(source, format)
        if isinstance(contents, Replay):
            return _play(contents.board, contents.read_recording())
        try:
            return Game.from_dict(contents)
        except FormatError as error:
            raise Fault(str(error)) from None


def _play(board: Cells, recording: Recording) -> Game:
    if recording.other_rules:
        raise Fault(
            f"the game was played under other rules than the usual: {recording.other_rules}"
        )
    if recording.bbbv and recording.bbbv != (bbbv := board_stats(board).bbbv):
        raise Fault(f"the replay records a 3BV of {recording.bbbv}, but its board has {bbbv}")

    client = _Client(board, recording)
    mouse = _Mouse(client)
    for event in recording.events:
        mouse.take(event)
    _check_ending(client.game.status, recording.endings)
    return client.game


def _check_ending(status: Status, endings: Iterable[Ending]) -> None:
    for ending in endings:
        if status not in AGREEING_STATUSES[ending]:
            raise Fault(
                f"the replay records {ending.value}, but its clicks leave the game "
                f"{status.name.lower()}; is it damaged or cut off?"
            )


class _Left(Enum):
    """The left button, by what its release will do."""

    UP = auto()
    WILL_CLICK = auto()
    WILL_CHORD = auto()
    SPENT = auto()
    """It is down, but its chord has been made."""


class _Mouse:
    """The rules of the buttons."""

    def __init__(self, client: _Client) -> None:
        self.client = client
        self.left = _Left.UP
        self.is_right_down = False
        self.is_middle_down = False
        self.records_left_presses = False

    def take(self, event: Event) -> None:
        toggle_left = self.press_left if self.left is _Left.UP else self.release_left
        toggle_right = self.release_right if self.is_right_down else self.press_right
        toggle_middle = self.release_middle if self.is_middle_down else self.press_middle
        rules: dict[Action, Callable[[Cell], None]] = {
            Action.LEFT_DOWN: self.press_left,
            Action.LEFT_UP: self.release_left,
            Action.RIGHT_DOWN: self.press_right,
            Action.RIGHT_UP: self.release_right,
            Action.MIDDLE_DOWN: self.press_middle,
            Action.MIDDLE_UP: self.release_middle,
            Action.SHIFT_LEFT_DOWN: self.press_left_with_shift,
            Action.BOTH_DOWN: self.press_both,
            Action.LEFT_TOGGLED: toggle_left,
            Action.RIGHT_TOGGLED: toggle_right,
            Action.MIDDLE_TOGGLED: toggle_middle,
            Action.EARLY_FLAG: self.client.flag,
            Action.MARKS_TOGGLED: self.client.toggle_marks,
        }
        rules[event.action](event.cell)

    def press_left(self, cell: Cell) -> None:
        """The move waits for the release, and is made where the pointer is then."""
        self.left = _Left.WILL_CLICK
        self.records_left_presses = True

    def press_left_with_shift(self, cell: Cell) -> None:
        """Shift makes this one click a chord."""
        self.press_left(cell)
        self.left = _Left.WILL_CHORD

    def press_both(self, cell: Cell) -> None:
        self.press_left(cell)
        self.is_right_down = True

    def release_left(self, cell: Cell) -> None:
        """Alone it clicks, and with the right button down it chords.

        With no press before it, it does nothing: the press was outside the window. But some files
        leave out the first press, or all of them, so that holds only once one has been recorded.
        """
        left, self.left = self.left, _Left.UP
        if left is _Left.UP and self.records_left_presses:
            return
        if self.is_right_down or left is _Left.WILL_CHORD:
            self.client.chord(cell)
        elif left is not _Left.SPENT:
            self.client.click(cell)

    def press_right(self, cell: Cell) -> None:
        """Alone it flags at once. With the left button down, it is the start of a chord."""
        self.is_right_down = True
        if self.left is _Left.UP:
            self.client.flag(cell)

    def release_right(self, cell: Cell) -> None:
        """With the left button down it chords, and the left one's release then does nothing."""
        if self.is_right_down and self.left is not _Left.UP:
            self.client.chord(cell)
            self.left = _Left.SPENT
        self.is_right_down = False

    def press_middle(self, cell: Cell) -> None:
        self.is_middle_down = True

    def release_middle(self, cell: Cell) -> None:
        self.is_middle_down = False
        self.client.chord(cell)


class _Client:
    """What a client adds to a game: question marks, and a pointer that may be off the board."""

    def __init__(self, board: Cells, recording: Recording) -> None:
        rule: Rule = "none" if board.all() else "safe"
        self.game = Game.from_mines(board, rule=rule, keep_flags=recording.keeps_flags)
        self.question_marks: set[Cell] = set()
        self.has_marks = recording.has_marks
        self.left_click_chords = recording.left_click_chords

    def toggle_marks(self, cell: Cell) -> None:
        self.has_marks = not self.has_marks

    def click(self, cell: Cell) -> None:
        """Open a cell that has no flag. Some clients chord on one that is open already."""
        if not self._is_on_board(cell):
            return
        opened = self.game.reveal(*cell)
        if not opened and self.left_click_chords:
            self.game.chord(*cell)

    def flag(self, cell: Cell) -> None:
        """Go from hidden to a flag, then to a question mark if those are on, then back."""
        if not self._is_on_board(cell):
            return
        if cell in self.question_marks:  # which is just a hidden cell to a Game
            self.question_marks.remove(cell)
            return
        left_before = self.game.mines_left
        self.game.flag(*cell)
        is_taken_off = self.game.mines_left > left_before
        if is_taken_off and self.has_marks:
            self.question_marks.add(cell)

    def chord(self, cell: Cell) -> None:
        if self._is_on_board(cell):
            self.game.chord(*cell)

    def _is_on_board(self, cell: Cell) -> bool:
        rows, cols, _ = self.game.level
        return 0 <= cell[0] < rows and 0 <= cell[1] < cols
