"""How a Python function becomes a kernel, and how one is launched.

No thread of any kernel here waits for another. So each also runs as plain Python, a thread at a
time and in any order, which is how the tests run it where there is no GPU.
"""

import math
import warnings
from typing import Any, Protocol, TypeAlias, TypeVar

from ..base.extras import require

cupy = require("cupy", "cupy")
jit = require("cupyx.jit", "cupy")

DeviceArray: TypeAlias = Any  # a cupy.ndarray; inside a kernel, always a flat one
Function = TypeVar("Function")

BLOCK_THREADS = 256


class _Decorator(Protocol):
    def __call__(self, function: Function, /) -> Function: ...


# In "numpy" mode a Python int is an int64, so plain Python computes just what the GPU does.
# CuPy warns that its compiler is experimental, and again unless these names have "rawkernel".
with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)
    rawkernel: _Decorator = jit.rawkernel(mode="numpy")
    device_rawkernel: _Decorator = jit.rawkernel(mode="numpy", device=True)


def launch(kernel: Any, threads: int, *arguments: object) -> None:
    """Threads come in whole blocks, so a kernel is first told how many of them have work."""
    blocks = math.ceil(threads / BLOCK_THREADS)
    kernel[blocks, BLOCK_THREADS](threads, *arguments)
