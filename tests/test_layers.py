"""Imports point down the layers, and no module is in a circle."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

import minesweep_np as ms

# The first column of the table in CONTRIBUTING.
PAGE = (Path(__file__).parents[1] / "docs" / "CONTRIBUTING.md").read_text("utf-8")
ROWS = re.findall(r"(?m)^\| (`.*?) \|", PAGE.partition("## Layers")[2])
LAYERS = ["__main__", *(re.sub("[`/,]", "", row) for row in ROWS)]
DEPTH = {room: depth for depth, rooms in enumerate(LAYERS) for room in rooms.split()}
# From outside, these are used only through the names in their __init__.py.
CLOSED = "kernels.packed", "solver.counting"
ROOT = Path(ms.__file__).parent
FILES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
}


def imported_by(module):
    """The package's modules that one imports, late imports too."""
    package = ".".join(FILES[module].parent.relative_to(ROOT.parent).parts)
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield part if (part := f"{source}.{alias.name}") in FILES else source
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


IMPORTS = {module: set(imported_by(module)) & set(FILES) for module in FILES}


def test_imports_point_down():
    crossings = {
        (module.split(".")[1], other.split(".")[1])
        for module, others in IMPORTS.items()
        for other in others
        if "." in module and "." in other
    }
    assert ("operations", "kernels") in crossings
    assert not [(a, b) for a, b in crossings if a != b and DEPTH[a] >= DEPTH[b]]


def test_no_import_circle():
    below = IMPORTS | {"minesweep_np": set()}  # the top loads most of its names late
    assert set(TopologicalSorter(below).static_order()) == set(FILES)


def test_a_class_or_an_alias_has_one_meaning():
    pattern = r"(?m)^class ([A-Z]\w*)|^([A-Z]\w*)(?:: TypeAlias| = TypeVar)"
    texts = (path.read_text("utf-8") for path in FILES.values())
    names = Counter("".join(found) for text in texts for found in re.findall(pattern, text))
    assert names["Game"] == names["Mask"] == max(names.values()) == 1, names.most_common(3)


@pytest.mark.parametrize("folder", [f"minesweep_np.{name}" for name in CLOSED])
def test_nothing_reaches_inside_a_closed_folder(folder):
    outside = [module for module in FILES if not f"{module}.".startswith(f"{folder}.")]
    users = [module for module in outside if folder in IMPORTS[module]]
    assert users
    assert not [(m, other) for m in outside for other in IMPORTS[m] if f"{folder}." in other]
    for module in users:
        assert set(names_taken(module, folder)) <= set(import_module(folder).__all__), module


def names_taken(module, folder):
    """What a module imports from a folder, or reads as an attribute of it."""
    stem = folder.rpartition(".")[2]
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").endswith(stem):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == stem:
            yield node.attr


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def names_defined(tree):
    """Whatever a module defines or assigns, at any depth, attributes too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "self":
            yield node.attr


def names_used(tree):
    """What a module imports, and the attributes that it reads or writes."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield node.attr


def test_no_module_uses_the_private_names_of_another():
    trees = {module: ast.parse(path.read_text("utf-8")) for module, path in FILES.items()}
    defined = {module: set(names_defined(tree)) for module, tree in trees.items()}
    private = set(filter(is_private, set().union(*defined.values())))
    protocols = {"_asdict", "_fields", "_make", "_replace", "_repr_svg_"}  # a tuple's, Jupyter's
    borrowed = {
        (module, name)
        for module, tree in trees.items()
        for name in set(names_used(tree)) & private - defined[module] - protocols
    }
    assert borrowed == set()
