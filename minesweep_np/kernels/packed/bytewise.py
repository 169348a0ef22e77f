"""Reveal a zero cell on a mid-sized board, with a byte for each cell.

At this size NumPy's calls cost more than the cells do. Bytes move more memory than bit planes, but
take far fewer calls. So the board is laid out flat, with two spare columns and a frame, where every
neighbour is a fixed offset and a 3×3 sum is four additions of slices.

What remains is to keep just the clicked region of zero cells. Within a *strip* of four rows, a
column's zero cells are always one run (see `bitplanes.labelling`), so a column can stand for them:

    zero cells     columns of each strip
    z z . . z      1 1 0 0 1
    z z . . z
    z . . . z
    z . . . z
    z . . . .      1 0 0 0 0
    ...

`keep_by_flood` floods those columns as the bits of one integer. `keep_by_graph` joins them into
chains and labels the chains, which is quicker on more cells.
"""

from collections.abc import Callable
from itertools import compress

import numpy as np

from ...base.aliases import Array, Board, Cells, Indices, Mask
from ...base.cells import MINE_BYTE, gather
from ...bitplanes.graphs import components
from .counts import square_sums
from .integer import Rim

STRIP_ROWS = 4
MOST_ROUNDS = 64  # of a flood. A maze would take one for each of its turns


def reveal(
    keep_region: Callable[[Mask, int, int], None], board: Board, row: int, col: int, rim: Rim
) -> Cells | None:
    """The board after a click on a zero; None if the opening meets the `rim`."""
    rows, cols = board.shape
    stride = cols + 2  # two spare columns keep even lengthened runs of different rows apart
    padded_rows = rows + -rows % STRIP_ROWS
    framed = np.zeros((padded_rows + 2) * stride + 2, np.int8)
    inner = slice(stride + 1, -stride - 1)
    cells = framed[inner].reshape(-1, stride)
    cells[:rows, :cols] = board
    marks = framed == MINE_BYTE
    counts = square_sums(marks.view(np.int8), stride).reshape(cells.shape)
    counts[:, cols] = counts[:, -1] = counts[rows:] = 1  # spares are not zero cells

    # From here on `marks` holds the component, in the same frame.
    component = np.logical_not(counts.view(bool), out=marks[inner].reshape(cells.shape))
    keep_region(component, row, col)
    area = square_sums(marks, stride).reshape(cells.shape)
    if any(rim) and _meets_rim(area[:rows, :cols], rim):
        return None

    # Plainly, where(area, where(component, BLANK, counts), cells). This has no branch or new array.
    change = counts
    change -= cells
    ones = component.view(np.int8)
    change -= ones
    change -= ones  # twice, since BLANK is -2
    change *= area.view(np.int8)
    cells += change
    return cells[:rows, :cols]


def _meets_rim(area: Mask, rim: Rim) -> bool:
    """Searching bytes is far quicker than a call to `any`."""
    sides = compress((area[0], area[-1], area[:, 0], area[:, -1]), rim)
    return 1 in b"".join([side.tobytes() for side in sides])


def keep_by_flood(zeros: Mask, row: int, col: int) -> None:
    """Clear the zero cells that are not in the clicked region. They come in whole strips."""
    stride = zeros.shape[1]
    strips = zeros.reshape(-1, STRIP_ROWS, stride)
    columns = zeros.size // STRIP_ROWS
    cells = int.from_bytes(np.packbits(strips.swapaxes(0, 1), bitorder="little"), "little")
    all_columns = (1 << columns) - 1
    rows = [(cells >> (index * columns)) & all_columns for index in range(STRIP_ROWS)]
    clicked_column = row // STRIP_ROWS * stride + col
    reached = _flood(1 << clicked_column, rows, stride)
    if reached is None:
        keep_by_graph(zeros, row, col)
        return
    octets = np.frombuffer(reached.to_bytes(columns // 8 + 1, "little"), np.uint8)
    is_reached = np.unpackbits(octets, None, columns, "little").view(bool)
    strips &= is_reached.reshape(-1, 1, stride)


def _flood(reached: int, rows: list[int], stride: int) -> int | None:
    """The columns that are joined to those `reached`; None if the rounds run out.

    Each of `rows` has a bit for each column: the strips' first rows, their second, and so on.
    """
    first, second, third, fourth = rows
    # Two columns touch if both have a cell in the same pair of neighbouring rows.
    top, middle, bottom = first | second, second | third, third | fourth
    east = (top & (top >> 1)) | (middle & (middle >> 1)) | (bottom & (bottom >> 1))
    # A jump is a distance, and the columns that are joined to the one that far after them.
    along = _doubling(1, east, 4)
    across = _doubling(stride, fourth & (first >> stride), 2)
    across += [(step, fourth & (first >> step)) for step in (stride - 1, stride + 1)]
    for _ in range(MOST_ROUNDS):
        before = reached
        reached |= (east + (reached & east)) ^ east  # carries run to the end of each chain
        for step, joined in along:
            reached |= (reached >> step) & joined
        for step, joined in across:
            reached |= ((reached >> step) & joined) | ((reached & joined) << step)
        if reached == before:
            return reached
    return None


def _doubling(step: int, joined: int, count: int) -> list[tuple[int, int]]:
    """A jump, that jump made twice, then four times..."""
    jumps = [(step, joined)]
    for _ in range(count - 1):
        joined &= joined >> step
        step *= 2
        jumps.append((step, joined))
    return jumps


def keep_by_graph(zeros: Mask, row: int, col: int) -> None:
    """Clear the zero cells that are not in the clicked region. They come in whole strips."""
    stride = zeros.shape[1]
    strips = zeros.reshape(-1, STRIP_ROWS, stride)
    starts = _chain_starts(strips)
    lengths = _stretches(starts)
    upper, lower = _contacts(strips[:-1, 3].ravel(), strips[1:, 0].ravel(), lengths, stride)
    _, region = components(len(lengths), upper, lower)
    clicked_column = row // STRIP_ROWS * stride + col
    clicked_chain = np.count_nonzero(starts[: clicked_column + 1])
    is_kept = region == region[clicked_chain]
    strips &= is_kept.repeat(lengths).reshape(-1, 1, stride)


def _chain_starts(strips: Mask) -> Mask:
    """The columns that have a zero cell, and do not touch the column before them."""
    # Two columns touch if both have a cell in the same pair of neighbouring rows.
    rows = strips.swapaxes(0, 1).copy().reshape(STRIP_ROWS, -1)  # all first rows, all second...
    top, middle, bottom = rows[:-1] | rows[1:]
    starts: Mask = top | bottom
    starts[1:] ^= (top[1:] & top[:-1]) | (middle[1:] & middle[:-1]) | (bottom[1:] & bottom[:-1])
    return starts


def _contacts(above: Mask, below: Mask, lengths: Indices, stride: int) -> tuple[Indices, Indices]:
    """The upper and the lower chain of each contact between two strips."""
    # Runs touch, corners included, if they overlap once each is a cell longer.
    overlap = _lengthen(above) & _lengthen(below)
    overlap[1:] = overlap[1:] > overlap[:-1]  # only the first cell of each overlap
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
    is_clear = ~gather(row, columns)
    return gather(chain, columns - is_clear).astype(np.intp)


def _lengthen(row: Mask) -> Mask:
    longer = row.copy()
    longer[1:] |= row[:-1]
    return longer
