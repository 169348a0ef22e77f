"""Steps 2 and 3: order each component's groups, and give each number a slot in the state.

A number is *open* from its first group to its last, and only open numbers need a slot:

    step       0   1   2   3
    number A   ------              slot 0
    number B       ------          slot 1
    number C           ------      slot 0 again, since A has closed

States multiply with the open numbers, so the order should keep them few. A frontier is mostly a
line, and a breadth-first search from its far end follows that.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....base.aliases import Indices
from ....base.cells import starts_of
from ....bitplanes.graphs import components
from .frontier import Frontier

FEW_OPEN = 10  # with more, the component is a patch and not a line, and other orders may be better


class Schedule(NamedTuple):
    """*Steps* count the groups in order, on from one component to the next."""

    group: Indices
    """For each step, the group in which it places mines."""
    link_step: Indices
    """For each of the frontier's links, the step of its group."""
    opens: Indices
    """For each number, the first step that touches it."""
    slot: Indices
    """For each number, the slot that holds its need while it is open."""
    first_step: Indices
    """For each component, its first step."""
    length: Indices
    """For each component, how many steps it has."""
    slots: Indices
    """For each component, the most numbers that are ever open at once."""
    board: Indices
    """For each component, the board that it is on."""


def make_schedule(frontier: Frontier) -> Schedule:
    _, rows, cols = frontier.shape
    groups = len(frontier.sizes)
    nodes = groups + len(frontier.numbers)
    count, component = components(nodes, frontier.link_group, frontier.link_number + groups)
    component = component[:groups]
    length = np.bincount(component, minlength=count)
    first_step = starts_of(length)
    cell_of = frontier.cells[frontier.sizes.cumsum() - 1]  # one cell of each group

    order = _Order(frontier, _breadth_first(frontier, component, first_step))
    order = _with_patches_scanned(order, frontier, component, cell_of, length)

    slots = order.most_open(first_step)
    slot = _share_slots(order, component[order.group[order.opens]], slots)
    board = cell_of[order.group[first_step]] // (rows * cols)
    return Schedule(
        order.group, order.link_step, order.opens, slot, first_step, length, slots, board
    )


def _with_patches_scanned(
    order: _Order, frontier: Frontier, component: Indices, cell_of: Indices, length: Indices
) -> _Order:
    """Take a patch's groups row by row, or column by column, if that makes fewer states."""
    _, rows, cols = frontier.shape
    first_step = starts_of(length)
    is_patch = order.most_open(first_step) > FEW_OPEN
    if not is_patch.any():
        return order
    steps = np.flatnonzero(is_patch.repeat(length))
    patch_groups = order.group[steps]
    by_rows = cell_of[patch_groups]
    by_columns = by_rows % cols * rows + by_rows // cols % rows
    for key in by_rows, by_columns:
        reordered = order.group.copy()
        reordered[steps] = patch_groups[np.lexsort((key, component[patch_groups]))]
        is_better = _Order(frontier, reordered).cost(first_step) < order.cost(first_step)
        if is_better.any():
            order = _Order(frontier, np.where(is_better.repeat(length), reordered, order.group))
    return order


class _Order:
    """A group for each step, and the steps at which each number then opens and closes."""

    def __init__(self, frontier: Frontier, group: Indices) -> None:
        steps, numbers = len(group), len(frontier.numbers)
        step = np.empty_like(group)
        step[group] = np.arange(steps)
        self.group, self.link_step = group, step[frontier.link_group]
        self.opens, self.closes = np.full(numbers, steps), np.zeros(numbers, np.intp)
        np.minimum.at(self.opens, frontier.link_number, self.link_step)
        np.maximum.at(self.closes, frontier.link_number, self.link_step)
        opening = np.bincount(self.opens, minlength=steps)
        closing = np.bincount(self.closes, minlength=steps)
        self.open = (opening - closing).cumsum() + closing  # how many, during each step

    def most_open(self, first_step: Indices) -> Indices:
        """For each component, the most numbers that are open during any of its steps."""
        return np.maximum.reduceat(self.open, first_step)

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
        visited = nodes[nodes < groups].astype(np.intp)
        return visited[narrow[visited].argsort(kind="stable")]

    first_group = np.full(len(first_step), groups)
    np.minimum.at(first_group, component, np.arange(groups))
    last_step = np.append(first_step, groups)[1:] - 1
    far_ends = search(first_group)[last_step]
    return search(far_ends)


def _share_slots(order: _Order, component: Indices, slots: Indices) -> Indices:
    """With n slots, the i-th number to open takes over from the (i - n)-th to close."""
    by_opening = order.opens.argsort(kind="stable")
    by_closing = order.closes.argsort(kind="stable")
    index = np.arange(len(component))
    numbers = np.bincount(component, minlength=len(slots))
    rank = index - starts_of(numbers).repeat(numbers)  # in its component, by opening
    slots = slots.repeat(numbers)

    # Each number points to the one whose slot it takes over. The first n point to themselves.
    giver, own_slot = np.empty_like(index), np.empty_like(index)
    predecessors = by_closing.take(index - slots, mode="clip")
    giver[by_opening] = np.where(rank < slots, by_opening, predecessors)
    own_slot[by_opening] = rank
    while not np.array_equal(giver[giver], giver):
        giver = giver[giver]
    return own_slot[giver]
