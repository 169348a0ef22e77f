import copy
import pickle

import gymnasium
import numpy as np

from minesweep_np.env.vector import Spares
from tests.env.test_env import ID
from tests.helpers import peak_bytes


def test_memory_is_used_again_only_when_no_view_of_it_is_left():
    spares = Spares()
    row = spares.empty((3, 4))[1:][0]
    address = row.ctypes.data - 4
    other = spares.empty((3, 4))
    assert not np.shares_memory(other, row)
    del row
    assert spares.empty((3, 4)).ctypes.data == address


def test_a_step_allocates_nothing_the_size_of_the_stack():
    envs = gymnasium.make_vec(ID, 4096, level="expert")
    envs.reset(seed=0)
    actions = np.zeros(4096, int)
    assert peak_bytes(lambda: envs.step(actions)) < 4096 * 480 / 2


def test_copies_share_no_memory():
    envs = gymnasium.make_vec(ID, 2)
    envs.reset(seed=0)
    twins = envs, copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))
    one, *others = (twin.step([0, 0])[0] for twin in twins)
    assert all((one == other).all() and not np.shares_memory(one, other) for other in others)
