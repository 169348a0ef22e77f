"""The boards in binary replays. Numbers are big-endian, and the events are never read."""

import struct

import numpy as np

from ..base.cells import Cells
from . import mbf
from .faults import Fault, check_claimed_size

RMV_MAGIC, MVF_MAGIC = b"*rmv", b"\x11M"
NO_MVF = "MVF replays are not read; AVF, RMV, EVF and RAWVF ones are, so convert it to RAWVF"

_AVF_LEVELS, _AVF_CUSTOM = {3: (8, 8, 10), 4: (16, 16, 40), 5: (16, 30, 99)}, 6
# By version: where the sizes of the sections before the board are, and the header's own size.
_RMV_HEADERS = {1: (">10x3H", 32), 2: (">12x2H", 34)}
# By version: where the strings start, and how many there are.
_EVF_STRINGS = {0: (14, 7), 1: (14, 7), 2: (14, 8), 3: (15, 8), 4: (34, 4)}
_EVF_TRANSCODED = 8  # a flag that brings two more strings


def read(data: bytes, format: str) -> Cells:
    try:
        return READERS[format](data)
    except (struct.error, ValueError):
        cause = "it ends before its board does"
    except Fault as fault:
        cause = fault.cause
    raise Fault(f"this {format.upper()} replay is damaged or cut off: {cause}")


def _read_avf(data: bytes) -> Cells:
    """Arbiter: a level, then a (row, column) pair for each mine, counted from 1."""
    (level,) = struct.unpack_from("5xB", data)
    if level == _AVF_CUSTOM:
        last_col, last_row, count = struct.unpack_from(">6x2BH", data)
        rows, cols, start = last_row + 1, last_col + 1, 10
    elif level in _AVF_LEVELS:
        (rows, cols, count), start = _AVF_LEVELS[level], 6
    else:
        raise Fault(f"its level is {level}; expected 3 to 6")
    pairs = struct.iter_unpack("BB", *struct.unpack_from(f"{2 * count}s", data, start))
    return mbf.place_mines(rows, cols, ((row - 1, col - 1) for row, col in pairs), start)


def _read_rmv(data: bytes) -> Cells:
    """Viennasweeper: sections of stated sizes, then the layout of MBF."""
    magic, version = struct.unpack_from(">4sH", data)
    if magic != RMV_MAGIC:
        raise Fault("it does not start with *rmv")
    if version not in _RMV_HEADERS:
        raise Fault(f"its version is {version}; expected 1 or 2")
    sizes, header = _RMV_HEADERS[version]
    return mbf.read_within(data, header + sum(struct.unpack_from(sizes, data)))


def _read_evf(data: bytes) -> Cells:
    """Metasweeper: strings that end in NUL, then a bit for each cell."""
    version, flags = struct.unpack_from("2B", data)
    if version not in _EVF_STRINGS:
        raise Fault(f"its version is {version}; expected 0 to 4")
    rows, cols, count = struct.unpack_from(">2BH", data, 2 if version < 3 else 3)
    check_claimed_size(rows, cols)
    start, strings = _EVF_STRINGS[version]
    if version == 4 and flags & _EVF_TRANSCODED:
        strings += 2
    for _ in range(strings):
        start = data.index(0, start) + 1
    if version == 4:
        start += 2 + struct.unpack_from(">H", data, start)[0]
    octets = np.frombuffer(data, np.uint8, -(-rows * cols // 8), start)
    mines = np.unpackbits(octets, count=rows * cols).view(np.int8).reshape(rows, cols)
    if (found := np.count_nonzero(mines)) != count:
        raise Fault(f"its header claims {count} mines, but its board has {found}")
    return np.negative(mines)


READERS = {"avf": _read_avf, "rmv": _read_rmv, "evf": _read_evf}
