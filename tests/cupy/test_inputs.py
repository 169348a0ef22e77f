"""Other libraries' device arrays: their streams, their devices, and what cannot be taken."""

from types import SimpleNamespace

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import assert_same, random_clicks


class Tensor:
    """As PyTorch's, it has both interfaces, and only DLPack is safe."""

    def __init__(self, rows, device=0, **attributes):
        self.array, self.device = np.array(rows), device
        vars(self).update(attributes)

    def __dlpack_device__(self):
        return 2, self.device

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    @property
    def __cuda_array_interface__(self):
        raise AssertionError("this names no stream")


def test_a_tensor_is_taken_by_dlpack_and_worked_on_where_it_is(plain, monkeypatch):
    cuda, devices = plain.compiling.cupy.cuda, []
    reveal_in_place = plain.openings.reveal_in_place

    def noting(*arguments):
        devices.append(cuda.device)
        cuda.waits.clear()
        reveal_in_place(*arguments)

    monkeypatch.setattr(plain.openings, "reveal_in_place", noting)
    found = plain.reveal(Tensor([[[0, 0, -1]]], device=3), Tensor([0]), Tensor(0))
    assert found.tolist() == [[[-2, 1, -1]]]
    assert (devices, cuda.waits, cuda.device) == ([3], [3], 0)


def test_an_array_with_only_cudas_interface_is_worked_on_where_it_is(plain):
    class Array:
        __cuda_array_interface__ = {"data": (1234, False)}  # noqa: RUF012

        def __array__(self, dtype=None, copy=None):
            return np.array([[1, 0]])

    cuda = plain.compiling.cupy.cuda
    cuda.runtime = SimpleNamespace(pointerGetAttributes={1234: SimpleNamespace(device=2)}.get)
    assert (plain.count_adjacent(Array()).tolist(), cuda.waits) == ([[0, 1]], [2])


def test_what_cannot_be_taken_is_named(plain):
    with pytest.raises(TypeError, match=r"needs a gradient; pass board\.detach"):
        plain.reveal(Tensor([[0.0]], requires_grad=True), 0, 0)
    with pytest.raises(ms.BoardError, match="mines has dtype bfloat16"):
        plain.count_adjacent(Tensor([[0.0]], dtype="torch.bfloat16"))


@pytest.fixture
def torch(real):
    return pytest.importorskip("torch")


def test_a_real_tensor_on_a_side_stream(real, torch, rng):
    boards, rows, cols = random_clicks(rng, (2000, 16, 30), 0.1)
    source, load = torch.tensor(boards, device="cuda"), torch.ones(4096, 4096, device="cuda")
    real.reveal(source, rows, cols)  # which compiles, and would give the stream time to finish
    for _ in range(5):
        tensor = torch.zeros_like(source)
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            for _ in range(20):
                load @ load  # so that the copy is still to come when the call starts
            tensor.copy_(source)
            found = torch.from_dlpack(real.reveal(tensor, rows, cols)).cpu()
        assert_same(found.numpy(), ms.reveal(boards, rows, cols))


def test_a_real_tensor_that_cannot_be_taken(real, torch):
    with pytest.raises(TypeError, match="needs a gradient"):
        real.reveal(torch.zeros(3, 3, device="cuda", requires_grad=True), 0, 0)
    with pytest.raises(ms.BoardError, match="bfloat16"):
        real.reveal(torch.zeros(3, 3, device="cuda", dtype=torch.bfloat16), 0, 0)
