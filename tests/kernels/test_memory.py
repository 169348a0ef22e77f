import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import peak_bytes


@pytest.mark.parametrize(("method", "bytes_a_cell"), [("ndimage", 11), ("packed", 4)])
@pytest.mark.parametrize("density", [0.01, 0.09])
def test_peak_memory_of_a_large_reveal(method, bytes_a_cell, density, rng):
    mines = rng.random((4096, 4096), np.float32) < density
    mines[2000:2100] = False
    board = ms.as_board(mines)
    assert peak_bytes(lambda: ms.reveal(board, 2050, 0, method=method)) <= bytes_a_cell * board.size


@pytest.mark.parametrize("dtype", [np.int8, np.int16])
def test_scratch_does_not_grow_with_a_stack(method, dtype, rng, monkeypatch):
    monkeypatch.setattr(f"minesweep_np.kernels.{method}.CHUNK_CELLS", 100 * 480)
    monkeypatch.setattr("minesweep_np.base.inputs.arrays.CHUNK_CELLS", 100 * 480)

    def scratch(length):
        boards = -(rng.random((length, 16, 30)) < 0.3).astype(dtype)
        boards[:, 0, 0] = 0
        return peak_bytes(lambda: ms.reveal(boards, 0, 0, method=method, out=boards))

    assert scratch(2000) < 1.25 * scratch(200)


@pytest.mark.parametrize("density", [0.05, 0.11, 0.16])
@pytest.mark.parametrize("shape", [(4096, 4096), (300, 316, 316)])
def test_windows_that_fail_keep_the_peak_under_two_bytes_a_cell(shape, density, rng):
    mines = rng.random(shape, np.float32) < density
    mines[..., :3, :] = False
    mines.reshape(-1, *shape[-2:])[1::9, :3, 9] = True
    board = ms.as_board(mines)
    assert peak_bytes(lambda: ms.reveal(board, 1, 1, method="packed")) < 2 * board.size
