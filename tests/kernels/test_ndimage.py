import pytest
from scipy import ndimage

from minesweep_np.kernels.ndimage import SQUARE, dilate
from tests.helpers import assert_same, every_mask


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (3, 4)])
def test_the_dilation_is_scipys(shape):
    masks = every_mask(*shape)
    assert_same(dilate(masks), ndimage.binary_dilation(masks, SQUARE))
