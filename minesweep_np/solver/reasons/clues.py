"""A number as a person reads it, and what one or two of them settle.

    * a b      This 2 has one mine already. As a *clue*, it needs 1 more among a, b and c.
    1 2 c

The proofs work on sets of cells, since they take one step at a time and must name what it used.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...base.aliases import Cell
from .logic import Logic, Reason


@dataclass(eq=False)
class Clue:
    """A number, and what is left of it after the steps so far."""

    place: Cell
    shows: int
    cells: set[Cell]
    """Its unknown neighbours."""
    mines: list[Cell]
    """Its neighbours that are known to be mines."""

    @property
    def need(self) -> int:
        return self.shows - len(self.mines)

    def given(self, is_mine: Mapping[Cell, bool]) -> "Clue":
        """What would be left of it, were those cells settled so."""
        settled = [cell for cell in self.cells if cell in is_mine]
        if not settled:
            return self
        mines = self.mines + [cell for cell in settled if is_mine[cell]]
        return Clue(self.place, self.shows, self.cells.difference(settled), mines)

    def __str__(self) -> str:
        return f"{self.shows or 'blank'} at {self.place}"


class Link(NamedTuple):
    """One or two clues, and the cells that they settle. With none, they cannot be met."""

    clues: tuple[Clue, ...]
    safe: set[Cell]
    mines: set[Cell]

    @property
    def is_broken(self) -> bool:
        return not self.safe and not self.mines

    def verdicts(self) -> dict[Cell, bool]:
        """Whether each settled cell is a mine."""
        return dict.fromkeys(self.safe, False) | dict.fromkeys(self.mines, True)

    def as_step(self, sentence: str) -> Reason:
        if len(self.clues) == 1:
            return step_of(Logic.ONE, self.clues, self.safe, self.mines, sentence)
        first, second = self.clues
        shared = tuple(sorted(first.cells & second.cells))
        return step_of(Logic.TWO, self.clues, self.safe, self.mines, sentence, shared=shared)


def step_of(
    logic: Logic,
    clues: Iterable[Clue],
    safe: Iterable[Cell],
    mines: Iterable[Cell],
    sentence: str,
    **details: object,
) -> Reason:
    numbers = tuple(clue.place for clue in clues)
    settled = tuple(sorted(safe)), tuple(sorted(mines))
    return Reason(logic, numbers, *settled, sentence=sentence, **details)


def alone(clue: Clue) -> Link | None:
    """A number that has all its mines frees its cells. One with no cell to spare marks them."""
    need, cells = clue.need, clue.cells
    if not 0 <= need <= len(cells):
        return Link((clue,), set(), set())
    if cells and need in (0, len(cells)):
        return Link((clue,), set(), cells) if need else Link((clue,), cells, set())
    return None


def together(clue: Clue, partner: Clue) -> Link | None:
    """If the first needs all that it can share and all of its own, the second needs no other."""
    for first, second in (clue, partner), (partner, clue):
        own_cells = first.cells - second.cells
        unshared_need = first.need - second.need
        if unshared_need > len(own_cells):
            return Link((first, second), set(), set())
        if unshared_need == len(own_cells) and first.cells != second.cells:
            return Link((first, second), safe=second.cells - first.cells, mines=own_cells)
    return None
