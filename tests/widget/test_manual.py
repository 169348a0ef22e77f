"""The manual's cells that need a widget, which doctest leaves out."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "jupyter.md"


def test_the_cells_that_play_and_keep_a_game_run_as_they_stand(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = re.findall(r"(?ms)^```python\n(?!>>>)(.*?)^```", PAGE.read_text("utf-8"))
    play, start, save, reopen = cells
    exec(play, {})
    exec(start + save, {})
    exec(reopen, {})
    assert (tmp_path / "game.json").exists()
