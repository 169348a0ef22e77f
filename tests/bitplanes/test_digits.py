import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.base.chunks import ALONE
from minesweep_np.bitplanes.digits import Compass, differ, subtract
from minesweep_np.bitplanes.planes import from_integer, from_mask, to_integer, to_mask, word_bits


@pytest.mark.parametrize("cols", [5, 31, 32, 70])
def test_a_square_is_counted_alike_on_planes_and_on_integers(cols, rng):
    mask = rng.random((3, 6, cols)) < 0.7
    plane = from_mask(mask, ALONE)
    on_planes = Compass.for_planes(plane).count_square(plane)
    stride, cells = plane[0].size * word_bits(plane), (1 << 8 * plane.nbytes) - 1
    on_integers = Compass.for_integers(stride).count_square(to_integer(plane))
    for digits in on_planes, [from_integer(digit & cells, plane) for digit in on_integers]:
        counts = sum(to_mask(digit, cols, ALONE) << index for index, digit in enumerate(digits))
        assert np.array_equal(counts, ms.count_adjacent(mask) + mask)


def test_subtraction_wraps_around():
    def digits(numbers, count):
        return [(numbers >> index & 1).astype(bool) for index in range(count)]

    number, less = np.indices((16, 4))
    difference = subtract(digits(number, 4), digits(less, 2))
    assert np.array_equal(difference, digits((number - less) % 16, 4))
    assert np.array_equal(differ(difference, digits(number, 4)), less > 0)
