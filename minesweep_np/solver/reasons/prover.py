"""Prove a position's certain cells on sets, always by the easiest step that is left.

The exact count has said already which cells are certain. This only looks for a short way there.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice

import numpy as np

from ...base.cells import BLANK, Array, Cell, Mask, is_covered, is_known_mine
from ...operations import count_adjacent
from ..counting import certain_cells
from . import sentences
from .chains import find_chain
from .clues import Clue, Link, alone, square, together
from .logic import Logic, Reason
from .totals import find_sum

TRIED_TARGETS = 16  # the cells for which a hard step is sought; the smallest is taken
TRIED_WITHOUT_CHAIN = 6
MOST_TRIMMED = 40  # sparing a number takes a count of the others, so a larger step keeps them all


def cells_of(mask: Mask) -> list[Cell]:
    return list(zip(*(axis.tolist() for axis in mask.nonzero()), strict=True))


class Prover:
    def __init__(self, view: Array) -> None:
        mines, unknown = is_known_mine(view), is_covered(view)
        self.unknown, self.found = set(cells_of(unknown)), int(np.count_nonzero(mines))
        known_mines = set(cells_of(mines))
        self.clues: list[Clue] = []
        self.clues_at: dict[Cell, list[Clue]] = defaultdict(list)
        is_number = (view > 0) | (view == BLANK)
        for place in cells_of(is_number & (count_adjacent(unknown, method="packed") > 0)):
            cells, near = (
                self.unknown.intersection(square(place)),
                known_mines.intersection(square(place)),
            )
            self.clues.append(clue := Clue(place, max(int(view[place]), 0), cells, [*near]))
            for cell in cells:
                self.clues_at[cell].append(clue)
        self.clues_by_place = {clue.place: clue for clue in self.clues}
        # The clues that have changed since they were tried alone, and in pairs.
        self.singles, self.pairs = deque(self.clues), deque(self.clues)

    def easy_step(self) -> Reason | None:
        while self.singles:
            if link := alone(self.singles.popleft()):
                return self._take_link(link)
        while self.pairs:
            clue = self.pairs.popleft()
            for other in self.touching(clue.cells):
                if link := together(clue, other):
                    self.pairs.append(clue)  # it may have other partners
                    return self._take_link(link)
        return None

    def take_again(self, link: Link) -> Reason:
        """Take a link that was found before the steps that came between."""
        clues = self._clues_of([link])
        again = alone(*clues) if len(clues) == 1 else together(*clues)
        assert again
        return self._take_link(again)

    def _take_link(self, link: Link) -> Reason:
        first, *second = link.clues
        shared = first.cells & second[0].cells if second else ()
        step = self._take(Logic(len(link.clues)), *link, sentences.easy_step(link))
        step._shared = tuple(sorted(shared))
        return step

    def many_step(self, targets: Iterable[Cell], is_mine: Mask) -> Reason:
        """Settle one of the `targets`, which the numbers alone make certain."""
        cells = [*islice(targets, TRIED_TARGETS)]
        found = ((find_chain(cell, not is_mine[cell], self.touching), cell) for cell in cells)
        chains = sorted(
            ((links, cell) for links, cell in found if links), key=lambda c: _size(c[0])
        )
        for links, cell in chains:
            if lean := self._lean_chain(cell, bool(is_mine[cell]), links):
                return self._take_chain(cell, bool(is_mine[cell]), lean)

        proofs = ((self._fewest_for(cell), cell) for cell in cells[:TRIED_WITHOUT_CHAIN])
        clues, target = min(proofs, key=lambda proof: len(proof[0]))
        settled = {target, *_settled_by(clues)}
        mines = {cell for cell in settled if is_mine[cell]}
        sentence = sentences.many_numbers(clues, settled - mines, mines)
        return self._take(Logic.MANY, clues, settled - mines, mines, sentence)

    def total_step(self, total: int, targets: dict[Cell, bool]) -> Reason:
        """Settle some of the `targets`, which only the total makes certain."""
        clues = [clue for clue in self.clues if clue.cells]
        return self._take(Logic.TOTAL, *find_sum(total - self.found, self.unknown, clues, targets))

    def _lean_chain(self, cell: Cell, is_mine: bool, links: list[Link]) -> list[Link] | None:
        """The chain, or one on fewer of its numbers if those settle the cell."""
        clues = self._clues_of(links)
        if len(fewer := _trimmed(clues, cell)) == len(clues):
            return links
        return find_chain(
            cell, not is_mine, lambda cells: [c for c in self.touching(cells) if c in fewer]
        )

    def _take_chain(self, cell: Cell, is_mine: bool, links: list[Link]) -> Reason:
        safe, mines = ((), [cell]) if is_mine else ([cell], ())
        sentence = sentences.chain(cell, is_mine, links)
        step = self._take(Logic.MANY, self._clues_of(links), safe, mines, sentence)
        step._if_safe = tuple(sorted(cell for link in links for cell in link.safe))
        step._if_mines = tuple(sorted(cell for link in links for cell in link.mines))
        return step

    def _clues_of(self, links: list[Link]) -> list[Clue]:
        """As they are now, and not as the links suppose them."""
        return [*dict.fromkeys(self.clues_by_place[c.place] for link in links for c in link.clues)]

    def _fewest_for(self, target: Cell) -> list[Clue]:
        """Widen a ring of numbers until it settles `target`, then drop each that can be spared."""
        clues, counted = self.touching([target]), 0
        ring, seen = clues, {*clues}
        while ring:  # if it runs out, the small count gave up, but the large one is sure
            if len(clues) <= MOST_TRIMMED or len(clues) > 2 * counted:
                if target in _settled_by(clues):
                    break
                counted = len(clues)
            ring = [c for c in self.touching(chain(*(c.cells for c in ring))) if c not in seen]
            clues, seen = clues + ring, seen.union(ring)
        return sorted(_trimmed(clues, target), key=lambda clue: clue.place)

    def touching(self, cells: Iterable[Cell]) -> list[Clue]:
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
        changed = self.touching(gone)
        for clue in changed:
            clue.cells = clue.cells - gone
        self.singles += changed
        self.pairs += changed
        self.unknown -= gone
        self.found += len(step.mines)
        return step


def _size(links: list[Link]) -> tuple[int, int]:
    """The numbers that a chain cites, and how often it does."""
    places = [clue.place for link in links for clue in link.clues]
    return len({*places}), len(places)


def _trimmed(clues: list[Clue], target: Cell) -> list[Clue]:
    for clue in clues[::-1] if len(clues) <= MOST_TRIMMED else ():  # the farthest first
        if target in _settled_by(rest := [other for other in clues if other is not clue]):
            clues = rest
    return clues


def _settled_by(clues: Sequence[Clue]) -> dict[Cell, bool]:
    return certain_cells((clue.need, clue.cells) for clue in clues)
