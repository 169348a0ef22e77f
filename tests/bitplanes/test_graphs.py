import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph

from minesweep_np.bitplanes import graphs


@pytest.mark.parametrize("edges", [0, 100, 300, 2000])
def test_components_are_scipys(edges, rng):
    low, high = np.sort(rng.integers(500, size=(2, edges)), axis=0)
    matrix = coo_array((np.ones(edges), (low, high)), shape=(500, 500))
    count, labels = csgraph.connected_components(matrix, directed=False)
    found_count, found = graphs.components(500, low, high)
    assert (found_count, found.tolist()) == (count, labels.tolist())
