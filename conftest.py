"""The examples in docstrings follow the two usual imports. Every example may write files."""

import numpy as np
import pytest

import minesweep_np as ms


@pytest.fixture(autouse=True, scope="session")
def usual_imports(doctest_namespace):
    doctest_namespace.update(ms=ms, np=np)


@pytest.fixture(autouse=True)
def examples_run_in_an_empty_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
