"""Move mines where play is stuck, so that it can go on.

At a stuck number, its unknown neighbours all become mines or all become safe, so that the number
settles them. The mines come from, or go to, cells that no number has seen yet. Where known mines
wall the unknown cells in, one of those moves.

It all stays on bit planes and lists of cells, so that a round on a large board costs little more
than its moves. How it draws decides the boards that a seed gives, so no choice rests on how a sort
breaks a tie.
"""

import numpy as np

from ..base.cells import RING_OFFSETS, Indices, Mask, starts_of
from ..bitplanes import Compass, Plane, count_cells, locate, set_columns, unpack, word_bits
from ..solver.knowledge import MINES, NUMBER, POSSIBLE, SPEAKS, Knowledge

TILE = 10  # a round mends one spot in each such square. Closer spots would clump the mines more


def mend(
    mines: Plane, known: Knowledge, start: Plane, spared: Plane, rng: np.random.Generator
) -> Plane:
    """The mines after one round of moves. `known` is brought up to date with them.

    The cells of `start` stay clear, and the `spared` ones change only if nothing else can.
    """
    go, unknown = Compass.for_planes(start), known.unknown
    beside_unknown, shown = go.square(unknown), known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    beside_shown, numbers = go.square(shown), shown & beside_unknown
    choices = numbers & ~go.square(spared & unknown)
    for last_resort in numbers, known.planes[MINES] & beside_unknown & beside_shown:
        choices |= last_resort * (count_cells(choices) == 0)[:, None]

    spots = _one_a_tile(choices, known, rng)
    is_wall = _holds(mines, spots)
    filled, emptied = _fill_or_empty(mines, known, spots[:, ~is_wall], rng)
    emptied |= _plane_of(spots[:, is_wall], mines)
    moved = mines & ~emptied | filled

    # The best cells to take a mine from, or to give one to, are those that nothing rests on.
    movable = known.planes[SPEAKS] & ~start
    free = movable & ~(filled | emptied | spared)
    for cells in free & unknown & ~beside_shown, free & unknown, free, movable:
        if (surplus := count_cells(moved) - count_cells(mines)).any():
            flippable = cells & np.where((surplus > 0)[:, None], moved, ~moved)
            moved ^= _some_of(flippable, abs(surplus), rng)

    known.planes[MINES] &= moved
    known.planes[POSSIBLE] |= moved
    known.planes[NUMBER:] = go.count_square(moved)
    return moved


def _one_a_tile(cells: Plane, known: Knowledge, rng: np.random.Generator) -> Indices:
    """The rows, boards and columns of one random cell from each tile that has any."""
    boards, rows, cols = known.shape
    shuffled = rng.permutation(set_columns(cells.ravel()))
    row, board, col = places = np.array(np.unravel_index(shuffled, (rows, boards, known.width)))
    down, across = -(-rows // TILE), -(-cols // TILE)
    tile = (board * down + row * down // rows) * across + col * across // cols
    chosen: Indices = places[:, np.unique(tile, return_index=True)[1]]
    return chosen


def _fill_or_empty(
    mines: Plane, known: Knowledge, numbers: Indices, rng: np.random.Generator
) -> tuple[Plane, Plane]:
    """Each number's unknown neighbours go one way, mostly that of most of them."""
    _, rows, cols = known.shape
    row, board, col = numbers[:, :, None]
    row, col = row + RING_OFFSETS[0], col + RING_OFFSETS[1]
    near = np.array([row % rows, board.repeat(8, axis=1), col % cols])
    is_open = _holds(known.unknown, near) & (near[0] == row) & (near[2] == col)
    is_mine = _holds(mines, near)
    full, clear = ((is_open & some).sum(axis=1) ** 2 for some in (is_mine, ~is_mine))
    fills = (rng.random(len(board)) * (full + clear) < full)[:, None]
    return _plane_of(near[:, is_open & fills], mines), _plane_of(near[:, is_open & ~fills], mines)


def _some_of(cells: Plane, wanted: Indices, rng: np.random.Generator) -> Plane:
    """So many of each board's cells, or all: one at random from each equal share of them."""
    by_board, have = cells.swapaxes(0, 1).ravel(), count_cells(cells)
    counts = np.minimum(wanted, have)
    board = np.arange(len(counts)).repeat(counts)
    share = np.arange(len(board)) - starts_of(counts)[board]
    low, high = ((share + end) * have[board] // counts[board] for end in (0, 1))
    rank = starts_of(have)[board] + rng.integers(low, high)

    in_word = np.bitwise_count(by_board).astype(np.intp)
    word = (ends := in_word.cumsum()).searchsorted(rank, "right")
    passed = unpack(by_board[word]).reshape(-1, word_bits(cells)).cumsum(axis=1)
    bit = (passed > (rank - ends[word] + in_word[word])[:, None]).argmax(axis=1)
    _, row, place = np.unravel_index(word, (len(have), len(cells), cells.shape[2]))
    return _plane_of(np.array([row, board, place * word_bits(cells) + bit]), cells)


def _holds(plane: Plane, places: Indices) -> Mask:
    word, bit = locate(places[2], plane)
    is_set: Mask = plane[places[0], places[1], word] & bit != 0
    return is_set


def _plane_of(places: Indices, like: Plane) -> Plane:
    plane, (word, bit) = np.zeros_like(like), locate(places[2], like)
    np.bitwise_or.at(plane.ravel(), np.ravel_multi_index((*places[:2], word), like.shape), bit)
    return plane
