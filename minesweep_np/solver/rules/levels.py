"""Apply just the rules of one level of logic, until they find nothing more on any board."""

from collections.abc import Callable, Sequence

import numpy as np

from ...base.cells import Indices
from ...base.threads import checkpoint
from ...bitplanes import Bits, Compass, Digits, changed_boards, from_integer, to_integer
from ..knowledge import MINES, POSSIBLE, Knowledge
from .local import INTEGER_BITS, SINGLE_ROUNDS, flood_round, pair_round, single_round
from .pairs import far_pair_round

Round = Callable[[Bits, Bits, Bits, Digits, Compass], tuple[Bits, Bits]]

CYCLES_A_FLOOD = 8
# From the cheapest rule to the dearest.
ONE_NUMBER: list[Round] = [single_round]
SIDE_BY_SIDE: list[Round] = [single_round, pair_round]
TWO_NUMBERS: list[Round] = [single_round, pair_round, far_pair_round]


def exhaust(known: Knowledge, rounds: list[Round], *, stragglers: int = 0) -> Indices:
    """In place. It may stop once only `stragglers` boards still change, and returns those."""
    planes, (boards, rows, _) = known.planes, known.shape
    active, cycle = np.arange(boards), 0
    while len(active) * rows * known.width > INTEGER_BITS:
        checkpoint()
        cycle += 1
        flooding: list[Round] = [flood_round] * (cycle % CYCLES_A_FLOOD == 0)
        stalled = np.ones(len(active), bool)
        stalled[_apply(known, active, [single_round] * SINGLE_ROUNDS + rounds[1:2] + flooding)] = (
            False
        )
        if rounds[2:] and stalled.any():  # a third rule waits until the others have stalled
            again = stalled.nonzero()[0]
            stalled[again[_apply(known, active[again], rounds[2:])]] = False
        if len(active := active[~stalled]) <= stragglers:
            return active

    few = planes.take(active, axis=2)
    mines, possible, speaks, *number = map(to_integer, few)
    go, index = Compass.for_integers(len(active) * known.width), 0
    while index < len(rounds):
        before = mines, possible
        mines, possible = rounds[index](mines, possible, speaks, number, go)
        index = index + 1 if (mines, possible) == before else 0
    planes[MINES][:, active] = from_integer(mines, few[MINES])
    planes[POSSIBLE][:, active] = from_integer(possible, few[POSSIBLE])
    return active[:0]


def _apply(known: Knowledge, boards: Indices, rounds: Sequence[Round]) -> Indices:
    """Which of `boards` the rounds change."""
    before = known.planes.take(boards, axis=2)
    (mines, possible, speaks, *number), go = before, Compass.for_planes(before)
    for rule in rounds:
        mines, possible = rule(mines, possible, speaks, number, go)
    known.planes[MINES][:, boards], known.planes[POSSIBLE][:, boards] = mines, possible
    return changed_boards(before[MINES] ^ before[POSSIBLE], mines ^ possible)
