import numpy as np
import pytest


@pytest.fixture(params=["ndimage", "packed", "loop"])
def method(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(0)
