"""What a few clues settle by themselves, for callers that hold them as sets of cells."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import TypeVar

from .sweep import FIELD, GiveUp, Group, count_layouts, sweep_components

Cell = TypeVar("Cell")

MOST_STATES = 200_000


def certain_cells(clues: Iterable[tuple[int, Collection[Cell]]]) -> dict[Cell, bool]:
    """Whether each certain cell is a mine, from each clue's need and cells; none if too hard."""
    group_of, sizes, needs = _grouped(clues)
    try:
        layouts, mines = count_layouts(sizes, needs, None, MOST_STATES)
    except GiveUp:
        return {}
    return {
        cell: mines[group] > 0
        for cell, group in group_of.items()
        if mines[group] in (0, sizes[group] * layouts)
    }


def mine_range(clues: Iterable[tuple[int, Collection[Cell]]]) -> tuple[int, int] | None:
    """The fewest and the most mines that the clues' cells can hold; None if that is too hard."""
    _, sizes, needs = _grouped(clues)
    try:
        counts = [sweep.counts for sweep in sweep_components(sizes, needs, MOST_STATES)]
    except GiveUp:
        return None
    return sum(map(min, counts)), sum(map(max, counts))


def _grouped(
    clues: Iterable[tuple[int, Collection[Cell]]],
) -> tuple[dict[Cell, Group], dict[Group, int], int]:
    """The group of each cell, the groups' sizes, and the clues' needs."""
    group_of: dict[Cell, Group] = defaultdict(int)
    needs = 0
    for index, (need, cells) in enumerate(clues):
        needs += need << FIELD * index
        for cell in cells:
            group_of[cell] += 1 << FIELD * index
    return group_of, {0: 0, **Counter(group_of.values())}, needs
