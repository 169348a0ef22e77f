"""MBF: a width byte, a height byte, a big-endian mine count, then a (column, row) pair a mine."""

import re
import struct

import numpy as np

from ..base.cells import HIDDEN, MINE, Cells
from .faults import Fault, check_claimed_size

_HEADER = struct.Struct(">BBH")
_HEX = re.compile(r"\s*+(?:[0-9a-fA-F]{2}(?:\s++|\Z))++")
LONGEST_SIDE = 255


def has_its_length(data: bytes) -> bool:
    """MBF has no magic number, but its header implies its length."""
    return (
        len(data) >= _HEADER.size and len(data) == _HEADER.size + 2 * _HEADER.unpack_from(data)[2]
    )


def is_hex(text: str) -> bool:
    return _HEX.fullmatch(text) is not None


def is_spaced(text: str) -> bool:
    """Whether bytes share a line, as they do not in a grid of digits two cells wide."""
    return re.search(r"\S[ \t]++\S", text) is not None


def read_hex(text: str) -> Cells:
    return read(bytes.fromhex("".join(text.split())))


def read(data: bytes) -> Cells:
    if len(data) < _HEADER.size:
        raise Fault(f"MBF has a header of 4 bytes, but there are {len(data)}; was it cut off?")
    cols, rows, count = _HEADER.unpack_from(data)
    check_claimed_size(rows, cols)
    if not has_its_length(data):
        size = _HEADER.size + 2 * count
        raise Fault(
            f"the MBF header claims {count} mines, in {size} bytes, but there are {len(data)}"
        )
    board = np.zeros((rows, cols), np.int8)
    for index, (col, row) in enumerate(struct.iter_unpack("BB", data[_HEADER.size :])):
        where = f"byte {_HEADER.size + 2 * index}: the mine at ({row}, {col})"
        if row >= rows or col >= cols:
            raise Fault(f"{where} is off the {rows}×{cols} board")
        if board[row, col]:
            raise Fault(f"{where} is listed twice")
        board[row, col] = MINE
    return board


def write(board: Cells) -> bytes:
    rows, cols = board.shape
    if max(rows, cols) > LONGEST_SIDE:
        raise Fault(f"MBF holds sides up to {LONGEST_SIDE}, not {rows}×{cols}")
    if ((board != MINE) & (board != HIDDEN)).any():
        raise Fault("MBF holds only mines, and this board has revealed cells; save board == MINE")
    mines = np.argwhere(board == MINE)[:, ::-1]
    return _HEADER.pack(cols, rows, len(mines)) + mines.astype(np.uint8).tobytes()
