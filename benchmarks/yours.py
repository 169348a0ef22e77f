"""A user's own reveal, from the file that `--yours` names."""

import sys
import time
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from typing import NamedTuple

import numpy as np
import pytest

# The names that a solution may have, and how each gets a fresh copy of a board.
COPIERS = {"reveal": np.copy, "revealMinesweeper": np.ndarray.tolist}


class Solution(NamedTuple):
    function: Callable
    copy: Callable

    def check(self, board, row, col, expected):
        """Fail the test unless the result is right. Return how long the copy and the call took."""
        start = time.perf_counter()
        given = self.copy(board)
        try:
            returned = self.function(given, row, col)
        except Exception as error:  # a RecursionError's own traceback has a thousand frames
            last = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"raised {error!r}, at {last.filename}:{last.lineno}"
        else:
            seconds = time.perf_counter() - start
            fault = _difference(given if returned is None else returned, expected)
        if fault:
            pytest.fail(f"for a click on ({row}, {col}), yours {fault}", pytrace=False)
        return seconds


def load_solution(path):
    if not path.is_file():
        raise pytest.UsageError(f"--yours: there is no file {path}")
    sys.path.append(str(path.resolve().parent))  # so that it can import what lies beside it
    spec = spec_from_loader("yours", SourceFileLoader("yours", str(path)))
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise pytest.UsageError(f"--yours: running {path} raised {error!r}") from None
    found = {name: getattr(module, name) for name in COPIERS if hasattr(module, name)}
    # An imported reveal, such as ours, gives way to a solution that the file defines.
    own = [name for name in found if getattr(found[name], "__module__", None) == spec.name]
    names = own or list(found)
    if not names:
        raise pytest.UsageError(
            f"--yours: {path} has neither reveal(board, row, col), for an array, "
            "nor revealMinesweeper(board, row, col), for lists"
        )
    name = names[-1]  # beside revealMinesweeper, a reveal is likely to be its helper
    return Solution(found[name], COPIERS[name])


def _difference(result, expected):
    found = np.array(result, object)
    if found.shape != expected.shape:
        return f"gave a {type(result).__name__} of shape {found.shape}, not {expected.shape}"
    wrong = np.argwhere(found != expected).tolist()
    if not wrong:
        return None
    cell = tuple(wrong[0])
    return (
        f"has {found[cell]!r} at {cell}, where the loop has {expected[cell]}; {len(wrong)} differ"
    )
