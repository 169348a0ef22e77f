"""Prove a position's certain cells on sets, always by the easiest step that is left.

The exact count has said already which cells are certain. This only looks for a short way there.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np

from ...base.aliases import Array, Cell, Mask
from ...base.cells import BLANK, is_covered, is_known_mine
from ...operations import count_adjacent
from ..counting import certain_cells, mine_range
from ..knowledge import neighbours_among
from ..questions import Deduction, deduce_checked
from . import sentences
from .clues import Clue, Link, alone, square, step_of, together
from .logic import Logic, Reason

TRIED_TARGETS = 16  # the cells for which a hard step is sought; the smallest is taken
TRIED_WITHOUT_CHAIN = 6
MOST_TRIMMED = 40  # sparing a number takes a count of the others, so a larger step keeps them all


def cells_of(mask: Mask) -> list[Cell]:
    return list(zip(*(axis.tolist() for axis in mask.nonzero()), strict=True))


def _beside(cells: Mask, others: Mask) -> list[list[Cell]]:
    places = cells_of(others)
    return [
        [places[at] for at in near if at >= 0] for near in neighbours_among(cells, others).tolist()
    ]


class Prover:
    def __init__(self, view: Array) -> None:
        mines, unknown = is_known_mine(view), is_covered(view)
        is_number = (view > 0) | (view == BLANK)
        is_number &= count_adjacent(unknown, method="packed") > 0
        self.unknown, self.found = set(cells_of(unknown)), int(np.count_nonzero(mines))
        self.clues = [
            Clue(place, max(view.item(place), 0), {*cells}, near)
            for place, cells, near in zip(
                cells_of(is_number),
                _beside(is_number, unknown),
                _beside(is_number, mines),
                strict=True,
            )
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
        sentence = sentences.easy_step(link)
        if not link.safe:  # of two numbers that free no cell, it names the lesser first
            link = link._replace(clues=link.clues[::-1])
        return self._take(link.as_step(sentence))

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
        return self._take(step_of(Logic.MANY, clues, settled - mines, mines, sentence))

    def total_step(self, total: int, targets: dict[Cell, bool]) -> Reason:
        """Settle some of the `targets`, which only the total makes certain."""
        clues = [clue for clue in self.clues if clue.cells]
        return self._take(find_sum(total - self.found, self.unknown, clues, targets))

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
        whole, (first, *rest) = sentences.chain(cell, is_mine, links)
        steps = step_of(Logic.MANY, [], mines, safe, first), *map(Link.as_step, links, rest)
        clues = self._clues_of(links)
        return self._take(step_of(Logic.MANY, clues, safe, mines, whole, links=steps))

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
        self.found += len(step.mines)
        return step


def needed_by_last(steps: list[Reason]) -> list[Reason]:
    """The last step, and those that it rests on. The total rests on all before it."""
    needed, wanted = list[Reason](), set[Cell](steps[-1].safe + steps[-1].mines)
    wanted_mines = set(wanted)
    for index, step in reversed([*enumerate(steps)]):
        if wanted.intersection(step.safe) or wanted_mines.intersection(step.mines):
            if step.logic == Logic.TOTAL:
                return steps[: index + 1] + needed[::-1]
            needed.append(step)
            near = {cell for number in step.numbers for cell in square(number)}
            wanted_mines |= near
            if step.logic > Logic.ONE or step.mines:  # a full number asks only where its mines are
                wanted |= near
    return needed[::-1]


def prove(
    prover: Prover, view: Array, totals: Array | None, certain: Deduction, first: Cell | None = None
) -> Iterator[Reason]:
    """The steps to all that is `certain`, easiest first. Hard steps try `first` first."""
    yield from iter(prover.easy_step, None)
    if not (targets := [c for c in cells_of(certain.safe | certain.mines) if c in prover.unknown]):
        return
    targets.sort(key=lambda cell: (cell != first, bool(certain.mines[cell])))
    by_numbers = certain if totals is None else deduce_checked(view, None)
    is_plain = by_numbers.safe | by_numbers.mines
    waiting = deque(cell for cell in targets if is_plain[cell])
    while waiting:
        if waiting[0] not in prover.unknown:
            waiting.popleft()
            continue
        yield prover.many_step((cell for cell in waiting if cell in prover.unknown), certain.mines)
        yield from iter(prover.easy_step, None)
    while totals is not None and (targets := [cell for cell in targets if cell in prover.unknown]):
        yield prover.total_step(int(totals), {cell: bool(certain.mines[cell]) for cell in targets})
        yield from iter(prover.easy_step, None)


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


# A hard step as a chain: suppose the opposite, and follow easy steps to a number that breaks.

Touching = Callable[[Iterable[Cell]], list[Clue]]


def find_chain(cell: Cell, is_mine: bool, touching: Touching) -> list[Link] | None:
    """The links from that supposition to a contradiction, breadth first and one number first."""
    supposed, links = {cell: is_mine}, list[Link]()
    singles, pairs = deque(touching([cell])), deque(touching([cell]))
    while singles or pairs:
        if singles:
            link = alone(singles.popleft().given(supposed))
        elif link := _with_a_partner(pairs[0].given(supposed), supposed, touching):
            pairs.rotate(-1)  # it may have other partners
        else:
            pairs.popleft()
        if link:
            links.append(link)
            supposed |= (verdicts := link.verdicts())
            changed = touching(verdicts)
            if not verdicts:
                return _needed(links)
            for clue in changed:  # the chain ends as soon as it can
                if (end := alone(clue.given(supposed))) and not end.verdicts():
                    return _needed([*links, end])
            singles += changed
            pairs += changed
    return None


def _with_a_partner(clue: Clue, supposed: dict[Cell, bool], touching: Touching) -> Link | None:
    links = (together(clue, other.given(supposed)) for other in touching(clue.cells))
    return min(filter(None, links), key=lambda link: bool(link.verdicts()), default=None)


def _needed(links: list[Link]) -> list[Link]:
    """The last link and those that it rests on, without the safe cells that nothing uses."""
    chain, used = list[Link](), set[Cell]()
    for link in reversed(links):
        if chain and used.isdisjoint(link.verdicts()):
            continue
        chain.append(link._replace(safe=link.safe & used))
        for clue in link.clues:
            near = {*square(clue.place)} - clue.cells
            if len(link.clues) == 1:  # it counts only its mines, or only the room that it has lost
                near = near & {*clue.mines} if clue.need <= 0 else near - {*clue.mines}
            used |= near
    return chain[::-1]


# A step by the total, as a sum that a person can check.

MOST_TRIES = 2000  # in the search for numbers that share no cell
TRIED_BY_TOTAL = 6


def find_sum(left: int, unknown: set[Cell], clues: list[Clue], targets: dict[Cell, bool]) -> Reason:
    """The plainest that settles some of the `targets`, which map to whether they are mines."""
    step = partial(step_of, Logic.TOTAL)
    # Numbers that share no cell hold just what they need. If that is all, the other cells are safe.
    apart = _apart(clues, lambda clue: clue.need, left)
    if apart is not None and (others := _beyond(apart, unknown)):
        return step(apart, others, set(), sentences.need_all(left, apart, others))
    apart = _apart(clues, lambda clue: len(clue.cells) - clue.need, len(unknown) - left)
    if apart is not None and (others := _beyond(apart, unknown)):
        return step(apart, set(), others, sentences.fill_the_rest(left, apart, others))

    interior = _beyond(clues, unknown)
    if interior and (bounds := _bounds(clues, {})):
        if bounds[0] == left:
            return step(clues, interior, set(), sentences.at_least(left, clues, interior))
        if bounds[1] + len(interior) == left:
            return step(clues, set(), interior, sentences.at_most(left, clues, interior))
    for cell in [cell for cell in targets if cell not in interior][:TRIED_BY_TOTAL]:
        is_mine = targets[cell]
        bounds = _bounds(clues, {cell: not is_mine})
        if bounds and not bounds[0] <= left <= bounds[1] + len(interior):
            sentence = sentences.out_of_range(left, clues, cell, is_mine, bounds, len(interior))
            safe, mines = (set(), {cell}) if is_mine else ({cell}, set())
            return step(clues, safe, mines, sentence)
    mines = {cell for cell, is_mine in targets.items() if is_mine}
    safe = targets.keys() - mines
    return step(clues, safe, mines, sentences.every_placing(left, clues, safe, mines))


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
