"""Find the proof of a safe cell that leaves a person the least to read.

`prover` takes whatever easy step comes first, and may mark a dozen mines before it frees a cell.
A hint needs one cell. In this row, two numbers are enough:

    1 . 1 .     the left 1 has one cell, so that is a mine; then the right 1 is full

So the short proofs are tried in order: by single numbers, however many; and then by two numbers,
and by three. Only the last link of a proof frees a cell. Those before it mark mines beside the
last one's numbers. If no such proof exists, the prover's first few are compared.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from ...base.aliases import Array
from ...base.cells import MAX_COUNT
from ..questions import Deduction
from .clues import Clue, Link, alone, together
from .logic import Logic, Reason
from .prover import Prover, needed_by_last, prove

COMPARED_PROOFS = 20


def shortest_proof(view: Array, total: Array | None, certain: Deduction) -> list[Reason]:
    """For a view that has a safe cell."""
    prover = Prover(view)
    for links in _ShortProofs(prover).in_order():
        if links[-1].safe:
            return [prover.take_again(link) for link in links]
    return min(_first_proofs(prover, view, total, certain), key=_effort)


class _ShortProofs:
    """Each method yields lists of links, in which each link follows from those before it."""

    def __init__(self, prover: Prover) -> None:
        self.touching = prover.touching
        # What each number settles by itself. A number that does so is of no other use.
        self.decided = {clue: link for clue in prover.clues if (link := alone(clue))}
        # For each of the other numbers, the links that settle some of its cells.
        self.helpers = {
            clue: self._links_beside(clue) for clue in prover.clues if clue not in self.decided
        }

    def in_order(self) -> Iterator[list[Link]]:
        return chain(self.one_number(), self.single_numbers(), self.pairs(), self.three_numbers())

    def one_number(self) -> Iterator[list[Link]]:
        for link in self.decided.values():
            yield [link]

    def single_numbers(self) -> Iterator[list[Link]]:
        """Numbers that mark mines, fewest first, and then one that is full."""
        full = [clue for clue, links in self.helpers.items() if alone(_after(links, clue))]
        for count in range(1, MAX_COUNT):
            for clue in full:
                for links in combinations(self._distinct_helpers(clue), count):
                    yield from self._then_alone(links, clue)

    def pairs(self) -> Iterator[list[Link]]:
        for clue in self.helpers:
            yield from self._then_paired([], clue)

    def three_numbers(self) -> Iterator[list[Link]]:
        """A pair and then one number, or one number and then a pair."""
        for (pair,) in self.pairs():
            for clue in self.touching(pair.mines):
                yield from self._then_alone([pair], clue)
        for clue, links in self.helpers.items():
            for link in links:
                yield from self._then_paired([link], clue)

    def _links_beside(self, clue: Clue) -> list[Link]:
        neighbours = self.touching(clue.cells)
        return [self.decided[neighbour] for neighbour in neighbours if neighbour in self.decided]

    def _distinct_helpers(self, clue: Clue) -> list[Link]:
        """Of the links that mark the same mines beside a clue, only the first."""
        by_mines = {
            frozenset(link.mines & clue.cells): link for link in reversed(self.helpers[clue])
        }
        return list(reversed(by_mines.values()))

    def _then_alone(self, links: Sequence[Link], clue: Clue) -> Iterator[list[Link]]:
        if last := alone(_after(links, clue)):
            yield [*links, last]

    def _then_paired(self, links: Sequence[Link], clue: Clue) -> Iterator[list[Link]]:
        rest = _after(links, clue)
        for partner in self.touching(rest.cells):
            if partner in self.decided:
                continue
            if last := together(rest, _after(links, partner)):
                yield [*links, last]


def _after(links: Sequence[Link], clue: Clue) -> Clue:
    """What is left of a clue once the links have marked their mines."""
    return clue.given({cell: True for link in links for cell in link.mines})


def _first_proofs(
    prover: Prover, view: Array, total: Array | None, certain: Deduction
) -> list[list[Reason]]:
    """The prover's first proofs that free a cell. The total is a last resort."""
    # The neediest numbers mark the most mines, so starting with them takes fewer steps.
    prover.singles = deque(sorted(prover.clues, key=lambda clue: -clue.need))
    steps: list[Reason] = []
    proofs: list[list[Reason]] = []
    for step in prove(prover, view, total, certain):
        is_by_total = step.logic == Logic.TOTAL
        if is_by_total and proofs:
            break
        steps.append(step)
        if step.safe:
            proofs.append(needed_by_last(steps))
            if is_by_total or len(proofs) == COMPARED_PROOFS:
                break
    return proofs


def _effort(proof: list[Reason]) -> tuple[int, Logic]:
    """The numbers that a proof cites, and its hardest logic."""
    return sum(len(step.numbers) for step in proof), max(step.logic for step in proof)
