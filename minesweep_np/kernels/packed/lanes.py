"""Stacks of small boards, with the same cell of eight boards in one byte.

Bit planes put a row in a word, and short rows make them spend their time on padding and packing.
Here a stack is cut into eight parts, and each part gets one bit of every byte: its *lane*.

    part 0    part 1          part 7           a byte for each cell
    * . .     . . *           . * .            00000001  10000000  00000010
    . . .     . . *    ...    . . .     ->     00000000  00000000  00000010

Eight boards that share their bytes are a *group*. No bit ever moves sideways, so a neighbour is
just a slice, and one OR or AND works on eight boards.

To spread an opening, the groups are laid side by side as one wide *sheet*. A spare column, which
stays clear, keeps each from the next:

    row 0   group 0 | spare | group 1 | spare | ...
    row 1   group 0 | spare | group 1 | spare | ...

A reveal is then the usual pipeline: dilate the mines to find the zero cells, flood those from the
click, and dilate again. Adders give the counts, as an array for each binary digit, and a
transposition of bits turns those four arrays back into a byte for each cell of each board.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base.aliases import Array, Cells, Clicks, Indices, Mask
from ...base.cells import BLANK, HIDDEN, MINE, whole_rows
from ...base.chunks import ALONE
from ...base.threads import checkpoint
from ...bitplanes.labelling import ANY_CELLS, connected_to
from ...bitplanes.planes import from_mask, to_mask

Lanes: TypeAlias = NDArray[np.uint8]  # shaped (groups, rows, cols)
LaneSheet: TypeAlias = NDArray[np.uint8]  # shaped (rows, groups, cols + 1)

LANES = 8
ALL_LANES = 0b1111_1111
LANE_BITS = np.array([1 << lane for lane in range(LANES)], np.uint8).reshape(LANES, 1, 1, 1)

TILE_CELLS = 3 << 18  # packing and painting take this many at a time, to stay in the cache

# A flood takes a round for each cell that it travels, so on larger boards labelling is quicker.
# An opening may cross its whole board, but a capture's flood starts from all four sides.
MOST_REVEALED_CELLS = 64 * 64
LONGEST_REVEALED_SIDE = 128
MOST_CAPTURED_CELLS = 80 * 80


def suit_reveal(stack: Array) -> bool:
    boards, rows, cols = stack.shape
    is_small = rows * cols <= MOST_REVEALED_CELLS and max(rows, cols) <= LONGEST_REVEALED_SIDE
    return bool(boards >= LANES and is_small)


def suit_capture(stack: Array) -> bool:
    boards, rows, cols = stack.shape
    return bool(boards >= LANES and rows * cols <= MOST_CAPTURED_CELLS)


def reveal(boards: Cells, clicks: Clicks, out: Cells | None, is_unplayed: bool) -> Cells:
    """The boards after safe clicks: in `out` or, without one, in a new array."""
    parts = _parts(boards)
    mines = _pack(parts, _marked_bits if is_unplayed else _mine_bits)
    near_mines = _dilate(_to_sheet(mines))
    near_mines[..., -1] = ALL_LANES  # so that no spare is a zero cell
    zeros = np.invert(near_mines, out=near_mines)
    area = _area(_click_sheet(clicks, zeros.shape), zeros)

    result = np.empty_like(boards) if out is None else out
    result_parts = _parts(result)
    for tile in _tiles(parts):
        digits = _code_digits(mines[tile], _from_sheet(area[:, tile]))
        shown = result_parts[:, tile]
        _decode(digits, out=shown)
        if not is_unplayed:  # outside the area, a cell goes on showing what it did
            kept = (shown == HIDDEN).view(np.int8)
            kept *= parts[:, tile]
            shown |= kept
    return result


def spread(clicks: Mask, zeros: Mask) -> Mask:
    """The `clicks`, and the openings of those that are among the `zeros`."""
    return _to_mask(_area(_from_mask(clicks), _from_mask(zeros)), len(zeros))


def capture(walls: Mask, connectivity: int, out: Mask | None) -> Mask:
    """Flood the open cells from the edge, and wall in the rest."""
    open_cells = _to_sheet(~_pack(_parts(walls), _true_bits))
    on_edge = open_cells.copy()
    on_edge[1:-1, :, 1:-2] = 0
    outside = _flood(on_edge, open_cells, connectivity)
    return _to_mask(np.invert(outside, out=outside), len(walls), out)


def _area(clicks: LaneSheet, zeros: LaneSheet) -> LaneSheet:
    area = _dilate(_flood(clicks & zeros, zeros, connectivity=8))
    area |= clicks
    return area


def _dilate(sheet: LaneSheet) -> LaneSheet:
    """In place. It grows onto the spares too."""
    flat, width = sheet.ravel(), sheet[0].size
    across = flat.copy()
    across[:-1] |= flat[1:]
    across[1:] |= flat[:-1]
    flat[-width:] = across[-width:]
    np.bitwise_or(across[:-width], across[width:], out=flat[:-width])
    flat[width:] |= across[:-width]
    return sheet


# From a byte for each cell to lanes and sheets, and back.


def _parts(stack: Array) -> Array:
    """A view of a C-ordered stack as eight equal parts, along a new first axis.

    If eight does not divide its length, the parts overlap. A few boards are then worked out
    twice, with the same result, and nothing has to be padded.
    """
    step, overlap = divmod(len(stack), LANES)
    shape = LANES, step + overlap, *stack.shape[1:]
    board_bytes = stack.nbytes // len(stack)
    strides = step * board_bytes, board_bytes, *stack.strides[1:]
    return np.ndarray(shape, stack.dtype, stack, 0, strides)


def _tiles(parts: Array) -> list[slice]:
    """Slices of the groups."""
    _, groups, rows, cols = parts.shape
    step = max(TILE_CELLS // (LANES * rows * cols), 1)
    return [slice(start, start + step) for start in range(0, groups, step)]


def _pack(parts: Array, to_bits: Callable[[Array], Array]) -> Lanes:
    """`to_bits` gives each cell that is set its lane's bit, and every other cell 0."""
    lanes = np.empty(parts.shape[1:], np.uint8)
    for tile in _tiles(parts):
        np.bitwise_or.reduce(to_bits(parts[:, tile]), out=lanes[tile])
    return lanes


