"""A picture carries its proof, in SVG and PNG alike."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import minesweep_np as ms
from minesweep_np.display import layout, raster, styles
from tests.helpers import drawn


def marked(picture):
    """Each mark's label, and its cells."""
    found = styles.in_use(picture._panels[0].marks)
    return {mark.label: sorted(cells) for mark, cells in found}


def pixels(picture, tmp_path):
    picture.save(tmp_path / "a.png")
    return np.array(Image.open(tmp_path / "a.png"))


def test_the_last_step_is_drawn_over_the_earlier_ones():
    view = drawn(".... 122. __1.")
    steps = ms.explain(view, cell=(0, 3))
    picture = ms.show(view, highlight=steps)
    assert marked(picture) == {
        "number used": [(2, 2)],
        "the second": [(1, 2)],
        "shared": [(1, 3), (2, 3)],
        "safe": [(0, 1), (0, 3)],
        "mine, from before": [(0, 2)],
    }
    assert str(picture).endswith(str(steps[-1]))
    assert all(f">{label}<" in picture._repr_svg_() for label in marked(picture))


def test_a_hint_marks_what_its_chain_supposes():
    view = drawn(".2.1 1..F")
    picture = ms.show(view, highlight=(hint := ms.hint(view)))
    assert marked(picture)["would be safe"] == [(0, 2), (1, 2)]
    assert marked(picture)["would be a mine"] == [(0, 0), (1, 1)]
    assert str(picture).endswith(str(hint))


def test_a_chain_draws_its_supposition_and_the_number_that_breaks():
    view = drawn(".12.1 ....1")
    found = marked(ms.show(view, highlight=ms.hint(view)))
    assert (found["supposed a mine"], found["the number that breaks"]) == ([(0, 0)], [(0, 4)])
    assert (found["number used"], "safe" in found) == ([(0, 1), (0, 2)], False)


def test_a_wrong_flag_has_one_mark():
    view = drawn("_F")
    assert marked(ms.show(view, highlight=ms.hint(view))) == {
        "number used": [(0, 0)],
        "wrong flag": [(0, 1)],
    }


def test_a_lost_chord_marks_its_number_its_flag_and_its_mine():
    game = ms.Game.from_mines(drawn("1. .*"))
    game.flag(0, 1), game.chord(0, 0)
    found = marked(ms.show(guess := ms.review(game)[0]))
    assert (found["clicked"], found["flag trusted"]) == ([(0, 0)], [(0, 1)])
    assert found["the mine that was hit"] == [(1, 1)]
    assert str(guess).startswith("The chord on (0, 0) trusted the flag at (0, 1), and opened")
    assert str(guess).endswith("You hit the mine at (1, 1).")


def test_the_checker_marks_its_click():
    for solution in [lambda board, row, col: board, lambda board, row, col: 1 / 0]:
        assert len(marked(ms.puzzles.check(solution))["clicked"]) == 1


def test_no_two_marks_of_a_picture_differ_in_colour_alone():
    shapes = {raster._stencil(mark, 24).tobytes() for mark in styles.MARKS.values()}
    assert len(shapes) == len(styles.MARKS)


def test_a_png_tells_safe_cells_from_mines(tmp_path):
    one, other = (
        pixels(ms.show(drawn(".1."), highlight=ms.Reason(ms.Logic.ONE, (), *cells)), tmp_path)
        for cells in ([((0, 0),), ()], [(), ((0, 0),)])
    )
    plain = pixels(ms.show(drawn(".1.")), tmp_path)
    assert ((one != plain).any(axis=2) != (other != plain).any(axis=2)).sum() > 50


def test_a_step_off_the_board_is_refused():
    with pytest.raises(ms.ClickError, match=r"\(0, 1\), which is off"):
        ms.show(drawn("."), highlight=ms.explain(drawn("1.")))


def test_a_guess_has_its_odds_and_both_cells():
    game = ms.Game.from_mines(drawn(".1*."))
    game.reveal(0, 2)
    picture = ms.show(*ms.review(game))
    assert marked(picture) == {"clicked": [(0, 2)], "the solver's choice": [(0, 3)]}
    assert "(0, 3) 0%, (0, 0) 50%" in str(picture)


