"""The widget in a real JupyterLab, on loopback, in headless Chromium."""

import base64
import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = "chromium", "chromium-browser", "google-chrome"
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
PATIENCE = 90  # seconds
VIEWPORT = {"width": 1300, "height": 1000}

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
    "import minesweep_np as ms\nms.play(ms.Game('expert', rule='no_guess', rng=1))",
    "# Some code above the game.\n" * 7
    + "import minesweep_np as ms\nms.play(ms.Game('expert', rule='no_guess', rng=11))",
    "import minesweep_np as ms\nms.play(ms.Game.from_mines(ms.parse(\"['.12*1', '..*.1']\")))",
    "for move in range(3001):\n    game.flag(2, move // 3000)\nprint('done')",
    "import time\nfor move in range(31):\n    game.flag(2, move // 30)\ntime.sleep(1000)",
    "replay = ms.Game.from_mines([[0, 0, -1, 0]])\nreplay.reveal(0, 2)\nms.play(replay)",
    "replay = ms.Game.from_mines(ms.parse('..*.*..*'), rule='safe')\n"
    "for col in 0, 3, 6, 2:\n    replay.reveal(0, col)\nms.play(replay)",
    "chorded = ms.Game.from_mines(ms.parse('...*\\n....\\n*...'), rule='safe')\n"
    "chorded.reveal(1, 1), chorded.flag(0, 0), chorded.chord(1, 1)\nms.play(chorded)",
    "wide = ms.Game.from_mines(ms.parse('*1' + '.' * 96 + '*.'))\n"
    "wide.flag(0, 99), wide.flag(0, 3)\nms.play(wide)",
    "ms.play(ms.Game.from_mines(ms.parse('.' * 97 + '.*1')))",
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
        page = browser.new_page(viewport=VIEWPORT)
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
    return page.locator(".jp-CodeCell").nth(index).locator(".jp-OutputArea-output").first


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "game.ipynb"
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)
    with open_notebook(path) as page:
        yield page, path


class Player:
    """A new game in the notebook's first cell."""

    def __init__(self, page, path):
        self.page, self.path, self.press = page, path, page.keyboard.press
        self.game = run_cell(page, 0)
        self.message = self.game.locator(".minesweep-message")
        self.sees("....... ....... .......")

    def cell(self, row, col):
        return self.game.locator(f'[data-row="{row}"][data-col="{col}"]')

    def button(self, name):
        return self.game.get_by_role("button", name=name, exact=True)

    def sees(self, picture):
        for row, symbols in enumerate(picture.split()):
            for col, symbol in enumerate(symbols):
                expect(self.cell(row, col)).to_have_attribute("data-symbol", symbol)

    def both_show(self, picture, status, mines_left):
        self.sees(picture)
        expect(self.game.locator(".minesweep-counter")).to_have_text(f"Mines: {mines_left}")
        expect(run_cell(self.page, 1)).to_have_text(f"{status} {mines_left} {picture}")


@pytest.fixture
def player(lab):
    return Player(*lab)


def test_a_game_is_played_by_mouse_keyboard_and_python(player):
    player.cell(0, 0).click()
    player.both_show("___1... 11_112. .1___1.", "PLAYING", 3)

    player.cell(0, 4).click(button="right")
    expect(player.page.locator(".lm-Menu")).to_have_count(0)
    player.cell(1, 4).click()  # a chord
    player.both_show("___1F1. 11_112. .1___1.", "PLAYING", 2)

    run_cell(player.page, 2)
    player.both_show("___1F1. 11_112. *1___1!", "LOST", 2)
    expect(player.message).to_contain_text("You hit a mine.")
    player.button("Undo").click()
    player.both_show("___1F1. 11_112. .1___1.", "PLAYING", 2)

    player.cell(2, 5).click()
    for key in "ArrowRight", "f", "ArrowUp", "Enter", "u", "Space", "ArrowUp", "Enter":
        player.press(key)
    player.sees("___1F1_ 11_1121 *1___1F")
    expect(player.game.locator(".minesweep-counter")).to_have_text("Mines: 1")
    expect(run_cell(player.page, 1)).to_contain_text("WON 1")

    player.button("New game").click()
    player.both_show("....... ....... .......", "PLAYING", 3)


