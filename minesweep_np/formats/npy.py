"""NumPy's .npy and .npz, never with pickle. A header is checked before its data is read."""

import io
import math
import zipfile
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from ..base.cells import MAX_CELLS, Array, Cells, as_stack
from ..base.inputs.boards import check_mines
from ..errors import BoardError
from ..positions import check_shown
from .faults import Fault, check_claimed_size

NPY_MAGIC, ZIP_MAGIC = b"\x93NUMPY", (b"PK\x03\x04", b"PK\x05\x06")
PIECE_BYTES = 1 << 24


def write(boards: Cells) -> bytes:
    if boards.size > MAX_CELLS:
        raise Fault("a file holds at most 2**30 cells")
    np.save(buffer := io.BytesIO(), boards, allow_pickle=False)
    return buffer.getvalue()


def read(file: IO[bytes], name: str = "the array", room: int = MAX_CELLS) -> list[Cells]:
    array = _read_array(file, name, room)
    try:
        boards = check_mines(array, name).board()
        check_shown(boards, name)
    except BoardError as error:
        raise Fault(str(error)) from None
    return list(as_stack(boards))


def read_archive(file: IO[bytes]) -> list[Cells]:
    boards: list[Cells] = []
    room = MAX_CELLS
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                if not member.filename.endswith(".npy"):
                    raise Fault("this archive is not .npz; from a spreadsheet, save as CSV")
                with archive.open(member) as stream:
                    found = read(stream, f"the array {member.filename[:-4]!r}", room)
                boards += found
                room -= len(found) * found[0].size
    except (Fault, MemoryError):
        raise
    except Exception as error:  # zipfile lets through the errors of every codec and struct
        raise Fault(f"the .npz archive is damaged or cut off: {error}") from None
    return boards


def _read_array(file: IO[bytes], name: str, room: int) -> Array:
    try:
        is_first_version = npy_format.read_magic(file) == (1, 0)
        readers = npy_format.read_array_header_2_0, npy_format.read_array_header_1_0
        shape, is_fortran, dtype = readers[is_first_version](_Capped(file))
    except Exception as error:  # the header is a Python literal, and fails as variously
        raise Fault(f"the .npy header is damaged or cut off: {str(error)[:100]}") from None
    if dtype.kind not in "biuf":
        raise Fault(f"{name} has dtype {dtype}; expected numbers or bools (pickle is never read)")
    if not 2 <= len(shape) <= 32 or min(shape) < 1 or {type(side) for side in shape} != {int}:
        raise Fault(f"{name} has shape {shape}; expected (rows, cols), or a stack, with cells")
    check_claimed_size(shape[-2], shape[-1])
    if math.prod(shape) > room:
        raise Fault(f"{name} has shape {shape}; a file holds at most 2**30 cells")
    data, size = bytearray(), math.prod(shape) * dtype.itemsize
    while len(data) <= size and (piece := file.read(min(size + 1 - len(data), PIECE_BYTES))):
        data += piece
    if len(data) != size:
        fault = "was cut off" if len(data) < size else "is followed by more data"
        raise Fault(f"{name}, of shape {shape}, {fault}")
    array = np.frombuffer(data, np.uint8 if dtype.kind == "b" else dtype)
    array = array != 0 if dtype.kind == "b" else array  # a stored bool can be any byte
    return array.reshape(shape, order="F" if is_fortran else "C")


class _Capped:
    """NumPy reads all the bytes that a header claims before it checks their number."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1, /) -> bytes:
        if not 0 <= size <= 1 << 16:
            raise ValueError(f"it claims {size} bytes")
        return self._file.read(size)
