from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver.knowledge import Knowledge
from minesweep_np.solver.rules import settling
from tests.helpers import serpentine


def test_a_long_opening_is_graded_in_few_rounds():
    with mock.patch.object(settling, "_apply", wraps=settling._apply) as apply:
        ms.grade(serpentine(300, 300), 0, 0)
    assert 0 < apply.call_count < 100


def test_stragglers_are_left_and_named():
    mines = ms.random_mines((16, 30, 60), size=400, first_click=(0, 0), rule="zero", rng=0)
    known = Knowledge.after_click(mines, *np.zeros((2, 400), int))
    busy = settling.settle(known, settling.ONE_NUMBER, stragglers=200)
    before = known.planes.copy()
    assert not len(settling.settle(known, settling.ONE_NUMBER))
    changed = np.flatnonzero((known.planes != before).any(axis=(0, 1, 3)))
    assert 0 < len(changed) <= len(busy) <= 200
    assert np.isin(changed, busy).all()


@pytest.mark.parametrize("is_tall", [False, True])
@pytest.mark.parametrize("rules", [settling.ONE_NUMBER, settling.TWO_NUMBERS])
def test_long_boards_settle_alike_in_few_passes_over_them(is_tall, rules, monkeypatch):
    mines = ms.random_mines(
        (5, 900, 900), size=2, first_click=(2, 450), rule="no_guess_easy", rng=0
    )
    mines, click = (mines.mT.copy(), (450, 2)) if is_tall else (mines, (2, 450))
    mines[1, -1, -1] ^= True
    whole, by_stretches = (Knowledge.after_click(mines, *np.tile(click, (2, 1)).T) for _ in "ab")
    monkeypatch.setattr(settling, "INTEGER_BITS", 10**6)
    settling.settle(whole, rules)
    monkeypatch.setattr(settling, "INTEGER_BITS", 4000)
    with mock.patch.object(settling, "_apply", wraps=settling._apply) as apply:
        settling.settle(by_stretches, rules)
    assert np.array_equal(by_stretches.planes, whole.planes)
    assert 0 < apply.call_count < 10