def _marked_bits(parts: Cells) -> Array:
    """Unplayed boards hold only 0 and MINE, which has every bit set."""
    return parts.view(np.uint8) & LANE_BITS


def _mine_bits(parts: Cells) -> Array:
    bits: Array = (parts == MINE).view(np.uint8)
    bits *= LANE_BITS
    return bits


def _true_bits(parts: Mask) -> Array:
    """True may be any byte but 0, as in a mask from Pillow."""
    bits: Array = (parts.view(np.uint8) != 0).view(np.uint8)
    bits *= LANE_BITS
    return bits


def _to_sheet(lanes: Lanes) -> LaneSheet:
    groups, rows, cols = lanes.shape
    sheet = np.zeros((rows, groups, cols + 1), np.uint8)
    whole_rows(sheet[..., :-1])[...] = whole_rows(lanes).swapaxes(0, 1)
    return sheet


def _from_sheet(sheet: LaneSheet) -> Lanes:
    return whole_rows(sheet[..., :-1]).swapaxes(0, 1).copy().view(np.uint8)


def _from_mask(mask: Mask) -> LaneSheet:
    return _to_sheet(_pack(_parts(mask), _true_bits))


def _to_mask(sheet: LaneSheet, boards: int, out: Mask | None = None) -> Mask:
    rows, _, stride = sheet.shape
    mask = np.empty((boards, rows, stride - 1), bool) if out is None else out
    parts = _parts(mask)
    for tile in _tiles(parts):
        np.not_equal(_from_sheet(sheet[:, tile]) & LANE_BITS, 0, out=parts[:, tile])
    return mask


def _click_sheet(clicks: Clicks, shape: tuple[int, ...]) -> LaneSheet:
    if not isinstance(clicks, tuple):
        return _from_mask(clicks)
    _, rows, cols = clicks
    _, groups, stride = shape
    places = _parts(rows * (groups * stride) + cols) + np.arange(0, groups * stride, stride)
    sheet = np.zeros(shape, np.uint8)
    # Boards of a group may be clicked on the same cell, so their bits are added, not assigned.
    np.add.at(sheet.ravel(), places.ravel(), LANE_BITS.repeat(groups))
    return sheet


# Flood a sheet.
#
# A *round* grows every region by one cell. A *sweep* takes the rows in order, so that what one row
# gains is passed on to the next at once: it costs less than a round, and crosses the whole board.
# But it makes its calls a row at a time, so it pays only on a wide sheet.

