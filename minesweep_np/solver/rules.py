"""Settle the cells that one number, or two, decide. That is most of them.

An exact count is slow, and most cells do not need one:

    1 a 1 b     The left 1 has no cell to spare, so a is a mine. Then the right 1 is full, so b
                is safe.

Each rule here is a few operations on the planes of `knowledge`, so one *round* of it covers every
number of every board. ``compass.west(cells)`` moves every cell west; so, read at a cell, it is what
`cells` holds to the east of it.

The rules only ever narrow the layouts. So they are sound on a view that has a layout, and on one
that has none, the exact count afterwards still finds none.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..base.aliases import Indices, Mask
from ..base.chunks import ALONE
from ..base.threads import checkpoint
from ..bitplanes.digits import Bits, Compass, Digits, Shift, differ, subtract
from ..bitplanes.labelling import ANY_CELLS, connected_to
from ..bitplanes.planes import Plane, changed_boards, dilate, from_integer
from .knowledge import Knowledge

FLOODED_BITS = 1 << 12  # on a smaller board, no opening takes many rounds


def single_round(
    mines: Bits, possible: Bits, speaks: Bits, number: Digits, compass: Compass
) -> tuple[Bits, Bits]:
    """A number that has all its mines clears the rest. One with no cell to spare marks them."""
    full = speaks & ~(possible | differ(number, compass.count_square(mines)))
    possible = mines | possible & ~compass.square(full)
    tight = speaks & ~(possible | differ(number, compass.count_square(possible)))
    return mines | possible & compass.square(tight), possible


def pair_round(
    mines: Bits, possible: Bits, speaks: Bits, number: Digits, compass: Compass
) -> tuple[Bits, Bits]:
    """Two numbers side by side agree on the mines in the cells s that they share.

    a s s b     So A - a = B - b. If A less all its possible a is as much as B less its
    a A B b     known b, then every possible a is a mine, and no other b is. The two
    a s s b     sides differ by at most 6, so three digits tell whether they are equal.
    """
    silent = possible | ~speaks
    for turn in compass.turns():
        # The fewest mines that A must put in s, and the most that B can.
        least = subtract(number[:3], _moved(turn.count_column(possible), turn.east))
        most = subtract(number[:3], _moved(turn.count_column(mines), turn.west))
        at_a = turn.west(~silent) & ~(silent | differ(least, _moved(most, turn.west)))
        beside = turn.column(at_a)
        mines = mines | possible & turn.west(beside)
        possible = mines | possible & ~turn.east(turn.east(beside))
    return mines, possible


def _moved(digits: Digits, shift: Shift) -> Digits:
    return [shift(digit) for digit in digits]


class Clues(NamedTuple):
    """What the rules leave to an exact count."""

    unknown: Bits
    numbers: Bits
    """Those beside an unknown cell."""
    needs: Digits
    """Each number less its known mines, modulo 16."""
    broken: Bits
    """Numbers that cannot be met: of those with no unknown cell, or with too many mines."""


def clues(planes: Sequence[Bits] | Plane, compass: Compass) -> Clues:
    mines, possible, speaks, *number = planes
    unknown, shown = possible ^ mines, speaks & ~possible
    needs = subtract(number, compass.count_square(mines))
    numbers = shown & compass.square(unknown) & ~needs[3]  # a need of 8 is settled at once
    needs_any = needs[0] | needs[1] | needs[2] | needs[3]
    return Clues(unknown, numbers, needs[:3], broken=(shown ^ numbers) & needs_any)


def clues_of(known: Knowledge) -> Clues:
    return clues(known.planes, known.compass)


def flood_round(
    mines: Plane, possible: Plane, speaks: Plane, number: Digits, compass: Compass
) -> tuple[Plane, Plane]:
    """Finish the openings that play has begun, which the rules widen by only a ring a round."""
    if mines[:, 0].nbytes * 8 <= FLOODED_BITS:
        return mines, possible
    zeros = speaks & ~(number[0] | number[1] | number[2] | number[3])
    seeds = zeros & ~possible & dilate(zeros & possible)
    # A mine with no mine beside it counts as a zero here, so these are not `ZERO_CELLS`.
    if seeds.any():
        possible = mines | possible & ~dilate(connected_to(seeds, zeros, ANY_CELLS[8], ALONE))
    return mines, possible


# Any two numbers, where `pair_round` takes only those side by side.
#
# Say that A has room for s more safe cells, and B needs m more mines. If they share s + m unknown
# cells, then those hold all of A's safe cells and all of B's mines:
#
#     a a a
#     a A x b b     So every unknown a is a mine, and every unknown b is safe.
#     a a x B b
#         b b b
#
# What s = 0 or m = 0 would settle, one number does. Numbers that are not side by side share at most
# three cells, so s and m are 1 and 1, 1 and 2, or 2 and 1.

_RING = {*product((-1, 0, 1), (-1, 0, 1))} - {(0, 0)}


def _shared(down: int, across: int) -> list[tuple[int, int]]:
    return sorted(_RING & {(down + row, across + col) for row, col in _RING})


# For each place of B, as seen from A, the cells that they share.
_PAIRS = {b: cells for b in product(range(-2, 3), repeat=2) if len(cells := _shared(*b)) in (2, 3)}


def far_pair_round(
    mines: Bits, possible: Bits, speaks: Bits, number: Digits, compass: Compass
) -> tuple[Bits, Bits]:
    shown, unknown = speaks & ~possible, possible ^ mines
    room_1, room_2 = _one_and_two(subtract(compass.count_square(possible), number), shown)
    need_1, need_2 = _one_and_two(subtract(number, compass.count_square(mines)), shown)
    unknown_at = cache(partial(compass.at, unknown))
    # By a cell's place as seen from its number: the numbers that make it a mine, or safe.
    marks: dict[tuple[int, int], Bits] = defaultdict(int)
    clears: dict[tuple[int, int], Bits] = defaultdict(int)
    for (down, across), shared in _PAIRS.items():
        b_needs_1 = compass.at(need_1, down, across)
        if len(shared) == 2:
            x, y = (unknown_at(*cell) for cell in shared)
            at_a = x & y & room_1 & b_needs_1
        else:
            x, y, z = (unknown_at(*cell) for cell in shared)
            b_needs_2 = compass.at(need_2, down, across)
            has_two_unknown = x & y | (x | y) & z
            at_a = has_two_unknown & room_1 & b_needs_1
            at_a |= x & y & z & (room_2 & b_needs_1 | room_1 & b_needs_2)
        at_b = compass.at(at_a, -down, -across)
        for row, col in _RING.difference(shared):
            marks[row, col] |= at_a
            clears[-row, -col] |= at_b
    for row, col in _RING:
        mines = mines | possible & compass.at(marks[row, col], -row, -col)
        possible = mines | possible & ~compass.at(clears[row, col], -row, -col)
    return mines, possible


def _one_and_two(value: Digits, among: Bits) -> tuple[Bits, Bits]:
    """Where the value is 1, and where it is 2."""
    small = among & ~(value[2] | value[3])
    return small & value[0] & ~value[1], small & value[1] & ~value[0]


# Run the rules until they stall: on planes while many boards change, and then on integers.

Round: TypeAlias = Callable[[Bits, Bits, Bits, Digits, Compass], tuple[Bits, Bits]]

INTEGER_BITS = 1 << 14  # up to here, a Python integer beats NumPy's cost for a call
CYCLES_A_FLOOD = 8
LONG = 16  # a board is long if one side is this many times the other
# The length of a long board's stretches, and their overlap: in rows, and in words.
TALL_STRETCH, WIDE_STRETCH = (128, 16), (8, 2)

# From the cheapest rule to the dearest.
ONE_NUMBER: list[Round] = [single_round]
SIDE_BY_SIDE: list[Round] = [single_round, pair_round]
TWO_NUMBERS: list[Round] = [single_round, pair_round, far_pair_round]


def settle(known: Knowledge, rules: list[Round], *, stragglers: int = 0) -> Indices:
    """In place. It may stop once only `stragglers` boards still change, and returns those."""
    boards, rows, cols = known.shape
    is_long = rows * known.width > INTEGER_BITS and max(rows, cols) > LONG * min(rows, cols)
    active, cycle = np.arange(boards), 0
    while len(active) * rows * known.width > INTEGER_BITS:
        cycle += 1
        rounds = _cycle_of(rules)
        if is_long or cycle % CYCLES_A_FLOOD == 0:
            rounds.append(flood_round)
        was_unknown = known.unknown if is_long else None
        is_changed = _apply(known, active, rounds)
        if was_unknown is not None:
            for board in active[is_changed].tolist():
                _follow_fronts(known.alone(board), was_unknown[:, board, None], rules)
        if far_pair_round in rules and not is_changed.all():  # it waits until the others stall
            is_changed[~is_changed] = _apply(known, active[~is_changed], [far_pair_round])
        active = active[is_changed]
        if len(active) <= stragglers:
            return active
    known.conclusions[:, :, active] = _on_integers(known.take(active), rules)
    return active[:0]


def glance(known: Knowledge) -> None:
    """Settle the easiest cells, in place, which is all that pays before an exact count."""
    boards, rows, _ = known.shape
    if boards * rows * known.width > INTEGER_BITS:
        _apply(known, np.arange(boards), _cycle_of(SIDE_BY_SIDE))
    else:
        settled = glance_at_integers(known.to_integers(), boards * known.width)
        known.conclusions[...] = [from_integer(cells, known.mines) for cells in settled]


def glance_at_integers(planes: list[int], stride: int) -> tuple[Bits, Bits]:
    """The known mines and the possible ones."""
    mines, possible, speaks, *number = planes
    compass = Compass.for_integers(stride)
    for _ in range(2):
        mines, possible = single_round(mines, possible, speaks, number, compass)
    return mines, possible


def _cycle_of(rules: list[Round]) -> list[Round]:
    """Pairs cost more than single numbers, and find less."""
    pairs = [pair_round] if pair_round in rules else []
    return [single_round, single_round, *pairs, single_round]


def _apply(known: Knowledge, boards: Indices, rules: Sequence[Round]) -> Mask:
    """Which of `boards` one round of each rule changes."""
    checkpoint()
    before = known.take(boards)
    mines, possible, speaks, *number = before.planes
    compass = before.compass
    for rule in rules:
        mines, possible = rule(mines, possible, speaks, number, compass)
    known.mines[:, boards] = mines
    known.possible[:, boards] = possible
    is_changed = np.zeros(len(boards), bool)
    is_changed[changed_boards(before.unknown, mines ^ possible)] = True
    return is_changed


def _on_integers(known: Knowledge, rules: list[Round]) -> Plane:
    """The known mines and the possible ones, once the rules have stalled."""
    mines, possible, speaks, *number = known.to_integers()
    compass = Compass.for_integers(known.shape[0] * known.width)
    index = 0  # on to the next rule when one stalls, and back to the first when one finds anything
    while index < len(rules):
        before = mines, possible
        mines, possible = rules[index](mines, possible, speaks, number, compass)
        index = index + 1 if (mines, possible) == before else 0
    return np.array([from_integer(cells, known.mines) for cells in (mines, possible)])


def _follow_fronts(known: Knowledge, was_unknown: Plane, rules: list[Round]) -> None:
    """Settle one long board where it has changed, so that a front pays only for its stretch."""
    is_tall = known.shape[1] > known.width
    step, overlap = TALL_STRETCH if is_tall else WIDE_STRETCH

    def along(plane: Plane) -> Any:
        return plane[:, 0] if is_tall else plane[:, 0].T

    changes = along(known.unknown ^ was_unknown).any(axis=1)
    todo = set((changes.nonzero()[0] // step).tolist())
    while todo:
        checkpoint()
        index = todo.pop()
        span = slice(max(index * step - overlap, 0), (index + 1) * step + overlap)
        part = known._replace(planes=known.planes[:, span] if is_tall else known.planes[..., span])
        spare_word = np.zeros_like(part.planes[..., :1])
        stretch = known._replace(planes=np.concatenate((part.planes, spare_word), axis=3))
        # The numbers at a cut have neighbours that the stretch lacks, so they may not speak.
        speaks = along(stretch.speaks[..., :-1])
        if span.start > 0:
            speaks[0] = 0
        if span.stop < len(changes):
            speaks[-1] = 0
        part.conclusions[...] = _on_integers(stretch, rules)[..., :-1]
        settled = along(part.unknown ^ stretch.unknown[..., :-1])
        changed_lines = span.start + np.flatnonzero(settled.any(axis=1))
        todo |= set((changed_lines // step).tolist()) - {index}
