"""Imports point down the layers, and no module is in a circle."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import minesweep_np as ms

LAYERS = [
    "__main__",
    "cli env widget _moved",
    "games",
    "boards",
    "display",
    "formats",
    "solver",
    "puzzles positions steps dask cupy",
    "operations",
    "kernels",
    "base",
    "errors",
]
DEPTH = {room: depth for depth, rooms in enumerate(LAYERS) for room in rooms.split()}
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
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(FILES)
