"""Count small boards one by one, on Python integers, which have none of NumPy's cost for a call.

This module turns a board's planes into groups of cells; `sweep` counts their layouts.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....base.cells import Cells, Floats, Indices
from ....bitplanes import Compass, to_integer
from ... import rules
from ...knowledge import CODE_TABLE, MINES, PLANES, POSSIBLE, Knowledge
from ..odds import ALMOST_0, ALMOST_1, Odds
from .sweep import FIELD, GiveUp, Group, count_layouts

MOST_BITS = 1 << 12  # over all the boards that are counted this way
MOST_STATES = 5000  # about as long as the arrays' cost for their calls

# For each plane, a table from a cell's code to its binary digit.
_DIGITS = [bytes(b"01"[code >> plane & 1] for code in range(256)) for plane in range(PLANES)]


class BoardOdds(NamedTuple):
    """As in `Odds`, with cells as positions in the planes."""

    cells: list[int]
    chances: list[float]
    interior: float
    has_interior: bool
    layouts: float


def count_each(known: Knowledge, totals: Indices | None) -> Odds:
    """The odds of boards that the local rules have seen. Raises `GiveUp`."""
    (boards, rows, cols), width = known.shape, known.width
    found = [
        _count_board([*map(to_integer, known.planes[:, :, board])], width, total)
        for board, total in enumerate([None] * boards if totals is None else totals.tolist())
    ]
    cells = [
        (board * rows + at // width) * cols + at % width
        for board, one in enumerate(found)
        for at in one.cells
    ]
    return Odds.uncounted(boards)._replace(
        cells=np.array(cells, np.intp),
        chances=np.array([chance for one in found for chance in one.chances]),
        interior=np.array([one.interior for one in found]),
        has_interior=np.array([one.has_interior for one in found]),
        layouts=np.array([one.layouts for one in found]),
    )


def probabilities(view: Cells, total: int) -> Floats:
    """Straight from a view to its chances. Raises `GiveUp`."""
    rows, cols = view.shape
    width, size = cols + 1, rows * (cols + 1)
    codes = view.tobytes().translate(CODE_TABLE)
    backwards = b"\0".join([codes[at : at + cols] for at in range(0, len(codes), cols)])[::-1]
    planes = [int(backwards.translate(digits), 2) for digits in _DIGITS]
    planes[:2] = rules.glance_at_integers(planes, width)
    found = _count_board(planes, width, total)

    both = (planes[MINES] | planes[POSSIBLE] << size).to_bytes(size // 4 + 1, "little")
    marks = np.unpackbits(np.frombuffer(both, np.uint8), count=2 * size, bitorder="little")
    chances = np.array([0, found.interior, 1]).take(marks[:size] + marks[size:])
    chances.put(found.cells, found.chances)
    return chances.reshape(rows, width)[:, :cols].copy()


def _count_board(planes: list[int], width: int, total: int | None) -> BoardOdds:
    group_of, sizes, needs = _find_groups(planes, width)
    left = None if total is None else total - planes[MINES].bit_count()
    layouts, mines = count_layouts(sizes, needs, left, MOST_STATES)
    if not layouts:
        raise GiveUp
    chance = {group: _share(mines[group], size * layouts) for group, size in sizes.items()}
    chances = [chance[group] for group in group_of.values()]
    return BoardOdds(list(group_of), chances, chance[0], sizes[0] > 0, math.log(layouts))


def _find_groups(planes: list[int], width: int) -> tuple[dict[int, Group], dict[Group, int], int]:
    """The group of each bit that is beside a number, the groups' sizes, and the clues' needs."""
    unknown, numbers, (ones, twos, fours), broken = rules.clues(planes, Compass.for_integers(width))
    if broken:
        raise GiveUp
    square, shifted = 7 | 7 << width | 7 << 2 * width, unknown << width + 1
    group_of: dict[int, Group] = {}
    needs, unit = 0, 1
    while numbers:
        at = numbers.bit_length() - 1
        bit = 1 << at
        numbers ^= bit
        needs += unit * (bool(ones & bit) + 2 * bool(twos & bit) + 4 * bool(fours & bit))
        for offset in _offsets(shifted >> at & square, width):
            group_of[at + offset] = group_of.get(at + offset, 0) + unit
        unit <<= FIELD
    sizes = {0: unknown.bit_count() - len(group_of)}
    for group in group_of.values():
        sizes[group] = sizes.get(group, 0) + 1
    return group_of, sizes, needs


@lru_cache(maxsize=1024)
def _offsets(square: int, width: int) -> list[int]:
    """The set bits of a 3×3 square, counted from its middle."""
    spots = [row * width + col for row in range(3) for col in range(3)]
    return [spot - width - 1 for spot in spots if square >> spot & 1]


def _share(mines: int, cells: int) -> float:
    """Kept off 0 and 1 unless it is certain."""
    if 0 < mines < cells:
        return min(max(mines / cells, ALMOST_0), ALMOST_1)
    return 1.0 if mines else 0.0
