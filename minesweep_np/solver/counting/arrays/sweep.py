"""Steps 5 and 7: sweep forward along all components at once, and back.

A *state* is the mines used so far, and what each open number still needs. In the example, L and R
are the needs of the two 1s, and the groups a, b and c have 3, 2 and 3 cells:

    start    a: 0 mines    used 0, L 1    b: 1 mine     used 1, R 0    c: 0 mines    used 1
             in 1 way      1 layout       in 2 ways     2 layouts      in 1 way      2 layouts

    start    a: 1 mine     used 1, L 0    b: 0 mines    used 1, R 1    c: 1 mine     used 2
             in 3 ways     3 layouts      in 1 way      3 layouts      in 3 ways     9 layouts

Where two *edges* reach one state, their layouts are added, and each edge keeps its share of the
sum. The counts are logarithms, which no board can overflow.

`combine` then finds that the two ends have chances of 0.25 and 0.75. Those flow back along the
edges, by their shares. So b gets a mine with a chance of 0.25, and a and c each with 0.75.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from ....base.aliases import Array, Floats, Indices
from ....base.cells import gather
from .budget import Budget, OverBudget
from .frontier import Frontier
from .keys import PLACED, Batch, Moves, into_batches, moves_of, place_mines
from .schedule import Schedule
from .weights import LOG_FLOOR, LogCounts, floored

STEP_COST = 1000  # of a step's calls, in states
WIDE_COST = 12  # of a state that is a Python integer, in plain states

_CHOICES = len(PLACED)
_LOG_WAYS = np.log([comb(size, mines) or 1 for size in PLACED for mines in PLACED])


class Transitions(NamedTuple):
    """The ways from the states before one step of a batch to those after it."""

    source: Array
    """The index of each edge's state before the step."""
    target: Array
    """The index of its state after the step."""
    choice: Array
    """Its step and the mines that it places, as a flat index into a table of those."""
    share: Floats
    """Its share of the layouts that reach its target."""


class Passage(NamedTuple):
    """What the way back needs of one step of a batch."""

    edges: Transitions
    states_before: int
    going_on: int
    """How many of the states after it belong to components that have more steps. They are first."""
    ended: int
    """How many of them are final, and so are among the counts."""


class Sweeps:
    """Making one goes forward, and finds every component's `counts`, by the mines that it uses."""

    def __init__(self, frontier: Frontier, schedule: Schedule, budget: Budget) -> None:
        self.frontier, self.schedule, self.budget = frontier, schedule, budget
        self.sizes = frontier.sizes[schedule.group]  # of each step's group
        self.reached = np.zeros(len(self.sizes), bool)  # whether any state is left after each step
        self.history: list[Passage] = []

        _, used_bits = np.frexp(np.add.reduceat(self.sizes, schedule.first_step))  # bit lengths
        longest_first = (-schedule.length).argsort(kind="stable")
        nothing = np.zeros(0, np.intp)
        parts = [LogCounts(nothing, nothing, np.zeros(0))]
        for batch in into_batches(longest_first, schedule.slots, used_bits):
            parts += self._forward(batch)
        self.counts = LogCounts(*map(np.concatenate, zip(*parts, strict=True)))

    def _forward(self, batch: Batch) -> Iterator[LogCounts]:
        """The counts, as components end. The longest is first, so those slice off the end."""
        state_cost = WIDE_COST + batch.bits // 100 if batch.dtype is object else 1
        self._spend(len(self.sizes) * state_cost, batch)
        moves = moves_of(batch, self.frontier, self.schedule, self.sizes)
        first_steps = self.schedule.first_step[batch.components]
        lengths = self.schedule.length[batch.components]
        # After each step, how many components are longer than that.
        unfinished_after = (-lengths).searchsorted(-np.arange(1, lengths[0] + 1))

        keys, counts = batch.first_keys(), np.zeros(len(lengths))
        for time, unfinished in enumerate(unfinished_after):
            places = batch.places_of(keys)
            self._spend(STEP_COST + state_cost * len(keys), batch, places)
            keys, counts, edges = self._take_step(keys, counts, first_steps[places] + time, moves)

            going_on = int(keys.searchsorted(int(unfinished) << batch.component_at))
            self.history.append(Passage(edges, len(places), going_on, len(keys) - going_on))
            yield LogCounts(*batch.components_and_mines(keys[going_on:]), counts[going_on:])
            if not going_on:
                return
            keys, counts = keys[:going_on], counts[:going_on]

    def _take_step(
        self, keys: Array, counts: Floats, steps: Indices, moves: Moves
    ) -> tuple[Array, Floats, Transitions]:
        """Each state takes its component's step. Return the next keys and counts, and the edges."""
        source, placed, after = place_mines(keys, steps, self.sizes[steps], moves)
        steps = steps[source]
        self.reached[steps] = True
        ways = counts[source] + _LOG_WAYS[self.sizes[steps] * _CHOICES + placed]
        keys, counts, target, share = _merge(after, ways)
        choice = steps * _CHOICES + placed
        # As int32, since the edges of every step are kept.
        edges = Transitions(
            source.astype(np.int32), target.astype(np.int32), choice.astype(np.int32), share
        )
        return keys, counts, edges

    def _spend(self, states: int, batch: Batch, places: Indices | slice = slice(None)) -> None:
        if not self.budget.covers(states):
            board = int(np.bincount(self.schedule.board[batch.components][places]).argmax())
            raise OverBudget(board, is_tangled=states > 2 * STEP_COST)

    def backward(self, posterior: Floats) -> tuple[Floats, Floats]:
        """From the chance of each of the `counts`, each group's expected mines and safe cells."""
        mines, safe = np.zeros((2, len(self.sizes)))
        for count, chances in enumerate(self._chances_of_choices(posterior).T):
            mines += chances * count
            safe += chances * (self.sizes - count)
        step_of_group = np.empty_like(self.schedule.group)
        step_of_group[self.schedule.group] = np.arange(len(step_of_group))
        return mines[step_of_group], safe[step_of_group]

    def _chances_of_choices(self, posterior: Floats) -> Floats:
        """For each step, the chance that it places 0 mines, 1, and so on."""
        chances = np.zeros((len(self.sizes), _CHOICES))
        onward = np.zeros(0)  # the chance of each state that the later step starts from
        for edges, states_before, going_on, ended in reversed(self.history):
            earlier = len(posterior) - ended
            of_targets = np.concatenate((onward[:going_on], posterior[earlier:]))
            posterior = posterior[:earlier]
            flow = gather(of_targets, edges.target) * edges.share
            np.add.at(chances.ravel(), edges.choice, flow)
            onward = floored(np.bincount(edges.source, flow, states_before))
        return chances

    def unmet_numbers(self) -> Indices:
        """For each component that has no layout, a number at the step that left it no state."""
        stuck = ~self.reached
        stuck[1:] &= self.reached[:-1]
        stuck[self.schedule.first_step] = ~self.reached[self.schedule.first_step]
        links = self.frontier.link_group.searchsorted(self.schedule.group[stuck])
        return self.frontier.numbers[self.frontier.link_number[links]]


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
