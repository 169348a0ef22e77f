"""What a few clues settle by themselves, for callers that hold them as sets of cells."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import TypeVar

from .sweep import FIELD, GiveUp, Group, count_layouts

Cell = TypeVar("Cell")

MOST_STATES = 200_000


def certain_cells(clues: Iterable[tuple[int, Collection[Cell]]]) -> dict[Cell, bool]:
    """Whether each certain cell is a mine, from each clue's need and cells; none if too hard."""
    group_of: dict[Cell, Group] = defaultdict(int)
    needs = 0
    for index, (need, cells) in enumerate(clues):
        needs += need << FIELD * index
        for cell in cells:
            group_of[cell] += 1 << FIELD * index
    sizes = {0: 0, **Counter(group_of.values())}
    try:
        layouts, mines = count_layouts(sizes, needs, None, MOST_STATES)
    except GiveUp:
        return {}
    return {
        cell: mines[group] > 0
        for cell, group in group_of.items()
        if mines[group] in (0, sizes[group] * layouts)
    }
