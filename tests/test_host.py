"""The library leaves its process as it found it."""

import io
import warnings
from unittest import mock

import numpy as np

import minesweep_np as ms
from tests.helpers import printed_by


def test_importing_takes_no_large_block():
    # Freeing one would retune glibc's allocator for the whole process.
    code = """
import importlib, sys, tracemalloc
for name in [name for name in sys.modules if name.startswith("minesweep_np")]:
    del sys.modules[name]
tracemalloc.start()
importlib.import_module("minesweep_np")
print(tracemalloc.get_traced_memory()[1])
"""
    assert int(printed_by(code)) < 8 << 20


def test_calls_leave_the_warning_filters_alone():
    np.save(file := io.BytesIO(), np.eye(2, dtype=bool))
    ms.survey("beginner", 1, progress=True)  # importing tqdm is its own affair
    with mock.patch.object(warnings, "catch_warnings") as catching:
        ms.load(io.BytesIO(file.getvalue()))
        ms.survey("beginner", 1, progress=True)
    assert not catching.called