def test_a_hint_is_outlined_and_enter_takes_it(player):
    player.cell(0, 0).click()
    player.button("Hint").click()
    expect(player.message).to_contain_text("Click (0, 5). Step 1 of 2")
    expect(player.game.locator("[data-marks=number]")).to_have_count(1)
    player.press("ArrowDown")
    player.press("h")
    expect(player.message).to_contain_text("Step 2 of 2")
    expect(player.cell(0, 5)).to_be_focused()
    expect(player.cell(0, 4)).to_have_attribute("data-marks", "was mine")
    expect(player.message.locator("span", has_text="(0, 4)")).to_have_css("white-space", "nowrap")
    player.press("b")
    expect(player.message).to_contain_text("Step 1 of 2")
    player.button("Next").click()
    expect(player.message).to_contain_text("Step 2 of 2")
    expect(player.cell(0, 5)).to_have_css("outline-width", "3px")
    player.press("Enter")
    player.press("o")
    expect(player.cell(0, 5)).to_have_attribute("data-symbol", "1")
    expect(player.cell(0, 4)).to_have_attribute("data-symbol", "100%")
    expect(player.message).to_contain_text("chance that the cell is a mine")


def test_the_same_hint_brings_the_cursor_back(player):
    player.cell(0, 0).click()
    player.cell(0, 4).click(button="right")
    player.press("h")
    expect(player.cell(0, 5)).to_be_focused()
    player.press("ArrowDown")
    player.press("h")
    expect(player.cell(0, 5)).to_be_focused()


@pytest.mark.parametrize("key", ["Escape", "ArrowDown", "o"])
def test_a_new_game_can_be_declined(player, key):
    player.cell(1, 4).click()
    player.sees("....... ....1..")
    player.press("n")
    expect(player.message).to_contain_text("Give up")
    player.press(key)
    expect(player.message).not_to_contain_text("Give up")
    player.press("n")
    expect(player.message).to_contain_text("Give up")


@pytest.mark.parametrize("name", ["Hint", "Odds"])
def test_enter_twice_on_a_button_clicks_no_cell(player, name):
    player.cell(0, 0).click()
    player.sees("___1...")
    player.cell(2, 0).focus()
    player.button(name).focus()
    player.press("Enter")
    expect(player.message).not_to_be_empty()
    player.press("Enter")
    expect(player.button(name)).to_be_focused()
    player.both_show("___1... 11_112. .1___1.", "PLAYING", 3)


def test_stray_letters_do_not_edit_the_notebook(player):
    player.cell(1, 4).click()
    for key in "m", "d", "d", "1", "Shift+M", "b", "ArrowUp", "f":
        player.press(key)
    player.sees("....F..")
    expect(player.page.locator(".jp-CodeCell")).to_have_count(len(CELLS))


def test_shift_and_an_arrow_select_no_notebook_cell(player):
    player.cell(1, 4).click()
    player.press("Shift+ArrowDown")
    expect(player.cell(2, 4)).to_be_focused()
    expect(player.page.locator(".jp-mod-multiSelected")).to_have_count(0)


@pytest.mark.parametrize("part", ["counter", "help", "row-number"])
def test_a_click_beside_the_cells_keeps_the_keys(player, part):
    player.game.locator(f".minesweep-{part}").last.click()
    for key in "b", "a", "f":
        player.press(key)
    player.sees("F......")
    expect(player.page.locator(".jp-CodeCell")).to_have_count(len(CELLS))


