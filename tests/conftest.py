import numpy as np
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=["ndimage", "packed", "loop"])
def method(request):
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(0)
