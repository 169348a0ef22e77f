"""One small board on Python integers, which have none of NumPy's cost for a call."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..base.cells import Cells, Floats
from . import bits, local, plain
from .knowledge import MINES, PLANES, POSSIBLE, code_table
from .odds import ALMOST_0, ALMOST_1

MOST_BITS = 1 << 12  # over all the boards that are counted this way
MOST_STATES = 5000  # about as long as the arrays' cost for their calls

# For each plane, a table from a cell's code to its binary digit.
_DIGITS = [bytes(b"01"[code >> plane & 1] for code in range(256)) for plane in range(PLANES)]


class Weighed(NamedTuple):
    """As in `Odds`, with cells as positions in the planes."""

    cells: list[int]
    chances: list[float]
    interior: float
    has_interior: bool
    layouts: float


def probabilities(view: Cells, total: int, trust_flags: bool) -> Floats:
    """Straight from a view to its chances. Raises `plain.GiveUp`."""
    rows, cols = view.shape
    width, size = cols + 1, rows * (cols + 1)
    codes = view.tobytes().translate(code_table(trust_flags))
    backwards = b"\0".join([codes[at : at + cols] for at in range(0, len(codes), cols)])[::-1]
    planes = [int(backwards.translate(digits), 2) for digits in _DIGITS]
    planes[:2] = local.settle_integers(planes, width, thorough=False)
    found = weigh(planes, width, total)

    both = (planes[MINES] | planes[POSSIBLE] << size).to_bytes(size // 4 + 1, "little")
    marks = np.unpackbits(np.frombuffer(both, np.uint8), count=2 * size, bitorder="little")
    chances = np.array([0, found.interior, 1]).take(marks[:size] + marks[size:])
    chances.put(found.cells, found.chances)
    return chances.reshape(rows, width)[:, :cols].copy()


def weigh(planes: list[int], width: int, total: int | None) -> Weighed:
    """Of planes that the local rules have seen. Raises `plain.GiveUp`."""
    group_of, sizes, needs = _find_groups(planes, width)
    left = None if total is None else total - planes[MINES].bit_count()
    layouts, mines = plain.count(sizes, needs, left, MOST_STATES)
    if not layouts:
        raise plain.GiveUp
    chance = {group: _share(mines[group], size * layouts) for group, size in sizes.items()}
    chances = [chance[group] for group in group_of.values()]
    return Weighed(list(group_of), chances, chance[0], sizes[0] > 0, math.log(layouts))


def _find_groups(
    planes: list[int], width: int
) -> tuple[dict[int, plain.Group], dict[plain.Group, int], int]:
    """The group of each bit that is beside a number, the groups' sizes, and the clues' needs."""
    unknown, numbers, (ones, twos, fours), broken = local.clues(planes, bits.for_integers(width))
    if broken:
        raise plain.GiveUp
    square, shifted = 7 | 7 << width | 7 << 2 * width, unknown << width + 1
    group_of: dict[int, plain.Group] = {}
    needs, unit = 0, 1
    while numbers:
        at = numbers.bit_length() - 1
        numbers ^= (bit := 1 << at)
        needs += unit * (bool(ones & bit) + 2 * bool(twos & bit) + 4 * bool(fours & bit))
        for offset in _offsets(shifted >> at & square, width):
            group_of[at + offset] = group_of.get(at + offset, 0) + unit
        unit <<= plain.FIELD
    sizes = {0: unknown.bit_count() - len(group_of)}
    for group in group_of.values():
        sizes[group] = sizes.get(group, 0) + 1
    return group_of, sizes, needs


@lru_cache(maxsize=1024)
def _offsets(square: int, width: int) -> list[int]:
    """The set bits of a 3×3 square, counted from its middle."""
    return [
        at - width - 1 for i in range(3) for j in range(3) if square >> (at := i * width + j) & 1
    ]


def _share(mines: int, cells: int) -> float:
    return min(max(mines / cells, ALMOST_0), ALMOST_1) if 0 < mines < cells else float(mines > 0)
