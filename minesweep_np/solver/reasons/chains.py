"""A hard step as a chain: suppose the opposite, and follow easy steps to a number that breaks.

    a 1 2 c 1      Suppose a is a mine. Then the left 1 is full, so both b are safe. Then the 2
    . b b c 1      needs both c. But then the right 1 has two mines beside it. So a is safe.

The search is breadth first, and tries single numbers before pairs, so that chains come out short.
"""

from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeAlias

from ...base.aliases import Cell
from ...base.cells import square
from .clues import Clue, Link, alone, together

Touching: TypeAlias = Callable[[Iterable[Cell]], list[Clue]]  # the clues beside some cells


def find_chain(cell: Cell, is_mine: bool, touching: Touching) -> list[Link] | None:
    """The links from supposing that of the cell, as far as a contradiction."""
    supposed = {cell: is_mine}
    links: list[Link] = []
    singles, pairs = deque(touching([cell])), deque(touching([cell]))
    while link := _next_link(singles, pairs, supposed, touching):
        links.append(link)
        if link.is_broken:
            return _needed(links)
        supposed |= link.verdicts()
        changed = touching(link.verdicts())
        for clue in changed:  # the chain ends as soon as it can
            end = alone(clue.given(supposed))
            if end and end.is_broken:
                return _needed([*links, end])
        singles += changed
        pairs += changed
    return None


def _next_link(
    singles: deque[Clue], pairs: deque[Clue], supposed: dict[Cell, bool], touching: Touching
) -> Link | None:
    """From the clues that wait to be tried alone, or else from those that wait for a partner."""
    while singles:
        if link := alone(singles.popleft().given(supposed)):
            return link
    while pairs:
        clue = pairs[0].given(supposed)
        tries = (together(clue, partner.given(supposed)) for partner in touching(clue.cells))
        if links := [link for link in tries if link]:
            pairs.rotate(-1)  # it may have other partners
            return next((link for link in links if link.is_broken), links[0])
        pairs.popleft()
    return None


def _needed(links: list[Link]) -> list[Link]:
    """The last link and those that it rests on, without the safe cells that nothing uses."""
    chain: list[Link] = []
    used: set[Cell] = set()
    for link in reversed(links):
        if chain and used.isdisjoint(link.verdicts()):
            continue
        chain.append(link._replace(safe=link.safe & used))
        for clue in link.clues:
            used |= _cells_relied_on(clue, is_alone=len(link.clues) == 1)
    return chain[::-1]


def _cells_relied_on(clue: Clue, *, is_alone: bool) -> set[Cell]:
    """Alone, a full number counts only its mines. Any other sentence counts its room too."""
    if is_alone and clue.need <= 0:
        return set(clue.mines)
    return set(square(clue.place)) - clue.cells
