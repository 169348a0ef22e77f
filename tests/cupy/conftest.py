import pytest

from tests.cupy.plain import imported


@pytest.fixture
def plain():
    with imported(plain=True) as module:
        yield module


@pytest.fixture
def real():
    cupy = pytest.importorskip("cupy", reason="needs a GPU, and the cupy extra")
    if not cupy.cuda.is_available():
        pytest.skip("CuPy finds no GPU")
    with imported(plain=False) as module:
        yield module


@pytest.fixture(params=["plain", "real"])
def gpu(request):
    """The module, with its kernels as plain Python, and then on a GPU if there is one."""
    return request.getfixturevalue(request.param)
