"""The input rule for arrays that are not in this process's memory: Dask's blocks, and a GPU's.

Each part is examined where it lies, by methods that all such arrays have, and only the findings
travel. The verdict on them is the one that the whole array would get here.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...errors import BoardError
from ..cells import BLANK, MAX_COUNT, MINE, Shape
from .arrays import bad_value, check_axes
from .boards import EXPECTED, UNMARKED

Spot: TypeAlias = tuple[Shape, Any]  # a position in the whole array, and the value there


class Findings(NamedTuple):
    bad: Spot | None = None
    number: Spot | None = None
    """The first positive cell, if this part has no mine."""
    has_mine: bool = False
    is_mask: bool = True


def check_type(array: Any, name: str, *, bools: bool = False) -> None:
    check_axes(array.shape, name)
    if array.dtype.kind not in ("b" if bools else "bifu"):
        expected = "expected bools, where true is X" if bools else EXPECTED
        raise BoardError(f"{name} has dtype {array.dtype}; {expected}")


def examine(cells: Any, corner: Shape) -> Findings:
    """Of the part whose first cell is at `corner` in the whole."""
    if cells.dtype.kind == "b" or not cells.size:
        return Findings()

    def first(found: Any) -> Spot | None:
        if not found.any():
            return None
        inner = tuple(map(int, np.unravel_index(int(found.argmax()), found.shape)))
        return tuple(np.add(corner, inner).tolist()), cells[inner].item()

    low, high = cells.min().item(), cells.max().item()
    if cells.dtype.kind == "f" or low < BLANK or high > MAX_COUNT:
        is_bad = (cells > MAX_COUNT) | (cells != cells.round())
        if bad := first(is_bad if cells.dtype.kind == "u" else is_bad | (cells < BLANK)):
            return Findings(bad)
    has_mine = low == MINE or (low < MINE and bool((cells == MINE).any()))
    number = first(cells > 0) if high > 0 and not has_mine else None
    return Findings(None, number, has_mine, low >= 0 and high <= 1)


def judge(parts: Sequence[Findings], name: str, *, masks: bool) -> int:
    """Raise for the first bad cell, or return what marks a mine: with `masks`, that may be 1."""
    if bad := [part.bad for part in parts if part.bad]:
        position, value = min(bad)
        raise bad_value(value, position, name, EXPECTED)
    if masks and all(part.is_mask for part in parts):
        return 1
    numbers = [part.number for part in parts if part.number]
    if numbers and not any(part.has_mine for part in parts):
        position, value = min(numbers)
        raise bad_value(value, position, name, UNMARKED)
    return MINE
