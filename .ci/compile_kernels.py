"""Compile the GPU's kernels for an H100, with no GPU and no driver.

Plain Python lets through much that does not compile. The operations are first run that way, in
every dtype, to learn the types with which each kernel is launched. This uses CuPy's private
modules, so `try-kernels` pins its version.
"""

import sys
import sysconfig
from pathlib import Path

import cupy
import numpy as np
from cupy_backends.cuda.libs import nvrtc
from cupyx.jit import _compile, _cuda_types

from tests.cupy.plain import DTYPES, Kernel, imported

HEADERS = "".join(f"#include <cupy/{name}.cuh>\n" for name in ("complex", "carray", "atomics"))
OWN_HEADERS = Path(cupy.__file__).parent / "_core" / "include"
INCLUDES = [
    *OWN_HEADERS.glob("cupy/_cccl/*"),
    OWN_HEADERS,
    *Path(sysconfig.get_path("purelib")).glob("nvidia/*/include"),
]
OPTIONS = ["-arch=sm_90", "--device-as-default-execution-space", *(f"-I{p}" for p in INCLUDES)]


def signatures():
    """Each kernel's module and name, with each argument's dtype and whether it is an array."""
    with imported(plain=True) as gpu:
        for dtype in DTYPES:
            gpu.count_adjacent(np.zeros((2, 2), dtype))
            gpu.reveal(np.zeros((2, 2), dtype), 0, 0)
            gpu.reveal(np.zeros((2, 40), dtype), 0, 0)
        gpu.capture_surrounded(np.zeros((2, 2), bool))
        launches = gpu.compiling.jit.launches
        modules = [module for name, module in sys.modules.items() if name.startswith(gpu.__name__)]
        things = [thing for module in modules for thing in vars(module).values()]
    kernels = {thing.function for thing in things if isinstance(thing, Kernel)}
    assert kernels == {function for function, _ in launches}, "a kernel was never launched"
    return {
        (function.__module__, function.__name__, tuple(map(kind_of, arguments)))
        for function, arguments in launches
    }


def kind_of(argument):
    return np.asarray(argument).dtype.name, isinstance(argument, np.ndarray)


def to_ptx(kernel, kinds, *, is_small):
    """CuPy compiles a kernel again for arrays that are too large for 32-bit indices."""
    types = tuple(
        _cuda_types.CArray(np.dtype(dtype), 1, True, is_small)
        if is_array
        else _cuda_types.Scalar(np.dtype(dtype))
        for dtype, is_array in kinds
    )
    attributes = ['extern "C"', "__global__"]
    result = _compile.transpile(kernel._func, attributes, "numpy", types, _cuda_types.void)
    program = nvrtc.createProgram(HEADERS + result.code, "kernel.cu", [], [])
    try:
        nvrtc.compileProgram(program, [*result.options, *OPTIONS])
    except nvrtc.NVRTCError:
        raise SystemExit(nvrtc.getProgramLog(program)) from None
    return nvrtc.getPTX(program)


def main():
    wanted = sorted(signatures())
    with imported(plain=False):
        for module, name, kinds in wanted:
            for is_small in True, False:
                to_ptx(getattr(sys.modules[module], name), kinds, is_small=is_small)
            print(name, "compiles for", *(dtype for dtype, is_array in kinds if is_array))


if __name__ == "__main__":
    main()
