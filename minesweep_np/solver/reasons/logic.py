"""The levels of reasoning, and one step of it."""

from enum import IntEnum
from typing import NamedTuple

from ...base.cells import Cell


class Logic(IntEnum):
    """What a step needs, beyond the steps before it."""

    ONE = 1
    """One number."""
    TWO = 2
    """Two numbers together."""
    MANY = 3
    """Three or more."""
    TOTAL = 4
    """The number of mines on the board as well."""
    GUESS = 5
    """Luck."""


class _Step(NamedTuple):
    logic: Logic
    numbers: tuple[Cell, ...]
    safe: tuple[Cell, ...]
    mines: tuple[Cell, ...]


class Reason(_Step):
    """A step of `explain`: by this `logic`, these `numbers` prove the `safe` cells and the `mines`.

    The last three are tuples of ``(row, col)``, and ``str(reason)`` is a sentence.
    """

    # Beside the tuple: its words, and the other cells that they speak of, for a picture.
    _sentence = ""
    _shared: tuple[Cell, ...] = ()
    _if_safe: tuple[Cell, ...] = ()
    _if_mines: tuple[Cell, ...] = ()

    def __str__(self) -> str:
        return self._sentence or repr(self)
