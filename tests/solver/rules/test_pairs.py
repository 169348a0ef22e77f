import numpy as np

import minesweep_np as ms
from minesweep_np.solver import rules
from minesweep_np.solver.knowledge import MINES, POSSIBLE, Knowledge
from tests.solver.positions import scattered


def test_planes_settle_just_what_pairs_of_sets_do(rng):
    _, views = scattered(rng, (400, 6, 7), 0.4, 0.45)
    known = Knowledge.of_views(views.astype(np.int8))
    rules.settle(known, rules.TWO_NUMBERS)
    settled = known.to_mask(known.planes[MINES] | ~known.planes[POSSIBLE]) & (views == ms.HIDDEN)
    for view, found in zip(views, settled, strict=True):
        expected = set()
        for step in ms.explain(view):
            if step.logic > ms.Logic.TWO:
                break
            expected |= {*step.safe, *step.mines}
        assert {*map(tuple, np.argwhere(found).tolist())} == expected
