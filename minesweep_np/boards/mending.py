"""Move mines where play is stuck, so that it can go on.

At a stuck number, its unknown neighbours all become mines or all become safe, so that the number
settles them. The mines come from, or go to, cells that no number has seen yet:

    stuck      filled      or emptied
    1 ? ?      2 * ?       _ . ?         ? is unknown
    1 ? ?      2 * ?       _ . ?

Where known mines wall the unknown cells in, one of those moves.

It all stays on bit planes and lists of cells, so that a round on a large board costs little more
than its moves. A list of *places* is an array of three rows: the cells' rows, boards and columns.
How it draws decides the boards that a seed gives, so no choice rests on how a sort breaks a tie.
"""

import math

import numpy as np

from ..base.aliases import Indices, Mask
from ..base.cells import RING_OFFSETS, starts_of
from ..bitplanes.planes import Plane, count_cells, locate, set_columns, unpack, word_bits
from ..solver.knowledge import Knowledge

TILE = 10  # a round mends one spot in each such square. Closer spots would clump the mines more


def mend(
    mines: Plane, known: Knowledge, start: Plane, spared: Plane, rng: np.random.Generator
) -> Plane:
    """The mines after one round of moves. `known` is brought up to date with them.

    The cells of `start` stay clear, and the `spared` ones change only if nothing else can.
    """
    compass = known.compass
    unknown = known.unknown
    shown = known.shown
    beside_unknown = compass.square(unknown)
    beside_shown = compass.square(shown)

    # Mend at a stuck number that touches no spared cell; or else at any; or else at a wall.
    numbers = shown & beside_unknown
    walls = known.mines & beside_unknown & beside_shown
    choices = numbers & ~compass.square(spared & unknown)
    for last_resort in numbers, walls:
        has_no_choice = count_cells(choices) == 0
        choices |= np.where(has_no_choice[:, None], last_resort, 0)

    spots = _one_a_tile(choices, known, rng)
    is_wall = _holds(mines, spots)
    filled, emptied = _fill_or_empty(mines, known, spots[:, ~is_wall], rng)
    emptied |= _plane_of(spots[:, is_wall], mines)
    moved = (mines & ~emptied) | filled

    # The best cells to take a mine from, or to give one to, are those that nothing rests on.
    movable = known.speaks & ~start
    free = movable & ~(filled | emptied | spared)
    unseen = free & unknown & ~beside_shown
    best_first = [unseen, free & unknown, free, movable]
    for cells in best_first:
        surplus = count_cells(moved) - count_cells(mines)
        if surplus.any():
            flippable = cells & np.where((surplus > 0)[:, None], moved, ~moved)
            moved ^= _sample(flippable, abs(surplus), rng)

    known.move_mines(moved)
    return moved


def _one_a_tile(cells: Plane, known: Knowledge, rng: np.random.Generator) -> Indices:
    """The places of one random cell from each tile that has any."""
    boards, rows, cols = known.shape
    shuffled = rng.permutation(set_columns(cells.ravel()))
    places = np.array(np.unravel_index(shuffled, (rows, boards, known.width)))
    row, board, col = places
    down, across = math.ceil(rows / TILE), math.ceil(cols / TILE)
    tile_row, tile_col = row * down // rows, col * across // cols
    tile = (board * down + tile_row) * across + tile_col
    _, first_of_each = np.unique(tile, return_index=True)
    chosen: Indices = places[:, first_of_each]
    return chosen


def _fill_or_empty(
    mines: Plane, known: Knowledge, numbers: Indices, rng: np.random.Generator
) -> tuple[Plane, Plane]:
    """The cells to fill with mines, and those to empty: the unknown neighbours of the `numbers`.

    A number's neighbours all go one way, and most likely the way that most of them are already.
    """
    _, rows, cols = known.shape
    row, board, col = numbers[:, :, None]
    row, col = row + RING_OFFSETS[0], col + RING_OFFSETS[1]
    near = np.array([row % rows, board.repeat(8, axis=1), col % cols])
    is_on_board = (near[0] == row) & (near[2] == col)
    is_open = _holds(known.unknown, near) & is_on_board
    is_mine = _holds(mines, near)
    weight_to_fill = (is_open & is_mine).sum(axis=1) ** 2
    weight_to_empty = (is_open & ~is_mine).sum(axis=1) ** 2
    fills = rng.random(len(board)) * (weight_to_fill + weight_to_empty) < weight_to_fill
    filled = _plane_of(near[:, is_open & fills[:, None]], mines)
    emptied = _plane_of(near[:, is_open & ~fills[:, None]], mines)
    return filled, emptied


def _sample(cells: Plane, wanted: Indices, rng: np.random.Generator) -> Plane:
    """So many of each board's cells, or all: one at random from each equal share of them."""
    have = count_cells(cells)
    counts = np.minimum(wanted, have)
    board = np.arange(len(counts)).repeat(counts)
    share = np.arange(len(board)) - starts_of(counts)[board]
    low = share * have[board] // counts[board]
    high = (share + 1) * have[board] // counts[board]
    ranks = starts_of(have)[board] + rng.integers(low, high)
    return _plane_of(_places_by_rank(cells, ranks), cells)


def _places_by_rank(cells: Plane, ranks: Indices) -> Indices:
    """The place of each n-th cell, counting board by board. Listing them all would cost more."""
    by_board = cells.swapaxes(0, 1)
    words = by_board.ravel()
    in_word = np.bitwise_count(words).astype(np.intp)
    ends = in_word.cumsum()
    word = ends.searchsorted(ranks, "right")
    rank_in_word = ranks - (ends[word] - in_word[word])
    passed = unpack(words[word]).reshape(-1, word_bits(cells)).cumsum(axis=1)
    bit = (passed > rank_in_word[:, None]).argmax(axis=1)
    board, row, word_in_row = np.unravel_index(word, by_board.shape)
    return np.array([row, board, word_in_row * word_bits(cells) + bit])


def _holds(plane: Plane, places: Indices) -> Mask:
    row, board, col = places
    word, bit = locate(col, plane)
    is_set: Mask = (plane[row, board, word] & bit) != 0
    return is_set


def _plane_of(places: Indices, like: Plane) -> Plane:
    row, board, col = places
    word, bit = locate(col, like)
    plane = np.zeros_like(like)
    np.bitwise_or.at(plane.ravel(), np.ravel_multi_index((row, board, word), like.shape), bit)
    return plane
