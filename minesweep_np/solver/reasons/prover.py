"""Prove a position's certain cells on sets, always by the easiest step that is left.

The exact count has said already which cells are certain. This only looks for a short way there.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, product

import numpy as np

from ...base.cells import BLANK, Array, Mask
from ...operations import count_adjacent
from ..counting import certain_cells
from . import sentences
from .logic import Cell, Logic, Reason
from .sentences import Clue

TRIED_TARGETS = 6  # the cells for which a step of many numbers is sought; the smallest is taken


def cells_of(mask: Mask) -> list[Cell]:
    return list(zip(*(axis.tolist() for axis in mask.nonzero()), strict=True))


def square(cell: Cell) -> Iterator[Cell]:
    return product(range(cell[0] - 1, cell[0] + 2), range(cell[1] - 1, cell[1] + 2))


class Prover:
    def __init__(self, view: Array, unknown: Mask, mines: Mask) -> None:
        self.unknown, self.found = set(cells_of(unknown)), int(np.count_nonzero(mines))
        known_mines = set(cells_of(mines))
        self.clues: list[Clue] = []
        self.clues_at: dict[Cell, list[Clue]] = defaultdict(list)
        is_number = (view > 0) & ~mines | (view == BLANK)
        for place in cells_of(is_number & (count_adjacent(unknown, method="packed") > 0)):
            cells, near = (
                self.unknown.intersection(square(place)),
                known_mines.intersection(square(place)),
            )
            self.clues.append(clue := Clue(place, max(int(view[place]), 0), cells, [*near]))
            for cell in cells:
                self.clues_at[cell].append(clue)
        # The clues that have changed since they were tried alone, and in pairs.
        self.singles, self.pairs = deque(self.clues), deque(self.clues)

    def easy_step(self) -> Reason | None:
        while self.singles:
            clue = self.singles.popleft()
            if clue.cells and clue.need in (0, len(clue.cells)):
                safe, mines = ((), clue.cells) if clue.need else (clue.cells, ())
                return self._take(Logic.ONE, [clue], safe, mines, sentences.one_number(clue))
        while self.pairs:
            clue = self.pairs.popleft()
            for other in self._touching(clue.cells):
                for more, less in (clue, other), (other, clue):
                    mines, safe = more.cells - less.cells, less.cells - more.cells
                    if more.need - less.need == len(mines) and (mines or safe):
                        self.pairs.append(clue)  # it may have other partners
                        sentence = sentences.two_numbers(more, less)
                        return self._take(Logic.TWO, [more, less], safe, mines, sentence)
        return None

    def many_step(self, targets: Iterable[Cell], is_mine: Mask) -> Reason:
        """Settle one of the `targets`, which the numbers alone make certain."""
        proofs = ((self._fewest_for(cell), cell) for cell in islice(targets, TRIED_TARGETS))
        clues, target = min(proofs, key=lambda proof: len(proof[0]))
        settled = {target, *_settled_by(clues)}
        mines = {cell for cell in settled if is_mine[cell]}
        sentence = sentences.many_numbers(clues, settled - mines, mines)
        return self._take(Logic.MANY, clues, settled - mines, mines, sentence)

    def total_step(self, total: int, safe: set[Cell], mines: set[Cell]) -> Reason:
        """Settle all the cells that only the total makes certain."""
        left, clues = total - self.found, [clue for clue in self.clues if clue.cells]
        apart, used = [], set[Cell]()
        for clue in sorted(clues, key=lambda clue: -clue.need):
            if used.isdisjoint(clue.cells):
                apart.append(clue)
                used |= clue.cells
        need_all = sum(clue.need for clue in apart) == left and not mines and used.isdisjoint(safe)
        if need_all:
            clues = apart
        sentence = sentences.the_total(left, clues, safe, mines, need_all=need_all)
        return self._take(Logic.TOTAL, clues, safe, mines, sentence)

    def _fewest_for(self, target: Cell) -> list[Clue]:
        """Widen a ring of numbers until it settles `target`, then drop each that can be spared."""
        clues = self._touching([target])
        while target not in _settled_by(clues):
            wider = self._touching(chain([target], *(clue.cells for clue in clues)))
            if len(wider) == len(clues):  # too hard for the small count, but the large one is sure
                return clues
            clues += [clue for clue in wider if clue not in clues]
        for clue in clues[::-1]:  # the farthest first
            if target in _settled_by(rest := [other for other in clues if other is not clue]):
                clues = rest
        return sorted(clues, key=lambda clue: clue.place)

    def _touching(self, cells: Iterable[Cell]) -> list[Clue]:
        return [*dict.fromkeys(clue for cell in sorted(cells) for clue in self.clues_at[cell])]

    def _take(
        self,
        logic: Logic,
        clues: Sequence[Clue],
        safe: Collection[Cell],
        mines: Collection[Cell],
        sentence: str,
    ) -> Reason:
        places = tuple(clue.place for clue in clues)
        step = Reason(logic, places, tuple(sorted(safe)), tuple(sorted(mines)))
        step._sentence = sentence
        for cell in step.mines:
            for clue in self.clues_at[cell]:
                clue.mines.append(cell)
        gone = {*step.safe, *step.mines}
        changed = self._touching(gone)
        for clue in changed:
            clue.cells = clue.cells - gone
        self.singles += changed
        self.pairs += changed
        self.unknown -= gone
        self.found += len(step.mines)
        return step


def _settled_by(clues: Sequence[Clue]) -> dict[Cell, bool]:
    return certain_cells((clue.need, clue.cells) for clue in clues)
