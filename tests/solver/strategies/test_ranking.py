import numpy as np

from minesweep_np.solver.strategies.ranking import DEAD, NEVER, take_candidates


def test_dead_and_impossible_cells_are_never_close_candidates():
    cells, is_close = take_candidates(np.int32([[DEAD, 7, NEVER], [NEVER, DEAD, DEAD]]), 2)
    assert cells.tolist() == [[1, 0], [1, 2]]
    assert is_close.tolist() == [[True, False], [False, False]]
