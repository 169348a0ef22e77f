"""Settle the cells that one number, or two side by side, decide. That is most of them.

The rules only ever narrow the layouts. So they are sound on a view that has a layout, and on one
that has none, the exact count afterwards still finds none.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...base.chunks import ALONE
from ...bitplanes import (
    ANY_CELLS,
    Bits,
    Compass,
    Digits,
    Plane,
    differ,
    dilate,
    flood,
    subtract,
)

FLOODED_BITS = 1 << 12  # on a smaller board, no opening takes many rounds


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
