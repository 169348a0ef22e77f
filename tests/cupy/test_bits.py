"""Each trick against the same thing done to a string of digits."""

import re

import pytest

PLAINLY = {
    "lowest_bit": lambda digits: re.sub("1(?=.*1)", "0", digits),
    "without_lowest_bit": lambda digits: re.sub("1(?=0*$)", "0", digits),
    "run_starts": lambda digits: re.sub("1(?=1)", "0", digits),
    "without_lowest_run": lambda digits: re.sub("1(?=1*0*$)", "0", digits),
    "without_run_from_bit_0": lambda digits: re.sub("1(?=1*$)", "0", digits),
    "with_neighbours": lambda digits: re.sub("0(?=1)|(?<=1)0", "1", "0" + digits),
    "count_ones": lambda digits: f"{digits.count('1'):b}",
    "lowest_place": lambda digits: f"{digits[::-1].index('1'):b}",
}


@pytest.mark.parametrize("name", PLAINLY)
def test_a_trick_is_its_plain_form(plain, name, rng):
    for word in [*range(1, 64), 2**31, 2**32 - 1, *rng.integers(1, 2**32, 200)]:
        assert getattr(plain.bits, name)(word) == int(PLAINLY[name](f"{word:b}"), 2)
