"""NumPy's .npy and .npz, never with pickle. A header is checked before its data is read."""

import io
import math
import zipfile
from collections.abc import Callable
from typing import IO, TypeAlias

import numpy as np
from numpy.lib import format as npy_format

from ..base.aliases import Array, Cells
from ..base.cells import MAX_CELLS, as_stack
from ..base.inputs.boards import check_mines
from ..views import check_shown
from .faults import Fault

Check: TypeAlias = Callable[[Array, str], Array]  # takes an array, and its name for errors

NPY_MAGIC = b"\x93NUMPY"
ZIP_MAGIC = b"PK\x03\x04", b"PK\x05\x06"
HEADER_BYTES = 1 << 16  # NumPy would read all that a header claims before it checks their number


def write(boards: Array) -> bytes:
    if boards.size > MAX_CELLS:
        raise Fault("a file holds at most 2**30 cells")
    buffer = io.BytesIO()
    np.save(buffer, boards, allow_pickle=False)
    return buffer.getvalue()


def peek_magic(file: IO[bytes]) -> bytes:
    """Enough of the next bytes to tell NumPy's files from others. They are left unread."""
    start = file.tell()
    magic = file.read(len(NPY_MAGIC))
    file.seek(start)
    return magic


def to_boards(array: Array, name: str) -> Cells:
    """An array from a file, as a checked stack."""
    boards = check_mines(array, name).board()
    check_shown(boards, name)
    return as_stack(boards)


def read(
    file: IO[bytes], size: int, check: Check, name: str = "the array", room: int = MAX_CELLS
) -> Array:
    """What `check` makes of the next `size` bytes, which must be one array and nothing more."""
    start = file.tell()
    _check_header(io.BytesIO(file.read(HEADER_BYTES)), size, name, room)
    file.seek(start)
    try:
        return check(npy_format.read_array(file, allow_pickle=False), name)
    except ValueError as error:
        raise Fault(str(error)) from None


def read_archive(file: IO[bytes], check: Check) -> list[Array]:
    arrays = []
    room = MAX_CELLS
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                if not member.filename.endswith(".npy"):
                    raise Fault("this archive is not .npz; from a spreadsheet, save as CSV")
                with archive.open(member) as stream:
                    name = f"the array {member.filename.removesuffix('.npy')!r}"
                    arrays.append(read(stream, member.file_size, check, name, room))
                room -= arrays[-1].size
    except (Fault, MemoryError):
        raise
    except Exception as error:  # zipfile lets through the errors of every codec and struct
        raise Fault(f"the .npz archive is damaged or cut off: {error}") from None
    return arrays


def _check_header(head: IO[bytes], size: int, name: str, room: int) -> None:
    try:
        if npy_format.read_magic(head) == (1, 0):
            shape, _, dtype = npy_format.read_array_header_1_0(head)
        else:
            shape, _, dtype = npy_format.read_array_header_2_0(head)
    except Exception as error:  # the header is a Python literal, and fails as variously
        raise Fault(f"the .npy header is damaged or cut off: {str(error)[:100]}") from None
    if dtype.kind not in "biuf":
        raise Fault(f"{name} has dtype {dtype}; expected numbers or bools (pickle is never read)")
    if not 2 <= len(shape) <= 32 or min(shape) < 1 or {type(side) for side in shape} != {int}:
        raise Fault(f"{name} has shape {shape}; expected (rows, cols), or a stack, with cells")
    if math.prod(shape) > room:
        raise Fault(f"{name} has shape {shape}; a file holds at most 2**30 cells")
    claimed = head.tell() + math.prod(shape) * dtype.itemsize
    if size != claimed:
        fault = "was cut off" if size < claimed else "is followed by more data"
        raise Fault(f"{name}, of shape {shape}, {fault}")
