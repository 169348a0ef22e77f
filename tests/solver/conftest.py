import pytest

from minesweep_np.solver import rules
from minesweep_np.solver.counting import integers
from minesweep_np.solver.counting.arrays import combine, keys, schedule, tree

ARRAYS = {(integers, "MOST_BITS"): 0}
SETTINGS = {
    "integers": {(integers, "MOST_BITS"): 10**9, (rules, "INTEGER_BITS"): 10**9},
    "integers give up": {(integers, "MOST_BITS"): 10**9, (integers, "MOST_STATES"): 3},
    "arrays": ARRAYS | {(rules, "INTEGER_BITS"): 0},
    "other orders": ARRAYS | {(schedule, "FEW_OPEN"): 0},
    "several batches": ARRAYS | {(keys, "KEY_BITS"): 24},
    "wide keys": ARRAYS | {(keys, "KEY_BITS"): 0},
    "tilted long pairs": ARRAYS | {(combine, "UNTILTED_CELLS"): 0, (tree, "SHORT_PAIR"): 0},
}


@pytest.fixture(params=SETTINGS.values(), ids=SETTINGS)
def every_path(request, monkeypatch):
    """Both sides of each threshold in the solver."""
    for (module, name), value in request.param.items():
        monkeypatch.setattr(module, name, value)
