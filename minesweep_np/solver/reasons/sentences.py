"""Put a step into words that a beginner can check against the board."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .logic import Cell

MOST_LISTED = 4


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

    def __str__(self) -> str:
        return f"{self.shows or 'blank'} at {self.place}"


def one_number(clue: Clue) -> str:
    if not clue.shows:
        return f"The {clue} has no mine beside it, so {_verdict(clue.cells, ())}."
    if not clue.need:
        where = f", at {_listed(sorted(clue.mines))}" if clue.shows < MOST_LISTED else ""
        has = "its mine" if clue.shows == 1 else f"its {clue.shows} mines"
        return f"The {clue} already has {has}{where}, so {_verdict(clue.cells, ())}."
    room = "one cell left for it" if clue.need == 1 else f"{clue.need} cells left for them"
    return f"The {clue} needs {_need(clue)} and has only {room}, so {_verdict((), clue.cells)}."


def two_numbers(more: Clue, less: Clue) -> str:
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


def many_numbers(clues: Sequence[Clue], safe: Collection[Cell], mines: Collection[Cell]) -> str:
    if len(safe) + len(mines) == 1:
        (cell,) = *safe, *mines
        return (
            f"If {cell} were {'a mine' if safe else 'safe'}, {_named(clues)} could not all have "
            f"the right number of mines, so it is {'safe' if safe else 'a mine'}."
        )
    return f"Try every way to give {_named(clues)} their mines: in each, {_verdict(safe, mines)}."


def the_total(
    left: int,
    clues: Sequence[Clue],
    safe: Collection[Cell],
    mines: Collection[Cell],
    *,
    need_all: bool,
) -> str:
    """With no `clues`, the mines that are `left` fill none of the unknown cells, or all.

    `need_all` says that the clues share no cell, and need every one of those mines.
    """
    verdict = _verdict(safe, mines)
    if not left:
        return f"No mine is left to find, so {verdict}."
    if not clues:
        return f"{_are_left(left)}, and only as many cells, so {verdict}."
    if need_all:
        need = "needs" if len(clues) == 1 else "need"
        them = "it" if left == 1 else "them all"
        return f"{_are_left(left)}, and {_named(clues)} {need} {them}, so {verdict}."
    them = "it" if left == 1 else "them"
    return (
        f"{_are_left(left)}. Try every way to place {them} that fits {_named(clues)}: "
        f"in each, {verdict}."
    )


def _verdict(safe: Collection[Cell], mines: Collection[Cell]) -> str:
    parts = [
        f"{_listed(sorted(cells), 'other cells')} {one if len(cells) == 1 else several}"
        for cells, one, several in (
            (safe, "is safe", "are safe"),
            (mines, "is a mine", "are mines"),
        )
        if cells
    ]
    return ", and ".join(parts)


def _named(clues: Sequence[Clue]) -> str:
    return _listed([f"the {clue}" for clue in clues], "other numbers")


def _listed(things: Sequence[object], others: str = "more") -> str:
    words = [*map(str, things[:MOST_LISTED])]
    if len(things) > MOST_LISTED:
        words[-1] = f"{len(things) - MOST_LISTED + 1} {others}"
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def _need(clue: Clue) -> str:
    return f"{clue.need} {'more ' * bool(clue.mines)}mine{'s' * (clue.need > 1)}"


def _its_mines(clue: Clue) -> str:
    return f"its {'last ' * bool(clue.mines)}{'mine' if clue.need == 1 else f'{clue.need} mines'}"


def _are_left(left: int) -> str:
    return "One mine is left" if left == 1 else f"{left} mines are left"
