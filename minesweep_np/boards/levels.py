"""Levels: a board's size and its number of mines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from ..base.inputs.arrays import check_shape
from ..base.inputs.options import check_integer
from ..errors import BoardError


class _Fields(NamedTuple):
    rows: int
    cols: int
    mines: int


class Level(_Fields):
    """A board's size and its number of mines, as a named tuple.

    Wherever a level is wanted, a plain 3-tuple will do, and so will "beginner" (9, 9, 10),
    "intermediate" (16, 16, 40) and "expert" (16, 30, 99).

    Parameters
    ----------
    rows, cols : int
        At least 1 each, and at most 2**30 cells in all.
    mines : int
        From none to one in every cell.

    Examples
    --------
    >>> ms.Level(8, 8, 10)
    Level(rows=8, cols=8, mines=10)
    """

    __slots__ = ()

    def __new__(cls, rows: int, cols: int, mines: int) -> Self:
        rows, cols, mines = map(check_integer, (rows, cols, mines), cls._fields)
        if rows < 1 or cols < 1:
            raise BoardError(f"level is {rows}×{cols}; expected at least one row and one column")
        check_shape((rows, cols), "level")
        if not 0 <= mines <= rows * cols:
            raise BoardError(f"level has {mines} mines; {rows}×{cols} holds 0 to {rows * cols}")
        return super().__new__(cls, rows, cols, mines)

    @classmethod
    def _make(cls, iterable: Iterable[int]) -> Self:  # type: ignore[override]
        return cls(*iterable)  # `_replace` builds through here, and would skip the checks


LevelLike: TypeAlias = str | Sequence[int]

NAMED_LEVELS = {
    "beginner": Level(9, 9, 10),
    "intermediate": Level(16, 16, 40),
    "expert": Level(16, 30, 99),
}
_EXPECTED = f"expected (rows, cols, mines) or one of {', '.join(map(repr, NAMED_LEVELS))}"


def as_level(level: object) -> Level:
    if isinstance(level, Level):
        return level
    if isinstance(level, str):
        if level.lower() in NAMED_LEVELS:
            return NAMED_LEVELS[level.lower()]
    elif not isinstance(level, tuple | list | np.ndarray):
        raise TypeError(f"level is of type {type(level).__name__}; {_EXPECTED}")
    elif len(level) == 3:
        return Level(*level)
    raise BoardError(f"level is {level!r}; {_EXPECTED}")
