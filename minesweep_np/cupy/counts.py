"""Count on bytes, with a thread for each column of each strip of rows.

. * .    1      A thread goes down its column, and sums each row's three cells once. A count
. . *    1      is the last three sums, less the cell itself: here 1 + 1 + 0 for the middle.
. . .    0      Neighbouring threads touch neighbouring bytes, which is what a GPU does best.
"""

import math

from .compiling import DeviceArray, cupy, device_rawkernel, jit, launch, rawkernel

STRIP_ROWS = 16


def count(cells: DeviceArray, mark: int, out: DeviceArray) -> None:
    """For a C-ordered stack of int8, in which `mark` is a mine."""
    boards, rows, cols = cells.shape
    strips = math.ceil(rows / STRIP_ROWS)
    threads = boards * strips * cols
    launch(count_down, threads, rows, cols, strips, cells.ravel(), cupy.int8(mark), out.ravel())


@device_rawkernel
def three_across(cells: DeviceArray, mark: int, cell: int, col: int, cols: int) -> int:
    total = cupy.int64(cells[cell] == mark)
    if col > 0:
        total += cupy.int64(cells[cell - 1] == mark)
    if col < cols - 1:
        total += cupy.int64(cells[cell + 1] == mark)
    return total


@rawkernel
def count_down(
    threads: int, rows: int, cols: int, strips: int, cells: DeviceArray, mark: int, out: DeviceArray
) -> None:
    index = cupy.int64(jit.grid(1))
    if index >= threads:
        return
    col = index % cols
    top = index // cols % strips * STRIP_ROWS
    board = index // cols // strips
    cell = (board * rows + top) * cols + col
    above = three_across(cells, mark, cell - cols, col, cols) if top > 0 else 0
    here = three_across(cells, mark, cell, col, cols)
    for row in range(top, min(top + STRIP_ROWS, rows)):
        below = three_across(cells, mark, cell + cols, col, cols) if row < rows - 1 else 0
        out[cell] = cupy.int8(above + here + below - cupy.int64(cells[cell] == mark))
        above = here
        here = below
        cell += cols
