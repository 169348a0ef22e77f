"""Run the rules until they stall: on planes while many boards change, and then on integers."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ...base.cells import Indices, Mask
from ...base.threads import checkpoint
from ...bitplanes import (
    Bits,
    Compass,
    Digits,
    Plane,
    changed_boards,
    from_integer,
    to_integer,
    word_bits,
)
from ..knowledge import MINES, POSSIBLE, SPEAKS, Knowledge
from .local import flood_round, pair_round, single_round
from .pairs import far_pair_round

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
