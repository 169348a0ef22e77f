"""Step 4: write a sweep's state as one integer, its *key*.

    | component | mines used | slot n | ... | slot 0 |      a slot is a number's need, in four bits

Placing a mine is then an addition, and a sort brings equal states together. In the example, b
touches both numbers. The left one has slot 0, and the right one slot 1:

                           used   slot 1   slot 0
    before b               0      0000     0001        a has no mine, so the left 1 needs one
    the right 1 opens      0      0001     0001
    a mine in b            1      0000     0000        one more is used, and both need one fewer
    a second mine          1      1110     1111        which cannot be: a top bit is set

A need beyond the cells that remain sets a top bit too, once it is subtracted from them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....base.aliases import Array, Indices
from ....base.cells import gather
from .frontier import LARGEST_GROUP, Frontier
from .schedule import Schedule

KEY_BITS = 63
SLOT_BITS = 4
PLACED = np.arange(LARGEST_GROUP + 1)  # the mines that a step may place


class Batch(NamedTuple):
    """Components that are swept together, and where the fields of their keys begin."""

    components: Indices
    used_at: int
    component_at: int
    bits: int

    @property
    def dtype(self) -> type:
        """With `object`, the keys are Python integers, which have room for any number of slots."""
        return np.int64 if self.bits <= KEY_BITS else object

    def first_keys(self) -> Array:
        return np.arange(len(self.components)).astype(self.dtype) << self.component_at

    def places_of(self, keys: Array) -> Indices:
        """Where each key's component is among `components`."""
        return (keys >> self.component_at).astype(np.intp, copy=False)

    def components_and_mines(self, keys: Array) -> tuple[Indices, Indices]:
        above_slots = (keys >> self.used_at).astype(np.intp)
        places, used = np.divmod(above_slots, 1 << (self.component_at - self.used_at))
        return self.components[places], used


def into_batches(components: Indices, slots: Indices, used_bits: Indices) -> Iterator[Batch]:
    """Split the components until their keys fit, or they are too wide for that to help."""
    if not len(components):
        return
    used_at = SLOT_BITS * int(slots[components].max())
    component_at = used_at + int(used_bits[components].max())
    batch = Batch(components, used_at, component_at, component_at + len(components).bit_length())
    bits = SLOT_BITS * slots[components] + used_bits[components]  # that each would need alone
    if batch.bits <= KEY_BITS or bits.min() >= KEY_BITS:
        yield batch
        return
    # Part the narrow from the wide. If none is narrow enough, halve them, which frees a bit.
    is_first = bits < min(bits.max(), KEY_BITS - len(components).bit_length())
    if not is_first.any():
        is_first = bits < KEY_BITS if bits.max() >= KEY_BITS else np.arange(len(bits)) % 2 == 0
    yield from into_batches(components[is_first], slots, used_bits)
    yield from into_batches(components[~is_first], slots, used_bits)


class Moves(NamedTuple):
    """What each step adds to a state, or checks in it."""

    per_mine: Array
    """One more mine is used, and each of its numbers needs one fewer."""
    opened: Array
    """The needs of the numbers that it is the first to touch."""
    room: Array
    """The cells that each open number has left after it."""
    signs: int
    """The top bit of every slot."""


def moves_of(batch: Batch, frontier: Frontier, schedule: Schedule, sizes: Indices) -> Moves:
    """`sizes` has the cells of each step's group."""
    is_in_batch = np.zeros(len(schedule.length), bool)
    is_in_batch[batch.components] = True
    is_ours = is_in_batch.repeat(schedule.length)[schedule.opens]
    # For each number of this batch, a 1 in its slot; and 0 for all other numbers.
    shifts: Array = np.where(is_ours, SLOT_BITS * schedule.slot, 0).astype(batch.dtype)
    unit = is_ours.astype(np.int64).astype(batch.dtype) << shifts
    cells_beside = np.bincount(frontier.link_number, sizes[schedule.link_step], len(unit))

    sums: Array = np.zeros((3, len(sizes)), batch.dtype)
    touched, opened_needs, opened_room = sums
    np.add.at(touched, schedule.link_step, unit[frontier.link_number])
    np.add.at(opened_needs, schedule.opens, unit * frontier.needs)
    np.add.at(opened_room, schedule.opens, unit * cells_beside.astype(np.int64))
    return Moves(
        per_mine=(1 << batch.used_at) - touched,
        opened=opened_needs,
        room=(opened_room - touched * sizes).cumsum(),
        signs=int("1000" * (batch.used_at // SLOT_BITS), 2),
    )


def place_mines(keys: Array, step: Indices, size: Indices, moves: Moves) -> tuple[Array, ...]:
    """Each way to go on that fits: its state's index, the mines placed, and the next key.

    They come in the order of those next keys.
    """
    after = PLACED[:, None] * moves.per_mine[step]  # a row for each number of mines
    after += keys + moves.opened[step]
    faults = moves.room[step] - after
    faults |= after
    faults &= moves.signs
    fits = (faults == 0) & (PLACED[:, None] <= size)
    edges = fits.ravel().nonzero()[0]
    # Each number of mines gives a sorted run, which a stable sort merges cheaply.
    edges = edges[gather(after, edges).argsort(kind="stable")]
    placed = edges // len(keys)
    return edges - placed * len(keys), placed, gather(after, edges)
