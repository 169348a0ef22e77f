import numpy as np
import pytest

import minesweep_np as ms

RULES = ["safe", "zero", "no_guess"]


@pytest.mark.parametrize("rule", RULES)
def test_games_that_look_alike_get_the_same_hint(rule, rng):
    hints = set()
    for mines in ms.random_mines((5, 5, 8), size=20, rng=rng):
        game = ms.Game.from_mines(mines, rule=rule)
        game.flag(0, 0), game.flag(3, 3)
        hints.add((ms.hint(game).risk, str(ms.hint(game))))
    assert [risk for risk, _ in hints] == [pytest.approx(8 / 25)]


@pytest.mark.parametrize("rule", RULES)
def test_a_game_that_lays_its_own_mines_gets_a_safe_first_hint(rule):
    game = ms.Game((6, 4, 3), rule=rule, rng=1)
    game.flag(0, 0)
    cell, risk, *_ = ms.hint(game)
    assert (risk, game.reveal(*cell) > 0, ms.review(game)) == (0, True, [])
    assert ms.hint(game) == ms.hint(game.view, 3)


def test_with_no_rule_the_first_hint_is_a_guess():
    assert ms.hint(ms.Game((1, 4, 1), rule="none")).risk == 0.25


@pytest.mark.parametrize("flagged", range(5))
def test_a_first_hint_leaves_room_for_the_mines(flagged):
    game, corners = ms.Game((3, 3, 5), rule="zero"), [(0, 0), (0, 2), (2, 0), (2, 2)]
    for corner in corners[:flagged]:
        game.flag(*corner)
    advice = ms.hint(game)
    assert advice.cell == corners[flagged % 4]
    assert ("flag off" in str(advice)) == (flagged == 4)
    assert np.all(game.board == ms.HIDDEN)
