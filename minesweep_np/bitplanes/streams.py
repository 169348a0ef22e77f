"""Many small boards as bit streams: each board's cells in reading order, with no spares.

NumPy packs and unpacks such a stream at full speed, where short rows would have to be padded.
Row r starts at the same bit of every board's stream, so one shift moves it for all the boards.
"""

import numpy as np

from ..base.cells import Array, Shape, whole_rows

LEAST_BOARDS = 1024  # each row takes a few calls, which must be long ones
MOST_ROWS = 64  # so that the calls are few, and a tile holds whole boards


def suits(shape: Shape) -> bool:
    """Whether each row fits one word, and each board's stream is whole bytes."""
    boards, rows, cols = shape
    return boards >= LEAST_BOARDS and cols < 32 and rows * cols % 8 == 0 and rows <= MOST_ROWS


def empty(shape: Shape) -> Array:
    """Streams, shaped (boards, bytes), with room after the last for a word to overhang."""
    boards, rows, cols = shape
    size = rows * cols // 8
    return np.zeros(boards * size + 8, np.uint8)[:-8].reshape(boards, size)


def to_rows(streams: Array, cols: int, out: Array) -> None:
    """Write words shaped (rows, boards), from the streams that `empty` made."""
    for row, words in enumerate(out):
        start, shift = divmod(row * cols, 8)
        overlapping = np.ndarray(len(streams), "<u8", streams.base, start, streams.strides[:1])
        np.right_shift(overlapping, shift, out=words, casting="unsafe")
    out &= (1 << cols) - 1


def from_rows(rows: Array, cols: int) -> Array:
    """The streams of words shaped (rows, boards), whose spare bits may hold anything."""
    bits = len(rows) * cols
    streams = np.zeros((-(-bits // 64), rows.shape[1]), "<u8")
    for row, words in enumerate(rows):
        word, shift = divmod(row * cols, 64)
        cells = (words & (1 << cols) - 1).astype(np.uint64)
        streams[word] |= cells << shift
        if shift + cols > 64:
            streams[word + 1] |= cells >> 64 - shift
    return whole_rows(streams.T.copy().view(np.uint8)[:, : bits // 8]).copy().view(np.uint8)
