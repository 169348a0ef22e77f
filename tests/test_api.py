"""The public face: names, signatures and what prints."""

import ast
import inspect
import re
import typing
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


def public_definitions():
    """Every exported function and class, but CuPy's, which need a GPU."""
    extras = pytest.importorskip("minesweep_np.env"), pytest.importorskip("minesweep_np.dask")
    for module in ms, ms.puzzles, *extras:
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isfunction(thing) or inspect.isclass(thing):
                yield f"{module.__name__}.{name}", thing


def test_every_public_function_and_class_has_an_example():
    lacking = []
    for name, thing in public_definitions():
        sections = ["Examples"]
        if inspect.isfunction(thing):
            sections.append("Parameters")
        docstring = inspect.cleandoc(thing.__doc__)
        lacking += [(name, title) for title in sections if f"\n{title}\n---" not in docstring]
    assert lacking == []


def test_every_public_annotation_can_be_resolved():
    for _, thing in public_definitions():
        inspect.get_annotations(thing, eval_str=True)  # a class's own, and not Gymnasium's
        for _, method in inspect.getmembers(thing, inspect.isfunction):
            if method.__module__.startswith("minesweep_np"):
                typing.get_type_hints(method)
    assert "return" in typing.get_type_hints(ms.play)
    assert typing.get_type_hints(ms.puzzles.check)["return"] == str | ms.Picture


def test_tools_can_look_up_every_module_that_importing_registers():
    code = """import sys, importlib.util
names = [name for name in sys.modules if name.startswith("minesweep_np.") and name.count(".") == 1]
print("minesweep_np.levels" in names, all(map(importlib.util.find_spec, names)))"""
    assert printed_by(code) == "True True"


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
