"""Any two numbers, where `pair_round` takes only those side by side.

Say that A has room for s more safe cells, and B needs m more mines. If they share s + m unknown
cells, then those hold all of A's safe cells and all of B's mines:

    a a a
    a A x b b     So every unknown a is a mine, and every unknown b is safe.
    a a x B b
        b b b

What s = 0 or m = 0 would settle, one number does. Numbers that are not side by side share at most
three cells, so s and m are 1 and 1, 1 and 2, or 2 and 1.
"""

from collections import defaultdict
from functools import cache, partial
from itertools import product

from ...bitplanes import Bits, Compass, Digits, subtract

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
