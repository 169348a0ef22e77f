"""Settle the cells that one number, or two, decide. That is most of them.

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
from ..bitplanes.digits import Bits, Compass, Digits, differ, subtract
from ..bitplanes.labelling import ANY_CELLS, flood
from ..bitplanes.planes import (
    Plane,
    changed_boards,
    dilate,
    from_integer,
    invert,
    to_integer,
    word_bits,
)
from .knowledge import MINES, POSSIBLE, SPEAKS, Knowledge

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
    mines: Bits, possible: Bits, speaks: Bits, number: Digits, go: Compass
) -> tuple[Bits, Bits]:
    readable, unknown = speaks & ~possible, possible ^ mines
    room_1, room_2 = _one_and_two(subtract(go.count_square(possible), number), readable)
    need_1, need_2 = _one_and_two(subtract(number, go.count_square(mines)), readable)
    unknown_at = cache(partial(go.at, unknown))
    # By a cell's place as seen from its number: the numbers that make it a mine, or safe.
    marks: dict[tuple[int, int], Bits] = defaultdict(int)
    clears: dict[tuple[int, int], Bits] = defaultdict(int)
    for (down, across), shared in _PAIRS.items():
        x, y, *third = (unknown_at(*cell) for cell in shared)
        b_needs_1 = go.at(need_1, down, across)
        at_a = room_1 & b_needs_1 & (x & y | (x | y) & third[0] if third else x & y)
        if third:
            at_a |= x & y & third[0] & (room_2 & b_needs_1 | room_1 & go.at(need_2, down, across))
        at_b = go.at(at_a, -down, -across)
        for row, col in _RING.difference(shared):
            marks[row, col] |= at_a
            clears[-row, -col] |= at_b
    for row, col in _RING:
        mines = mines | possible & go.at(marks[row, col], -row, -col)
        possible = mines | possible & ~go.at(clears[row, col], -row, -col)
    return mines, possible


def _one_and_two(value: Digits, among: Bits) -> tuple[Bits, Bits]:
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
        floods = is_long or cycle % CYCLES_A_FLOOD == 0
        before = known.unknown if is_long else None
        is_changed = _apply(known, active, _cycle_of(rules) + [flood_round] * floods)
        if before is not None:
            for board in active[is_changed].tolist():
                _follow_fronts(known.planes[:, :, board, None], before[:, board, None], rules)
        if rules[2:] and not is_changed.all():  # a third rule waits until the others have stalled
            is_changed[~is_changed] = _apply(known, active[~is_changed], rules[2:])
        if len(active := active[is_changed]) <= stragglers:
            return active
    known.planes[:SPEAKS, :, active] = _on_integers(known.planes.take(active, axis=2), rules)
    return active[:0]


def glance(known: Knowledge) -> None:
    """Settle the easiest cells, in place, which is all that pays before an exact count."""
    boards, rows, _ = known.shape
    if boards * rows * known.width > INTEGER_BITS:
        _apply(known, np.arange(boards), _cycle_of(SIDE_BY_SIDE))
    else:
        found = glance_at_integers([*map(to_integer, known.planes)], boards * known.width)
        known.planes[:SPEAKS] = [from_integer(cells, known.planes[MINES]) for cells in found]


def glance_at_integers(planes: list[int], stride: int) -> tuple[Bits, Bits]:
    """The known mines and the possible ones."""
    (mines, possible, speaks, *number), go = planes, Compass.for_integers(stride)
    for _ in range(2):
        mines, possible = single_round(mines, possible, speaks, number, go)
    return mines, possible


def _cycle_of(rules: list[Round]) -> list[Round]:
    """Pairs cost more than single numbers, and find less."""
    return [single_round, single_round, *rules[1:2], single_round]


def _apply(known: Knowledge, boards: Indices, rules: Sequence[Round]) -> Mask:
    """Which of `boards` one round of each rule changes."""
    checkpoint()
    before = known.planes.take(boards, axis=2)
    (mines, possible, speaks, *number), go = before, Compass.for_planes(before)
    for rule in rules:
        mines, possible = rule(mines, possible, speaks, number, go)
    known.planes[MINES][:, boards], known.planes[POSSIBLE][:, boards] = mines, possible
    is_changed = np.zeros(len(boards), bool)
    is_changed[changed_boards(before[MINES] ^ before[POSSIBLE], mines ^ possible)] = True
    return is_changed


def _on_integers(planes: Plane, rules: list[Round]) -> Plane:
    """The known mines and the possible ones, once the rules have stalled."""
    mines, possible, speaks, *number = map(to_integer, planes)
    go, index = Compass.for_integers(planes[0, 0].size * word_bits(planes)), 0
    while index < len(rules):
        before = mines, possible
        mines, possible = rules[index](mines, possible, speaks, number, go)
        index = index + 1 if (mines, possible) == before else 0
    return np.array([from_integer(cells, planes[MINES]) for cells in (mines, possible)])


def _follow_fronts(planes: Plane, was_unknown: Plane, rules: list[Round]) -> None:
    """Settle one long board where it has changed, so that a front pays only for its stretch."""
    is_tall = planes.shape[1] > planes.shape[3] * word_bits(planes)
    step, overlap = TALL_STRETCH if is_tall else WIDE_STRETCH

    def along(plane: Plane) -> Any:
        return plane[:, 0] if is_tall else plane[:, 0].T

    changes = along(planes[MINES] ^ planes[POSSIBLE] ^ was_unknown).any(axis=1)
    todo = set((changes.nonzero()[0] // step).tolist())
    while todo:
        checkpoint()
        index = todo.pop()
        span = slice(max(index * step - overlap, 0), (index + 1) * step + overlap)
        part = planes[:, span] if is_tall else planes[..., span]
        stretch = np.concatenate((part, np.zeros_like(part[..., :1])), axis=3)  # with a spare word
        # The numbers at a cut have neighbours that the stretch lacks, so they may not speak.
        speaks = along(stretch[SPEAKS, ..., :-1])
        speaks[0] *= span.start == 0
        speaks[-1] *= span.stop >= len(changes)
        part[:SPEAKS] = _on_integers(stretch, rules)[..., :-1]
        found = along(
            (part[MINES] ^ part[POSSIBLE]) ^ (stretch[MINES] ^ stretch[POSSIBLE])[..., :-1]
        )
        todo |= set(((found.any(axis=1).nonzero()[0] + span.start) // step).tolist()) - {index}


# Local shapes that no further number can resolve, found on bit planes.


def swappable(mines: Plane, click: Plane, cols: int) -> Plane:
    """Some cells of each shape whose mines could swap places without changing any other number.

    *     *      *     *     Only the cells marked * could tell a from b. If they are
    * a b *        a b       all mines, or off the board, the game needs a guess there,
    *     *        b a       unless it was the first click.
                 *     *
    """
    go, safe = Compass.for_planes(mines), invert(mines.copy(), cols)
    free = safe & ~click
    found: Plane = go.north(go.west(mines)) & mines & go.north(free) & go.west(free)
    found |= go.north(go.west(free)) & free & go.north(mines) & go.west(mines)
    sides = go.east(safe) | go.west(go.west(safe))
    found &= ~(go.south(sides) | go.north(go.north(sides)))
    for turn in go.turns():
        found |= mines & turn.west(free) & ~_beyond_pair(safe, turn)
    return found


def coin_flips(known: Knowledge, flags: Bits = 0) -> Plane:
    """One cell of each unknown pair that holds at most one mine, and that no number can split.

    Such a cell is safe, or is a risk that must be taken some time. Taken now, it shows a number.
    It is the first of the two, unless that has one of the `flags`.
    """
    go = Compass.for_planes(known.planes)
    unknown, numbers, (ones, twos, fours), _ = clues(known.planes, go)
    needs_one = numbers & ones & ~(twos | fours)
    not_mines = invert(known.planes[MINES].copy(), known.cols)
    found: Plane = unknown & 0
    for turn in go.turns()[::2]:
        beside = turn.column(needs_one)
        firsts = unknown & turn.west(unknown) & (beside | turn.west(beside))
        firsts &= ~_beyond_pair(not_mines, turn)
        found |= firsts ^ (passed := firsts & flags) | turn.east(passed)
    return found


def dead_cells(known: Knowledge) -> Plane:
    """Unknown cells whose number is known already, so that clicking them tells nothing more.

    These are the plain cases: the unknown cells in the cell's square are just those of a number
    beside it, or there is no other.
    """
    go, unknown = Compass.for_planes(known.planes), known.unknown
    readable = known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    across, down = unknown | go.west(unknown) | go.east(unknown), go.column(unknown)
    dead: Plane = ~(go.north(across) | go.south(across) | go.west(down) | go.east(down))
    for turn, line in zip(go.turns(), (down, down, across, across), strict=True):
        dead |= turn.west(readable & ~turn.west(line)) & ~turn.east(line)
    for up, back in (go.north, go.south), (go.south, go.north):
        for side, other in (go.west, go.east), (go.east, go.west):
            dead |= up(side(readable & ~(up(across) | side(down)))) & ~(back(across) | other(down))
    return unknown & dead


def _beyond_pair(cells: Plane, go: Compass) -> Plane:
    """Where a cell and the one east of it have any of `cells` beside only one of the two."""
    column = go.column(cells)
    beyond: Plane = go.east(column) | go.west(go.west(column))
    return beyond
