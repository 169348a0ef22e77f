"""List all the layouts of a position that has few, a cell at a time, on a board of any size."""

import numpy as np

from ...base.cells import RING_OFFSETS, Array, Indices, Mask
from ...bitplanes import Compass, count_cells
from .. import rules
from ..knowledge import MINES, Knowledge

MOST_PARTIAL_LAYOUTS = 100_000
MOST_ENTRIES = 1 << 25  # over all the cells' partial layouts, and in the list itself


class TooLong(Exception):
    pass


def list_numbers(known: Knowledge, total: int, safe: Mask | None = None) -> tuple[Indices, Array]:
    """One board's flat cells that could tell anything and, for each layout, their numbers.

    Those are the unknown cells, and the `safe` ones beside them. A number counts only the unknown
    cells, and is -1 for a mine.
    """
    go = Compass.for_planes(known.planes)
    clues = rules.clues(known.planes, go)
    unknown, numbers, beside = (
        known.to_mask(plane)[0]
        for plane in (clues.unknown, clues.numbers, go.square(clues.unknown))
    )
    needs = known.to_numbers(clues.needs)[0][numbers]
    left = total - int(count_cells(known.planes[MINES])[0])
    mines = _list_mines(_around(unknown, numbers), needs, left)

    telling = unknown if safe is None else unknown | safe & beside
    padded = np.vstack((mines, np.zeros((1, mines.shape[1]), bool))).view(np.int8)
    shown = np.zeros((np.count_nonzero(telling), mines.shape[1]), np.int8)
    for near in _around(telling, unknown).T:
        shown += padded[near]
    shown[unknown[telling]] |= -mines.view(np.int8)
    return np.flatnonzero(telling), shown.T


def _around(cells: Mask, others: Mask) -> Indices:
    """For each cell, the indices of its eight neighbours among the `others`; -1 for the rest."""
    index = np.full((cells.shape[0] + 2, cells.shape[1] + 2), -1, np.int32)
    index[1:-1, 1:-1][others] = np.arange(np.count_nonzero(others))
    rows, cols = cells.nonzero()
    near: Array = index[rows[:, None] + 1 + RING_OFFSETS[0], cols[:, None] + 1 + RING_OFFSETS[1]]
    return near


def _list_mines(clues_of: Indices, needs: Indices, left: int) -> Mask:
    """For each cell, whether it is a mine in each layout that gives every clue its need."""
    members, needs = _with_the_total([near[near >= 0].tolist() for near in clues_of], needs, left)
    room = np.bincount([clue for clues in members for clue in clues], minlength=len(needs))
    missing, history, entries = needs[:, None], [], 0
    for cell in _along_the_frontier(members, len(needs) - 1):
        clues, count = members[cell], missing.shape[1]
        room[clues] -= 1
        theirs = missing[clues]
        fits = np.concatenate(((theirs <= room[clues, None]).all(axis=0), theirs.all(axis=0)))
        is_mine, source = np.divmod(fits.nonzero()[0], count)
        missing = missing[:, source]
        missing[clues] -= is_mine
        history.append((cell, is_mine.astype(bool), source.astype(np.int32)))
        entries += len(source)
        if len(source) > MOST_PARTIAL_LAYOUTS or max(entries, missing.size) > MOST_ENTRIES:
            raise TooLong
    layouts = np.arange(missing.shape[1])
    mines = np.empty((len(members), len(layouts)), bool)
    for cell, is_mine, source in reversed(history):
        mines[cell], layouts = is_mine[layouts], source[layouts]
    return mines


def _with_the_total(
    members: list[list[int]], needs: Indices, left: int
) -> tuple[list[list[int]], Array]:
    """Add it as a last clue. That prunes sooner if it leaves out clues that share no cell."""
    clashing: list[set[int]] = [set() for _ in needs]
    for clues in members:
        for clue in clues:
            clashing[clue].update(clues)
    apart = set[int]()
    for clue, others in enumerate(clashing):
        if apart.isdisjoint(others):
            apart.add(clue)
    members = [clues + [len(needs)] * apart.isdisjoint(clues) for clues in members]
    return members, np.append(needs, left - needs[[*apart]].sum()).astype(np.int32)


def _along_the_frontier(members: list[list[int]], total: int) -> list[int]:
    """The cells breadth first through their clues, so that each clue closes soon; then the rest."""
    cells_of: dict[int, list[int]] = {}
    for cell, clues in enumerate(members):
        for clue in clues:
            cells_of.setdefault(clue, []).append(cell)
    interior, order = cells_of.pop(total, []), dict[int, None]()
    while cells_of:
        queue = [next(iter(cells_of))]
        for clue in queue:
            for cell in cells_of.pop(clue, ()):
                order[cell] = None
                queue += members[cell]
    return [*order | dict.fromkeys(interior)]
