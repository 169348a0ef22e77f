"""With few layouts left, search for the click that goes on to win the most of them.

A click loses the layouts in which its cell is a mine, and splits the others by the number that it
shows. Play then goes on in each part, and a part with one layout is won. With one mine:

    a b c     a click on a shows 1 if the mine is b, and 0 if it is c: it wins 2 layouts of 3
              a click on b shows 1 either way, so another guess follows: it wins only 1

    wins(layouts) = the most, over all cells, of the sum of wins(part) over that cell's parts

A cell that splits nothing is never worth its risk, and a safe one that splits anything is always
worth a click. As in alpha-beta search, a part is played out only as far as it could change the
choice of a click. A set of layouts is an integer with a bit for each.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..base.aliases import Array, Floats, Indices, Mask
from ..base.cells import MAX_COUNT
from .knowledge import Knowledge
from .listing import TooLong, list_numbers

# In options and parts looked at, which take about a microsecond each.
GUESS_WORK, ANALYSIS_WORK = 60_000, 6_000_000


class Option(NamedTuple):
    """A cell that could be clicked, by its place among those that were listed."""

    cell: int
    safe: int
    """The layouts in which it is safe."""
    parts: list[int]
    """Those layouts, split by the number that it shows."""


def best_cell(known: Knowledge, total: int, flags: Mask) -> int | None:
    """The best flat cell of one board; None if no click tells anything, or the search is long."""
    try:
        cells, numbers = list_numbers(known, total)
        search = _Search(numbers, GUESS_WORK)
        most, best = search.best(search.layouts, search.options)
        if best is not None and flags.item(cells[best]):  # an equal with no flag is better
            unflagged = (option for option in search.options if not flags.item(cells[option.cell]))
            best = next(
                (option.cell for option in unflagged if search.wins_from(option) == most), best
            )
    except (TooLong, RecursionError):
        return None
    return None if best is None else int(cells[best])


def win_shares(
    known: Knowledge, total: int, safe: Mask, work: int
) -> tuple[Indices, Floats, float]:
    """The flat cells that matter, and the share won from each; and that from any other safe cell.

    `safe` has the hidden cells that `known` has cleared. Raises `TooLong`.
    """
    cells, numbers = list_numbers(known, total, safe)
    search = _Search(numbers, work)
    try:
        wins = [search.wins_from(option) for option in search.options]
        most = search.wins([search.layouts], search.options)
    except RecursionError:
        raise TooLong from None
    return cells, np.divide(wins, len(numbers)), most / len(numbers)


class _Search:
    """Each method's count of wins is exact if it is over `to_beat`, and else an upper bound."""

    def __init__(self, numbers: Array, work: int) -> None:
        """`numbers` has, for each layout, the number in each cell, or -1 for a mine."""
        self.layouts = (1 << len(numbers)) - 1
        self.options = list(_options(numbers))
        self.work_left = work
        # What is known of the wins in each set of layouts that has been played out.
        self.exact: dict[int, int] = {}
        self.bounds: dict[int, int] = {}

    def wins_from(self, option: Option) -> int:
        return self.wins(option.parts, self.options)

    def wins(self, parts: list[int], options: list[Option], to_beat: int = 0) -> int:
        """The layouts that are won, over all the parts. It starts by hoping for every one."""
        hoped = sum(map(int.bit_count, parts))
        for part in parts:
            size = part.bit_count()
            if size == 1:
                continue
            part_to_beat = to_beat - (hoped - size)  # if all the other parts go as hoped
            won = self.exact.get(part) or self.bounds.get(part, size)
            if won > part_to_beat and part not in self.exact:
                won, _ = self.best(part, options, part_to_beat)
                memo = self.exact if won > part_to_beat else self.bounds
                memo[part] = won
            hoped -= size - won
            if hoped <= to_beat:
                break
        return hoped

    def best(self, layouts: int, options: list[Option], to_beat: int = 0) -> tuple[int, int | None]:
        """The most of these layouts that any play wins, and its first click.

        Every safe cell is clicked first, and a layout that this leaves alone in its part is won.
        """
        self._spend(len(options))
        size = layouts.bit_count()
        open_parts = [layouts]
        risky, first_safe_cell = [], None
        for option in options:
            cell, safe, parts = option
            survivors = safe & layouts
            if survivors != layouts:
                if survivors:
                    risky.append(option)
                continue
            parts = [kept for part in parts if (kept := part & layouts)]
            if len(parts) < 2:
                continue
            first_safe_cell = cell if first_safe_cell is None else first_safe_cell
            pieces = [open_part & part for open_part in open_parts for part in parts]
            open_parts = [piece for piece in pieces if piece.bit_count() > 1]
            self.work_left -= len(open_parts)
            layouts = sum(open_parts)  # their union, since they share no bit
            if not layouts:
                break
        if first_safe_cell is None:
            return self._best_guess(layouts, risky, to_beat)
        won = size - layouts.bit_count()
        return won + self.wins(open_parts, risky, to_beat - won), first_safe_cell

    def _spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise TooLong

    def _best_guess(
        self, layouts: int, risky: list[Option], to_beat: int
    ) -> tuple[int, int | None]:
        """The safest cells are tried first, since no cell wins more than it survives."""
        most, best_guess = max(to_beat, 1), None
        survivals = [(safe & layouts).bit_count() for _, safe, _ in risky]
        for index in sorted(range(len(risky)), key=survivals.__getitem__, reverse=True):
            if survivals[index] <= most:
                break
            cell, _, parts = risky[index]
            parts = [kept for part in parts if (kept := part & layouts)]
            if len(parts) > 1:
                won = self.wins(parts, risky, most)
                if won > most or best_guess is None:
                    most, best_guess = max(won, most), cell
        return most, best_guess


def _options(numbers: Array) -> Iterator[Option]:
    by_count = [
        np.packbits(count == numbers.T, axis=1, bitorder="little") for count in range(MAX_COUNT + 1)
    ]
    for cell, packed_parts in enumerate(zip(*by_count, strict=True)):
        parts = [int.from_bytes(bits.tobytes(), "little") for bits in packed_parts]
        yield Option(cell, sum(parts), [part for part in parts if part])