def test_home_end_and_the_page_keys_move_the_cursor_and_keep_it_in_sight(lab):
    page, _ = lab
    page.set_viewport_size({"width": 800, "height": 480})
    game = run_cell(page, 3)
    game.locator('[data-row="0"][data-col="0"]').focus()
    for key, row, col in ("End", 0, 29), ("PageDown", 8, 29), ("Home", 8, 0), ("PageUp", 0, 0):
        page.keyboard.press(key)
        expect(cell := game.locator(f'[data-row="{row}"][data-col="{col}"]')).to_be_focused()
        expect(cell).to_be_in_viewport(ratio=0.95)
    page.set_viewport_size(VIEWPORT)


def test_the_question_goes_when_the_game_or_the_focus_moves_on(player):
    player.cell(1, 4).click()
    player.sees("....... ....1..")
    player.press("n")
    expect(player.message).to_contain_text("Give up")
    player.page.evaluate(
        "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({code: 'game.reveal(2, 6)'}).done"
    )
    expect(player.message).to_contain_text("You hit a mine")
    player.press("u")
    expect(player.message).to_have_text(undone := "The click on (2, 6) is taken back.")
    player.press("n")
    expect(player.message).to_contain_text("Give up")
    player.page.locator(".jp-CodeCell .cm-content").nth(1).click()
    expect(player.message).to_have_text(undone)


def test_inside_a_shadow_dom_enter_takes_the_hint(player):
    player.cell(0, 0).click()
    player.sees("___1...")
    player.game.locator(".minesweep-game").evaluate(
        """game => {
            const host = game.parentNode.appendChild(document.createElement("div"));
            const styles = [...document.querySelectorAll("style")].filter((style) =>
                style.textContent.includes(".minesweep-cell"));
            host.attachShadow({mode: "open"}).append(...styles.map((s) => s.cloneNode(true)), game);
        }"""
    )
    player.cell(2, 0).focus()
    player.press("h")
    expect(player.message).to_contain_text("Click (0, 5)")
    player.press("Enter")
    expect(player.cell(0, 5)).to_have_attribute("data-symbol", "1")


def test_a_finished_game_is_reviewed_by_mouse_and_keyboard(player):
    player.cell(0, 0).click()
    player.cell(0, 4).click()
    expect(player.message).to_contain_text("Press R or Review")
    player.button("Review").click()
    expect(player.message).to_contain_text("Guess 2 of 2: The click on (0, 4) was a blunder")
    expect(player.cell(0, 4)).to_have_attribute("data-marks", "clicked")
    player.button("Back").click()
    expect(player.message).to_contain_text("You survived.")
    expect(player.cell(1, 1)).to_have_attribute("data-symbol", "14%")
    player.press("r"), player.press("r")
    expect(player.message).to_contain_text("Why (0, 4) was a mine.")
    for leave in partial(player.press, "Escape"), player.button("Close").click:
        leave()
        expect(player.message).to_contain_text("You hit a mine.")
        player.sees("___1!..")
        player.press("r")
        expect(player.message).to_contain_text("Guess 2 of 2")


def test_undo_and_redo_step_through_a_game_and_mark_the_move(player):
    player.cell(0, 0).click()
    player.cell(0, 4).click()
    player.sees("___1!..")
    player.press("u"), player.press("u")
    player.sees(".......")
    expect(player.cell(0, 0)).to_have_attribute("data-marks", "undone")
    player.button("Redo").click()
    player.sees("___1...")
    player.press("y")
    expect(player.message).to_contain_text("(0, 4) is made again. You hit a mine.")
    expect(player.cell(0, 4)).to_have_attribute("data-marks", "redone")
    player.press("u")
    expect(player.button("Redo")).to_have_attribute("aria-disabled", "false")
    player.cell(2, 0).click(button="right")
    expect(player.button("Redo")).to_have_attribute("aria-disabled", "true")


