"""Settle the cells that one number, or two side by side, decide. That is most of them.

The rules only ever narrow the layouts. So they are sound on a view that has a layout, and on one
that has none, the exact count afterwards still finds none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...base.chunks import ALONE
from ...base.threads import checkpoint
from ...bitplanes import (
    ANY_CELLS,
    Bits,
    Compass,
    Digits,
    Plane,
    changed_boards,
    differ,
    dilate,
    flood,
    from_integer,
    subtract,
    to_integer,
)
from ..knowledge import MINES, POSSIBLE, Knowledge

INTEGER_BITS = 1 << 14  # up to here, a Python integer beats NumPy's cost for a call
SINGLE_ROUNDS = 3  # for each round of pairs, which costs more and finds less
FLOODED_BITS = 1 << 12  # on a smaller board, no opening takes many rounds
STRAGGLERS = 5  # one board in this many is not worth a cycle of calls


def single_round(
    mines: Bits, possible: Bits, speaks: Bits, number: Digits, go: Compass
) -> tuple[Bits, Bits]:
    """A number that has all its mines clears the rest. One with no cell to spare marks them."""
    full = speaks & ~(possible | differ(number, go.count_square(mines)))
    possible = mines | possible & ~go.square(full)
    tight = speaks & ~(possible | differ(number, go.count_square(possible)))
    return mines | possible & go.square(tight), possible


def pair_round(
    mines: Bits, possible: Bits, speaks: Bits, number: Digits, go: Compass
) -> tuple[Bits, Bits]:
    """Two numbers side by side agree on the mines in the cells s that they share.

    a s s b     So A - a = B - b. If A less all its possible a is as much as B less its
    a A B b     known b, then every possible a is a mine, and no other b is. The two
    a s s b     sides differ by at most 6, so three digits tell whether they are equal.
    """
    silent = possible | ~speaks
    for turn in go.turns():
        least = subtract(number[:3], [*map(turn.east, turn.count_column(possible))])
        most = subtract(number[:3], [*map(turn.west, turn.count_column(mines))])
        at_a = turn.west(~silent) & ~(silent | differ(least, [*map(turn.west, most)]))
        beside = turn.column(at_a)
        mines = mines | possible & turn.west(beside)
        possible = mines | possible & ~turn.east(turn.east(beside))
    return mines, possible


def settle(known: Knowledge, *, thorough: bool) -> None:
    """Apply the rules in place: for one cycle or, if `thorough`, until few boards still change.

    The exact count finds whatever they leave.
    """
    planes, (boards, rows, _) = known.planes, known.shape
    active = np.arange(boards)
    while len(active) * rows * known.width > INTEGER_BITS:
        checkpoint()
        before = planes.take(active, axis=2)
        mines, possible = _cycle(before)
        planes[MINES][:, active], planes[POSSIBLE][:, active] = mines, possible
        active = active[changed_boards(before[MINES] ^ before[POSSIBLE], mines ^ possible)]
        if not thorough or len(active) <= boards // STRAGGLERS:
            return
    few = planes.take(active, axis=2)
    mines, possible = settle_integers([*map(to_integer, few)], len(active) * known.width, thorough)
    planes[MINES][:, active] = from_integer(mines, few[MINES])
    planes[POSSIBLE][:, active] = from_integer(possible, few[POSSIBLE])


class Clues(NamedTuple):
    """What the rules leave to an exact count."""

    unknown: Bits
    numbers: Bits
    """Those beside an unknown cell."""
    needs: Digits
    """Each number less its known mines, modulo 16."""
    broken: Bits
    """Numbers that cannot be met: of those with no unknown cell, or with too many mines."""


def clues(planes: Sequence[Bits] | Plane, go: Compass) -> Clues:
    mines, possible, speaks, *number = planes
    unknown, readable = possible ^ mines, speaks & ~possible
    needs = subtract(number, go.count_square(mines))
    numbers = readable & go.square(unknown) & ~needs[3]  # a need of 8 is settled at once
    needs_any = needs[0] | needs[1] | needs[2] | needs[3]
    return Clues(unknown, numbers, needs[:3], broken=(readable ^ numbers) & needs_any)


def _cycle(planes: Plane) -> tuple[Plane, Plane]:
    (mines, possible, speaks, *number), go = planes, Compass.for_planes(planes)
    for rule in [single_round] * (SINGLE_ROUNDS - 1) + [pair_round, single_round]:
        mines, possible = rule(mines, possible, speaks, number, go)
    return flood_round(mines, possible, speaks, number, go)


def flood_round(
    mines: Plane, possible: Plane, speaks: Plane, number: Digits, go: Compass
) -> tuple[Plane, Plane]:
    """Finish the openings that play has begun, which the rules widen by only a ring a round."""
    if mines[:, 0].nbytes * 8 <= FLOODED_BITS:
        return mines, possible
    zeros = speaks & ~(number[0] | number[1] | number[2] | number[3])
    seeds = zeros & ~possible & dilate(zeros & possible)
    # A mine with no mine beside it counts as a zero here, so these are not `ZERO_CELLS`.
    if seeds.any():
        possible = mines | possible & ~dilate(flood(seeds, zeros, ANY_CELLS[8], ALONE))
    return mines, possible


def settle_integers(planes: list[int], stride: int, thorough: bool) -> tuple[Bits, Bits]:
    """The known mines and the possible ones. Pairs are worth their cost only if `thorough`."""
    mines, possible, speaks, *number = planes
    go = Compass.for_integers(stride)
    mines, possible = single_round(mines, possible, speaks, number, go)
    while True:
        before = mines, possible
        mines, possible = single_round(mines, possible, speaks, number, go)
        if not thorough:
            return mines, possible
        if (mines, possible) == before:  # pairs cost more, so they wait until single numbers stall
            mines, possible = pair_round(mines, possible, speaks, number, go)
        if (mines, possible) == before:
            return mines, possible
