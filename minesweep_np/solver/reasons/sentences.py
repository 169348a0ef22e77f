"""Put a step into words that a beginner can check against the board.

    The 1 at (0, 2) already has its mine, at (0, 1), so (0, 3) is safe.

Each sentence names its numbers with their places, gives the fact that decides, and ends with the
cells that it settles. Long lists are cut short, since the picture shows the rest.
"""

from collections.abc import Collection, Sequence

from ...base.aliases import Cell
from .clues import Clue, Link

MOST_LISTED, MOST_LINKS = 4, 8


def easy_step(link: Link) -> str:
    return _one_number(*link.clues) if len(link.clues) == 1 else _two_numbers(*link.clues)


def _one_number(clue: Clue) -> str:
    if not clue.shows:
        return f"The {clue} has no mine beside it, so {_verdict(clue.cells, ())}."
    if not clue.need:
        where = f", at {listed(sorted(clue.mines))}" if clue.shows < MOST_LISTED else ""
        has = "its mine" if clue.shows == 1 else f"its {clue.shows} mines"
        return f"The {clue} already has {has}{where}, so {_verdict(clue.cells, ())}."
    room = "one cell left for it" if clue.need == 1 else f"{clue.need} cells left for them"
    return f"The {clue} needs {_need(clue)} and has only {room}, so {_verdict((), clue.cells)}."


def _two_numbers(more: Clue, less: Clue) -> str:
    """The cells that only `more` touches are mines, and those that only `less` touches are safe."""
    safe, mines = less.cells - more.cells, more.cells - less.cells
    if not mines:
        return (
            f"The {more} has {_its_mines(more)} among cells that the {less} also touches, "
            f"and that is all the second needs, so {_verdict(safe, ())}."
        )
    if not safe:
        return (
            f"The {less} has {_its_mines(less)} among cells that the {more} also touches, "
            f"but the second needs {len(mines)} more, so {_verdict((), mines)}."
        )
    return (
        f"The {more} needs {_need(more)} and can share only {less.need} with the {less}, "
        f"so {_verdict((), mines)}; what they share is all the second needs, "
        f"so {_verdict(safe, ())}."
    )


def chain(cell: Cell, is_mine: bool, links: Sequence[Link]) -> tuple[str, list[str]]:
    """Why the cell is so: the `links` follow from the opposite, and the last cannot be met.

    As one text, which cuts a long chain short; and in parts: the supposition, then one a link.
    """
    *steps, end = links
    supposed, so = ("safe", "a mine") if is_mine else ("a mine", "safe")
    first = f"Suppose {cell} is {supposed}."
    last = f"But then {_broken(*end.clues)}. So {cell} is {so}."
    middle = [f"Then {_in_a_chain(link)}." for link in steps]
    untold = len(steps) - MOST_LINKS
    rest = [f"Go on in this way for {_count(untold, 'more step')}."] if untold > 0 else []
    return " ".join([first, *middle[:MOST_LINKS], *rest, last]), [first, *middle, last]


def _in_a_chain(link: Link) -> str:
    verdict = _verdict(link.safe, link.mines)
    if len(link.clues) == 1:
        (clue,) = link.clues
        if not clue.need:
            return f"the {clue} has all its mines, so {verdict}"
        room = _count(clue.need, "cell")
        return f"the {clue} has only {room} left for {_its_mines(clue)}, so {verdict}"
    more, less = link.clues
    if not link.mines:
        return (
            f"the {more} must put {_count(less.need, 'mine')} among the cells that it shares "
            f"with the {less}, which needs no other, so {verdict}"
        )
    return f"{_can_share(more, less)}, so {verdict}"


def _can_share(more: Clue, less: Clue) -> str:
    return f"the {more} needs {_need(more)} and can share only {less.need} with the {less}"


def _broken(clue: Clue, partner: Clue | None = None) -> str:
    if partner:
        own = len(clue.cells - partner.cells)
        rest = f"only {_count(own, 'other cell')}" if own else "no other cell"
        return f"{_can_share(clue, partner)}, and it has {rest}"
    if clue.need < 0:
        return f"the {clue} has {_count(len(clue.mines), 'mine')} beside it"
    room = f"only {_count(len(clue.cells), 'cell')}" if clue.cells else "no cell"
    return f"the {clue} needs {_need(clue)} and has {room} left"


def many_numbers(clues: Sequence[Clue], safe: Collection[Cell], mines: Collection[Cell]) -> str:
    """For a step that has no chain."""
    if len(safe) + len(mines) == 1:
        (cell,) = *safe, *mines
        return (
            f"If {cell} were {'a mine' if safe else 'safe'}, {_named(clues)} could not all have "
            f"the right number of mines, so it is {'safe' if safe else 'a mine'}."
        )
    return f"Try every way to give {_named(clues)} their mines: in each, {_verdict(safe, mines)}."


