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
click, and dilate again. `lane_counts` gives what each cell of that area shows.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...base.aliases import Array, Cells, Clicks, Indices, Mask
from ...base.cells import HIDDEN, MINE, whole_rows
from ...base.chunks import ALONE, THREAD_FACTOR, Plan
from ...base.threads import checkpoint
from ...bitplanes.labelling import ANY_CELLS, connected_to
from ...bitplanes.planes import from_mask, to_mask
from .lane_counts import Lanes, code_digits, decode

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


def reveal(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, is_unplayed: bool
) -> Cells:
    """The boards after safe clicks: in `out` or, without one, in a new array."""
    parts = _parts(boards)
    mines = _pack(parts, _marked_bits if is_unplayed else _mine_bits, plan)
    near_mines = _dilate(_to_sheet(mines))
    near_mines[..., -1] = ALL_LANES  # so that no spare is a zero cell
    zeros = np.invert(near_mines, out=near_mines)
    area = _area(_click_sheet(clicks, zeros.shape, plan), zeros, plan)

    result = np.empty_like(boards) if out is None else out
    result_parts = _parts(result)
    for tile in _tiles(parts, plan):
        digits = code_digits(mines[tile], _from_sheet(area[:, tile]))
        shown = result_parts[:, tile]
        decode(digits, out=shown)
        if not is_unplayed:  # outside the area, a cell goes on showing what it did
            kept = (shown == HIDDEN).view(np.int8)
            kept *= parts[:, tile]
            shown |= kept
    return result


def spread(clicks: Mask, zeros: Mask) -> Mask:
    """The `clicks`, and the openings of those that are among the `zeros`."""
    area = _area(_from_mask(clicks, ALONE), _from_mask(zeros, ALONE), ALONE)
    return _to_mask(area, len(zeros), ALONE)


def capture(walls: Mask, connectivity: int, out: Mask | None, plan: Plan) -> Mask:
    """Flood the open cells from the edge, and wall in the rest."""
    open_cells = _to_sheet(~_pack(_parts(walls), _true_bits, plan))
    on_edge = open_cells.copy()
    on_edge[1:-1, :, 1:-2] = 0
    outside = _flood(on_edge, open_cells, connectivity, plan)
    return _to_mask(np.invert(outside, out=outside), len(walls), plan, out)


def _area(clicks: LaneSheet, zeros: LaneSheet, plan: Plan) -> LaneSheet:
    area = _dilate(_flood(clicks & zeros, zeros, connectivity=8, plan=plan))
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


def _tiles(parts: Array, plan: Plan) -> list[slice]:
    """Slices of the groups. Threads overlap only in long calls, so in company they are larger."""
    _, groups, rows, cols = parts.shape
    tile_cells = TILE_CELLS * THREAD_FACTOR if plan.has_company else TILE_CELLS
    step = max(tile_cells // (LANES * rows * cols), 1)
    return [slice(start, start + step) for start in range(0, groups, step)]


def _pack(parts: Array, to_bits: Callable[[Array], Array], plan: Plan) -> Lanes:
    """`to_bits` gives each cell that is set its lane's bit, and every other cell 0."""
    lanes = np.empty(parts.shape[1:], np.uint8)
    for tile in _tiles(parts, plan):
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


def _from_mask(mask: Mask, plan: Plan) -> LaneSheet:
    return _to_sheet(_pack(_parts(mask), _true_bits, plan))


def _to_mask(sheet: LaneSheet, boards: int, plan: Plan, out: Mask | None = None) -> Mask:
    rows, _, stride = sheet.shape
    mask = np.empty((boards, rows, stride - 1), bool) if out is None else out
    parts = _parts(mask)
    for tile in _tiles(parts, plan):
        np.not_equal(_from_sheet(sheet[:, tile]) & LANE_BITS, 0, out=parts[:, tile])
    return mask


def _click_sheet(clicks: Clicks, shape: tuple[int, ...], plan: Plan) -> LaneSheet:
    if not isinstance(clicks, tuple):
        return _from_mask(clicks, plan)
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
# But it makes its calls a row at a time, so it pays only on a wide sheet. It never pays beside
# other threads, with which each short call would trade the GIL.

LEAST_SWEPT_BYTES = 8000  # in a row of the sheet
SWEEPS_PER_CHECK = 4  # each goes down and up
ROUNDS_PER_CHECK = 10
MOST_CHECKS = 9  # a maze would go on for a round for each of its cells, so it is labelled instead


def _flood(reached: LaneSheet, cells: LaneSheet, connectivity: int, plan: Plan) -> LaneSheet:
    """The regions of `cells` that hold any of `reached`, which grows in place."""
    return _flood_within(MOST_CHECKS, reached, cells, connectivity, plan)


def _flood_within(
    checks: int, reached: LaneSheet, cells: LaneSheet, connectivity: int, plan: Plan
) -> LaneSheet:
    """Once half of the groups have stopped growing, the others go on alone."""
    for checks_left in reversed(range(checks)):
        checkpoint()
        if cells[0].size >= LEAST_SWEPT_BYTES and not plan.has_company:
            growing = _sweep(reached, cells, connectivity)
        else:
            growing = _grow(reached, cells, connectivity)
        if not len(growing):
            return reached
        if 2 * len(growing) <= cells.shape[1]:
            rest = reached.take(growing, axis=1), cells.take(growing, axis=1)
            flooded = _flood_within(checks_left, *rest, connectivity, plan)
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
        from_mask(_to_mask(sheet, LANES * groups, ALONE), ALONE) for sheet in (reached, cells)
    )
    regions = connected_to(seed_plane, cell_plane, ANY_CELLS[connectivity], ALONE)
    return _from_mask(to_mask(regions, stride - 1, ALONE), ALONE)