def test_a_review_counts_the_flags_of_the_position_that_it_draws(player):
    counter = player.game.locator(".minesweep-counter")
    player.cell(0, 0).click()
    player.cell(2, 0).click(button="right")
    player.cell(0, 4).click()
    player.press("r")
    expect(player.message).to_contain_text("Guess 2 of 2")
    expect(counter).to_have_text("Mines: 2")
    player.press("u"), player.press("b")
    expect(player.message).to_contain_text("Guess 1 of 2")
    expect(counter).to_have_text("Mines: 3")


def test_a_replay_is_not_wiped_without_a_question(player):
    game = run_cell(player.page, 8)
    game.get_by_role("button", name="New game").click()
    expect(game.locator(".minesweep-message")).to_contain_text("Wipe this game's moves?")
    expect(game.locator('[data-symbol="!"]')).to_have_count(1)


def part(game, name):
    return game.locator(f".minesweep-{name}")


def test_keys_are_offered_only_while_they_would_reach_the_board(player):
    game = run_cell(player.page, 8)
    for _ in range(2):
        expect(part(game, "message")).to_contain_text("Press Review")
        expect(game.get_by_text("Arrows move")).to_be_hidden()
        game.get_by_text("first click here").click()
        expect(part(game, "message")).to_contain_text("Press R or Review")
        expect(game.get_by_text("Arrows move")).to_be_visible()
        player.page.locator(".jp-CodeCell .cm-content").nth(8).click()


def test_a_replay_can_be_explored_and_returned_to(player):
    game = run_cell(player.page, 9)
    progress, cell = part(game, "progress"), game.locator('[data-col="5"]')
    expect(progress).to_have_text("Move 4 of 4")
    expect(game.get_by_role("button", name="Odds")).to_have_attribute("aria-disabled", "true")
    game.get_by_role("button", name="Undo").click()
    player.press("u")
    cell.click(button="right")
    expect(progress).to_have_text("Move 2 of 4, and 1 of your own")
    game.get_by_role("button", name="Return").click()
    expect(cell).to_have_attribute("data-symbol", ".")
    player.press("y"), player.press("y"), player.press("r")
    expect(progress).to_have_text("Move 3 of 4")
    expect(part(game, "message")).to_contain_text("blunder")
    cell.click()
    expect(part(game, "message")).to_contain_text("You win!")
    player.press("g")
    expect(progress).to_have_text("Move 4 of 4")
    expect(part(game, "message")).to_contain_text("You hit a mine.")


IS_CUT = "message => message.scrollHeight > message.clientHeight + 1"


def test_a_long_message_says_that_there_is_more_and_unfolds(player):
    game = run_cell(player.page, 10)
    message, more = part(game, "message"), part(game, "more")
    expect(message).to_contain_text("You hit a mine.")
    expect(more).to_be_hidden()
    player.page.set_viewport_size({"width": 700, "height": 900})
    game.get_by_role("button", name="Review").click()
    expect(more).to_be_visible()
    assert message.evaluate(IS_CUT)
    more.click()
    assert not message.evaluate(IS_CUT)
    player.press("m")
    assert message.evaluate(IS_CUT)
    player.page.set_viewport_size(VIEWPORT)


def test_no_mark_lies_over_a_flags_percentage(player):
    game = run_cell(player.page, 10)
    game.get_by_role("button", name="Review").click()
    expect(flag := game.locator('[data-marks*="trusted"]')).to_have_count(1)
    digits, mark = flag.locator("text"), flag.locator("svg").nth(1).locator("path")
    baseline = float(digits.get_attribute("y"))
    assert mark.evaluate("path => path.getBBox().y") > baseline + 1


def test_a_board_that_scrolls_shows_an_undone_move_and_a_hints_numbers(player):
    game = run_cell(player.page, 11)
    for _ in range(2):
        game.get_by_role("button", name="Undo").click()
    game.scroll_into_view_if_needed()
    expect(game.locator('[data-col="99"][data-marks="undone"]')).to_be_in_viewport(ratio=0.95)
    game = run_cell(player.page, 12)
    game.get_by_role("button", name="Hint").click()
    game.scroll_into_view_if_needed()
    expect(game.locator('[data-marks="number"]')).to_be_in_viewport(ratio=0.95)


