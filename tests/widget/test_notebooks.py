from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import minesweep_np as ms

FOLDER = Path(__file__).parents[2] / "notebooks"


def pictures(notebook, kinds):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [
        data for output in outputs for kind, data in output.get("data", {}).items() if kind in kinds
    ]


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.ipynb")))
def test_a_notebook_runs_and_its_stored_pictures_are_current(name):
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
    boards, charts = pictures(notebook, ["image/svg+xml"]), pictures(notebook, ["image/png"])
    assert boards or charts
    NotebookClient(notebook, timeout=300).execute()
    assert pictures(notebook, ["image/svg+xml"]) == boards, "run `make notebooks`"
    assert len(pictures(notebook, ["image/png"])) == len(charts)
    for cell in notebook.cells:
        if cell.cell_type == "code" and "ms.show(" in cell.source and "def " not in cell.source:
            assert cell.outputs, f"this draws nothing:\n{cell.source}"


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        ("ms.reveal(board, row, col).tolist()", "agrees on all 500 boards"),
        ("ms.reveal(board, 0, 0).tolist() if board[0][0] == 0 else board", "differs on"),
        ("np.minimum(ms.reveal(board, row, col), 4)", "differs on"),
        ("1 / 0", "on line 1"),
        ("None", "returned None"),
        ("[np.zeros((9, 2)), *np.zeros((5, 9, 3))]", "not the board"),
        ("[[np.zeros(2)] * 8 + [0]] * 6", "wrote array"),
        ("[[9] * len(line) for line in board]", "wrote 9"),
        ("[['B'] * len(line) for line in board]", "wrote 'B'"),
    ],
)
def test_the_checker_gives_a_plain_verdict(solution, verdict):
    cells = nbformat.read(FOLDER / "1-how-reveal-works.ipynb", as_version=4).cells
    names = {"np": np, "ms": ms}
    exec(next(cell.source for cell in cells if "def check(" in cell.source), names)
    assert verdict in str(names["check"](eval(f"lambda board, row, col: {solution}", names)))


def test_the_checker_notices_a_solution_under_another_name():
    cells = nbformat.read(FOLDER / "1-how-reveal-works.ipynb", as_version=4).cells
    names = {"np": np, "ms": ms}
    exec(next(cell.source for cell in cells if "def check(" in cell.source), names)
    exec(compile("def old(*click): return ms.reveal(*click)", "first run", "exec"), names)
    exec(compile("def new(*click): pass\nverdict = check(old)", "second run", "exec"), names)
    assert "check(new)" in names["verdict"]
    exec(compile("def two(board, click): pass\nverdict = check(two)", "third run", "exec"), names)
    assert "takes 2 positional arguments" in str(names["verdict"])
