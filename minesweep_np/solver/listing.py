"""List all the layouts of a position that has few, on a board of any size.

Trying every set of cells would take for ever on a large board, however few layouts fit. So the
cells are decided one at a time, along the numbers, and a partial layout is dropped as soon as it
gives a number too many mines, or leaves it too little room:

    a 1 b 1 c      after a     after b      after c
                   a           a            a c
                   (none)      b            b

A *clue* is a number, and what it still needs. The total is one more clue.
"""

from typing import NamedTuple

import numpy as np

from ..base.aliases import Array, Indices, Mask
from ..base.cells import MINE
from ..bitplanes.planes import count_cells
from . import rules
from .knowledge import Knowledge, neighbours_among

MOST_PARTIAL_LAYOUTS = 100_000
MOST_ENTRIES = 1 << 25  # over all the cells' partial layouts, and in the list itself


class TooLong(Exception):
    """A list of layouts, or a search through them, has passed its limit."""


def list_numbers(known: Knowledge, total: int, safe: Mask | None = None) -> tuple[Indices, Array]:
    """One board's flat cells that could tell anything and, for each layout, their numbers.

    Those are the unknown cells, and the `safe` ones beside them. A number counts only the unknown
    cells, and is -1 for a mine.
    """
    compass = known.compass
    clues = rules.clues_of(known)
    (is_unknown,) = known.to_mask(clues.unknown)
    (is_clue,) = known.to_mask(clues.numbers)
    (needs,) = known.to_numbers(clues.needs)
    mines_left = total - int(count_cells(known.mines)[0])
    mines = _list_mines(neighbours_among(is_unknown, is_clue), needs[is_clue], mines_left)

    is_telling = is_unknown
    if safe is not None:
        (is_beside_unknown,) = known.to_mask(compass.square(clues.unknown))
        is_telling = is_unknown | (safe & is_beside_unknown)
    # A neighbour that is not unknown has the index -1, which picks this last row of no mines.
    padded = np.vstack((mines, np.zeros((1, mines.shape[1]), bool))).view(np.int8)
    numbers = np.zeros((np.count_nonzero(is_telling), mines.shape[1]), np.int8)
    for neighbours in neighbours_among(is_telling, is_unknown).T:
        numbers += padded[neighbours]
    unknown_rows = is_unknown[is_telling]
    numbers[unknown_rows] = np.where(mines, np.int8(MINE), numbers[unknown_rows])
    return np.flatnonzero(is_telling), numbers.T


class _Decision(NamedTuple):
    """For each partial layout that reaches a cell: whether that is a mine, and what it extends."""

    cell: int
    is_mine: Mask
    earlier: Array


def _list_mines(neighbours: Indices, needs: Indices, mines_left: int) -> Mask:
    """For each cell, whether it is a mine in each layout that gives every clue its need."""
    clues_of = [near[near >= 0].tolist() for near in neighbours]
    clues_of, needs = _with_the_total(clues_of, needs, mines_left)
    room = np.bincount([clue for clues in clues_of for clue in clues], minlength=len(needs))
    missing = needs[:, None]  # what each clue still needs, in each partial layout
    decisions, entries = [], 0
    for cell in _along_the_frontier(clues_of, total_clue=len(needs) - 1):
        clues = clues_of[cell]
        room[clues] -= 1
        their_needs = missing[clues]
        can_be_safe = (their_needs <= room[clues, None]).all(axis=0)
        can_be_mine = their_needs.all(axis=0)
        is_mine, earlier = np.nonzero([can_be_safe, can_be_mine])
        missing = missing[:, earlier]
        missing[clues] -= is_mine
        decisions.append(_Decision(cell, is_mine.astype(bool), earlier.astype(np.int32)))
        entries += len(earlier)
        if len(earlier) > MOST_PARTIAL_LAYOUTS or max(entries, missing.size) > MOST_ENTRIES:
            raise TooLong
    return _traced_back(decisions, layouts=missing.shape[1])


def _traced_back(decisions: list[_Decision], layouts: int) -> Mask:
    mines = np.empty((len(decisions), layouts), bool)
    partial_layouts = np.arange(layouts)
    for cell, is_mine, earlier in reversed(decisions):
        mines[cell] = is_mine[partial_layouts]
        partial_layouts = earlier[partial_layouts]
    return mines


def _with_the_total(
    clues_of: list[list[int]], needs: Indices, mines_left: int
) -> tuple[list[list[int]], Array]:
    """Add the total as a last clue.

    Clues that share no cell hold just what they need, so the total is taken over the other cells
    alone. It then rules out a partial layout sooner.
    """
    overlapping: list[set[int]] = [set() for _ in needs]
    for clues in clues_of:
        for clue in clues:
            overlapping[clue].update(clues)
    apart: set[int] = set()
    for clue, rivals in enumerate(overlapping):
        if apart.isdisjoint(rivals):
            apart.add(clue)
    total_clue = len(needs)
    clues_of = [[*clues, total_clue] if apart.isdisjoint(clues) else clues for clues in clues_of]
    total_need = mines_left - needs[list(apart)].sum()
    return clues_of, np.append(needs, total_need).astype(np.int32)


def _along_the_frontier(clues_of: list[list[int]], total_clue: int) -> list[int]:
    """The cells breadth first through their clues, so that each clue closes soon; then the rest."""
    cells_of: dict[int, list[int]] = {}
    for cell, clues in enumerate(clues_of):
        for clue in clues:
            cells_of.setdefault(clue, []).append(cell)
    rest = cells_of.pop(total_clue, [])
    order = []
    while cells_of:
        queue = [next(iter(cells_of))]
        for clue in queue:  # which grows as it is read
            for cell in cells_of.pop(clue, ()):
                order.append(cell)
                queue += clues_of[cell]
    return list(dict.fromkeys(order + rest))