LEAST_SWEPT_BYTES = 8000  # in a row of the sheet
SWEEPS_PER_CHECK = 4  # each goes down and up
ROUNDS_PER_CHECK = 10
MOST_CHECKS = 9  # a maze would go on for a round for each of its cells, so it is labelled instead


def _flood(reached: LaneSheet, cells: LaneSheet, connectivity: int) -> LaneSheet:
    """The regions of `cells` that hold any of `reached`, which grows in place."""
    return _flood_within(MOST_CHECKS, reached, cells, connectivity)


def _flood_within(
    checks: int, reached: LaneSheet, cells: LaneSheet, connectivity: int
) -> LaneSheet:
    """Once half of the groups have stopped growing, the others go on alone."""
    for checks_left in reversed(range(checks)):
        checkpoint()
        if cells[0].size >= LEAST_SWEPT_BYTES:
            growing = _sweep(reached, cells, connectivity)
        else:
            growing = _grow(reached, cells, connectivity)
        if not len(growing):
            return reached
        if 2 * len(growing) <= cells.shape[1]:
            rest = reached.take(growing, axis=1), cells.take(growing, axis=1)
            flooded = _flood_within(checks_left, *rest, connectivity)
            whole_rows(reached)[:, growing] = whole_rows(flooded)
            return reached
    return _flood_by_labelling(reached, cells, connectivity)


def _grow(reached: LaneSheet, cells: LaneSheet, connectivity: int) -> Indices:
    """Grow `reached` in place by some rounds, and return the groups that grew in the last."""
    width = cells[0].size
    flat, flat_cells = reached.ravel(), cells.ravel()
    framed = np.zeros(len(flat) + 2 * width, np.uint8)  # with a clear row above, and one below
    above, across, below = framed[: -2 * width], framed[width:-width], framed[2 * width :]
    # The slices are made once, since on a small sheet they cost as much as the ORs.
    west, east, but_last, but_first = flat[:-1], flat[1:], across[:-1], across[1:]
    for rounds_left in reversed(range(ROUNDS_PER_CHECK)):
        if not rounds_left:
            before = reached.copy()
        np.bitwise_or(west, east, out=but_last)
        but_first |= west
        if connectivity == 4:  # a step up or down must start from one of the cells
            across &= flat_cells
        np.bitwise_or(above, below, out=flat)
        flat |= across
        flat &= flat_cells
    return _changed_groups(before, reached)


def _sweep(reached: LaneSheet, cells: LaneSheet, connectivity: int) -> Indices:
    """As `_grow`, but by sweeps: a row takes what the last one has reached, and spreads it."""
    height = len(cells)
    flat_rows = zip(reached.reshape(height, -1), cells.reshape(height, -1), strict=True)
    down = [(row, row[:-1], row[1:], row_cells) for row, row_cells in flat_rows]
    down_and_up = down + down[-2::-1]
    sources = np.empty(cells[0].size, np.uint8)
    west, east = sources[:-1], sources[1:]
    for sweeps_left in reversed(range(SWEEPS_PER_CHECK)):
        if not sweeps_left:
            before = reached.copy()
        last_row = down[0][0]
        for row, but_last, but_first, row_cells in down_and_up:
            np.bitwise_or(row, last_row, out=sources)
            if connectivity == 4:  # a step sideways must start from one of the cells
                sources &= row_cells
            np.bitwise_or(west, east, out=but_last)
            but_first |= west
            row &= row_cells
            last_row = row
    return _changed_groups(before, reached)


def _changed_groups(before: LaneSheet, after: LaneSheet) -> Indices:
    """`before` is used up."""
    before ^= after
    by_column = np.bitwise_or.reduce(before)
    return np.flatnonzero(np.bitwise_or.reduce(by_column.T.copy()))  # long rows reduce sooner


def _flood_by_labelling(reached: LaneSheet, cells: LaneSheet, connectivity: int) -> LaneSheet:
    """On bit planes, in a time that does not depend on how the regions wind."""
    _, groups, stride = cells.shape
    seed_plane, cell_plane = (
        from_mask(_to_mask(sheet, LANES * groups), ALONE) for sheet in (reached, cells)
    )
    regions = connected_to(seed_plane, cell_plane, ANY_CELLS[connectivity], ALONE)
    return _from_mask(to_mask(regions, stride - 1, ALONE))


