"""Step 1: list the clues, and group the cells that are in the same ones.

    a a b c c       The cells a touch only the 1, the cells c only the 2, and b both. Within a
    a 1 b 2 c       group, only the number of mines matters.

To find the groups, each cell gets a key: where its first number is, and the pattern that its
numbers make, seen from that first one. Cells with equal keys touch the same numbers, and a sort
brings them together.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....base.aliases import Array, Indices
from ....base.cells import gather, starts_of
from ....bitplanes.digits import Compass
from ....bitplanes.labelling import components
from ....bitplanes.planes import Plane, locate, set_columns, unpack
from ... import rules
from ...knowledge import Knowledge

LARGEST_GROUP = 3  # a step tries every number of mines up to this, for every state

NEIGHBOURS = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


def _describe_bytes() -> tuple[Indices, Indices]:
    """For each set of neighbours, as a byte: its first member, and a number for its pattern."""
    firsts, patterns = [], []
    numbering: dict[tuple[tuple[int, int], ...], int] = {}
    for byte in range(256):
        members = [spot for bit, spot in enumerate(NEIGHBOURS) if byte >> bit & 1]
        top, left = members[0] if members else NEIGHBOURS[0]
        pattern = tuple((row - top, col - left) for row, col in members)
        firsts.append(NEIGHBOURS.index((top, left)))
        patterns.append(numbering.setdefault(pattern, len(numbering)))
    return np.array(firsts), np.array(patterns)


_FIRST, _PATTERN = _describe_bytes()


class Frontier(NamedTuple):
    """Cells are flat indices into the stack. A *link* joins a group to one of its numbers."""

    shape: tuple[int, ...]
    cells: Indices
    """The unknown cells beside a number, group by group."""
    sizes: Indices
    numbers: Indices
    needs: Indices
    link_group: Indices
    """In order."""
    link_number: Indices
    broken: Indices
    """Numbers that already cannot be met."""


def find_frontier(known: Knowledge) -> Frontier:
    go, (boards, rows, cols) = Compass.for_planes(known.planes), known.shape
    clues, stride = rules.clues(known.planes, go), boards * known.width
    numbers = set_columns(clues.numbers.ravel())
    word, bit = locate(numbers, clues.numbers)
    needs = sum(
        (gather(digit, word) & bit != 0) << index for index, digit in enumerate(clues.needs)
    )

    offsets = np.dot(NEIGHBOURS, [stride, 1])
    cells = set_columns((clues.unknown & go.square(clues.numbers)).ravel())
    around = _neighbours(cells, clues.numbers, offsets)
    first_number = cells + gather(offsets[_FIRST], around)
    keys = first_number << 8 | gather(_PATTERN, around)
    order = keys.argsort(kind="stable")
    starts = _group_starts(keys[order])
    leaders = order[starts]
    links = unpack(around.take(leaders)).nonzero()[0]  # 8 * the group + the neighbour
    link_group = links >> 3
    linked = cells[leaders][link_group] + offsets[links & 7]
    number_at = np.empty(rows * stride, np.int32)
    number_at[numbers] = np.arange(len(numbers))

    def in_stack(positions: Indices) -> Indices:
        """From bits of the planes, where boards lie side by side, to flat cells of the stack."""
        line, row = positions // known.width, positions // stride
        return ((line - row * boards) * rows + row) * cols + positions - line * known.width

    return Frontier(
        shape=known.shape,
        cells=in_stack(cells[order]),
        sizes=np.diff(starts, append=len(cells)),
        numbers=in_stack(numbers),
        needs=np.asarray(needs, np.intp),
        link_group=link_group,
        link_number=gather(number_at, linked).astype(np.intp),
        broken=in_stack(set_columns(clues.broken.ravel())),
    )


def _neighbours(cells: Indices, plane: Plane, offsets: Indices) -> Array:
    """For each cell, a byte with a bit for each neighbour that is set in the plane."""
    margin = int(offsets.max())
    padded = np.zeros(8 * plane.nbytes + 2 * margin, np.uint8)
    padded[margin:-margin] = unpack(plane)
    around = np.zeros(len(cells), np.uint8)
    for offset in offsets[::-1]:
        around += around
        around += padded[margin + offset :].take(cells)
    return around


def _group_starts(keys: Indices) -> Indices:
    """Where the runs of sorted keys start, with long runs cut up."""
    index = np.arange(len(keys))
    rank = index - np.maximum.accumulate(index * (np.diff(keys, prepend=-1) != 0))
    return np.flatnonzero(rank // LARGEST_GROUP * LARGEST_GROUP == rank)


# Steps 2 and 3: order each component's groups, and give each number a slot in the state.
#
# A number is *open* from its first group to its last, and only open numbers need a slot. States
# multiply with the open numbers, so the order should keep them few. A frontier is mostly a line,
# and a breadth-first search from its far end follows that.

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
