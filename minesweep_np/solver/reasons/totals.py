"""A step by the total, as a sum that a person can check."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...base.cells import Cell
from ..counting import mine_range
from . import sentences
from .clues import Clue

MOST_TRIES = 2000  # in the search for numbers that share no cell
TRIED_TARGETS = 6


class Sum(NamedTuple):
    clues: Sequence[Clue]
    safe: set[Cell]
    mines: set[Cell]
    sentence: str


def find_sum(left: int, unknown: set[Cell], clues: list[Clue], targets: dict[Cell, bool]) -> Sum:
    """The plainest that settles some of the `targets`, which map to whether they are mines."""
    # Numbers that share no cell hold just what they need. If that is all, the other cells are safe.
    apart = _apart(clues, lambda clue: clue.need, left)
    if apart is not None and (others := _beyond(apart, unknown)):
        return Sum(apart, others, set(), sentences.need_all(left, apart, others))
    apart = _apart(clues, lambda clue: len(clue.cells) - clue.need, len(unknown) - left)
    if apart is not None and (others := _beyond(apart, unknown)):
        return Sum(apart, set(), others, sentences.fill_the_rest(left, apart, others))

    interior = _beyond(clues, unknown)
    if interior and (bounds := _bounds(clues, {})):
        if bounds[0] == left:
            return Sum(clues, interior, set(), sentences.at_least(left, clues, interior))
        if bounds[1] + len(interior) == left:
            return Sum(clues, set(), interior, sentences.at_most(left, clues, interior))
    for cell in [cell for cell in targets if cell not in interior][:TRIED_TARGETS]:
        is_mine = targets[cell]
        bounds = _bounds(clues, {cell: not is_mine})
        if bounds and not bounds[0] <= left <= bounds[1] + len(interior):
            sentence = sentences.out_of_range(left, clues, cell, is_mine, bounds, len(interior))
            safe, mines = (set(), {cell}) if is_mine else ({cell}, set())
            return Sum(clues, safe, mines, sentence)
    mines = {cell for cell, is_mine in targets.items() if is_mine}
    safe = targets.keys() - mines
    return Sum(clues, safe, mines, sentences.every_placing(left, clues, safe, mines))


def _beyond(clues: list[Clue], unknown: set[Cell]) -> set[Cell]:
    return unknown.difference(*(clue.cells for clue in clues))


def _apart(clues: list[Clue], weight: Callable[[Clue], int], wanted: int) -> list[Clue] | None:
    """Clues that share no cell and whose weights make up the sum; depth first, heaviest first."""
    order = sorted(clues, key=lambda clue: (-weight(clue), len(clue.cells)))
    taken, used, index = list[int](), set[Cell](), 0
    for _ in range(MOST_TRIES + len(order)):
        if not wanted:
            return sorted((order[at] for at in taken), key=lambda clue: clue.place)
        if index == len(order):
            if not taken:
                break
            index = taken.pop()
            used, wanted = used - order[index].cells, wanted + weight(order[index])
        elif used.isdisjoint(order[index].cells):
            taken.append(index)
            used |= order[index].cells
            wanted -= weight(order[index])
        index += 1
    return None


def _bounds(clues: list[Clue], supposed: dict[Cell, bool]) -> tuple[int, int] | None:
    """The fewest and the most mines among the clues' cells."""
    rest = [clue.given(supposed) for clue in clues]
    bounds, placed = mine_range((c.need, c.cells) for c in rest if c.cells), sum(supposed.values())
    return bounds and (bounds[0] + placed, bounds[1] + placed)