def need_all(left: int, apart: Sequence[Clue], safe: Collection[Cell]) -> str:
    if not left:
        return f"No mine is left to find, so {_verdict(safe, ())}."
    return f"{_are_left(left)}, and {_sum(apart)}, so no other cell has one: {_verdict(safe, ())}."


def fill_the_rest(left: int, apart: Sequence[Clue], mines: Collection[Cell]) -> str:
    if not apart:
        return f"{_are_left(left)}, and only as many cells, so {_verdict((), mines)}."
    return f"{_are_left(left)}, and {_sum(apart)}. {_the_rest(mines)}"


def at_least(left: int, clues: Sequence[Clue], safe: Collection[Cell]) -> str:
    return (
        f"{_are_left(left)}, and {_these(clues)} need at least {left} between them, "
        f"so no other cell has one: {_verdict(safe, ())}."
    )


def at_most(left: int, clues: Sequence[Clue], mines: Collection[Cell]) -> str:
    most = left - len(mines)
    return f"{_are_left(left)}, and {_these(clues)} can hold at most {most}. {_the_rest(mines)}"


def out_of_range(
    left: int,
    clues: Sequence[Clue],
    cell: Cell,
    is_mine: bool,
    bounds: tuple[int, int],
    interior_cells: int,
) -> str:
    """The `bounds` are of the mines beside the clues, were the cell the opposite."""
    fewest, most = bounds
    if fewest > left:
        fault = f"would need at least {fewest}"
    elif interior_cells:
        fault = f"could hold at most {most}, and the other cells {interior_cells}"
    else:
        fault = f"could hold at most {most}"
    supposed, so = ("safe", "a mine") if is_mine else ("a mine", "safe")
    return f"{_are_left(left)}. If {cell} were {supposed}, {_these(clues)} {fault}, so it is {so}."


def every_placing(
    left: int, clues: Sequence[Clue], safe: Collection[Cell], mines: Collection[Cell]
) -> str:
    return (
        f"{_are_left(left)}. Try every way to place {'it' if left == 1 else 'them'} that fits "
        f"{_these(clues)}: in each, {_verdict(safe, mines)}."
    )


def _sum(apart: Sequence[Clue]) -> str:
    needs = [clue.need for clue in apart]
    if len(needs) == 1:
        return f"{_these(apart)} needs {needs[0]}"
    terms = f"{' + '.join(map(str, needs))} = " if len(needs) <= MOST_LINKS else ""
    return f"{_these(apart)}, which share no cell, need {terms}{sum(needs)}"


def _the_rest(mines: Collection[Cell]) -> str:
    room = _count(len(mines), "other cell")
    return f"That leaves {len(mines)} for {room}, so {_verdict((), mines)}."


def _these(clues: Sequence[Clue]) -> str:
    return _named(clues) if len(clues) <= MOST_LISTED else f"these {len(clues)} numbers"


def _count(number: int, thing: str) -> str:
    return f"{number} {plural(thing, number)}"


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def _verdict(safe: Collection[Cell], mines: Collection[Cell]) -> str:
    parts = []
    if safe:
        parts.append(f"{_cells(safe)} {'is' if len(safe) == 1 else 'are'} safe")
    if mines:
        parts.append(f"{_cells(mines)} {'is a mine' if len(mines) == 1 else 'are mines'}")
    return ", and ".join(parts)


def _cells(cells: Collection[Cell]) -> str:
    return listed(sorted(cells), "other cells")


def _named(clues: Sequence[Clue]) -> str:
    return listed([f"the {clue}" for clue in clues], "other numbers")


def listed(things: Sequence[object], others: str = "more", most: int = MOST_LISTED) -> str:
    """Such as "a, b and c" or, beyond `most`, "a, b, c and 5 more"."""
    words = [*map(str, things[:most])]
    if len(things) > most:
        words[-1] = f"{len(things) - most + 1} {others}"
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def percent(chance: float) -> str:
    """Only a certainty is 0% or 100%."""
    rounded = f"{chance:.0%}"
    if rounded == "0%" and chance > 0:
        return "<1%"
    if rounded == "100%" and chance < 1:
        return ">99%"
    return rounded


def _need(clue: Clue) -> str:
    noun = "mines" if clue.need > 1 else "mine"
    return f"{clue.need} more {noun}" if clue.mines else f"{clue.need} {noun}"


def _its_mines(clue: Clue) -> str:
    mines = "mine" if clue.need == 1 else f"{clue.need} mines"
    return f"its last {mines}" if clue.mines else f"its {mines}"


def _are_left(left: int) -> str:
    return "One mine is left" if left == 1 else f"{left} mines are left"
