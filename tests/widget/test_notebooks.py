from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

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
