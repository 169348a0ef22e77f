"""The GPU's kernels against what a user would write. The input is on the device already."""

from functools import partial
from importlib import import_module

import numpy as np
import pytest

import minesweep_np as ms

from . import workloads

pytestmark = pytest.mark.wall_clock

EXPERT_STACK = partial(workloads.level_stack, "expert", 2**20)
# The operation, what makes its arguments, and the rival.
WORKLOADS = {
    "reveal 2²⁰ Expert boards": ("reveal", EXPERT_STACK, "Numba"),
    "reveal 4096², 5% mines": ("reveal", partial(workloads.square_board, 4096, 0.05), "CuPy"),
    "reveal 16,384², 5% mines": ("reveal", partial(workloads.corner_click, (16_384,) * 2), "CuPy"),
    "capture 4096² of noise": (
        "capture_surrounded",
        lambda: [workloads.random_mask((4096, 4096), 0.38)],
        "CuPy",
    ),
    "count 2²⁰ Expert boards": ("count_adjacent", lambda: EXPERT_STACK()[:1], "CuPy"),
}


@pytest.fixture(scope="module")
def cupy():
    cupy = pytest.importorskip("cupy", reason="needs a GPU, and the cupy extra")
    if not cupy.cuda.is_available():
        pytest.skip("CuPy finds no GPU")
    return cupy


@pytest.fixture(scope="module", params=WORKLOADS)
def workload(request, cupy):
    """Its name, its arguments on the device, and the host's result."""
    operation, make, _ = WORKLOADS[request.param]
    arguments = make()
    expected = getattr(ms, operation)(*arguments, method="packed")
    there = [cupy.asarray(one) if np.ndim(one) else one for one in arguments]
    return request.param, there, cupy.asarray(expected)


def rival_for(operation, name):
    if name == "Numba":
        cuda = pytest.importorskip("numba.cuda", reason="needs numba-cuda")
        if not cuda.is_available():
            pytest.skip("Numba finds no GPU")
    return getattr(import_module(f".gpu_{name.lower()}", __package__), operation)


@pytest.mark.parametrize("who", ["ours", "rival"])
def test_on_the_device(measure, cupy, workload, who):
    from minesweep_np import cupy as gpu

    group, arguments, expected = workload
    operation, _, rival = WORKLOADS[group]
    contender = getattr(gpu, operation) if who == "ours" else rival_for(operation, rival)

    def call():
        result = contender(*arguments)
        cupy.cuda.Device().synchronize()
        return result

    assert cupy.array_equal(call(), expected)  # the first call also compiles
    measure(group, "ours" if who == "ours" else rival, call, baseline=who == "rival")
