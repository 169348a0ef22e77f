"""A step by the total, as a sum that a person can check.

    a 1 a . b 1 b      With 2 mines left, the two 1s share no cell, and need 1 + 1 = 2. So the
                       cell between them is safe.

The arguments are tried from the plainest to the last resort, which is to try every placing.
"""

from collections.abc import Callable
from functools import partial

from ...base.aliases import Cell
from ..counting import mine_range
from . import sentences
from .clues import Clue, step_of
from .logic import Logic, Reason

MOST_TRIES = 2000  # in the search for numbers that share no cell
TRIED_CELLS = 6

_step = partial(step_of, Logic.TOTAL)


def find_sum(left: int, unknown: set[Cell], clues: list[Clue], targets: dict[Cell, bool]) -> Reason:
    """The plainest step that settles some of the `targets`, which map to whether they are mines.

    `left` is the number of mines among the `unknown` cells.
    """
    interior = _beyond(clues, unknown)
    return (
        _by_numbers_apart(left, unknown, clues)
        or _by_bounds(left, interior, clues)
        or _by_supposing(left, interior, clues, targets)
        or _by_every_placing(left, clues, targets)
    )


def _by_numbers_apart(left: int, unknown: set[Cell], clues: list[Clue]) -> Reason | None:
    """Numbers that share no cell may account for all the mines, or for all the safe cells."""
    apart = _apart(clues, lambda clue: clue.need, left)
    if apart is not None and (rest := _beyond(apart, unknown)):
        return _step(apart, rest, (), sentences.need_all(left, apart, rest))
    apart = _apart(clues, lambda clue: len(clue.cells) - clue.need, len(unknown) - left)
    if apart is not None and (rest := _beyond(apart, unknown)):
        return _step(apart, (), rest, sentences.fill_the_rest(left, apart, rest))
    return None


def _by_bounds(left: int, interior: set[Cell], clues: list[Clue]) -> Reason | None:
    """The numbers may need all the mines, or leave so many that they fill the interior."""
    bounds = _bounds(clues, {}) if interior else None
    if bounds is None:
        return None
    fewest, most = bounds
    if fewest == left:
        return _step(clues, interior, (), sentences.at_least(left, clues, interior))
    if most + len(interior) == left:
        return _step(clues, (), interior, sentences.at_most(left, clues, interior))
    return None


def _by_supposing(
    left: int, interior: set[Cell], clues: list[Clue], targets: dict[Cell, bool]
) -> Reason | None:
    """Were a cell the opposite, the numbers would need too many mines, or hold too few."""
    beside_numbers = [cell for cell in targets if cell not in interior]
    for cell in beside_numbers[:TRIED_CELLS]:
        is_mine = targets[cell]
        bounds = _bounds(clues, {cell: not is_mine})
        if bounds is None:
            continue
        fewest, most = bounds
        if not fewest <= left <= most + len(interior):
            sentence = sentences.out_of_range(left, clues, cell, is_mine, bounds, len(interior))
            safe, mines = ([], [cell]) if is_mine else ([cell], [])
            return _step(clues, safe, mines, sentence)
    return None


def _by_every_placing(left: int, clues: list[Clue], targets: dict[Cell, bool]) -> Reason:
    mines = {cell for cell, is_mine in targets.items() if is_mine}
    safe = targets.keys() - mines
    return _step(clues, safe, mines, sentences.every_placing(left, clues, safe, mines))


def _beyond(clues: list[Clue], unknown: set[Cell]) -> set[Cell]:
    """The unknown cells that none of the clues touches."""
    return unknown.difference(*(clue.cells for clue in clues))


def _apart(clues: list[Clue], weight: Callable[[Clue], int], wanted: int) -> list[Clue] | None:
    """Clues that share no cell and whose weights make up the sum; depth first, heaviest first."""
    order = sorted(clues, key=lambda clue: (-weight(clue), len(clue.cells)))
    taken: list[int] = []
    used: set[Cell] = set()
    index = 0
    for _ in range(MOST_TRIES + len(order)):
        if not wanted:
            return sorted((order[place] for place in taken), key=lambda clue: clue.place)
        if index == len(order):  # put the last one back, and go on from the one after it
            if not taken:
                break
            index = taken.pop()
            used -= order[index].cells
            wanted += weight(order[index])
        elif used.isdisjoint(order[index].cells):
            taken.append(index)
            used |= order[index].cells
            wanted -= weight(order[index])
        index += 1
    return None


def _bounds(clues: list[Clue], supposed: dict[Cell, bool]) -> tuple[int, int] | None:
    """The fewest and the most mines among the clues' cells; None if that is too hard to count."""
    remainders = [clue.given(supposed) for clue in clues]
    bounds = mine_range((clue.need, clue.cells) for clue in remainders if clue.cells)
    if bounds is None:
        return None
    supposed_mines = sum(supposed.values())
    return bounds[0] + supposed_mines, bounds[1] + supposed_mines