def test_the_page_catches_up_while_a_cell_sleeps(player):
    player.page.evaluate(
        """() => {
            jupyterapp.shell.currentWidget.content.activeCellIndex = 7;
            jupyterapp.commands.execute("notebook:run-cell");
        }"""
    )
    try:
        player.sees("....... ....... .F.....")
    finally:
        player.page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(player.page.locator(".jp-CodeCell").nth(7)).to_contain_text("KeyboardInterrupt")


def test_a_chain_is_shown_a_link_at_a_time(lab):
    game = run_cell(lab[0], 5)
    game.get_by_role("button", name="Hint").click()
    for words, marks in (
        ("Suppose", "supposed mine"),
        *[("Then the", "number")] * 2,
        ("But", "broken"),
    ):
        expect(game.locator(".minesweep-message")).to_contain_text(f"of 4: {words}")
        expect(game.locator(f'[data-marks="{marks}"]')).to_have_count(1)
        if words != "But":
            before = game.locator(".minesweep-message").inner_text()
            game.get_by_role("button", name="Next").click()
            expect(game.locator(".minesweep-message")).not_to_have_text(before)


@pytest.mark.parametrize("above", [190, -170])
def test_no_message_moves_the_board_or_the_buttons(lab, above):
    """With the board's bottom at the window's edge; and with the buttons out of sight."""
    page, _ = lab
    page.set_viewport_size({"width": 1280, "height": 800})
    game = run_cell(page, 4)
    message, cell = (
        game.locator(".minesweep-message"),
        game.locator('[data-row="8"][data-col="15"]'),
    )
    cell.click()
    expect(cell).to_have_attribute("data-symbol", "_")
    game.evaluate(
        """(game, above) => {
            const scroller = game.closest(".jp-WindowedPanel-outer");
            const [top, edge] = [game, scroller].map((part) => part.getBoundingClientRect().top);
            scroller.scrollTop += top - edge - above;
        }""",
        above,
    )
    parts = [cell, *game.get_by_role("button").all()]
    places = [part.bounding_box() for part in parts]
    for key, words in ("h", "Click ("), ("n", "Give up"), ("o", "Click ("):
        page.keyboard.press(key)
        expect(message).to_contain_text(words)
        expect(message).to_be_in_viewport(ratio=0.95)
        assert [part.bounding_box() for part in parts] == places
    page.set_viewport_size(VIEWPORT)


def test_a_long_loop_of_moves_ends_with_its_output_and_its_last_position(player):
    expect(run_cell(player.page, 6)).to_have_text("done")
    player.sees("....... ....... .F.....")


def test_a_low_window_shows_the_message_and_the_row_numbers(lab):
    page, _ = lab
    page.set_viewport_size({"width": 800, "height": 480})
    game = run_cell(page, 3)
    corner = game.locator('[data-row="0"][data-col="29"]')
    corner.click()
    expect(corner).to_have_attribute("data-symbol", "_")
    for key, text in ("h", "Click ("), ("n", "Give up"):
        page.keyboard.press(key)
        expect(game.locator(".minesweep-message")).to_contain_text(text)
        expect(game.locator(".minesweep-message")).to_be_in_viewport(ratio=0.95)
        expect(game.locator("[data-hint]")).to_be_in_viewport(ratio=0.95)
    expect(game.locator("[role=row]:has([data-hint]) .minesweep-row-number")).to_be_in_viewport()
    page.set_viewport_size(VIEWPORT)


def test_slips_of_the_hand_lose_nothing(player):
    player.cell(0, 4).click(button="right")
    player.cell(1, 4).dblclick(delay=100)
    player.cell(2, 0).hover()
    player.page.mouse.down()
    player.cell(2, 3).hover()
    player.page.mouse.up()
    player.press("f")
    player.press("n")
    expect(player.message).to_contain_text("Give up this game?")
    player.sees("....F.. ....1.. F......")
    player.press("n")
    player.sees("....... ....... .......")


