import numpy as np

from minesweep_np.solver.counting.integers import _share
from minesweep_np.solver.counting.odds import chance


def test_only_certainty_is_exactly_0_or_1():
    found = chance(np.array([0, 1e-320, 1, 1]), np.array([1, 1e10, 1e-30, 0]))
    assert (found[0], found[3]) == (0, 1)
    assert 0 < found[1] < found[2] < 1


def test_integers_keep_a_chance_off_0_and_1_too():
    assert 0 < _share(1, 10**400) < _share(10**400 - 1, 10**400) < 1
    assert (_share(0, 10**400), _share(10**400, 10**400)) == (0, 1)
