"""With few layouts left, search for the click that goes on to win the most of them.

A click loses the layouts in which its cell is a mine, and splits the others by the number that it
shows. Play then goes on in each part, and a part with one layout is won:

    wins(layouts) = the most, over all cells, of the sum of wins(part) over that cell's parts

A cell that splits nothing is never worth its risk, and a safe one that splits anything is always
worth a click. A set of layouts is an integer with a bit for each.
"""

from typing import TypeAlias

import numpy as np

from ...base.cells import Array, Indices
from ...bitplanes import Compass, count_cells
from .. import rules
from ..knowledge import MINES, Knowledge

MOST_CELLS = 64
MOST_PARTIAL_LAYOUTS = 100_000
MOST_SETS = 4000


# A cell; the layouts in which it is safe; and those, split by the number that it shows.
Option: TypeAlias = tuple[int, int, list[int]]


class _TooLong(Exception):
    pass


def best_cell(known: Knowledge, total: int) -> int | None:
    """The best flat cell of one board; None if no click tells anything, or the search is long."""
    clues = rules.clues(known.planes, Compass.for_planes(known.planes))
    cells = np.argwhere(known.to_mask(clues.unknown)[0])
    numbers = np.argwhere(known.to_mask(clues.numbers)[0])
    if len(cells) > MOST_CELLS:
        return None
    needs = known.to_numbers(clues.needs)[0][*numbers.T]
    members = _adjacent(numbers, cells)
    order = np.argsort(~members.any(axis=0), kind="stable")  # the numbers prune, so theirs go first
    cells, members = cells[order], members[:, order]
    left = total - int(count_cells(known.planes[MINES])[0])
    try:
        layouts = _list_layouts(
            np.vstack((members, np.ones(len(cells), bool))), np.append(needs, left)
        )
        shown = np.where(layouts, -1, layouts.astype(np.int8) @ _adjacent(cells, cells))
        best = _Search(shown).best((1 << len(layouts)) - 1, _options(shown))[1]
    except _TooLong:
        return None
    return None if best is None else int(cells[best] @ [known.cols, 1])


class _Search:
    def __init__(self, shown: Array) -> None:
        """`shown` has, for each layout, the number in each cell, or -1 for a mine."""
        self.wins: dict[int, int] = {}
        self.shown: list[list[int]] = shown.tolist()

    def best(self, layouts: int, options: list[Option]) -> tuple[int, int | None]:
        """The most of these layouts that any play wins, and its first click."""
        live = []
        for index, (cell, safe, parts) in enumerate(options):
            if safe := safe & layouts:
                parts = [some for part in parts if (some := part & layouts)]
                if len(parts) > 1:
                    if safe == layouts:
                        live += options[index + 1 :]
                        return sum([self._wins(part, live) for part in parts]), cell
                    live.append((cell, safe, parts))
        live.sort(key=lambda option: -option[1].bit_count())
        most, first = 1, live[0][0] if live else None
        for cell, safe, parts in live:
            hoped = safe.bit_count()  # less each part's losses, until it cannot beat the best
            if hoped <= most:
                break
            for part in parts:
                hoped -= part.bit_count() - self._wins(part, live)
                if hoped <= most:
                    break
            else:
                most, first = hoped, cell
        return most, first

    def _wins(self, layouts: int, options: list[Option]) -> int:
        if (count := layouts.bit_count()) == 1:
            return 1
        if count == 2:  # only a cell that is safe in both can tell them apart
            one, other = layouts.bit_length() - 1, (layouts & -layouts).bit_length() - 1
            for a, b in zip(self.shown[one], self.shown[other], strict=True):
                if a != b and a >= 0 and b >= 0:
                    return 2
            return 1
        if layouts not in self.wins:
            if len(self.wins) > MOST_SETS:
                raise _TooLong
            self.wins[layouts] = self.best(layouts, options)[0]
        return self.wins[layouts]


def _adjacent(some: Indices, others: Indices) -> Array:
    adjacent: Array = abs(some[:, None] - others).max(axis=2, initial=0) == 1
    return adjacent


def _list_layouts(members: Array, needs: Indices) -> Array:
    """Every layout, as bools, in which each row of `members` has its need."""
    layouts, room = np.zeros(1, np.uint64), members.sum(axis=1)
    weights = np.uint64(1) << np.arange(members.shape[1], dtype=np.uint64)
    masks = members @ weights
    for weight, rows in zip(weights, members.T, strict=True):
        layouts, room = np.concatenate((layouts, layouts | weight)), room - rows
        missing = needs[rows, None] - np.bitwise_count(layouts & masks[rows, None])
        layouts = layouts[((missing >= 0) & (missing <= room[rows, None])).all(axis=0)]
        if len(layouts) > MOST_PARTIAL_LAYOUTS:
            raise _TooLong
    mines: Array = layouts[:, None] & weights != 0
    return mines


def _options(shown: Array) -> list[Option]:
    sets = np.packbits(shown.T[:, None] == np.arange(9)[:, None], axis=2, bitorder="little")
    splits = [
        [int.from_bytes(part, "little") for part in parts[parts.any(axis=1)]] for parts in sets
    ]
    return [(cell, sum(parts), parts) for cell, parts in enumerate(splits)]
