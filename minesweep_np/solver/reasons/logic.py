"""The levels of reasoning, and one step of it.

    1 . 1 .      Reason(ONE, numbers=[(0, 0)], safe=[], mines=[(0, 1)])
                 Reason(ONE, numbers=[(0, 2)], safe=[(0, 3)], mines=[])

A step is a plain tuple, for programs. Its sentence and what its picture needs ride along as
*details*, which play no part when it is unpacked or compared.
"""

from enum import IntEnum
from typing import Any, NamedTuple

from ...base.aliases import Cell
from ...results import Detailed, as_data


class Logic(IntEnum):
    """What a step needs, beyond the steps before it; or a board, for its hardest step.

    From the easiest: ONE, TWO or MANY numbers, the TOTAL of mines as well, or a GUESS.

    Examples
    --------
    >>> ms.Logic.ONE < ms.Logic.TWO < ms.Logic.GUESS
    True
    """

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


class _Proof(NamedTuple):
    logic: Logic
    numbers: tuple[Cell, ...]
    safe: tuple[Cell, ...]
    mines: tuple[Cell, ...]


class Reason(Detailed, _Proof):
    """One step of a proof. As a string it is in sentences, whose wording may improve.

    Attributes
    ----------
    logic : Logic
    numbers : tuple of (row, col)
        The numbers that it rests on, in the order that it names them.
    safe, mines : tuple of (row, col)
        The cells that it settles.

    Examples
    --------
    >>> (step,) = ms.explain([[1, 0]])
    >>> step.numbers, step.mines
    (((0, 0),), ((0, 1),))
    >>> print(step)
    The 1 at (0, 0) needs 1 mine and has only one cell left for it, so (0, 1) is a mine.
    """

    sentence: str = ""
    shared: tuple[Cell, ...] = ()
    """The cells that its two numbers both touch."""
    links: tuple["Reason", ...] = ()
    """Of a chain: the supposition, each step that follows from it, and the numbers that break."""

    def to_dict(self) -> dict[str, Any]:
        """Its fields, its `text` and any `links` of its chain, as JSON data."""
        more = {"text": str(self), "links": [link.to_dict() for link in self.links]}
        return as_data(self._asdict() | {"logic": self.logic.name} | more)

    def __str__(self) -> str:
        return self.sentence or repr(self)
