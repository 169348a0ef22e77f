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
from ....base.cells import gather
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
    """For each group, how many of those cells it has."""
    numbers: Indices
    """The cells of the numbers that are beside an unknown cell."""
    needs: Indices
    """For each of those numbers, the mines that it still needs."""
    link_group: Indices
    """For each link, its group. The links are sorted by this."""
    link_number: Indices
    """For each link, its index into `numbers`."""
    broken: Indices
    """The cells of the numbers that already cannot be met."""


def find_frontier(known: Knowledge) -> Frontier:
    boards, rows, cols = known.shape
    stride = boards * known.width  # the bits in a row of the planes
    compass = known.compass
    clues = rules.clues_of(known)
    numbers = set_columns(clues.numbers.ravel())
    word, bit = locate(numbers, clues.numbers)
    digits = [gather(plane, word) & bit != 0 for plane in clues.needs]
    needs = sum(digit << index for index, digit in enumerate(digits))

    # Sort the cells by their keys.
    offsets = np.dot(NEIGHBOURS, [stride, 1])
    cells = set_columns((clues.unknown & compass.square(clues.numbers)).ravel())
    around = _neighbours(cells, clues.numbers, offsets)
    first_number = cells + gather(offsets[_FIRST], around)
    keys = first_number << 8 | gather(_PATTERN, around)
    order = keys.argsort(kind="stable")
    starts = _group_starts(keys[order])

    # The first cell of each group stands for it, and is linked to each number beside it.
    leaders = order[starts]
    links = unpack(around.take(leaders)).nonzero()[0]  # 8 * the group + the neighbour
    link_group = links >> 3
    linked = cells[leaders][link_group] + offsets[links & 7]
    number_at = np.empty(rows * stride, np.int32)
    number_at[numbers] = np.arange(len(numbers))

    def in_stack(positions: Indices) -> Indices:
        """From bits of the planes, where boards lie side by side, to flat cells of the stack."""
        line, row = positions // known.width, positions // stride  # `divmod` is far slower
        board, col = line - row * boards, positions - line * known.width
        return (board * rows + row) * cols + col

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
        around += around  # a shift, which NumPy does only slowly on bytes
        around += padded[margin + offset :].take(cells)
    return around


def _group_starts(keys: Indices) -> Indices:
    """Where the runs of sorted keys start, with long runs cut up."""
    index = np.arange(len(keys))
    is_new = np.diff(keys, prepend=-1) != 0
    rank = index - np.maximum.accumulate(index * is_new)  # within its run
    return np.flatnonzero(rank // LARGEST_GROUP * LARGEST_GROUP == rank)  # `%` is far slower