def test_a_late_answer_to_an_earlier_move_leaves_the_question_open(player):
    player.cell(1, 4).click()
    player.sees("....... ....1..")
    player.press("ArrowUp")
    player.cell(0, 4).evaluate(
        """cell => {
            for (const key of "fn") {
                cell.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            }
        }"""
    )
    player.sees("....F.. ....1..")
    assert "Give up" in player.message.inner_text()


def test_jupyterlab_keeps_its_keys(player):
    player.cell(1, 0).click()
    player.press("ArrowDown")  # onto a mine
    saved = player.path.read_text()
    with player.page.expect_response(
        lambda response: response.request.method == "PUT" and "game.ipynb" in response.url
    ):
        player.press("Control+s")
    assert player.path.read_text() != saved
    expect(player.cell(2, 0)).to_be_focused()
    player.page.evaluate(
        "ran = []; jupyterapp.commands.commandExecuted.connect((_, {id}) => { ran.push(id); })"
    )
    player.press("Shift+Enter")
    player.page.wait_for_function("ran.includes('notebook:run-cell-and-select-next')")
    expect(run_cell(player.page, 1)).to_contain_text("PLAYING")


def test_a_narrow_page_scrolls_to_the_cursor(lab):
    page, _ = lab
    page.set_viewport_size({"width": 480, "height": 900})
    game = run_cell(page, 3)
    game.locator('[data-row="0"][data-col="0"]').focus()
    for _ in range(29):
        page.keyboard.press("ArrowRight")
    expect(game.locator('[data-row="0"][data-col="29"]')).to_be_in_viewport(ratio=1)
    page.set_viewport_size(VIEWPORT)


def saved_picture_shows(page, text):
    """Wait until the notebook, as it would be saved, has that still picture."""
    page.wait_for_function(
        """text => JSON.stringify(jupyterapp.shell.currentWidget.context.model.toJSON().cells[0])
            .includes(text)""",
        arg=text,
    )


def test_after_a_reload_the_saved_picture_still_follows_the_game(player):
    player.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    player.page.reload()
    player.cell(1, 4).click()
    saved_picture_shows(player.page, "....1..")


def test_after_a_reload_the_saved_picture_catches_up_with_no_further_move(player):
    player.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    player.cell(1, 4).click()
    saved_picture_shows(player.page, "....1..")
    assert "....1.." not in json.dumps(json.loads(player.path.read_text())["cells"][0])
    player.page.reload()
    player.sees("....... ....1..")
    saved_picture_shows(player.page, "....1..")


def test_after_a_restart_the_page_says_to_run_the_cell_again(player):
    player.cell(1, 4).click()
    player.sees("....... ....1..")
    player.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    player.cell(0, 0).click()
    expect(player.message).to_have_text("Waiting for Python…")
    expect(player.message).to_contain_text("run this cell again, which replaces this game")
    player.press("n")
    expect(player.message).to_contain_text("Give up")
    player.press("n")
    expect(player.message).to_contain_text("run this cell again")
    again = Player(player.page, player.path)
    expect(again.message).to_have_text("")
    again.cell(0, 0).click()
    again.sees("___1... 11_112. .1___1.")


def test_after_a_restart_and_a_reload_a_picture_is_left(player):
    page = player.page
    player.cell(1, 4).click()
    player.sees("....... ....1..")
    saved_picture_shows(page, "....1..")
    still = page.locator(".jp-CodeCell").first.get_by_text("run this cell again")
    expect(still).to_be_hidden()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    page.reload()
    expect(still).to_be_visible()
    picture = page.locator(".jp-CodeCell").first.get_by_alt_text("The board")
    expect(picture).to_be_visible()
    assert b">1</text></g>" in base64.b64decode(picture.get_attribute("src").partition(",")[2])
