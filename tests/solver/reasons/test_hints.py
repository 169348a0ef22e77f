import itertools
import pickle

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import reference
from tests.helpers import drawn
from tests.solver.positions import scattered
from tests.solver.reasons.test_explaining import follow


def fewest_numbers(view, mines=frozenset(), most=3):
    """Try every order of steps of one or two numbers; `most` + 1 if none so short frees a cell."""
    hidden = {*map(tuple, np.argwhere(view == ms.HIDDEN))}
    clues = []
    for row, col in np.argwhere(view != ms.HIDDEN):
        near = hidden & {*itertools.product(range(row - 1, row + 2), range(col - 1, col + 2))}
        clues += [(max(view[row, col], 0) - len(near & mines), near - mines)] * bool(near - mines)
    steps = [(1, cells, set()) for need, cells in clues if not need]
    steps += [(1, set(), cells) for need, cells in clues if need == len(cells)]
    for (more, one), (less, other) in itertools.permutations(clues, 2):
        if one & other and one != other and more - less == len(one - other):
            steps.append((2, other - one, one - other))
    counts = (
        cited if safe else cited + fewest_numbers(view, mines | found, most - cited)
        for cited, safe, found in steps
        if cited <= most
    )
    return min([*counts, most + 1])


def test_the_proof_is_sound_and_by_single_numbers_or_else_the_shortest(rng):
    lengths = set()
    for _ in range(900):
        mines, view = scattered(rng, (3, 6), 0.42, 0.6)
        if (view == ms.HIDDEN).sum() > 12 or not ms.deduce(view, mines.sum()).safe.any():
            continue
        cell, risk, reasons, _ = ms.hint(view, mines.sum())
        follow(view, mines.sum(), reasons)
        assert (cell in reasons[-1].safe, risk) == (True, 0)
        easy = itertools.takewhile(lambda step: step.logic == ms.Logic.ONE, ms.explain(view))
        if any(step.safe for step in easy):
            assert {step.logic for step in reasons} == {ms.Logic.ONE}
        elif (fewest := fewest_numbers(view)) <= 3:
            assert sum(len(step.numbers) for step in reasons) == fewest
        lengths.add(tuple(len(step.numbers) for step in reasons))
    assert lengths >= {(1,), (2,), (1, 1), (1, 2), (2, 1), (1, 1, 1)}


def test_among_equals_the_easier_logic_wins():
    view = drawn("........1 11....111")  # a pair on the left, and two single numbers on the right
    assert fewest_numbers(view[:, :3]) == 2
    assert [step.logic for step in ms.hint(view).reasons] == [ms.Logic.ONE] * 2


def test_a_proved_flag_costs_nothing_and_no_other_is_believed():
    assert [len(ms.hint(drawn(view)).reasons) for view in ("1.1.", "1F1.")] == [2, 1]
    assert ms.hint(drawn("F1.")) == (None, None, [], ())


def test_every_wrong_flag_is_named_and_an_unflagged_cell_is_preferred():
    found = ms.hint(drawn("F_.FF_"))
    assert (found.cell, found.wrong_flags) == ((0, 2), ((0, 0), (0, 4)))
    assert str(found).endswith("Your flags at (0, 0) and (0, 4) are wrong.")


def test_with_no_safe_cell_it_is_the_strongest_guess():
    found = ms.hint(drawn("F1F"), 1)
    assert found == (ms.best_click(drawn("F1F"), 1, strategy="strongest"), 0.5, [], ())
    assert str(found).endswith("its chance of a mine is 50%. Take your flag off it first.")
    assert str(pickle.loads(pickle.dumps(found))) == str(found)
    assert "needs the total" in str(ms.hint(drawn(".1.")))
    assert str(ms.hint(drawn("1."), 1)) == "There is nothing to click."


def test_a_guess_says_why_it_is_not_the_safest():
    game = ms.Game("intermediate", rule="zero", rng=105)
    game.reveal(3, 3)
    while game.reveal_cells(ms.deduce(game.view, 40).safe):
        pass
    assert "is safer, at 13%" in str(ms.hint(game.view, 40))
    assert "win more" not in str(ms.hint(game.view, 40))  # it has too many layouts to know
    assert str(ms.hint(drawn("1.. ..."), 2)).endswith("so it would show nothing new.")


