"""No question about a board gives its mines away."""

import numpy as np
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
    stack = [BOARD, BOARD, drawn(".1!..*")]
    assert ms.mine_probabilities(stack, [2, 3, 2])[:, 0, 2].tolist() == [0.5, 1, 1]


@pytest.mark.parametrize("ask", [ms.deduce, ms.explain])
def test_with_no_total_what_could_be_a_board_is_refused(ask):
    with pytest.raises(ms.BoardError, match=r"total.*as_view"):
        ask(BOARD)
    assert ask(drawn(".1*.1."))
    assert ask(drawn(".1!..*"))


def test_the_refusal_names_its_board():
    with pytest.raises(ms.BoardError, match="board 1 of view"):
        ms.deduce([VIEW, BOARD])


def test_a_board_is_not_saved_as_a_position(tmp_path):
    with pytest.raises(ms.FormatError, match="as_view"):
        ms.save_position(tmp_path / "a.mine", BOARD, 2)
    assert not list(tmp_path.iterdir())


def test_as_view_hides_a_boards_mines_in_a_copy_and_keeps_a_view():
    views = [drawn(picture) for picture in (".1....", "F1....", ".1!..*", ".1*.1.", "_*....")]
    assert_same(ms.as_view(np.int16([BOARD, *views])), np.int16([VIEW, *views]))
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
