"""Reveal: find the zero cells, keep the opening of each click, and paint it with its border.

There are two floods. Any board can use `regions`. But a board of under 32 columns has one word a
row, and there a thread that sweeps the whole board is about twice as fast.
"""

from ..base.cells import BLANK, MINE
from .bits import count_ones, low_bits, lowest_place, with_neighbours, without_lowest_bit
from .compiling import DeviceArray, cupy, device_rawkernel, jit, rawkernel
from .layout import BITS, DevicePlane, Planes, dilated, first_cell_of, margin, widened, width_of
from .regions import CHOSEN, Forest, grow_forest, join, keep_chosen, node_at

MOST_SWEPT_ROWS = 64  # on a taller board, one thread would keep all the others waiting


def reveal_in_place(boards: DeviceArray, click_rows: DeviceArray, click_cols: DeviceArray) -> None:
    """For a C-ordered stack of signed integers, and an int64 click on a safe cell of each board."""
    planes = Planes(boards.shape)
    mines = planes.where(boards, MINE)
    zeros, clicks = planes.clear(), planes.clear()
    planes.for_each_word(find_zeros, mines, zeros)
    if planes.stride == 1 and planes.rows <= MOST_SWEPT_ROWS:
        chosen = planes.clear()
        planes.for_each_board(sweep, click_rows, click_cols, zeros, chosen, clicks)
    else:
        parent = grow_forest(planes, zeros, diagonal=True)
        planes.for_each_board(choose_clicks, click_rows, click_cols, zeros, parent, clicks)
        planes.for_each_word(keep_chosen, parent, zeros)
        chosen = zeros
    planes.for_each_word(paint, mines, chosen, clicks, boards.ravel())


@rawkernel
def find_zeros(
    words: int, rows: int, cols: int, stride: int, mines: DevicePlane, zeros: DevicePlane
) -> None:
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    word = index + margin(stride)
    inside = low_bits(width_of(index, rows, cols, stride))
    zeros[word] = cupy.uint32(inside & ~dilated(mines, word, stride))


@rawkernel
def choose_clicks(
    boards: int,
    rows: int,
    cols: int,
    stride: int,
    click_rows: DeviceArray,
    click_cols: DeviceArray,
    zeros: DevicePlane,
    parent: Forest,
    clicks: DevicePlane,
) -> None:
    """Mark a board's click in `clicks` and, if it is on a zero, choose that region."""
    board = cupy.int64(jit.grid(1))
    if board >= boards:
        return
    col = click_cols[board]
    line = board * (rows + 1) + click_rows[board]
    word = line * stride + col // BITS + margin(stride)
    bit = 1 << col % BITS
    clicks[word] = cupy.uint32(bit)
    if (cupy.int64(zeros[word]) & bit) != 0:
        join(parent, CHOSEN, node_at(zeros, word, bit))


@device_rawkernel
def flood_row(before: int, last_row: int, cells: int) -> int:
    """What is reached of a row's `cells`, given what was `before` and what is in the last row."""
    reached = before
    grown = (before | with_neighbours(last_row)) & cells
    while grown != reached:
        reached = grown
        grown = with_neighbours(reached) & cells
    return reached


@rawkernel
def sweep(
    boards: int,
    rows: int,
    cols: int,
    stride: int,
    click_rows: DeviceArray,
    click_cols: DeviceArray,
    zeros: DevicePlane,
    chosen: DevicePlane,
    clicks: DevicePlane,
) -> None:
    """Mark a board's click, and flood from it, down and up, until neither way gains a cell."""
    board = cupy.int64(jit.grid(1))
    if board >= boards:
        return
    top = board * (rows + 1) + margin(stride)
    word = top + click_rows[board]
    bit = 1 << click_cols[board]
    clicks[word] = cupy.uint32(bit)
    last_row = cupy.int64(zeros[word]) & bit
    step = 1
    quiet_sweeps = 0 if last_row != 0 else 2
    while quiet_sweeps < 2:
        quiet_sweeps += 1
        while top <= word and word < top + rows:
            cells = cupy.int64(zeros[word])
            before = cupy.int64(chosen[word])
            last_row = flood_row(before, last_row, cells)
            if last_row != before:
                chosen[word] = cupy.uint32(last_row)
                quiet_sweeps = 0
            word += step
        step = -step
        word += step
        last_row = 0


@device_rawkernel
def count_square(above: int, here: int, below: int, place: int) -> int:
    """The set cells in a cell's 3×3 square, from three `widened` words."""
    square = above >> place & 0b111 | (here >> place & 0b111) << 3 | (below >> place & 0b111) << 6
    return count_ones(square)


@rawkernel
def paint(
    words: int,
    rows: int,
    cols: int,
    stride: int,
    mines: DevicePlane,
    chosen: DevicePlane,
    clicks: DevicePlane,
    out: DeviceArray,
) -> None:
    """Show the clicks, the chosen zeros and their border. No other cell is written."""
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    word = index + margin(stride)
    inside = low_bits(width_of(index, rows, cols, stride))
    area = inside & (dilated(chosen, word, stride) | cupy.int64(clicks[word]))
    if area == 0:
        return
    first = first_cell_of(index, rows, cols, stride)
    above = widened(mines, word - stride)
    here = widened(mines, word)
    below = widened(mines, word + stride)
    while area != 0:
        place = lowest_place(area)
        area = without_lowest_bit(area)
        count = count_square(above, here, below, place)
        out[first + place] = cupy.int8(count if count != 0 else BLANK)
