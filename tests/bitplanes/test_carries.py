"""Each trick against a loop over the bits, on every byte."""

import itertools

import numpy as np

from minesweep_np.bitplanes import carries

BYTES = np.arange(256, dtype=np.uint8)
FIRST, SECOND = np.repeat(BYTES, 256), np.tile(BYTES, 256)


def columns(words):
    """An array for each bit, lowest first."""
    return [(words >> place & 1).astype(bool) for place in range(8)]


def test_runs_from():
    bits = SECOND
    firsts = FIRST & bits & ~(bits << 1)
    is_in_run, expected = False, []
    for first, bit in zip(columns(firsts), columns(bits), strict=True):
        is_in_run = bit & (is_in_run | first)
        expected.append(is_in_run)
    assert np.array_equal(columns(carries.runs_from(firsts, bits)), expected)


def test_first_from_each():
    is_waiting, expected = False, []
    for mark, bit in zip(columns(FIRST), columns(SECOND), strict=True):
        expected.append(bit & (is_waiting | mark))
        is_waiting = ~bit & (is_waiting | mark)
    assert np.array_equal(columns(carries.first_from_each(FIRST, SECOND)), expected)


def test_before_and_at():
    for place in range(8):
        found = carries.before_and_at(np.full_like(BYTES, 1 << place), BYTES)
        for other, cell in itertools.product(range(8), range(256)):
            is_expected = other < place or (other == place and cell >> place & 1)
            assert found[cell] >> other & 1 == is_expected
