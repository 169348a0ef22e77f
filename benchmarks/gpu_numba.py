"""A flood as a user would write it on Numba, with a thread for each board. It checks nothing."""

import cupy
from numba import cuda, int16

BLOCK_THREADS = 256
MOST_FLOODED_CELLS = 16 * 30


@cuda.jit(device=True)
def count_around(board, row, col):
    count = 0
    for y in range(max(row - 1, 0), min(row + 2, board.shape[0])):
        for x in range(max(col - 1, 0), min(col + 2, board.shape[1])):
            count += board[y, x] == -1
    return count


@cuda.jit(device=True)
def flood(board, row, col, waiting):
    height, width = board.shape
    board[row, col], waiting[0], size = -2, row * width + col, 1
    while size:
        size -= 1
        row, col = waiting[size] // width, waiting[size] % width
        if count := count_around(board, row, col):
            board[row, col] = count
            continue
        for y in range(max(row - 1, 0), min(row + 2, height)):
            for x in range(max(col - 1, 0), min(col + 2, width)):
                if board[y, x] == 0:
                    board[y, x], waiting[size] = -2, y * width + x
                    size += 1


@cuda.jit
def flood_each(boards, rows, cols):
    index, waiting = cuda.grid(1), cuda.local.array(MOST_FLOODED_CELLS, int16)
    if index < len(boards):
        flood(boards[index], rows[index], cols[index], waiting)


def reveal(boards, rows, cols):
    result = cupy.empty_like(boards)
    cupy.copyto(result, boards)
    flood_each[len(boards) // BLOCK_THREADS + 1, BLOCK_THREADS](result, rows, cols)
    return result
