"""Reveal a zero cell on a mid-sized board: the graph of `strips`, with a byte for each cell.

Bytes move more memory than bit planes, but take half as many NumPy calls, and at this size the
calls are what costs.
"""

import numpy as np

from ....base.cells import MINE, Cells, Indices, Mask
from ..labelling.graph import components
from ..storage.tiles import square_sums
from .window import Rim

# With fewer mines than about this, an opening tends to span the board: no window would hold it.
SPANNING_DENSITY = 0.095


def reveal(board: Cells, row: int, col: int, rim: Rim) -> Cells | None:
    if any(rim) and np.count_nonzero(board[::8] == MINE) < SPANNING_DENSITY * board[::8].size:
        return None
    rows, cols = board.shape
    stride = cols + 2  # two spare columns keep even lengthened runs of different rows apart
    buffer = np.zeros((rows + -rows % 4 + 2) * stride + 2, np.int8)
    inner = slice(stride + 1, -stride - 1)
    body = buffer[inner].reshape(-1, stride)
    body[:rows, :cols] = board
    marks = buffer == MINE
    changes = square_sums(marks.view(np.int8), stride).reshape(body.shape)
    changes[:, cols] = changes[:, -1] = changes[rows:] = 1  # spares are not zero cells

    component = np.equal(changes, 0, out=marks[inner].reshape(body.shape))
    _keep_clicked_region(component.reshape(-1, 4, stride), row // 4 * stride + col)
    area = square_sums(marks, stride).reshape(body.shape)
    if any(rim) and _meets_rim(area[:rows, :cols], rim):
        return None
    changes -= body
    changes *= area.view(np.int8)
    changes -= component.view(np.int8)
    changes -= component.view(np.int8)  # twice, since a zero shows as BLANK, which is -2
    body += changes
    return body[:rows, :cols]


def _keep_clicked_region(strips: Mask, column: int) -> None:
    """Clear the other zero cells of `strips`. Columns are numbered on from strip to strip."""
    stride = strips.shape[2]
    rows = strips.swapaxes(0, 1).copy().reshape(4, -1)  # all first rows, all second...
    # Two columns touch if both have a cell in the same pair of neighbouring rows.
    top, middle, bottom = rows[:-1] | rows[1:]
    starts = top | bottom
    starts[1:] ^= top[1:] & top[:-1] | middle[1:] & middle[:-1] | bottom[1:] & bottom[:-1]
    lengths = _stretches(starts)
    chain = np.arange(len(lengths)).repeat(lengths)  # far quicker than a cumsum on some CPUs

    above, below = rows[3, :-stride], rows[0, stride:]
    # Runs touch, corners included, if they overlap once each is a cell longer.
    overlap = _lengthen(above) & _lengthen(below)
    overlap[1:] = overlap[1:] > overlap[:-1]
    first = overlap.nonzero()[0]
    upper, lower = _chains(chain, above, first), _chains(chain[stride:], below, first)

    _, region = components(len(lengths), upper, lower)
    strips &= (region == region[chain[column]]).repeat(lengths).reshape(-1, 1, stride)


def _stretches(starts: Mask) -> Indices:
    """The lengths of the pieces of `starts`, when it is cut before each true item."""
    cuts = starts.nonzero()[0]
    lengths = np.concatenate((cuts, [len(starts)]))
    lengths[1:] -= cuts
    return lengths


def _chains(chain: Indices, row: Mask, columns: Indices) -> Indices:
    """The chain of each given cell of `row` or, if that is clear, of the cell to its west."""
    return chain.take(columns - ~row.take(columns))


def _lengthen(row: Mask) -> Mask:
    longer = row.copy()
    longer[1:] |= row[:-1]
    return longer


def _meets_rim(area: Mask, rim: Rim) -> bool:
    sides = area[0], area[-1], area[:, 0], area[:, -1]
    return any(goes_on and side.any() for goes_on, side in zip(rim, sides, strict=True))
