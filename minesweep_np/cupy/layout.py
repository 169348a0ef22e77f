"""A stack of masks as one flat *plane* of words, in which a neighbour is a fixed offset.

Every row ends with at least one clear bit, every board with a clear row, and the plane has a clear
margin at both ends. With four bits a word, and not 32, two boards of 2×6 would lie like this:

    margin   .... .... ....
    board 0  aaaa aa..           A row takes `stride` words: here two. So the word above is
             aaaa aa..           `word - stride`, and no kernel has to ask whether it is at
             .... ....           an edge.
    board 1  bbbb bb..
             bbbb bb..           A thread's `index` counts the words after the first margin.
             .... ....           A word's westmost cell is its lowest bit.
    margin   .... .... ....
"""

from typing import TypeAlias

from ..base.aliases import Shape
from .compiling import DeviceArray, cupy, device_rawkernel, jit, launch, rawkernel

DevicePlane: TypeAlias = DeviceArray  # of uint32

BITS = 32


class Planes:
    """The sizes of one stack's planes. A kernel gets them as its first four arguments."""

    def __init__(self, shape: Shape) -> None:
        self.boards, self.rows, self.cols = shape
        self.stride = self.cols // BITS + 1
        self.words = self.boards * (self.rows + 1) * self.stride
        self.size = self.words + 2 * (self.stride + 1)

    def clear(self) -> DevicePlane:
        return cupy.zeros(self.size, cupy.uint32)

    def where(self, cells: DeviceArray, mark: int) -> DevicePlane:
        """The plane of the C-ordered `cells` that equal `mark`."""
        plane = self.clear()
        self.for_each_word(pack, cells.ravel(), cells.dtype.type(mark), plane)
        return plane

    def for_each_word(self, kernel: object, *arguments: object) -> None:
        launch(kernel, self.words, self.rows, self.cols, self.stride, *arguments)

    def for_each_board(self, kernel: object, *arguments: object) -> None:
        launch(kernel, self.boards, self.rows, self.cols, self.stride, *arguments)


@device_rawkernel
def margin(stride: int) -> int:
    return stride + 1


@device_rawkernel
def row_of(index: int, rows: int, stride: int) -> int:
    """Within its board. The clear row is number `rows`."""
    return index // stride % (rows + 1)


@device_rawkernel
def width_of(index: int, rows: int, cols: int, stride: int) -> int:
    """How many cells a word holds."""
    if row_of(index, rows, stride) == rows:
        return 0
    return min(cols - index % stride * BITS, BITS)


@device_rawkernel
def first_cell_of(index: int, rows: int, cols: int, stride: int) -> int:
    """Where a word's cells begin in the flat stack."""
    line = index // stride
    clear_rows_before = line // (rows + 1)
    return (line - clear_rows_before) * cols + index % stride * BITS


@device_rawkernel
def widened(plane: DevicePlane, word: int) -> int:
    """A word's cells, between the one to their west, at bit 0, and the one to their east.

    So for the cell at bit n of the word, bit n here is its western neighbour, bit n + 1 is the
    cell itself, and bit n + 2 is its eastern neighbour.
    """
    west = cupy.int64(plane[word - 1]) >> (BITS - 1)
    east = cupy.int64(plane[word + 1]) & 1
    return west | cupy.int64(plane[word]) << 1 | east << (BITS + 1)


@device_rawkernel
def dilated(plane: DevicePlane, word: int, stride: int) -> int:
    """The cells of a word that have a set cell in their 3×3 square, and stray bits above those."""
    tall = widened(plane, word - stride) | widened(plane, word) | widened(plane, word + stride)
    return tall | tall >> 1 | tall >> 2


@rawkernel
def pack(
    words: int, rows: int, cols: int, stride: int, cells: DeviceArray, mark: int, plane: DevicePlane
) -> None:
    index = cupy.int64(jit.grid(1))
    if index >= words:
        return
    first = first_cell_of(index, rows, cols, stride)
    bits = 0
    for place in range(width_of(index, rows, cols, stride)):
        bits |= cupy.int64(cells[first + place] == mark) << place
    plane[index + margin(stride)] = cupy.uint32(bits)