def test_what_a_hint_says_of_a_safer_cell_is_true(rng):
    claims = set()
    for _ in range(1500):
        mines, view = scattered(rng, (3, 4), 0.3, 0.25)
        total, is_hidden = int(mines.sum()), view == ms.HIDDEN
        view[is_hidden & (rng.random(view.shape) < 0.3)] = ms.FLAG
        advice = ms.hint(view, total)
        if "safer" not in (text := str(advice)):
            continue
        risks = np.where(is_hidden, ms.mine_probabilities(view, total), 1)
        is_safest = np.isclose(risks, risks.min())
        wins = ms.win_chances(view, total)
        gain = round(wins[advice.cell] - wins[is_safest].max(), 9)
        layouts = reference.layouts(view, total).reshape(-1, 3, 4)
        safest = divmod(is_safest.argmax(), 4)
        numbers = set(ms.count_adjacent(layouts)[~layouts[:, *safest]][:, *safest])
        claim = "nothing new" if len(numbers) == 1 else "win more" if gain else "no more often"
        assert claim in text
        assert gain >= 0
        claims.add(claim)
    assert len(claims) == 3


def test_a_coin_flip_that_is_taken_before_a_safer_cell_is_said_to_be_unavoidable():
    game = ms.Game.from_mines(drawn("*.*....... 14*.....*. _2*...*..*"))
    assert "is safer, at 14%, but this coin flip cannot be avoided" in str(ms.hint(game))
    game.reveal(*ms.hint(game).cell)
    assert "would try the same: this coin flip cannot be avoided" in str(ms.review(game)[-1])


@pytest.mark.parametrize("rule", ["no_guess", "no_guess_hard"])
def test_hints_alone_win_a_board_that_needs_no_guess(rule):
    for seed in range(4):
        game = ms.Game((9, 9, 16), rule=rule, rng=seed)
        game.reveal(5, 6)
        while game.status is ms.Status.PLAYING:
            assert ms.hint(game.board, 16) == (found := ms.hint(game.view, 16))
            assert found.risk == 0
            assert game.reveal(*found.cell)


@pytest.mark.parametrize("view", ["F1.", ".1F", "F. 11", ".F 11", "F1 .1"])
def test_among_equal_guesses_one_with_no_flag_is_taken(view):
    assert drawn(view)[ms.hint(drawn(view), 1).cell] == ms.HIDDEN


def test_numbers_come_in_the_order_of_their_sentence():
    steps = [
        step
        for view in ("... 12.", "... 11.", ".... .13. ....")
        for step in ms.explain(drawn(view))
    ]
    steps += ms.explain(drawn("... 121"))
    pairs = [(str(step), *step.numbers) for step in steps if step.logic == ms.Logic.TWO]
    assert any("needs 1 more," in text for text, *_ in pairs)
    assert all(text.index(f"at {one}") < text.index(f"at {other}") for text, one, other in pairs)


def test_flags_that_a_proof_passes_over_are_named():
    assert str(ms.hint(drawn("_F"))).startswith("Take your flag off (0, 1), and click there.")
    assert str(ms.hint(drawn("F.. 11."), 1)).startswith(
        "Click (0, 2). Your flag at (0, 0) is not proved, so it is taken as hidden: "
        "the chance of a mine there is 50%."
    )


def test_an_endgames_guess_is_a_best_one_and_has_no_flag_if_a_best_one_has_none(rng):
    flagged_bests = 0
    for _ in range(400):
        mines, view = scattered(rng, (3, 4), 0.25, 0.4)
        total = int(mines.sum())
        if ms.deduce(view, total).safe.any() or not total < (view == ms.HIDDEN).sum() <= 10:
            continue
        wins = ms.win_chances(view, total)
        is_best = np.isclose(wins, np.nanmax(wins))
        view[(view == ms.HIDDEN) & (rng.random(view.shape) < 0.4)] = ms.FLAG
        cell = ms.hint(view, total).cell
        assert is_best[cell]
        assert view[cell] == ms.HIDDEN or (view[is_best] == ms.FLAG).all()
        flagged_bests += (view[is_best] == ms.FLAG).any()
    assert flagged_bests > 20
