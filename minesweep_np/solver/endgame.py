"""With few layouts left, search for the click that goes on to win the most of them.

A click loses the layouts in which its cell is a mine, and splits the others by the number that it
shows. Play then goes on in each part, and a part with one layout is won:

    wins(layouts) = the most, over all cells, of the sum of wins(part) over that cell's parts

A cell that splits nothing is never worth its risk, and a safe one that splits anything is always
worth a click. As in alpha-beta search, a part is played out only as far as it could change the
choice of a click. A set of layouts is an integer with a bit for each.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from ..base.aliases import Array, Floats, Indices, Mask
from ..bitplanes.digits import Compass
from ..bitplanes.planes import count_cells
from . import rules
from .knowledge import MINES, Knowledge, neighbours_among

# In options and groups looked at, which take about a microsecond each.
GUESS_WORK, ANALYSIS_WORK = 60_000, 6_000_000

# A cell; the layouts in which it is safe; and those, split by the number that it shows.
Option: TypeAlias = tuple[int, int, list[int]]


def best_cell(known: Knowledge, total: int, flags: Mask) -> int | None:
    """The best flat cell of one board; None if no click tells anything, or the search is long."""
    try:
        cells, shown = list_numbers(known, total)
        search = _Search(shown, GUESS_WORK)
        most, best = search.best(search.layouts, search.options)
        if best is not None and flags.item(cells[best]):  # an equal with no flag is better
            others = (option for option in search.options if not flags.item(cells[option[0]]))
            equals = (at for at, _, parts in others if search.wins(parts, search.options) == most)
            best = next(equals, best)
    except (TooLong, RecursionError):
        return None
    return None if best is None else int(cells[best])


def win_shares(
    known: Knowledge, total: int, safe: Mask, work: int
) -> tuple[Indices, Floats, float]:
    """The flat cells that matter, and the share won from each; and that from any other safe cell.

    `safe` has the hidden cells that `known` has cleared. Raises `TooLong`.
    """
    cells, shown = list_numbers(known, total, safe)
    search = _Search(shown, work)
    try:
        won = [search.wins(parts, search.options) for _, _, parts in search.options]
        most = search.wins([search.layouts], search.options)
    except RecursionError:
        raise TooLong from None
    return cells, np.divide(won, len(shown)), most / len(shown)


class _Search:
    def __init__(self, shown: Array, work: int) -> None:
        """`shown` has, for each layout, the number in each cell, or -1 for a mine."""
        self.layouts, self.options = (1 << len(shown)) - 1, [*_options(shown)]
        self.work, self.exact, self.bounds = work, dict[int, int](), dict[int, int]()

    def wins(self, parts: list[int], options: list[Option], to_beat: int = 0) -> int:
        """The layouts won over all the parts: exact if it beats `to_beat`, and else a bound."""
        hoped = sum(map(int.bit_count, parts))
        for part in parts:
            if (count := part.bit_count()) > 1:
                enough = count - hoped + to_beat
                won = self.exact.get(part) or self.bounds.get(part, count)
                if won > enough and part not in self.exact:
                    won = self.best(part, options, enough)[0]
                    (self.exact if won > enough else self.bounds)[part] = won
                if (hoped := hoped - count + won) <= to_beat:
                    break
        return hoped

    def best(self, layouts: int, options: list[Option], to_beat: int = 0) -> tuple[int, int | None]:
        """The most of these layouts that any play wins, as in `wins`, and its first click."""
        self.work -= len(options)
        if self.work < 0:
            raise TooLong
        risky, groups, free, count = [], [layouts], None, layouts.bit_count()
        for option in options:
            cell, safe, parts = option
            if (safe := safe & layouts) != layouts:
                if safe:
                    risky.append(option)
            elif len(parts := [some for part in parts if (some := part & layouts)]) > 1:
                # Every safe cell is clicked at once, and a layout left alone in its group is won.
                split = [group & part for group in groups for part in parts]
                groups = [group for group in split if group.bit_count() > 1]
                free, self.work = cell if free is None else free, self.work - len(groups)
                if not (layouts := sum(groups)):
                    return count, free
        if free is not None:
            won = count - layouts.bit_count()
            return won + self.wins(groups, risky, to_beat - won), free
        return self._best_guess(layouts, risky, to_beat)

    def _best_guess(
        self, layouts: int, risky: list[Option], to_beat: int
    ) -> tuple[int, int | None]:
        most, first = max(to_beat, 1), None
        hopes = [(safe & layouts).bit_count() for _, safe, _ in risky]
        for index in sorted(range(len(risky)), key=hopes.__getitem__, reverse=True):
            if hopes[index] <= most:
                break
            cell, _, parts = risky[index]
            if len(parts := [some for part in parts if (some := part & layouts)]) > 1:
                won = self.wins(parts, risky, most)
                if won > most or first is None:
                    most, first = max(won, most), cell
        return most, first


def _options(shown: Array) -> Iterator[Option]:
    by_number = [np.packbits(number == shown.T, axis=1, bitorder="little") for number in range(9)]
    for cell, sets in enumerate(zip(*by_number, strict=True)):
        parts = [part for bits in sets if (part := int.from_bytes(bits.tobytes(), "little"))]
        yield cell, sum(parts), parts


# List all the layouts of a position that has few, a cell at a time, on a board of any size.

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
    mines = _list_mines(neighbours_among(unknown, numbers), needs, left)

    telling = unknown if safe is None else unknown | safe & beside
    padded = np.vstack((mines, np.zeros((1, mines.shape[1]), bool))).view(np.int8)
    shown = np.zeros((np.count_nonzero(telling), mines.shape[1]), np.int8)
    for near in neighbours_among(telling, unknown).T:
        shown += padded[near]
    shown[unknown[telling]] |= -mines.view(np.int8)
    return np.flatnonzero(telling), shown.T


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