def test_neither_kind_of_chance_passes_for_the_other(tmp_path):
    view = drawn(".1...")
    risks, wins = ms.mine_probabilities(view, 2), ms.win_chances(view, 2)
    odds, best = ms.show(view, probabilities=risks), ms.show(view, win_chances=wins)
    assert ">chance of a mine<" in odds._repr_svg_()
    assert ">chance of winning<" in best._repr_svg_()
    assert "likeliest to win: (0, 2) 50%" in str(best)
    assert len(pixels(odds, tmp_path)) > len(pixels(ms.show(view), tmp_path))  # by the key
    with pytest.raises(ms.BoardError, match="pass win_chances="):
        ms.show(view, probabilities=wins)
    with pytest.raises(ms.BoardError, match="pass probabilities="):
        ms.show(view, win_chances=risks)
    with pytest.raises(TypeError, match="not both"):
        ms.show(view, probabilities=risks, win_chances=wins)


@pytest.mark.parametrize("side", [20, 300, 2000])
def test_a_highlight_over_most_of_a_board_tints_its_own_side(side, tmp_path):
    most = np.ones((side, side), bool)
    most[: side // 4, : side // 4] = False
    red, _, blue = pixels(ms.show(0 * most, highlight=most), tmp_path).astype(int).T
    inside, hole = (len(red) * 5 // 8 + 6,) * 2, (len(red) // 6,) * 2
    assert red[inside] > blue[inside]
    assert red[hole] < blue[hole]
    assert side > 75 or "opacity" in ms.show(0 * most, highlight=most)._repr_svg_()


def test_a_coordinate_is_not_broken_across_lines():
    for width in range(30):
        svg = ms.show([[0]], caption="x" * width + " (10, 12)" * 12)._repr_svg_()
        assert not re.search(r"\(10,</text>", svg)


def test_a_nul_in_a_caption_is_spelled_out_in_a_png(tmp_path):
    ms.show([[0]], caption="a\0b").save(tmp_path / "a.png")
    assert Image.open(tmp_path / "a.png").text == {"Title": "a\\x00b"}


@pytest.mark.parametrize("count", [1, 101, 1000])
def test_every_lone_cell_of_a_highlight_shows_on_a_large_board(count, rng, tmp_path):
    board, mask = np.zeros((2000, 2000), np.int8), np.zeros((2000, 2000), bool)
    mask.flat[rng.choice(mask.size, count, replace=False)] = True
    plain, lit = (pixels(ms.show(board, highlight=m), tmp_path).astype(int) for m in (None, mask))
    assert np.count_nonzero(np.abs(lit - plain).sum(axis=2) > 128) >= 8 * count


def test_a_small_mask_is_tinted_and_its_hole_is_not(tmp_path):
    mask = np.zeros((9, 9), bool)
    mask[3:6, 3:6] = True
    mask[4, 4] = False
    picture = ms.show(0 * mask, highlight=mask)
    red, _, blue = pixels(picture, tmp_path).astype(int).transpose(2, 0, 1)
    x, y = np.add(layout.arrange(picture._panels).corners[0], 12)
    assert (red > blue)[y::24, x::24][:9, :9].tolist() == mask.tolist()
    assert "opacity" in picture._repr_svg_()


def test_the_checker_explains_its_tint_and_names_the_click_that_raised():
    picture = ms.puzzles.check(lambda board, row, col: board)
    stored = pickle.loads((Path(__file__).parents[1] / "samples/picture-2.pickle").read_bytes())
    assert all(">cells that differ<" in one._repr_svg_() for one in (picture, stored))
    raised = ms.puzzles.check(lambda board, row, col: 1 / 0)
    ((row, col),) = marked(raised)["clicked"]
    assert f"for a click at row {row}, column {col}" in str(raised)


def test_a_tick_or_a_star_has_its_cell_to_itself():
    view = drawn("1.1F")
    steps, odds = ms.explain(view), ms.mine_probabilities(view, 1)
    svg = ms.show(view, highlight=steps, probabilities=odds)._repr_svg_()
    assert svg.count(">100%<") == svg.count(">0%<") == 1  # in the key
    assert ">your flag<" in svg
