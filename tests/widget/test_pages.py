import numpy as np

import minesweep_np as ms
from minesweep_np.widget.pages import pages_of
from tests.helpers import drawn


def test_a_hint_has_a_page_for_each_step_and_keeps_the_earlier_marks():
    game = ms.Game.from_mines(drawn("1*1.*."))
    (first, second), _ = pages_of(game)
    assert first.cell == second.cell == ms.hint(game.view, 2).cell == (0, 3)
    assert first.text.startswith("Click (0, 3). Step 1 of 2: The 1 at (0, 0)")
    assert [*first.marks["mine"]] == second.marks["was mine"] == [(0, 1)]
    game.flag(0, 1), game.flag(0, 3)
    (only,), _ = pages_of(game)
    assert "Your flag at (0, 3) is wrong." in only.text


def test_many_plain_steps_before_a_count_are_one_page():
    (first, last), _ = pages_of(ms.Game.from_mines(drawn("1*1_1*1_1*1_1*1_1*..")))
    assert "Step 1 of 2" in first.text
    assert len(first.marks["mine"]) == len(last.marks["was mine"]) == 5
    assert "No mine is left" in last.text


def test_a_chain_has_a_page_for_each_link():
    pages, _ = pages_of(ms.Game.from_mines(drawn(".12*1 ..*.1")))
    assert [page.text.split(": ")[1][:8] for page in pages] == [
        "Suppose ",
        *["Then the"] * 2,
        "But then",
    ]
    assert [len(page.marks["if safe"]) for page in pages] == [0, 2, 2, 2]
    assert [[*page.marks["broken"]] for page in pages] == [[], [], [], [(0, 4)]]


def test_an_unproved_flag_is_mentioned_at_the_first_step_that_passes_over_it():
    game = ms.Game.from_mines(drawn(".12*1 ..*.1"))
    views = 0
    for flag in np.argwhere(game.view == ms.HIDDEN).tolist():
        game.flag(*flag)
        pages, _ = pages_of(game)
        told = [page for page in pages if "is not proved" in page.text]
        numbers = [[*page.marks["number"], *page.marks.get("second", ())] for page in pages]
        beside = [any(np.abs(np.subtract(n, flag)).max() <= 1 for n in ns) for ns in numbers]
        if told:
            assert told == [pages[beside.index(True)]]
            views += told[0] is not pages[-1]
        game.undo()
    assert views
