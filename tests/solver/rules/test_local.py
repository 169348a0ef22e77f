import numpy as np
import pytest

from minesweep_np.solver import rules
from minesweep_np.solver.knowledge import MINES, POSSIBLE
from minesweep_np.solver.rules import settling
from tests.helpers import drawn
from tests.solver.positions import knowledge_of, turned


@pytest.mark.parametrize("integer_bits", [0, 10**6], ids=["planes", "integers"])
@pytest.mark.parametrize(
    ("position", "settled"),
    [
        pytest.param("*1..", "*__.", id="a number with all its mines clears the rest"),
        pytest.param(".2..", "*_*.", id="a number with no cell to spare marks them"),
        pytest.param("1.1.1.1..", "_*___*__.", id="one step leads to the next"),
        pytest.param(".... .14. ....", "_..* ___* _..*", id="1-4"),
        pytest.param("... 11.", ".._ ___", id="1-1 from an edge"),
        pytest.param(".... .11. ....", ".... .__. ....", id="1-1 in the open settles nothing"),
    ],
)
def test_what_the_rules_settle(position, settled, integer_bits, monkeypatch):
    monkeypatch.setattr(settling, "INTEGER_BITS", integer_bits)
    for view, expected in zip(turned(drawn(position)), turned(drawn(settled)), strict=True):
        known = knowledge_of(view)
        rules.settle(known, rules.SIDE_BY_SIDE)
        assert np.array_equal(known.to_mask(known.planes[MINES])[0], expected == -1)
        assert np.array_equal(known.to_mask(known.planes[POSSIBLE])[0], expected != -2)
