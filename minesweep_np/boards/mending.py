"""Move mines where play is stuck, so that it can go on.

At a stuck number, its unknown neighbours all become mines or all become safe, so that the number
settles them. The mines come from, or go to, cells that no number has seen yet. Where known mines
wall the unknown cells in, one of those moves.

How this draws decides the boards that a seed gives. Tests pin them.
"""

import numpy as np

from ..base.cells import Array, Indices, Mask
from ..base.chunks import ALONE
from ..bitplanes import Compass, Plane, count_cells, from_mask
from ..solver.knowledge import MINES, NUMBER, POSSIBLE, SPEAKS, Knowledge

TILE = 10  # a round mends one spot in each such square. Closer spots would clump the mines more

_RING = np.delete(np.indices((3, 3)).reshape(2, 9) - 1, 4, axis=1)


def mend(
    mines: Mask, known: Knowledge, start: Plane, spared: Plane, rng: np.random.Generator
) -> Mask:
    """The mines after one round of moves. `known` is brought up to date with them.

    The cells of `start` stay clear, and the `spared` ones change only if nothing else can.
    """
    go, unknown = Compass.for_planes(start), known.unknown
    beside_unknown, shown = go.square(unknown), known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    beside_shown, numbers = go.square(shown), shown & beside_unknown
    choices = numbers & ~go.square(spared & unknown)
    for last_resort in numbers, known.planes[MINES] & beside_unknown & beside_shown:
        choices |= last_resort * (count_cells(choices) == 0)[:, None]

    is_unknown, moved = known.to_mask(unknown), mines.copy()
    spots = _one_a_tile(known.to_mask(choices), rng)
    is_wall = mines[spots]
    settled = _fill_or_empty(moved, is_unknown, np.array(spots)[:, ~is_wall], rng)
    moved[spots], settled[spots] = False, is_wall

    # The best cells to take a mine from, or to give one to, are those that nothing rests on.
    cost = 2 - is_unknown.view(np.int8) - known.to_mask(unknown & ~beside_shown)
    cost[settled | known.to_mask(spared)] = 3
    cost[known.to_mask(start)] = 4
    _keep_total(moved, int(np.count_nonzero(mines[0])), cost, rng)

    truth = from_mask(moved, ALONE)
    known.planes[MINES] &= truth
    known.planes[POSSIBLE] |= truth
    known.planes[NUMBER:] = go.count_square(truth)
    return moved


def _one_a_tile(cells: Mask, rng: np.random.Generator) -> tuple[Indices, ...]:
    """The boards, rows and columns of one random cell from each tile that has any."""
    _, rows, cols = cells.shape
    board, row, col = np.unravel_index(rng.permutation(np.flatnonzero(cells)), cells.shape)
    down, across = -(-rows // TILE), -(-cols // TILE)
    tile = (board * down + row * down // rows) * across + col * across // cols
    chosen = np.full(len(cells) * down * across, -1)
    np.maximum.at(chosen, tile, np.arange(len(tile)))
    chosen = chosen[chosen >= 0]
    return board[chosen], row[chosen], col[chosen]


def _fill_or_empty(mines: Mask, unknown: Mask, numbers: Indices, rng: np.random.Generator) -> Mask:
    """Make each number's unknown neighbours alike, mostly as most of them are. Return them."""
    board, row, col = numbers[:, :, None]
    rows, cols = row + _RING[0], col + _RING[1]
    near = board.repeat(8, axis=1), rows % mines.shape[1], cols % mines.shape[2]
    is_open = unknown[near] & (near[1] == rows) & (near[2] == cols)
    full, clear = ((is_open & (mines[near] == value)).sum(axis=1) ** 2 for value in (True, False))
    fills = rng.random(len(board)) * (full + clear) < full
    cells, settled = tuple(axis[is_open] for axis in near), np.zeros_like(mines)
    mines[cells], settled[cells] = fills.repeat(is_open.sum(axis=1)), True
    return settled


def _keep_total(mines: Mask, total: int, cost: Array, rng: np.random.Generator) -> None:
    """Flip random cells, of the least `cost` that will do, until each board has `total` mines."""
    flat = mines.reshape(len(mines), -1)
    surplus = np.count_nonzero(flat, axis=1) - total
    order = rng.random(flat.shape, np.float32) + cost.reshape(flat.shape)
    order += np.int8(9) * (flat != (surplus > 0)[:, None])
    if most := abs(surplus).max():
        cells = order.argpartition(most - 1, axis=1)[:, :most]
        cells = np.take_along_axis(cells, np.take_along_axis(order, cells, 1).argsort(axis=1), 1)
        board, rank = np.nonzero(np.arange(most) < abs(surplus)[:, None])
        flat[board, cells[board, rank]] ^= True
