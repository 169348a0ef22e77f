"""MBF: a width byte, a height byte, a big-endian mine count, then a (column, row) pair a mine."""

import re
import struct
from collections.abc import Iterable

import numpy as np

from ..base.aliases import Cells
from ..base.cells import HIDDEN, MINE
from .faults import Fault, check_claimed_size

_HEADER = struct.Struct(">BBH")
_HEX = re.compile(r"\s*+(?:[0-9a-fA-F]{2}(?:\s++|\Z))++")
LONGEST_SIDE = 255


def has_its_length(data: bytes) -> bool:
    """MBF has no magic number, but its header implies its length."""
    if len(data) < _HEADER.size:
        return False
    _, _, count = _HEADER.unpack_from(data)
    return bool(len(data) == _HEADER.size + 2 * count)


def is_hex(text: str) -> bool:
    return _HEX.fullmatch(text) is not None


def is_spaced(text: str) -> bool:
    """Whether bytes share a line, as they do not in a grid of digits two cells wide."""
    return re.search(r"\S[ \t]++\S", text) is not None


def read_hex(text: str) -> Cells:
    return read(bytes.fromhex("".join(text.split())))


def read(data: bytes, offset: int = 0) -> Cells:
    if len(data) < _HEADER.size:
        raise Fault(f"MBF has a header of 4 bytes, but there are {len(data)}; was it cut off?")
    cols, rows, count = _HEADER.unpack_from(data)
    check_claimed_size(rows, cols)
    if not has_its_length(data):
        size = _HEADER.size + 2 * count
        raise Fault(
            f"the MBF header claims {count} mines, in {size} bytes, but there are {len(data)}"
        )
    pairs = struct.iter_unpack("BB", data[_HEADER.size :])
    return place_mines(rows, cols, ((row, col) for col, row in pairs), offset + _HEADER.size)


def read_within(data: bytes, offset: int) -> Cells:
    """The same layout as a part of a longer file."""
    _, _, count = _HEADER.unpack_from(data, offset)
    return read(data[offset : offset + _HEADER.size + 2 * count], offset)


def place_mines(rows: int, cols: int, mines: Iterable[tuple[int, int]], offset: int) -> Cells:
    """`mines` are pairs of bytes that start at `offset` in their file."""
    board = np.zeros((rows, cols), np.int8)
    for index, (row, col) in enumerate(mines):
        where = f"byte {offset + 2 * index}: the mine at ({row}, {col})"
        if not (0 <= row < rows and 0 <= col < cols):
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
