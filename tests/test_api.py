"""The public face: names, signatures and what prints."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import minesweep_np as ms
from tests.helpers import printed_by

FUNCTIONS = [name for name in ms.__all__ if inspect.isfunction(getattr(ms, name))]


def test_every_exported_name_is_in_the_manual():
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    assert set(ms.__all__) <= set(re.findall(r"\w+", page))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_shows_a_readable_signature(name):
    signature = str(inspect.signature(getattr(ms, name)))
    assert len(signature) < 320
    assert not re.search(r"\bAny\b|numpy\._typing", signature)


def test_everything_prints_on_an_ascii_console():
    games = ms.Game("beginner"), ms.Game((400, 400, 1)), ms.GameBatch("beginner", 2)
    assert repr([*games, ms.survey("beginner", 9)]).isascii()


def test_importing_loads_the_kernel_alone():
    code = """import sys
ms.reveal([[0, -1]], 0, 0, method="packed"), ms.revealMinesweeper([[0]], 0, 0)
ours = [name for name, module in sys.modules.items() if getattr(module, "__file__", None)]
print(*{name.split(".")[1] for name in ours if name.startswith("minesweep_np.")})"""
    kernel = "base bitplanes errors kernels migrations operations puzzles steps"
    assert sorted(printed_by(code).split()) == kernel.split()


def test_dir_star_and_type_checkers_see_every_name():
    code = """seen = dir(ms)
from minesweep_np import *
print(set(ms.__all__) - (set(seen) & set(dir())))"""
    assert printed_by(code) == "set()"
    tree = ast.parse(Path(ms.__file__).read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    assert set(ms.__all__) <= {alias.name for node in imports for alias in node.names}
    assert not hasattr(ms, "no_such_name")
