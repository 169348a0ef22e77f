"""Boards as people hold them: any dtype, in any order, read where they lie."""

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import assert_same, peak_bytes, random_clicks

LAYOUTS = {
    "int64": lambda cells: cells.astype("i8"),
    "big-endian": lambda cells: cells.astype(">i4"),
    "floats": lambda cells: cells.astype("f8"),
    "transposed": lambda cells: cells.mT.copy().mT,
    "transposed floats": lambda cells: cells.mT.astype("f4", "C").mT,
    "strided": lambda cells: cells.astype("i2").repeat(2, axis=-1)[..., ::2],
    "reversed": lambda cells: cells[..., ::-1, ::-1].copy()[..., ::-1, ::-1],
}
pytestmark = pytest.mark.parametrize("lay", LAYOUTS.values(), ids=LAYOUTS)
fast = pytest.mark.parametrize("method", ["ndimage", "packed"])


@fast
@pytest.mark.parametrize("shape", [(5, 9), (90, 130), (3, 20, 31)])
@pytest.mark.parametrize("density", [0.04, 0.2])
def test_a_reveal_is_the_same(lay, method, shape, density, rng):
    for _ in range(4):
        cells, *click = random_clicks(rng, shape, density, shown=0.1)
        given, expected = lay(cells), ms.reveal(cells, *click, method="loop")
        dtype = given.dtype if given.dtype.kind == "i" else np.int8
        result = ms.reveal(given, *click, method=method)
        assert_same(result, expected.astype(dtype))
        result[...] = 7
        assert (given == cells).all()
        for out in np.full(shape, 7), given if given.dtype.kind == "i" else lay(cells).astype("i2"):
            assert ms.reveal(given, *click, method=method, out=out) is out
            assert (out == expected).all()


@fast
@pytest.mark.parametrize("shape", [(40, 70), (3, 20, 31)])
def test_counts_capture_and_labels_are_the_same(lay, method, shape, rng):
    mask = rng.random(shape) < 0.45
    given = lay(mask.view(np.int8))
    for operation in ms.count_adjacent, ms.capture_surrounded:
        assert (operation(given, method=method) == operation(mask)).all()
        assert (operation(given, method=method, out=np.empty(shape, "i2")) == operation(mask)).all()
    assert_same(ms.label_openings(given, method=method).labels, ms.label_openings(mask).labels)


def test_a_bad_cell_far_from_the_click_is_named_before_anything_is_written(lay):
    cells = np.zeros((300, 400), np.int8)
    cells[:9, 3] = cells[3, :9] = ms.MINE
    cells[290, 7], out = 9, np.full(cells.shape, 7)
    with pytest.raises(ms.BoardError, match=r"\(290, 7\)"):
        ms.reveal(lay(cells), 0, 0, method="packed", out=out)
    assert (out == 7).all()


def test_a_small_opening_in_place_converts_only_its_window(lay, rng):
    cells = -(rng.random((1000, 1000)) < 0.25).astype(np.int8)
    cells[:3, :3] = 0
    if (board := lay(cells)).dtype.kind == "f":
        pytest.skip("floats cannot be their own `out`")
    assert peak_bytes(lambda: ms.reveal(board, 0, 0, method="packed", out=board)) < cells.size / 4
