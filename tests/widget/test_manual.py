"""The manual's cells that need a widget, which doctest leaves out."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "jupyter.md"


def cells():
    return re.findall(r"(?ms)^```python\n(?!>>>)(.*?)^```", PAGE.read_text("utf-8"))


def run(cell):
    exec(cell, names := {})
    return names


def test_a_kept_game_survives_run_all_and_is_saved_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, keep = cells()
    run(keep)["game"].reveal(8, 15)
    saved = (tmp_path / "game.json").read_text()
    for cell in cells() * 2:
        game = run(cell).get("game")
    assert (tmp_path / "game.json").read_text() == saved
    assert game.undo()
    game.flag(0, 0), game.reveal(8, 15)
    assert [move.action for move in run(keep)["game"].history] == ["flag", "reveal"]
