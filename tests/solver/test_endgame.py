from functools import cache

import numpy as np

import minesweep_np as ms
from minesweep_np.solver import endgame, listing, reference
from tests.helpers import drawn, solved
from tests.solver.positions import knowledge_of, stuck


def test_the_endgame_search_wins_as_many_layouts_as_any_play():
    def most_wins(layouts, clicked):
        """Try every click, with no pruning."""

        @cache
        def wins(alive, clicked):
            if len(alive) == 1:
                return 1
            return max(after(alive, clicked, cell) for cell in cells - clicked)

        def after(alive, clicked, cell):
            parts = [tuple(i for i in alive if shown[i][cell] == n) for n in (-2, *range(1, 9))]
            return sum(wins(part, clicked | {cell}) for part in parts if part)

        shown, cells = solved(layouts).reshape(len(layouts), -1).tolist(), set(range(12))
        return wins(tuple(range(len(layouts))), clicked)

    for picture, total in ("1... .... ....", 2), ("2... .... ....", 3), ("1.1. .... 1...", 3):
        view = drawn(picture)
        layouts = reference.layouts(view, total)
        games = ms.GameBatch.from_mines(np.where(layouts, ms.MINE, view))
        while (games.status == ms.Status.PLAYING).any():
            games.reveal(*ms.best_click(games.view, total, strategy="strongest"))
        clicked = frozenset(np.flatnonzero(view).tolist())
        assert (games.status == ms.Status.WON).sum() == most_wins(layouts, clicked)


def test_a_search_that_runs_out_still_guesses(monkeypatch):
    monkeypatch.setattr(endgame, "GUESS_WORK", 0)
    views = stuck((6, 6, 9), 40, seed=0)
    assert (views[np.arange(len(views)), *ms.best_click(views, 9, strategy="strongest")] == 0).all()


def test_a_search_is_given_up_on_too_many_partial_layouts(monkeypatch):
    assert (
        endgame.best_cell(knowledge_of(np.zeros((1, 70), np.int8)), 1, np.zeros(70, bool))
        is not None
    )
    monkeypatch.setattr(listing, "MOST_PARTIAL_LAYOUTS", 10)
    assert (
        endgame.best_cell(knowledge_of(np.zeros((1, 70), np.int8)), 1, np.zeros(70, bool)) is None
    )


def test_a_search_is_given_up_on_too_many_entries_over_all_its_cells(monkeypatch):
    monkeypatch.setattr(listing, "MOST_ENTRIES", 1000)  # no one cell has over 70
    assert (
        endgame.best_cell(knowledge_of(np.zeros((1, 70), np.int8)), 1, np.zeros(70, bool)) is None
    )
