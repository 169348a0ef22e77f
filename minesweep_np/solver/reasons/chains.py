"""A hard step as a chain: suppose the opposite, and follow easy steps to a number that breaks."""

from collections import deque
from collections.abc import Callable, Iterable

from ...base.cells import Cell
from .clues import Clue, Link, alone, square, together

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
