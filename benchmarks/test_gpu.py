"""A GPU against the packed method on one core. The boards are on the device already."""

from functools import partial

import numpy as np
import pytest

import minesweep_np as ms

from . import workloads

cupy = pytest.importorskip("cupy", reason="needs a GPU, and the cupy extra")
pytestmark = pytest.mark.skipif(not cupy.cuda.is_available(), reason="CuPy finds no GPU")

WORKLOADS = {
    "reveal 4096², 5% mines": partial(workloads.square_board, 4096, 0.05),
    "reveal 2²⁰ Expert boards": partial(workloads.level_stack, "expert", 2**20),
}


@pytest.mark.parametrize("who", ["GPU", "packed"])
@pytest.mark.parametrize("group", WORKLOADS)
def test_reveal(measure, group, who):
    from minesweep_np import cupy as gpu

    boards, rows, cols = WORKLOADS[group]()
    packed, there = partial(ms.reveal, boards, rows, cols, method="packed"), cupy.asarray(boards)

    def on_gpu():
        result = gpu.reveal(there, rows, cols)
        cupy.cuda.Device().synchronize()
        return result

    assert np.array_equal(cupy.asnumpy(on_gpu()), packed())  # the first call also compiles
    measure(group, who, on_gpu if who == "GPU" else packed, baseline=who == "packed")
