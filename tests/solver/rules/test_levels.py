from unittest import mock

import numpy as np

import minesweep_np as ms
from minesweep_np.solver.knowledge import Knowledge
from minesweep_np.solver.rules import levels
from tests.helpers import serpentine


def test_a_long_opening_is_graded_in_few_rounds():
    with mock.patch.object(levels, "_apply", wraps=levels._apply) as apply:
        ms.grade(serpentine(300, 300), 0, 0)
    assert 0 < apply.call_count < 100


def test_stragglers_are_left_and_named():
    mines = ms.random_mines((16, 30, 60), size=400, first_click=(0, 0), rule="zero", rng=0)
    known = Knowledge.after_click(mines, *np.zeros((2, 400), int))
    busy = levels.exhaust(known, levels.ONE_NUMBER, stragglers=200)
    before = known.planes.copy()
    assert not len(levels.exhaust(known, levels.ONE_NUMBER))
    changed = np.flatnonzero((known.planes != before).any(axis=(0, 1, 3)))
    assert 0 < len(changed) <= len(busy) <= 200
    assert np.isin(changed, busy).all()
