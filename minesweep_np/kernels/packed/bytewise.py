"""Reveal a zero cell on a mid-sized board, with a byte for each cell.

Bytes move more memory than bit planes, but take far fewer NumPy calls, and at this size the calls
are what costs. The clicked region comes from a flood or, on more cells, from a graph.
"""

from collections.abc import Callable
from itertools import compress

import numpy as np

from ...base.aliases import Array, Board, Cells, Indices, Mask
from ...base.cells import MINE_BYTE, gather
from ...bitplanes.labelling import components
from .counts import square_sums
from .integer import Rim


def reveal(
    keep_region: Callable[[Mask, int, int], None], board: Board, row: int, col: int, rim: Rim
) -> Cells | None:
    """None if the opening meets the `rim`."""
    rows, cols = board.shape
    stride = cols + 2  # two spare columns keep even lengthened runs of different rows apart
    framed = np.zeros((rows + -rows % 4 + 2) * stride + 2, np.int8)  # in whole strips
    inner = slice(stride + 1, -stride - 1)
    cells = framed[inner].reshape(-1, stride)
    cells[:rows, :cols] = board
    marks = framed == MINE_BYTE
    change = square_sums(marks.view(np.int8), stride).reshape(cells.shape)
    change[:, cols] = change[:, -1] = change[rows:] = 1  # spares are not zero cells

    component = np.logical_not(change.view(bool), out=marks[inner].reshape(cells.shape))
    keep_region(component, row, col)
    area = square_sums(marks, stride).reshape(cells.shape)
    if any(rim) and _meets_rim(area[:rows, :cols], rim):
        return None
    change -= cells
    change -= (ones := component.view(np.int8))
    change -= ones  # twice, since a zero shows as BLANK, which is -2
    change *= area.view(np.int8)
    cells += change
    return cells[:rows, :cols]


def _meets_rim(area: Mask, rim: Rim) -> bool:
    """Searching bytes is far quicker than a call to `any`."""
    sides = compress((area[0], area[-1], area[:, 0], area[:, -1]), rim)
    return 1 in b"".join([side.tobytes() for side in sides])


# Find one region of zero cells by flooding an integer that has a bit for each column of a strip.
#
# In a strip of four rows, a column's zero cells are one run (see `bitplanes.labelling`), so
# one bit can stand for them. Against a bit a cell, the integer is a quarter as long, and each step
# up or down goes four times as far.

MOST_ROUNDS = 64  # a maze would take one for each of its turns


def keep_by_flood(zeros: Mask, row: int, col: int) -> None:
    """Clear the zero cells that are not in the clicked region. They come in whole strips."""
    stride = zeros.shape[1]
    strips, columns = zeros.reshape(-1, 4, stride), zeros.size // 4
    cells = int.from_bytes(np.packbits(strips.swapaxes(0, 1), bitorder="little"), "little")
    rows = [cells >> index * columns & (1 << columns) - 1 for index in range(4)]
    reached = _flood(1 << row // 4 * stride + col, rows, stride)
    if reached is None:
        keep_by_graph(zeros, row, col)
        return
    octets = np.frombuffer(reached.to_bytes(columns // 8 + 1, "little"), np.uint8)
    strips &= np.unpackbits(octets, None, columns, "little").view(bool).reshape(-1, 1, stride)


def _flood(reached: int, rows: list[int], stride: int) -> int | None:
    """`rows` are all the strips' first rows, their second... None if the rounds run out."""
    first, second, third, fourth = rows
    # Two columns touch if both have a cell in the same pair of neighbouring rows.
    top, middle, bottom = first | second, second | third, third | fourth
    east = top & top >> 1 | middle & middle >> 1 | bottom & bottom >> 1
    # A jump is a distance, and the columns that are joined to the one that far after them.
    along = _doubling(1, east, 4)
    across = _doubling(stride, fourth & first >> stride, 2)
    across += [(step, fourth & first >> step) for step in (stride - 1, stride + 1)]
    for _ in range(MOST_ROUNDS):
        before = reached
        reached |= (east + (reached & east)) ^ east  # carries run to the end of each chain
        for step, joined in along:
            reached |= reached >> step & joined
        for step, joined in across:
            reached |= reached >> step & joined | (reached & joined) << step
        if reached == before:
            return reached
    return None


def _doubling(step: int, joined: int, count: int) -> list[tuple[int, int]]:
    """A jump, that jump made twice, then four times..."""
    jumps = [(step, joined)]
    for _ in range(count - 1):
        step, joined = 2 * step, joined & joined >> step
        jumps.append((step, joined))
    return jumps


# Find one region of zero cells: the graph of `bitplanes.labelling`, with a byte for each cell.


def keep_by_graph(zeros: Mask, row: int, col: int) -> None:
    """Clear the zero cells that are not in the clicked region. They come in whole strips."""
    stride = zeros.shape[1]
    strips, column = zeros.reshape(-1, 4, stride), row // 4 * stride + col
    lengths = _stretches(starts := _chain_starts(strips))
    upper, lower = _contacts(strips[:-1, 3].ravel(), strips[1:, 0].ravel(), lengths, stride)
    _, region = components(len(lengths), upper, lower)
    clicked = region[np.count_nonzero(starts[: column + 1])]
    strips &= (region == clicked).repeat(lengths).reshape(-1, 1, stride)


def _chain_starts(strips: Mask) -> Mask:
    # Two columns touch if both have a cell in the same pair of neighbouring rows.
    rows = strips.swapaxes(0, 1).copy().reshape(4, -1)  # all first rows, all second...
    top, middle, bottom = rows[:-1] | rows[1:]
    starts: Mask = top | bottom
    starts[1:] ^= top[1:] & top[:-1] | middle[1:] & middle[:-1] | bottom[1:] & bottom[:-1]
    return starts


def _contacts(above: Mask, below: Mask, lengths: Indices, stride: int) -> tuple[Indices, Indices]:
    """The upper and the lower chain of each contact between two strips."""
    # Runs touch, corners included, if they overlap once each is a cell longer.
    overlap = _lengthen(above) & _lengthen(below)
    overlap[1:] = overlap[1:] > overlap[:-1]
    first = overlap.nonzero()[0]
    chain = np.arange(len(lengths), dtype=np.int32).repeat(lengths)  # far quicker than a cumsum
    return _chains(chain, above, first), _chains(chain[stride:], below, first)


def _stretches(starts: Mask) -> Indices:
    """The lengths of the pieces of `starts`, when it is cut before each true item."""
    cuts = starts.nonzero()[0]
    lengths = np.concatenate((cuts, [len(starts)]))
    lengths[1:] -= cuts
    return lengths


def _chains(chain: Array, row: Mask, columns: Indices) -> Indices:
    """The chain of each given cell of `row` or, if that is clear, of the cell to its west."""
    return gather(chain, columns - ~gather(row, columns)).astype(np.intp)


def _lengthen(row: Mask) -> Mask:
    longer = row.copy()
    longer[1:] |= row[:-1]
    return longer
