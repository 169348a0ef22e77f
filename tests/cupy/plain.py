"""CuPy's stand-in: NumPy, and a launch that runs the real kernel's threads in a shuffled order.

It cannot show a race. Unlike a GPU, it refuses any index that is outside its array.
"""

import importlib
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
SPARE_THREADS = 2  # of a block's threads that have no work; all the others would do the same


class Memory:
    """A flat array as a kernel sees it."""

    def __init__(self, array):
        assert array.ndim == 1
        assert array.flags.c_contiguous
        self.array = array

    def __getitem__(self, index):
        assert index >= 0
        return self.array[index]

    def __setitem__(self, index, value):
        assert index >= 0
        self.array[index] = value


class Kernel:
    def __init__(self, function, jit):
        self.function, self.jit = function, jit

    def __getitem__(self, sizes):
        blocks, block_threads = sizes
        assert blocks > 0

        def run(threads, *arguments):
            arguments = [np.int64(a) if type(a) is int else a for a in (threads, *arguments)]
            self.jit.launches.append((self.function, arguments))
            arguments = [Memory(a) if isinstance(a, np.ndarray) else a for a in arguments]
            launched = min(blocks * block_threads, threads + SPARE_THREADS)
            for thread in self.jit.rng.permutation(launched):
                self.jit.thread = thread
                self.function(*arguments)

        return run


class Jit:
    def __init__(self):
        self.rng, self.thread, self.launches = np.random.default_rng(0), None, []

    def rawkernel(self, *, mode, device=False):
        return lambda function: function if device else Kernel(function, self)

    def grid(self, dimensions):
        return self.thread

    def atomic_cas(self, array, index, expected, value):
        before = array[index]
        if before == expected:
            array[index] = value
        return before


class Cuda:
    """It notes each wait for a stream, with the device that is current."""

    def __init__(self):
        self.device, self.waits = 0, []

    @contextmanager
    def Device(self, number):
        before, self.device = self.device, self.device if number is None else number
        try:
            yield
        finally:
            self.device = before

    def get_current_stream(self):
        return SimpleNamespace(synchronize=lambda: self.waits.append(self.device))


class OnDevice(np.ndarray):
    def __dlpack_device__(self):
        return 2, 0


@contextmanager
def imported(*, plain):
    """`minesweep_np.cupy`, afresh: on the stand-in, or else on CuPy itself."""
    own = {"asnumpy": np.asarray, "cuda": Cuda()}
    stand_ins = {"cupy": SimpleNamespace(**vars(np) | own), "cupyx.jit": Jit()} if plain else {}
    before = {name: sys.modules.get(name) for name in stand_ins}
    sys.modules.update(stand_ins)
    try:
        yield importlib.import_module("minesweep_np.cupy")
    finally:
        for name in [*stand_ins, *filter(_is_ours, sys.modules)]:
            del sys.modules[name]
        sys.modules.update({name: module for name, module in before.items() if module})


def _is_ours(name):
    return name.startswith("minesweep_np.cupy")
