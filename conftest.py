"""The examples in docstrings are written as a user would, after the two usual imports."""

import numpy as np
import pytest

import minesweep_np as ms


@pytest.fixture(autouse=True, scope="session")
def usual_imports(doctest_namespace):
    doctest_namespace.update(ms=ms, np=np)