# Count with adders, and turn the digits into cells.
#
# A cell's *code* is its value less BLANK: 0 for a blank, 1 for a mine, 2 if it is hidden, and 3 to
# 10 for a number. So it fits in four binary digits.


def _count_squares(mines: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """The ones, twos, fours and eights of the number of mines in each cell's 3×3 square."""
    row_ones, row_twos = _add_three(mines, *_left_and_right(mines))
    ones, carried_twos = _add_three(row_ones, *_above_and_below(row_ones))
    twos, fours = _add_three(row_twos, *_above_and_below(row_twos))
    carried_fours = _add_into(twos, carried_twos)
    eights = _add_into(fours, carried_fours)
    return ones, twos, fours, eights


def _add_three(middle: Lanes, before: Lanes, after: Lanes) -> tuple[Lanes, Lanes]:
    """A full adder: the ones and the twos of a sum. `before` and `after` are used up."""
    twos = _add_into(before, after)
    twos |= np.bitwise_and(before, middle, out=after)
    before ^= middle
    return before, twos


def _add_into(digit: Lanes, addend: Lanes) -> Lanes:
    """A half adder: add to a digit in place, and return the carry."""
    carry: Lanes = digit & addend
    digit ^= addend
    return carry


def _left_and_right(lanes: Lanes) -> tuple[Lanes, Lanes]:
    left, right = _before_and_after(lanes, 1)
    left[..., 0] = right[..., -1] = 0
    return left, right


def _above_and_below(lanes: Lanes) -> tuple[Lanes, Lanes]:
    above, below = _before_and_after(lanes, lanes.shape[2])
    above[:, 0] = below[:, -1] = 0
    return above, below


def _before_and_after(lanes: Lanes, step: int) -> tuple[Lanes, Lanes]:
    """For each flat cell, those `step` away. They are wrong along one edge of each board."""
    before, after = np.empty_like(lanes), np.empty_like(lanes)
    before.ravel()[step:] = lanes.ravel()[:-step]
    after.ravel()[:-step] = lanes.ravel()[step:]
    return before, after


def _code_digits(mines: Lanes, area: Lanes) -> Array:
    """The four digits of each cell's code, lowest first. Each is flat, and in whole words."""
    ones, twos, fours, eights = _count_squares(mines)
    digits = np.empty((4, -(-mines.size // 8) * 8), np.uint8)
    code = digits[:, : mines.size].reshape(4, *mines.shape)

    # A number's code is its count and 2. The 2 flips the twos, and may carry.
    is_number = ones | twos
    is_number |= fours
    is_number |= eights
    eights |= _add_into(fours, twos)
    twos ^= is_number

    np.bitwise_and(ones, area, out=code[0])
    np.bitwise_and(twos, area, out=code[1])
    np.bitwise_and(fours, area, out=code[2])
    np.bitwise_and(eights, area, out=code[3])
    code[0] |= mines
    area |= mines
    code[1] |= np.invert(area, out=area)  # the hidden cells
    return digits


def _decode(digits: Array, out: Cells) -> None:
    """Write the eight parts' cells. The `digits` are used up."""
    _transpose_half_bytes(digits.view(np.uint64))
    pairs = digits[:, : out[0].size].reshape(4, *out.shape[1:])
    np.add((pairs >> 4).view(np.int8), BLANK, out=out[4:])
    pairs &= 0b1111
    np.add(pairs.view(np.int8), BLANK, out=out[:4])


def _transpose_half_bytes(words: Array) -> None:
    """Each half of a byte, over the four rows, is a 4×4 matrix of bits. Transpose them in place.

                lane 3 2 1 0                  digit 3 2 1 0
        digit 0      d c b a          lane 0        m i e a
        digit 1      h g f e    ->    lane 1        n j f b
        digit 2      l k j i          lane 2        o k g c
        digit 3      p o n m          lane 3        p l h d

    First each 2×2 block is transposed, and then the blocks themselves are.
    """
    _swap_bits(words[0::2], words[1::2], distance=1, mask=0x5555_5555_5555_5555)
    _swap_bits(words[:2], words[2:], distance=2, mask=0x3333_3333_3333_3333)


def _swap_bits(upper: Array, lower: Array, distance: int, mask: int) -> None:
    """Exchange the bits of `lower` that `mask` picks with the bits of `upper` that far above."""
    differences = upper >> distance
    differences ^= lower
    differences &= mask
    lower ^= differences
    differences <<= distance
    upper ^= differences
