"""Our operations as one would write them, with care, on compiled libraries.

They take a fresh int8 board and a click on a zero cell, and check nothing.
"""

import cc3d
import cv2
import fill_voids
import ms_toollib
import numba
import numpy as np

import minesweep_np as ms

BRUSH = np.ones((3, 3), np.uint8)
FILLED = 255
MINE, HIDDEN, BLANK = ms.MINE, ms.HIDDEN, ms.BLANK


def _square_sums(mask):
    options = {"normalize": False, "borderType": cv2.BORDER_CONSTANT}
    return cv2.boxFilter(mask.view(np.uint8), cv2.CV_8U, BRUSH.shape, **options)


def _shown(board, sums, component):
    ones = component.view(np.uint8)
    np.multiply(sums, cv2.dilate(ones, BRUSH), out=sums)
    for _ in range(-BLANK):
        np.subtract(sums, ones, out=sums)
    return np.add(sums.view(np.int8), board, out=sums.view(np.int8))


def opencv_reveal(board, row, col):
    sums = _square_sums(board == MINE)
    _, flooded, _, _ = cv2.floodFill(sums.copy(), None, (col, row), FILLED, flags=8)
    return _shown(board, sums, flooded == FILLED)


def cc3d_reveal(board, row, col):
    sums = _square_sums(board == MINE)
    regions = cc3d.connected_components(sums == 0, connectivity=8, binary_image=True)
    return _shown(board, sums, regions == regions[row, col])


def opencv_count(mines):
    sums = _square_sums(mines)
    return np.subtract(sums, mines.view(np.uint8), out=sums)


def opencv_labels(mines):
    """OpenCV does not promise our order of labels, so only their number is compared."""
    zeros = cv2.dilate(mines.view(np.uint8), BRUSH) == 0
    return cv2.connectedComponents(zeros.view(np.uint8), connectivity=8)[0] - 1


def opencv_capture(walls):
    framed = cv2.copyMakeBorder(walls.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(framed, None, (0, 0), FILLED, flags=4)
    return framed[1:-1, 1:-1] != FILLED


def fill_voids_capture(walls):
    return fill_voids.fill(walls)


@numba.njit(inline="always")
def _flood(board, row, col, queue):
    rows, cols = board.shape
    queue[0, 0], queue[0, 1] = row, col
    board[row, col] = BLANK
    waiting = 1
    while waiting:
        waiting -= 1
        row, col = queue[waiting, 0], queue[waiting, 1]
        north, south = max(row - 1, 0), min(row + 1, rows - 1)
        west, east = max(col - 1, 0), min(col + 1, cols - 1)
        mines = 0
        for r in range(north, south + 1):
            for c in range(west, east + 1):
                mines += board[r, c] == MINE
        if mines:
            board[row, col] = mines
        else:
            for r in range(north, south + 1):
                for c in range(west, east + 1):
                    if board[r, c] == HIDDEN:
                        board[r, c] = BLANK  # so that it is queued once
                        queue[waiting, 0], queue[waiting, 1] = r, c
                        waiting += 1


@numba.njit
def numba_reveal(board, row, col):
    result = board.copy()
    _flood(result, row, col, np.empty((board.size, 2), np.int32))
    return result


@numba.njit
def numba_reveal_stack(boards, rows, cols):
    results, queue = boards.copy(), np.empty((boards[0].size, 2), np.int32)
    for index in range(len(boards)):
        _flood(results[index], rows[index], cols[index], queue)
    return results


def as_toollib_board(mines):
    """ms_toollib takes lists of counts, with -1 for a mine."""
    return np.where(mines, MINE, ms.count_adjacent(mines)).tolist()


def as_toollib_view(view):
    """It takes 10 for a hidden cell, and 0 for a blank one."""
    return np.select([view == HIDDEN, view == BLANK], [10, 0], view).tolist()


def toollib_probabilities(views, total):
    return [ms_toollib.cal_probability_onboard(view, total)[0] for view in views]
