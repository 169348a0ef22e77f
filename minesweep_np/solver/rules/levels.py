"""Apply just the rules of one level of logic, until they find nothing more on any board."""

from collections.abc import Callable, Sequence

import numpy as np

from ...base.cells import Indices
from ...bitplanes import Bits, Compass, Digits, changed_boards, from_integer, to_integer
from ..knowledge import MINES, POSSIBLE, Knowledge
from .local import INTEGER_BITS, flood_round, pair_round, single_round
from .pairs import far_pair_round

Round = Callable[[Bits, Bits, Bits, Digits, Compass], tuple[Bits, Bits]]

# From the cheapest rule to the dearest.
ONE_NUMBER: list[Round] = [single_round]
SIDE_BY_SIDE: list[Round] = [single_round, pair_round]
TWO_NUMBERS: list[Round] = [single_round, pair_round, far_pair_round]


def exhaust(known: Knowledge, rounds: Sequence[Round]) -> None:
    """In place. A board meets a third rule only when the first two have stalled on it."""
    planes, (boards, rows, _) = known.planes, known.shape
    cheap, dear = [single_round, single_round, *rounds[:2], flood_round], rounds[2:]
    active = np.arange(boards)
    while len(active) * rows * known.width > INTEGER_BITS:
        stalled = np.ones(len(active), bool)
        stalled[_apply(known, active, cheap)] = False
        if dear and stalled.any():
            again = stalled.nonzero()[0]
            stalled[again[_apply(known, active[again], dear)]] = False
        active = active[~stalled]

    few = planes.take(active, axis=2)
    mines, possible, speaks, *number = map(to_integer, few)
    go, index = Compass.for_integers(len(active) * known.width), 0
    while index < len(rounds):
        before = mines, possible
        mines, possible = rounds[index](mines, possible, speaks, number, go)
        index = index + 1 if (mines, possible) == before else 0
    planes[MINES][:, active] = from_integer(mines, few[MINES])
    planes[POSSIBLE][:, active] = from_integer(possible, few[POSSIBLE])


def _apply(known: Knowledge, boards: Indices, rounds: Sequence[Round]) -> Indices:
    """Which of `boards` the rounds change."""
    before = known.planes.take(boards, axis=2)
    (mines, possible, speaks, *number), go = before, Compass.for_planes(before)
    for rule in rounds:
        mines, possible = rule(mines, possible, speaks, number, go)
    known.planes[MINES][:, boards], known.planes[POSSIBLE][:, boards] = mines, possible
    return changed_boards(before[MINES] ^ before[POSSIBLE], mines ^ possible)
