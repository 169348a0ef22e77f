"""The levels of reasoning, and one step of it.

    1 . 1 .      Reason(ONE, numbers=[(0, 0)], safe=[], mines=[(0, 1)])
                 Reason(ONE, numbers=[(0, 2)], safe=[(0, 3)], mines=[])

A step is a plain tuple, for programs. Its sentence and what its picture needs ride along as
*details*, which play no part when it is unpacked or compared.
"""

import json
from enum import IntEnum
from typing import Any, NamedTuple, Self

from ... import migrations
from ...base.aliases import Cell

SHORT = 50  # in characters
UNSET = "None", "()", "[]", "''"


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


class Detailed:
    """For a named tuple that has details beside its fields, and still unpacks as the fields alone.

    A subclass lists its details as annotated attributes, with their defaults. They are given as
    keywords, and never change. Comparisons go by the fields.
    """

    def __new__(cls, *fields: Any, **keywords: Any) -> Self:
        details = {name: keywords.pop(name) for name in cls.__annotations__ if name in keywords}
        value = super().__new__(cls, *fields, **keywords)
        vars(value).update(details)
        return value

    def _replace(self: Any, /, **changes: Any) -> Any:
        """A copy with some fields or details changed, and all the others kept."""
        return type(self)(**(self._asdict() | vars(self) | changes))

    __replace__ = _replace  # for copy.replace

    def __repr__(self: Any) -> str:
        """The fields, and the details that are set and short."""
        fields = [f"{name}={value!r}" for name, value in self._asdict().items()]
        details = [
            f"{name}={text}"
            for name, value in vars(self).items()
            if (text := repr(value)) not in UNSET and len(text) <= SHORT and "\n" not in text
        ]
        return f"{type(self).__name__}({', '.join(fields + details)})"

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} does not change")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(migrations.pickled_details(self, state))


def as_data(fields: dict[str, Any]) -> dict[str, Any]:
    """With lists in the place of tuples, as it would come back from JSON."""
    return dict(json.loads(json.dumps(fields)))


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
