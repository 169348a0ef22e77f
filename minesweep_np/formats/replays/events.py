"""What a replay records, whatever its format."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...base.aliases import Cell, Cells
from ..faults import Fault

USUAL_CELL_PIXELS = 16
# RMV and EVF number their modes alike.
LAST_USUAL_MODE = 10
RECURSIVE_MODES = range(11, 17)


class Action(Enum):
    LEFT_DOWN = auto()
    LEFT_UP = auto()
    RIGHT_DOWN = auto()
    RIGHT_UP = auto()
    MIDDLE_DOWN = auto()
    MIDDLE_UP = auto()
    SHIFT_LEFT_DOWN = auto()
    BOTH_DOWN = auto()
    # A button went down if it was up, and up if it was down.
    LEFT_TOGGLED = auto()
    RIGHT_TOGGLED = auto()
    MIDDLE_TOGGLED = auto()
    EARLY_FLAG = auto()
    """A flag that was set before the game began."""
    MARKS_TOGGLED = auto()
    """Question marks were turned on or off."""


# RMV and EVF number the mouse's events alike.
MOVE_CODE = 1
BUTTON_CODES = {
    2: Action.LEFT_DOWN,
    3: Action.LEFT_UP,
    4: Action.RIGHT_DOWN,
    5: Action.RIGHT_UP,
    6: Action.MIDDLE_DOWN,
    7: Action.MIDDLE_UP,
}


class Event(NamedTuple):
    action: Action
    cell: Cell
    """Where the pointer was, which may be off the board."""

    @classmethod
    def at_pixel(cls, action: Action, x: int, y: int, cell_pixels: int) -> "Event":
        return cls(action, (y // cell_pixels, x // cell_pixels))


class Ending(Enum):
    """What a file can say of how its game ended. Each value completes "the replay records"."""

    WON = "a win"
    LOST = "a loss"
    NOT_WON = "a game that was not won"
    FINISHED = "a finished game"
    LATER = "a time that its events do not reach"


class Recording(NamedTuple):
    """A game's events, the settings that give them their meaning, and what the file states."""

    events: Sequence[Event]
    endings: Sequence[Ending]
    bbbv: int = 0
    """The board's 3BV, or 0 if the file does not say."""
    has_marks: bool = False
    """Whether a right click turns a flag into a question mark."""
    left_click_chords: bool = False
    keeps_flags: bool = True
    """Whether an opening stops at a wrong flag, or clears it."""
    other_rules: str = ""
    """An option that changes the rules, in the file's words, if one is on."""


class Replay(NamedTuple):
    board: Cells
    read_recording: Callable[[], Recording]
    """It is read only when asked for, so that a file with damaged events still gives its board."""


def check_cell_pixels(pixels: int) -> int:
    if not pixels:
        raise Fault("its cells are 0 pixels wide")
    return pixels


def other_rules_of(mode: int) -> str:
    if mode in RECURSIVE_MODES:
        return f"mode {mode}, with recursive chords or flags"
    return f"mode {mode}" if mode > LAST_USUAL_MODE else ""


def unknown_event(data: bytes, offset: int) -> Fault:
    return Fault(f"byte {offset} is {data[offset]}, which is no event")
