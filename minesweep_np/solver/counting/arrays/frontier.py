"""Step 1: list the clues, and group the cells that are in the same ones.

The numbers around a cell are a byte, with a bit for each neighbour. Two cells touch the same
numbers if the first of those is the same cell, and the others lie in the same pattern around it.
"""

from typing import NamedTuple

import numpy as np

from ....base.cells import Array, Indices, gather
from ....bitplanes import Compass, Plane, locate, set_columns, unpack
from ... import rules
from ...knowledge import Knowledge

LARGEST_GROUP = 3  # a step tries every number of mines up to this, for every state

_AROUND = np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j])
_MEMBERS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_FIRST = _MEMBERS.argmax(axis=1)
_SPOTS = (_AROUND + 1) @ [5, 1]  # five to a row, so that no two patterns coincide
_PATTERN = np.unique(_MEMBERS @ (1 << _SPOTS) >> _SPOTS[_FIRST], return_inverse=True)[1]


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

    offsets = _AROUND @ [stride, 1]
    cells = set_columns((clues.unknown & go.square(clues.numbers)).ravel())
    around = _neighbours(cells, clues.numbers, offsets)
    keys = (cells + gather(offsets[_FIRST], around)) << 8 | gather(_PATTERN, around)
    order = keys.argsort(kind="stable")
    starts = _group_starts(keys[order])
    leaders = order[starts]
    links = unpack(around.take(leaders)).nonzero()[0]
    link_group = links >> 3
    linked = cells[leaders][link_group] + offsets[links & 7]

    def in_stack(positions: Indices) -> Indices:
        line, row = positions // known.width, positions // stride
        return ((line - row * boards) * rows + row) * cols + positions - line * known.width

    return Frontier(
        known.shape,
        in_stack(cells[order]),
        np.diff(starts, append=len(cells)),
        in_stack(numbers),
        np.asarray(needs, np.intp),
        link_group,
        numbers.searchsorted(linked),
        in_stack(set_columns(clues.broken.ravel())),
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
