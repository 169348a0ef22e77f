"""Steps 4, 5 and 7: sweep forward along all components at once, and back.

A state is one integer, so placing a mine is an addition, and a sort brings equal states together:

    | component | mines used | slot n | ... | slot 0 |      a slot is a need, in four bits

A need below zero sets its slot's top bit. So does a need beyond the cells that remain, once it is
subtracted from them. Counts are kept as logarithms, which no board can overflow. Each edge keeps
its share of the layouts that reach its end, so going back is a flow of probability.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from ....base.aliases import Array, Floats, Indices
from ....base.cells import gather
from ....base.threads import checkpoint
from .frontier import LARGEST_GROUP, Frontier
from .schedule import Schedule

KEY_BITS = 63
STEP_COST = 1000  # of a step's calls, in states
WIDE_COST = 12  # of a state that is a Python integer, in plain states

_CHOICES = LARGEST_GROUP + 1
_PLACED = np.arange(_CHOICES)
_LOG_WAYS = np.log([comb(size, j) or 1 for size in _PLACED for j in _PLACED])


FLOOR = 1e-150  # the product of two is still a normal float
LOG_FLOOR = np.log(FLOOR)


class LogCounts(NamedTuple):
    component: Indices
    used: Indices
    log_layouts: Floats


def floored(values: Array) -> Floats:
    """Whatever is possible stays above a floor, so that zero always means impossible."""
    raised: Floats = np.maximum(values, FLOOR * (values > 0))
    return raised


class Transitions(NamedTuple):
    """The edges of one step of a batch."""

    states: int
    """How many there are before the step."""
    going_on: int
    """How many after it belong to components that are not finished."""
    ended: int
    source: Array
    target: Array
    choice: Array
    """The step, and the mines placed."""
    share: Floats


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


class Sweeps:
    """Every component's `counts`, by the mines that it uses."""

    def __init__(self, frontier: Frontier, schedule: Schedule, budget: Budget) -> None:
        self.frontier, self.schedule, self.budget = frontier, schedule, budget
        self.sizes = frontier.sizes[schedule.group]
        self.reached = np.zeros(len(self.sizes), bool)
        self.history: list[Transitions] = []
        cells = np.add.reduceat(self.sizes, schedule.first_step)
        _, self.used_bits = np.frexp(cells)  # the bit length of each
        nothing = np.zeros(0, np.intp)
        parts = [LogCounts(nothing, nothing, np.zeros(0))]
        for batch in self._batches((-schedule.length).argsort(kind="stable")):
            parts += self._forward(batch)
        self.counts = LogCounts(*map(np.concatenate, zip(*parts, strict=True)))

    def unmet_numbers(self) -> Indices:
        """For each component that has no layout, a number at the step that left it no state."""
        stuck = ~self.reached
        stuck[1:] &= self.reached[:-1]
        stuck[self.schedule.first_step] = ~self.reached[self.schedule.first_step]
        links = self.frontier.link_group.searchsorted(self.schedule.group[stuck])
        return self.frontier.numbers[self.frontier.link_number[links]]

    def backward(self, posterior: Floats) -> tuple[Floats, Floats]:
        """From the chance of each of the `counts`, each group's expected mines and safe cells."""
        placed, onward = np.zeros((len(self.sizes), _CHOICES)), np.zeros(0)
        for step in reversed(self.history):
            cut = len(posterior) - step.ended
            arriving = np.concatenate((onward[: step.going_on], posterior[cut:]))
            posterior = posterior[:cut]
            flow = gather(arriving, step.target) * step.share
            np.add.at(placed.ravel(), step.choice, flow)
            onward = floored(np.bincount(step.source, flow, step.states))
        mines, safe = np.zeros((2, len(placed)))
        for count, chances in enumerate(placed.T):
            mines += chances * count
            safe += chances * (self.sizes - count)
        step_of = np.empty_like(self.schedule.group)
        step_of[self.schedule.group] = np.arange(len(step_of))
        return mines[step_of], safe[step_of]

    def _key_bits(self, batch: Indices) -> tuple[int, int, int]:
        """The lowest bit of the mines used, that of the component, and the bits in all."""
        slots = 4 * int(self.schedule.slots[batch].max())
        used = slots + int(self.used_bits[batch].max())
        return slots, used, used + len(batch).bit_length()

    def _batches(self, components: Indices) -> Iterator[Indices]:
        """Split the components until their keys fit, or they are too wide for that to help."""
        if not len(components):
            return
        bits = 4 * self.schedule.slots[components] + self.used_bits[components]
        if self._key_bits(components)[2] <= KEY_BITS or bits.min() >= KEY_BITS:
            yield components
            return
        # Part the narrow from the wide. If none is narrow enough, halve them, which frees a bit.
        is_first = bits < min(bits.max(), KEY_BITS - len(components).bit_length())
        if not is_first.any():
            is_first = bits < KEY_BITS if bits.max() >= KEY_BITS else np.arange(len(bits)) % 2 == 0
        yield from self._batches(components[is_first])
        yield from self._batches(components[~is_first])

    def _moves(self, batch: Indices, dtype: type, used_at: int) -> Moves:
        frontier, schedule = self.frontier, self.schedule
        chosen = np.zeros(len(schedule.length), bool)
        chosen[batch] = True
        is_ours = chosen.repeat(schedule.length)[schedule.opens]
        # For each number of this batch, a 1 in its slot. With `object`, these are Python integers.
        shifts: Array = np.where(is_ours, 4 * schedule.slot, 0).astype(dtype)
        unit = is_ours.astype(np.int64).astype(dtype) << shifts
        cells = np.bincount(frontier.link_number, self.sizes[schedule.link_step], len(unit))
        moves: Array = np.zeros((3, len(self.sizes)), dtype)
        touched, needs, room = moves
        np.add.at(touched, schedule.link_step, unit[frontier.link_number])
        np.add.at(needs, schedule.opens, unit * frontier.needs)
        np.add.at(room, schedule.opens, unit * cells.astype(np.int64))
        return Moves(
            per_mine=(1 << used_at) - touched,
            opened=needs,
            room=(room - touched * self.sizes).cumsum(),
            signs=int("1000" * (used_at // 4), 2),
        )

    def _forward(self, batch: Indices) -> Iterator[LogCounts]:
        """The batch is longest first, so that finished components slice off the end."""
        used_at, component_at, bits = self._key_bits(batch)
        dtype, cost = (np.int64, 1) if bits <= KEY_BITS else (object, WIDE_COST + bits // 100)
        self._spend(len(self.sizes) * cost, batch)
        moves = self._moves(batch, dtype, used_at)
        first, lengths = self.schedule.first_step[batch], self.schedule.length[batch]

        keys = np.arange(len(batch)).astype(dtype) << component_at
        counts = np.zeros(len(batch))
        # After each step, how many components are longer than that.
        unfinished_after = (-lengths).searchsorted(-np.arange(1, lengths[0] + 1))
        for time, unfinished in enumerate(unfinished_after):
            place = (keys >> component_at).astype(np.intp, copy=False)
            self._spend(STEP_COST + cost * len(keys), batch, place)
            step = first[place] + time
            source, placed, after = _place_mines(keys, step, self.sizes[step], moves)
            step = step[source]
            ways = counts[source] + _LOG_WAYS[self.sizes[step] * _CHOICES + placed]
            keys, counts, target, share = _merge(after, ways)
            self.reached[step] = True

            going_on = int(keys.searchsorted(int(unfinished) << component_at))
            self.history.append(
                Transitions(
                    states=len(place),
                    going_on=going_on,
                    ended=len(keys) - going_on,
                    source=source.astype(np.int32),
                    target=target.astype(np.int32),
                    choice=(step * _CHOICES + placed).astype(np.int32),
                    share=share,
                )
            )
            ended = (keys[going_on:] >> used_at).astype(np.intp)
            which, used = np.divmod(ended, 1 << (component_at - used_at))
            yield LogCounts(batch[which], used, counts[going_on:])
            if not going_on:
                return
            keys, counts = keys[:going_on], counts[:going_on]

    def _spend(self, states: int, batch: Indices, place: Indices | slice = slice(None)) -> None:
        if not self.budget.covers(states):
            board = int(np.bincount(self.schedule.board[batch][place]).argmax())
            raise OverBudget(board, is_tangled=states > 2 * STEP_COST)


def _place_mines(keys: Array, step: Indices, size: Indices, moves: Moves) -> tuple[Array, ...]:
    """Each way to go on that fits: its state's index, the mines placed, and the next, in order."""
    after = _PLACED[:, None] * moves.per_mine[step]
    after += keys + moves.opened[step]
    faults = moves.room[step] - after
    faults |= after
    faults &= moves.signs
    edges = ((faults == 0) & (_PLACED[:, None] <= size)).ravel().nonzero()[0]
    # Each number of mines gives a sorted run, which a stable sort merges cheaply.
    edges = edges[gather(after, edges).argsort(kind="stable")]
    placed = edges // len(keys)
    return edges - placed * len(keys), placed, gather(after, edges)


def _merge(keys: Array, ways: Floats) -> tuple[Array, Floats, Indices, Floats]:
    """Of sorted edges: the distinct keys and their counts, and each edge's target and share."""
    is_new = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    target, starts = is_new.cumsum() - 1, is_new.nonzero()[0]
    largest = ways[starts]
    np.maximum.at(largest, target, ways)
    share = np.exp((ways - largest[target]).clip(min=LOG_FLOOR))
    total = np.bincount(target, share, len(starts))
    share /= total[target]
    return keys[starts], largest + np.log(total), target, share


# One budget for a count's time and memory, in states. A state takes about 100 ns and 40 bytes.

MOST_STATES = 8_000_000
STACK_SHARE = 4  # a stack gets only this part of them, since it can be split and tried again


class OverBudget(Exception):
    def __init__(self, board: int, *, is_tangled: bool = False) -> None:
        super().__init__(board)
        self.board = board
        """The one that was costing most."""
        self.is_tangled = is_tangled
        """Whether the states did it, and not the position's sheer size."""


class Budget:
    def __init__(self, boards: int) -> None:
        self.left = MOST_STATES // (STACK_SHARE if boards > 1 else 1)

    def covers(self, states: int) -> bool:
        checkpoint()
        self.left -= states
        return self.left >= 0
