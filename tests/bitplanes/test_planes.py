import pytest

from minesweep_np.base.chunks import Plan
from minesweep_np.bitplanes.planes import count_cells, from_mask, to_mask
from tests.helpers import assert_same


@pytest.mark.parametrize("shape", [(2, 3, 7), (2, 3, 8), (3, 9, 32), (1, 5, 700), (1100, 16, 30)])
def test_a_mask_comes_back_from_its_plane(shape, rng):
    mask, plan = rng.random(shape) < 0.5, Plan(workers=2, tile_cells=1000)
    plane = from_mask(mask, plan)
    assert_same(count_cells(plane), mask.sum(axis=(1, 2)))
    assert_same(to_mask(plane, shape[2], plan), mask)
