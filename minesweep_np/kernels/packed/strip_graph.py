"""Find one region of zero cells: the graph of `strips`, with a byte for each cell."""

import numpy as np

from ...base.cells import Array, Indices, Mask, gather
from ...bitplanes import components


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
