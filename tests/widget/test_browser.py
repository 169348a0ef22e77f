"""The widget in a real JupyterLab, on loopback, in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = "chromium", "chromium-browser", "google-chrome"
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
PATIENCE = 90  # seconds

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("REQUIRE_BROWSER"),
    reason="no Chromium on PATH; install it, or set CHROMIUM to its path",
)

CELLS = [
    "import minesweep_np as ms\n"
    "game = ms.Game.from_mines(ms.parse(\"['....*..', '.......', '*.....*']\"))\n"
    "ms.play(game)",
    "print(game.status.name, game.mines_left, *ms.to_text(game.view).split())",
    "game.reveal(2, 6)",
]


@contextmanager
def jupyter_lab(folder):
    """Serve `folder`, with settings of its own; yield the address and the token."""
    private, token = folder / ".jupyter", secrets.token_hex(16)
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0"),
        *("--allow-root", "--expose-app-in-browser", f"--ServerApp.root_dir={folder}"),
        # Nothing may be fetched from the network.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | dict.fromkeys(places, str(private)) | {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, env=environment) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not any(private.glob("jpserver-*-open.html")):  # written after the .json
                assert server.poll() is None, "JupyterLab stopped"
                assert time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.1)
            yield json.loads(next(private.glob("jpserver-*.json")).read_text())["url"], token
        finally:
            server.terminate()


@contextmanager
def open_notebook(path):
    """Yield a page on the notebook, once its kernel is ready."""
    assert CHROMIUM, "REQUIRE_BROWSER is set, but there is no Chromium on PATH"
    with jupyter_lab(path.parent) as (address, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}lab/tree/{path.name}?token={token}")
        page.wait_for_function(
            """() => {
                const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
                const kernel = context?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }"""
        )
        yield page
        browser.close()


def run_cell(page, index):
    page.evaluate(
        """index => {
            jupyterapp.shell.currentWidget.content.activeCellIndex = index;
            return jupyterapp.commands.execute("notebook:run-cell");
        }""",
        index,
    )
    return page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea-output")


def test_a_game_is_played_by_mouse_keyboard_and_python(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "game.ipynb")

    with open_notebook(tmp_path / "game.ipynb") as page:

        def cell(row, col):
            return page.locator(f'.minesweep-cell[data-row="{row}"][data-col="{col}"]')

        def both_show(picture, status, mines_left):
            for row, symbols in enumerate(picture.split()):
                for col, symbol in enumerate(symbols):
                    expect(cell(row, col)).to_have_attribute("data-symbol", symbol)
            expect(page.locator(".minesweep-counter")).to_have_text(f"Mines: {mines_left}")
            expect(run_cell(page, 1)).to_have_text(f"{status} {mines_left} {picture}")

        run_cell(page, 0)
        cell(0, 0).click()
        both_show("___1... 11_112. .1___1.", "PLAYING", 3)

        cell(0, 4).click(button="right")
        expect(page.locator(".lm-Menu")).to_have_count(0)
        cell(1, 4).click()  # a chord
        both_show("___1F1. 11_112. .1___1.", "PLAYING", 2)

        run_cell(page, 2)
        both_show("___1F1. 11_112. *1___1!", "LOST", 2)
        expect(page.locator(".minesweep-footer")).to_have_text("You hit a mine.")
        page.get_by_role("button", name="Undo", exact=True).click()
        both_show("___1F1. 11_112. .1___1.", "PLAYING", 2)

        cell(2, 5).click()
        for key in "ArrowRight", "f", "ArrowUp", "Enter", "u", "Space", "ArrowUp", "Enter":
            page.keyboard.press(key)
        both_show("___1F1_ 11_1121 .1___1F", "WON", 1)

        page.get_by_role("button", name="New game").click()
        both_show("....... ....... .......", "PLAYING", 3)
