"""The GPU module: with NumPy and SciPy in CuPy's place, and on a real GPU if there is one."""

import importlib
import sys
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from scipy import ndimage

import minesweep_np as ms
from tests.helpers import BAD_CALLS, assert_same, random_clicks, spiral


def import_afresh():
    sys.modules.pop("minesweep_np.cupy", None)
    return importlib.import_module("minesweep_np.cupy")


def real_cupy():
    cupy = pytest.importorskip("cupy", reason="needs a GPU, and the cupy extra")
    if not cupy.cuda.is_available():
        pytest.skip("CuPy finds no GPU")
    return cupy


class OnDevice(np.ndarray):
    __cuda_array_interface__ = None


@pytest.fixture(params=["stand-in", "GPU"])
def gpu(request, monkeypatch):
    if request.param == "GPU":
        real_cupy()
    else:
        stand_in = SimpleNamespace(**vars(np) | {"asnumpy": np.asarray})
        monkeypatch.setitem(sys.modules, "cupy", stand_in)
        monkeypatch.setitem(sys.modules, "cupyx.scipy.ndimage", ndimage)
    yield import_afresh()
    del sys.modules["minesweep_np.cupy"]


def on_device(gpu, array):
    array = gpu.cupy.asarray(array)
    return array.view(OnDevice) if isinstance(array, np.ndarray) else array


def check(gpu, name, *arguments, **options):
    expected = getattr(ms, name)(*arguments, **options)
    for given in arguments, [on_device(gpu, argument) for argument in arguments]:
        found = getattr(gpu, name)(*given, **options)
        assert isinstance(found, gpu.cupy.ndarray)
        assert_same(gpu.cupy.asnumpy(found), expected)


@pytest.mark.parametrize("shape", [(1, 1), (13, 17), (9, 6, 7), (2, 3, 5, 4), (0, 3, 3)])
def test_results_are_those_on_the_host(gpu, shape, rng, monkeypatch):
    monkeypatch.setattr(gpu, "CHUNK_CELLS", 100)
    boards, rows, cols = random_clicks(rng, shape, 0.1, shown=0.2 * (len(shape) == 3))
    mines = boards == ms.MINE
    for form in boards, np.asfortranarray(boards, np.int64), boards.astype(np.float32), mines:
        check(gpu, "reveal", form, rows, cols)
        check(gpu, "count_adjacent", form)
    check(gpu, "count_adjacent", mines.astype(np.uint8))
    for connectivity in 4, 8:
        check(gpu, "capture_surrounded", rng.random(shape) < 0.5, connectivity=connectivity)


def test_a_maze(gpu):
    check(gpu, "reveal", spiral(150, 3), 0, 0)


@pytest.mark.parametrize(("name", "cells", "clicks"), BAD_CALLS)
def test_errors_are_those_on_the_host(gpu, name, cells, clicks):
    with pytest.raises((ms.MinesweepError, TypeError)) as expected:
        getattr(ms, name)(cells, *clicks)
    with pytest.raises(expected.type) as found:
        getattr(gpu, name)(on_device(gpu, cells), *clicks)
    assert str(found.value) == str(expected.value)


def test_it_is_the_defining_pipeline_in_the_given_modules(gpu, monkeypatch):
    spy = mock.Mock(wraps=gpu.GPU.ndimage)
    monkeypatch.setattr(gpu, "GPU", gpu.GPU._replace(ndimage=spy))
    gpu.reveal([[0, 0, -1]], 0, 0)
    assert [call[0] for call in spy.method_calls] == ["convolve", "label"]


def test_a_cuda_tensor():
    cupy, torch = real_cupy(), pytest.importorskip("torch")
    board, click = torch.tensor([[[0, 0, -1]]], device="cuda"), torch.tensor([0], device="cuda")
    assert cupy.asnumpy(import_afresh().reveal(board, click, click)).tolist() == [[[-2, 1, -1]]]


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(ImportError, match=r"minesweep_np\[cupy\]"):
        import_afresh()
