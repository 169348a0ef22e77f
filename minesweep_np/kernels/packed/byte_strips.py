"""Reveal a zero cell on a mid-sized board: the graph of `strips`, with a byte for each cell.

Bytes move more memory than bit planes, but take half as many NumPy calls, and at this size the
calls are what costs.
"""

import numpy as np

from ...base.cells import MINE, Array, Cells, Indices, Mask, gather
from ...bitplanes import components
from .sums import square_sums
from .windows import Rim, meets_rim


def reveal(board: Cells, row: int, col: int, rim: Rim) -> Cells | None:
    rows, cols = board.shape
    stride = cols + 2  # two spare columns keep even lengthened runs of different rows apart
    framed = np.zeros((rows + -rows % 4 + 2) * stride + 2, np.int8)  # in whole strips
    inner = slice(stride + 1, -stride - 1)
    cells = framed[inner].reshape(-1, stride)
    cells[:rows, :cols] = board
    marks = framed == MINE
    change = square_sums(marks.view(np.int8), stride).reshape(cells.shape)
    change[:, cols] = change[:, -1] = change[rows:] = 1  # spares are not zero cells

    component = np.equal(change, 0, out=marks[inner].reshape(cells.shape))
    _keep_clicked_region(component.reshape(-1, 4, stride), row // 4 * stride + col)
    change -= cells
    change -= component.view(np.int8)
    change -= component.view(np.int8)  # twice, since a zero shows as BLANK, which is -2
    area = square_sums(marks, stride).reshape(cells.shape)
    if any(rim) and meets_rim(area[:rows, :cols], rim):
        return None
    change *= area.view(np.int8)
    cells += change
    return cells[:rows, :cols]


def _keep_clicked_region(strips: Mask, column: int) -> None:
    """Clear the other zero cells of `strips`. Columns are numbered on from strip to strip."""
    stride = strips.shape[2]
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
