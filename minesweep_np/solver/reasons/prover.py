"""Prove a position's certain cells, always by the easiest step that is left.

The exact count has said already which cells are certain, but a count convinces nobody. This looks
for a way there that a person can follow:

    a b c      1. The left 1 has its mine in a or b, which is all that the right 1 needs:
    1 1 d         c and d are safe.

The steps are by one number, by two, by a chain of several, or by the total. Each changes the clues
beside the cells that it settles, and only those are tried again.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from ...base.aliases import Array, Cell, Mask
from ...base.cells import BLANK, cells_of, is_covered, is_known_mine, square
from ...operations import count_adjacent
from ..counting import certain_cells
from ..knowledge import neighbours_among
from ..questions import Deduction, deduce_checked
from . import sentences
from .chains import find_chain
from .clues import Clue, Link, alone, step_of, together
from .logic import Logic, Reason
from .sums import find_sum

TRIED_TARGETS = 16  # the cells for which a hard step is sought; the smallest is taken
TRIED_WITHOUT_CHAIN = 6
MOST_TRIMMED = 40  # sparing a number takes a count of the others, so a larger step keeps them all


def _neighbours(cells: Mask, among: Mask) -> list[list[Cell]]:
    """For each of the `cells`, those beside it that are `among` some others."""
    places = cells_of(among)
    rings = neighbours_among(cells, among).tolist()
    return [[places[index] for index in ring if index >= 0] for ring in rings]


class Prover:
    """The clues of one view, as the steps so far have left them."""

    def __init__(self, view: Array) -> None:
        is_mine, is_unknown = is_known_mine(view), is_covered(view)
        is_clue = (view > 0) | (view == BLANK)
        is_clue &= count_adjacent(is_unknown, method="packed") > 0
        self.unknown = set(cells_of(is_unknown))
        self.mines_found = int(np.count_nonzero(is_mine))
        places = cells_of(is_clue)
        unknown_beside, mines_beside = (
            _neighbours(is_clue, is_unknown),
            _neighbours(is_clue, is_mine),
        )
        self.clues = [
            Clue(place, max(view.item(place), 0), set(cells), mines)
            for place, cells, mines in zip(places, unknown_beside, mines_beside, strict=True)
        ]
        self.clues_at: dict[Cell, list[Clue]] = defaultdict(list)
        for clue in self.clues:
            for cell in clue.cells:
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
            for partner in self.touching(clue.cells):
                if link := together(clue, partner):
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
        sentence = sentences.easy_step(link)
        if not link.safe:  # of two numbers that free no cell, it names the lesser first
            link = link._replace(clues=link.clues[::-1])
        return self._take(link.as_step(sentence))

    def many_step(self, targets: Iterable[Cell], is_mine: Mask) -> Reason:
        """Settle one of the `targets`, which the numbers alone make certain."""
        cells = list(islice(targets, TRIED_TARGETS))
        chains = {cell: find_chain(cell, not is_mine[cell], self.touching) for cell in cells}
        chained = {cell: links for cell, links in chains.items() if links}
        for cell in sorted(chained, key=lambda cell: _size(chained[cell])):
            if links := self._lean_chain(cell, bool(is_mine[cell]), chained[cell]):
                return self._take_chain(cell, bool(is_mine[cell]), links)

        # With no chain, name the fewest numbers that settle a cell between them.
        grounds = {cell: self._fewest_for(cell) for cell in cells[:TRIED_WITHOUT_CHAIN]}
        target = min(grounds, key=lambda cell: len(grounds[cell]))
        clues = grounds[target]
        settled = {target, *_settled_by(clues)}
        mines = {cell for cell in settled if is_mine[cell]}
        safe = settled - mines
        sentence = sentences.many_numbers(clues, safe, mines)
        return self._take(step_of(Logic.MANY, clues, safe, mines, sentence))

    def total_step(self, total: int, targets: dict[Cell, bool]) -> Reason:
        """Settle some of the `targets`, which only the total makes certain."""
        clues = [clue for clue in self.clues if clue.cells]
        return self._take(find_sum(total - self.mines_found, self.unknown, clues, targets))

    def _lean_chain(self, cell: Cell, is_mine: bool, links: list[Link]) -> list[Link] | None:
        """The chain, or one on fewer of its numbers if those settle the cell."""
        clues = self._clues_of(links)
        fewer = _trimmed(clues, cell)
        if len(fewer) == len(clues):
            return links

        def touching_among_fewer(cells: Iterable[Cell]) -> list[Clue]:
            return [clue for clue in self.touching(cells) if clue in fewer]

        return find_chain(cell, not is_mine, touching_among_fewer)

    def _take_chain(self, cell: Cell, is_mine: bool, links: list[Link]) -> Reason:
        safe, mines = ([], [cell]) if is_mine else ([cell], [])
        whole_text, (opening, *link_texts) = sentences.chain(cell, is_mine, links)
        supposition = step_of(Logic.MANY, [], safe=mines, mines=safe, sentence=opening)
        parts = supposition, *map(Link.as_step, links, link_texts)
        clues = self._clues_of(links)
        return self._take(step_of(Logic.MANY, clues, safe, mines, whole_text, links=parts))

    def _clues_of(self, links: list[Link]) -> list[Clue]:
        """As they are now, and not as the links suppose them."""
        places = dict.fromkeys(clue.place for link in links for clue in link.clues)
        return [self.clues_by_place[place] for place in places]

    def _fewest_for(self, target: Cell) -> list[Clue]:
        """Widen a ring of numbers until it settles `target`, then drop each that can be spared."""
        ring = self.touching([target])
        clues, seen = list(ring), set(ring)
        last_counted = 0
        while ring:  # if it runs out, the small count gave up, but the large one is sure
            # Many clues are counted only as they double, which keeps the work linear.
            if len(clues) <= MOST_TRIMMED or len(clues) > 2 * last_counted:
                if target in _settled_by(clues):
                    break
                last_counted = len(clues)
            beside_ring = self.touching(cell for clue in ring for cell in clue.cells)
            ring = [clue for clue in beside_ring if clue not in seen]
            clues += ring
            seen.update(ring)
        return sorted(_trimmed(clues, target), key=lambda clue: clue.place)

    def still_unknown(self, cells: list[Cell]) -> list[Cell]:
        return [cell for cell in cells if cell in self.unknown]

    def touching(self, cells: Iterable[Cell]) -> list[Clue]:
        """The clues beside any of the cells, each once, in an order that never varies."""
        return list(dict.fromkeys(clue for cell in sorted(cells) for clue in self.clues_at[cell]))

    def _take(self, step: Reason) -> Reason:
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
        self.mines_found += len(step.mines)
        return step


def needed_by_last(steps: list[Reason]) -> list[Reason]:
    """The last step, and those that it rests on."""
    return needed_for(steps[-1].safe + steps[-1].mines, steps)


def needed_for(cells: Collection[Cell], steps: list[Reason]) -> list[Reason]:
    """The steps that settle the cells, and all that they rest on. The total rests on all before."""
    needed: list[Reason] = []
    # A step is needed if it frees a cell of the first set, or marks one of the second.
    wanted_safe, wanted_mines = set(cells), set(cells)
    for index, step in reversed(list(enumerate(steps))):
        if wanted_safe.isdisjoint(step.safe) and wanted_mines.isdisjoint(step.mines):
            continue
        if step.logic == Logic.TOTAL:
            return steps[: index + 1] + needed[::-1]
        needed.append(step)
        beside = {cell for number in step.numbers for cell in square(number)}
        wanted_mines |= beside
        is_a_full_number = step.logic == Logic.ONE and not step.mines
        if not is_a_full_number:  # which asks only where its mines are
            wanted_safe |= beside
    return needed[::-1]


def prove(
    prover: Prover, view: Array, totals: Array | None, certain: Deduction, first: Cell | None = None
) -> Iterator[Reason]:
    """The steps to all that is `certain`, easiest first. Hard steps try `first` first."""
    yield from iter(prover.easy_step, None)
    targets = prover.still_unknown(cells_of(certain.safe | certain.mines))
    if not targets:
        return
    targets.sort(key=lambda cell: (cell != first, bool(certain.mines[cell])))

    by_numbers = certain if totals is None else deduce_checked(view, None)
    needs_no_total = by_numbers.safe | by_numbers.mines
    waiting = deque(cell for cell in targets if needs_no_total[cell])
    while waiting:
        if waiting[0] not in prover.unknown:
            waiting.popleft()
            continue
        yield prover.many_step((cell for cell in waiting if cell in prover.unknown), certain.mines)
        yield from iter(prover.easy_step, None)

    while totals is not None and (targets := prover.still_unknown(targets)):
        yield prover.total_step(int(totals), {cell: bool(certain.mines[cell]) for cell in targets})
        yield from iter(prover.easy_step, None)


def _size(links: list[Link]) -> tuple[int, int]:
    """The numbers that a chain cites, and how often it does."""
    places = [clue.place for link in links for clue in link.clues]
    return len({*places}), len(places)


def _trimmed(clues: list[Clue], target: Cell) -> list[Clue]:
    """Without each clue that `target` does not need, the farthest first."""
    if len(clues) > MOST_TRIMMED:
        return clues
    for spared in clues[::-1]:
        rest = [clue for clue in clues if clue is not spared]
        if target in _settled_by(rest):
            clues = rest
    return clues


def _settled_by(clues: Sequence[Clue]) -> dict[Cell, bool]:
    return certain_cells((clue.need, clue.cells) for clue in clues)
