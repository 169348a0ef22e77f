"""Steps 2 and 3: order each component's groups, and give each number a slot in the state.

A number is *open* from its first group to its last, and only open numbers need a slot. States
multiply with the open numbers, so the order should keep them few. A frontier is mostly a line, and
a breadth-first search from its far end follows that.
"""

from typing import NamedTuple

import numpy as np

from ....base.cells import Indices, starts_of
from ....bitplanes import components
from .frontier import Frontier

FEW_OPEN = 10  # with more, the component is a patch and not a line, and other orders may be better


class Schedule(NamedTuple):
    """*Steps* count the groups in order, on from one component to the next."""

    group: Indices
    """Of each step."""
    link_step: Indices
    opens: Indices
    """The first step of each number."""
    slot: Indices
    first_step: Indices
    """Of each component, like the rest."""
    length: Indices
    slots: Indices
    board: Indices


def make_schedule(frontier: Frontier) -> Schedule:
    groups, (_, rows, cols) = len(frontier.sizes), frontier.shape
    nodes = groups + len(frontier.numbers)
    count, component = components(nodes, frontier.link_group, frontier.link_number + groups)
    component = component[:groups]
    length = np.bincount(component, minlength=count)
    first_step, place = starts_of(length), frontier.cells[frontier.sizes.cumsum() - 1]

    order = _Order(frontier, _breadth_first(frontier, component, first_step))
    if (is_wide := np.maximum.reduceat(order.open, first_step) > FEW_OPEN).any():
        steps = np.flatnonzero(is_wide.repeat(length))
        wide, spots = order.group[steps], place[order.group[steps]]
        for key in spots, spots % cols * rows + spots // cols % rows:  # by rows, and by columns
            group = order.group.copy()
            group[steps] = wide[np.lexsort((key, component[wide]))]
            other = _Order(frontier, group)
            if (is_better := other.cost(first_step) < order.cost(first_step)).any():
                order = _Order(frontier, np.where(is_better.repeat(length), group, order.group))

    slots = np.maximum.reduceat(order.open, first_step)
    slot = _share_slots(order, component[order.group[order.opens]], slots)
    board = place[order.group[first_step]] // (rows * cols)
    return Schedule(
        order.group, order.link_step, order.opens, slot, first_step, length, slots, board
    )


class _Order:
    def __init__(self, frontier: Frontier, group: Indices) -> None:
        steps, numbers = len(group), len(frontier.numbers)
        step = np.empty_like(group)
        step[group] = np.arange(steps)
        self.group, self.link_step = group, step[frontier.link_group]
        self.opens, self.closes = np.full(numbers, steps), np.zeros(numbers, np.intp)
        np.minimum.at(self.opens, frontier.link_number, self.link_step)
        np.maximum.at(self.closes, frontier.link_number, self.link_step)
        opening, closing = (np.bincount(at, minlength=steps) for at in (self.opens, self.closes))
        self.open = (opening - closing).cumsum() + closing

    def cost(self, first_step: Indices) -> Indices:
        """For each component, roughly the states that this order would make."""
        return np.add.reduceat(1 << self.open.clip(max=40), first_step)


def _breadth_first(frontier: Frontier, component: Indices, first_step: Indices) -> Indices:
    """The groups, component by component. One search serves all, from a root joined to each."""
    from scipy.sparse import csgraph, csr_array  # slow to import, and only this needs it

    groups, links = len(component), len(frontier.link_group)
    root = groups + len(frontier.numbers)
    ends = np.bincount(frontier.link_group, minlength=root).cumsum()
    rows = np.concatenate(([0], ends, [links + len(first_step)]), dtype=np.int32)
    narrow = component.astype(np.min_scalar_type(len(first_step)))  # which NumPy sorts by radix

    def search(starts: Indices) -> Indices:
        targets = np.concatenate((frontier.link_number + groups, starts), dtype=np.int32)
        graph = csr_array((np.ones(len(targets)), targets, rows), shape=(root + 1, root + 1))
        nodes = csgraph.breadth_first_order(graph, root, directed=False, return_predecessors=False)
        found = nodes[nodes < groups].astype(np.intp)
        return found[narrow[found].argsort(kind="stable")]

    first_group = np.full(len(first_step), groups)
    np.minimum.at(first_group, component, np.arange(groups))
    return search(search(first_group)[np.append(first_step, groups)[1:] - 1])


def _share_slots(order: _Order, component: Indices, slots: Indices) -> Indices:
    """With n slots, the i-th number to open takes over from the (i - n)-th to close."""
    by_opening, by_closing = order.opens.argsort(kind="stable"), order.closes.argsort(kind="stable")
    index, numbers = np.arange(len(component)), np.bincount(component, minlength=len(slots))
    rank, slots = index - starts_of(numbers).repeat(numbers), slots.repeat(numbers)
    giver, own = np.empty_like(index), np.empty_like(index)
    giver[by_opening] = np.where(
        rank < slots, by_opening, by_closing.take(index - slots, mode="clip")
    )
    own[by_opening] = rank
    while ((earlier := giver[giver]) != giver).any():
        giver = earlier
    return own[giver]
