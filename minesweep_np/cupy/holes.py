"""Capture: find the open regions, let the edge choose among them, and wall in all the rest."""

from .bits import lowest_bit, lowest_place, run_starts, without_lowest_bit
from .compiling import DeviceArray, cupy, device_rawkernel, jit, rawkernel
from .layout import BITS, DevicePlane, Planes, first_cell_of, margin, row_of
from .regions import CHOSEN, Forest, grow_forest, join, keep_chosen, node_at

ALL_CELLS = -1


def capture(walls: DeviceArray, connectivity: int, out: DeviceArray) -> None:
    """For a C-ordered stack of bools. `out` may be that same array."""
    planes = Planes(walls.shape)
    open_cells = planes.where(walls.view(cupy.int8), 0)  # true may be any other byte
    parent = grow_forest(planes, open_cells, diagonal=connectivity == 8)
    planes.for_each_word(choose_edges, open_cells, parent)
    planes.for_each_word(keep_chosen, parent, open_cells)
    out.fill(True)
    planes.for_each_word(leave_open, open_cells, out.ravel())


@device_rawkernel
def edge_of(index: int, rows: int, cols: int, stride: int) -> int:
    """The cells of a word that are on their board's edge."""
    row = row_of(index, rows, stride)
    edge = 0
    if row == 0 or row == rows - 1:
        edge = ALL_CELLS
    if index % stride == 0:
        edge |= 1
    if index % stride == (cols - 1) // BITS:
        edge |= 1 << (cols - 1) % BITS
    return edge


@rawkernel
def choose_edges(
    words: int, rows: int, cols: int, stride: int, plane: DevicePlane, parent: Forest
) -> None:
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    word = index + margin(stride)
    firsts = run_starts(edge_of(index, rows, cols, stride) & cupy.int64(plane[word]))
    while firsts != 0:
        bit = lowest_bit(firsts)
        firsts ^= bit
        join(parent, CHOSEN, node_at(plane, word, bit))


@rawkernel
def leave_open(
    words: int, rows: int, cols: int, stride: int, plane: DevicePlane, out: DeviceArray
) -> None:
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    first = first_cell_of(index, rows, cols, stride)
    cells = cupy.int64(plane[index + margin(stride)])
    while cells != 0:
        out[first + lowest_place(cells)] = False
        cells = without_lowest_bit(cells)
