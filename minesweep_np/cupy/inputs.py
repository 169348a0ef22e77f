"""Bring a caller's boards and clicks to the device, and check them there.

Only a bad click comes back to the host, so that the host's rules can word the refusal.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..base.aliases import Shape
from ..base.cells import MAX_CELLS, MINE, as_stack
from ..base.inputs.arrays import check_shape, to_numbers
from ..base.inputs.boards import EXPECTED, check_type
from ..base.inputs.clicks import check_any_clicks, check_indices, on_a_mine
from ..base.inputs.options import check_integer
from ..errors import BoardError
from .compiling import DeviceArray, cupy

DLPACK_GPUS = 2, 10, 13  # its codes for CUDA's memory, ROCm's, and CUDA's managed memory


@contextmanager
def on_device_of(given: object) -> Iterator[None]:
    """Work on an array's own device, or else on the current one, and wait until that is done.

    A caller may go on in another stream, which would not wait for ours.
    """
    with cupy.cuda.Device(_device_of(given)):
        yield
        cupy.cuda.get_current_stream().synchronize()


def to_device(given: object, name: str, *, bools: bool = False) -> DeviceArray:
    """A C-ordered board or stack, with no copy if it is one."""
    if _is_on_device(given):
        array = _borrowed(given, name)
    else:
        array = cupy.asarray(to_numbers(given, name, "expected bools" if bools else EXPECTED))
    check_type(array, name, bools=bools)
    check_shape(array.shape, name)
    return cupy.ascontiguousarray(array)


def check_clicks_on_device(
    boards: DeviceArray, row: object, col: object
) -> tuple[DeviceArray, DeviceArray]:
    """A flat int64 row and column for each board, which are on it and miss its mines."""
    *_, height, width = boards.shape
    rows = _one_a_board(row, boards.shape[:-2], "row")
    cols = _one_a_board(col, boards.shape[:-2], "col")
    is_bad = (rows < 0) | (rows >= height) | (cols < 0) | (cols >= width)
    if boards.size:  # a click that is off the board is bad already, so any cell will do for it
        clicked = as_stack(boards)[cupy.arange(len(rows)), rows % height, cols % width]
        is_bad |= clicked == MINE
    if is_bad.any():
        host_rows, host_cols = check_any_clicks(boards.shape, _to_host(row), _to_host(col))
        board = tuple(map(int, np.unravel_index(int(is_bad.argmax()), boards.shape[:-2])))
        raise on_a_mine((*board, host_rows[board], host_cols[board]))
    return rows, cols


def _one_a_board(given: object, stack: Shape, name: str) -> DeviceArray:
    if _is_on_device(given):
        array = _borrowed(given, name)
        if array.dtype.kind in "iu" and array.shape == stack:
            return array.astype(np.int64, order="C", copy=False).ravel()
        given = cupy.asnumpy(array)
    indices = check_indices(given if stack else check_integer(given, name), stack, name)
    if indices.dtype.kind == "O":  # too large for int64, and off the board either way
        indices = np.asarray(indices.clip(-1, MAX_CELLS))
    if indices.size and not any(indices.strides):  # one for all, which need not be sent for each
        return cupy.full(indices.size, np.asarray(indices.flat[:1]).astype(np.int64)[0])
    return cupy.asarray(indices.astype(np.int64, copy=False)).ravel()


def _borrowed(given: Any, name: str) -> DeviceArray:
    """Another library's device array as CuPy's, on the current device."""
    if getattr(given, "requires_grad", False):
        raise TypeError(f"{name} is a tensor that needs a gradient; pass {name}.detach()")
    if "bfloat16" in str(getattr(given, "dtype", "")):
        raise BoardError(f"{name} has dtype bfloat16; convert it to integers, or to float32")
    if _has_dlpack(given) and not isinstance(given, cupy.ndarray):
        # DLPack makes our stream wait for the array's. PyTorch's other interface names no stream.
        with on_device_of(given):
            given = cupy.from_dlpack(given)
    return cupy.asarray(given)


def _to_host(given: object) -> object:
    return cupy.asnumpy(_borrowed(given, "the click")) if _is_on_device(given) else given


def _device_of(given: Any) -> int | None:
    if _has_dlpack(given):
        return int(given.__dlpack_device__()[1])
    if _is_on_device(given) and (address := given.__cuda_array_interface__["data"][0]):
        return int(cupy.cuda.runtime.pointerGetAttributes(address).device)
    return None


def _is_on_device(given: object) -> bool:
    return _has_dlpack(given) or hasattr(given, "__cuda_array_interface__")


def _has_dlpack(given: Any) -> bool:
    """Whether it says, through DLPack, that it is on a GPU."""
    return hasattr(given, "__dlpack_device__") and given.__dlpack_device__()[0] in DLPACK_GPUS
