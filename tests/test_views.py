"""No question about a board gives its mines away."""

import json

import numpy as np
import pandas as pd
import pytest

import minesweep_np as ms
from tests.helpers import assert_same, drawn

BOARD, VIEW = drawn(".1*..*"), drawn(".1....")


@pytest.mark.parametrize("ask", [ms.mine_probabilities, ms.deduce, ms.best_click, ms.explain])
def test_a_board_is_answered_as_its_view(ask):
    np.testing.assert_equal(ask(BOARD, 2), ask(VIEW, 2))
    np.testing.assert_equal(ask(BOARD == ms.MINE, 2), ask(0 * VIEW, 2))
    assert ms.MINE in BOARD


def test_a_stack_is_judged_board_by_board():
    stack = [BOARD, drawn(".1K..."), drawn(".1!..*"), drawn(".1*..K")]
    assert ms.mine_probabilities(stack, 2)[:, 0, 2].tolist() == [0.5, 1, 1, 0.5]


@pytest.mark.parametrize("ask", [ms.deduce, ms.explain, ms.hint])
@pytest.mark.parametrize("total", [None, 1, 3])
@pytest.mark.parametrize("board", [BOARD, drawn(".1*.1*")])
def test_a_board_is_refused_without_its_own_total(ask, total, board):
    with pytest.raises(ms.BoardError, match=f"number 2, but total is {total}.*as_view.*KNOWN"):
        ask(board, total)


def test_the_refusal_names_its_board():
    with pytest.raises(ms.BoardError, match="board 1 of view"):
        ms.deduce([VIEW, BOARD])
    with pytest.raises(ms.BoardError, match="board 1 of view"):
        ms.deduce([BOARD, BOARD], [2, 3])


def test_a_lost_games_mines_are_known_whatever_the_total():
    lost = drawn("*1.!..")
    assert ms.mine_probabilities(lost, 2).tolist() == [[1, 0, 0, 1, 0, 0]]
    assert ms.deduce(lost).safe[0, 2]
    assert str(ms.hint(lost, 2)) == "The game is lost, so there is nothing to click."


def test_known_mines_stay_known_when_they_are_all_the_mines():
    position = ms.parse_position("3x1x1\nI1H")
    assert_same(position.view, drawn("K1."))
    assert ms.hint(*position).cell == (0, 2)
    assert_same(ms.parse_position(ms.to_text(position.view)).view, position.view)
    assert_same(ms.parse_position("@1?", symbols={"@": ms.MINE, "?": 0}).view, position.view)


@pytest.mark.parametrize("suffix", [".mine", ".txt", ".csv", ".json"])
@pytest.mark.parametrize("picture", ["K1.F _1..", "_ _", "1", ".", "K1"])
def test_a_position_is_saved_in_its_suffixs_format(suffix, picture, tmp_path):
    ms.save_position(path := tmp_path / f"p{suffix}", view := drawn(picture), 1)
    np.testing.assert_equal(ms.load_position(path), (view, 1))
    if suffix == ".json":
        assert json.loads(path.read_text())["total"] == 1
    if suffix == ".csv":
        assert path.read_text().count(",") == view.size - len(view)


def test_a_suffix_that_holds_no_position_is_refused(tmp_path):
    with pytest.raises(ms.FormatError, match="cannot hold a position"):
        ms.save_position(tmp_path / "p.npy", VIEW, 2)


def test_pictures_tell_a_board_as_the_solver_does():
    shaded = ms.show(BOARD, win_chances=ms.win_chances(BOARD, 2))
    as_seen = ms.show(VIEW, win_chances=ms.win_chances(VIEW, 2))
    assert str(shaded).splitlines() == [".1*..*", str(as_seen).splitlines()[1]]
    assert len({ms.show(drawn(cell))._repr_svg_() for cell in "K*.F!"}) == 5


def test_a_board_is_not_saved_as_a_position(tmp_path):
    with pytest.raises(ms.FormatError, match="as_view"):
        ms.save_position(tmp_path / "a.mine", BOARD, 2)
    assert not list(tmp_path.iterdir())


def test_as_view_hides_a_boards_mines_in_a_copy_and_keeps_a_view():
    views = [drawn(picture) for picture in (".1....", "F1....", ".1!..*", ".1K.1.")]
    assert_same(ms.as_view(np.int16([BOARD, *views])), np.int16([VIEW, *views]))
    assert_same(ms.as_view(drawn("*1.2.")), drawn(".1.2."))  # whatever its numbers
    assert not np.shares_memory(ms.as_view(VIEW), VIEW)
    assert_same(ms.as_view([[True, False]]), drawn(".."))


@pytest.mark.parametrize(
    ("cells", "symbols"),
    [
        ([[0, 1, -1]], {-1: ms.HIDDEN, 0: ms.BLANK}),
        (np.uint8([[0, 1, 8]]), {8: ms.HIDDEN, 0: ms.BLANK, -1: ms.FLAG}),
        ([[0, 1, np.nan]], {np.nan: ms.HIDDEN, 0: ms.BLANK}),
        ([[0, 1, None]], {None: ms.HIDDEN, 0: ms.BLANK}),
        ([[0, 1, "?"]], {"?": ms.HIDDEN}),
        ([[0, 1, 9]], {9: ms.MINE, 0: ms.BLANK}),
    ],
)
def test_other_encodings_are_said(cells, symbols):
    assert_same(ms.as_view(cells, symbols=symbols), drawn("_1."))


def test_what_symbols_leaves_out_or_gets_wrong_is_refused():
    with pytest.raises(ms.BoardError, match=r"0 at \(0, 0\).*symbols"):
        ms.as_view([[0, 1, -1]], symbols={-1: ms.HIDDEN})
    with pytest.raises(ValueError, match=r"symbols\[0\] is 9"):
        ms.as_view([[0]], symbols={0: 9})
    with pytest.raises(TypeError, match="symbols must be a dict"):
        ms.as_view([[0]], symbols="?")


def test_a_data_frame_of_text_has_counts_too():
    frame = pd.DataFrame([["1", "?"], ["0", 2]])
    assert ms.as_view(frame, symbols={"?": ms.HIDDEN}).tolist() == [[1, 0], [-2, 2]]
