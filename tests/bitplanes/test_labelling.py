import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph

from minesweep_np.base.chunks import ALONE
from minesweep_np.bitplanes import graphs, labelling
from minesweep_np.bitplanes.planes import from_mask
from tests.helpers import spiral


@pytest.mark.parametrize("edges", [0, 100, 300, 2000])
def test_components_are_scipys(edges, rng):
    low, high = np.sort(rng.integers(500, size=(2, edges)), axis=0)
    matrix = coo_array((np.ones(edges), (low, high)), shape=(500, 500))
    count, labels = csgraph.connected_components(matrix, directed=False)
    found_count, found = graphs.components(500, low, high)
    assert (found_count, found.tolist()) == (count, labels.tolist())


def test_a_flood_gives_the_labelled_regions_in_mazes_too(rng):
    cells = rng.random((40, 31, 31)) < 0.6
    cells[::8] = ~spiral(31, 1)
    seeds = np.zeros_like(cells)
    seeds[:, 0] = True
    arguments = from_mask(seeds, ALONE), from_mask(cells, ALONE), labelling.ANY_CELLS[4], ALONE
    assert np.array_equal(labelling.flood(*arguments), labelling.connected_to(*arguments))
