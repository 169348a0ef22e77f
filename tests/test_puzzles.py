from functools import partial

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.puzzles import check, solution, solve, updateBoard


def test_reveal_updates_the_board_and_its_rows_with_plain_ints():
    board = [[0, 0, -1], [0, 0, 0], [0, 0, 0]]
    first_row = board[0]
    assert ms.revealMinesweeper(board, 2, 0) is board
    assert board == [[-2, 1, -1], [-2, 1, 1], [-2, -2, -2]]
    assert board[0] is first_row
    assert {type(cell) for row in board for cell in row} == {int}


@pytest.mark.parametrize(
    ("before", "click", "after"),
    [
        ("HHHM HHHH", (0, 0), "001M 001H"),
        ("001M 001H", (1, 3), "001M 0011"),
        ("001M 001H", (0, 3), "001X 001H"),
        ("XHH", (0, 2), "X10"),
    ],
)
def test_reveal_takes_the_puzzle_in_strings_too(before, click, after):
    board = [list(row) for row in before.split()]
    assert ms.revealMinesweeper(board, *click) is board
    assert board == [list(row) for row in after.split()]
    assert {type(cell) for row in board for cell in row} == {str}


def test_the_other_puzzles_letters_are_refused():
    with pytest.raises(ms.BoardError, match=r"'E' at .* expected M, H, 0, X"):
        ms.revealMinesweeper([["E", "M"]], 0, 0)


def test_rows_that_are_one_list_are_told_apart():
    board = [[0, 0]] * 2 + [[0, -1]]
    assert ms.revealMinesweeper(board, 0, 0) == [[-2, -2], [1, 1], [0, -1]]


def test_a_refused_click_leaves_the_board():
    board = [[-1, 0]]
    with pytest.raises(ms.MineError):
        ms.revealMinesweeper(board, 0, 0)
    assert board == [[-1, 0]]


def test_solution_returns_plain_ints():
    assert repr(solution([[True, False], [False, False]])) == "[[0, 1], [1, 1]]"


def test_solve_captures_in_place_and_returns_nothing():
    board = [list("XXX"), list("XOX"), list("XXO")]
    assert solve(board) is None
    assert repr(board[1:]) == "[['X', 'X', 'X'], ['X', 'X', 'O']]"


def test_empty_lists():
    assert (solution([]), solution([[]]), solve([]), solve([[]])) == ([], [[]], None, None)
    with pytest.raises(ms.ClickError):
        ms.revealMinesweeper([], 0, 0)


def test_rows_that_cannot_be_updated_are_refused():
    with pytest.raises(TypeError, match="list of lists"):
        solve(["XXX", "XOX", "XXX"])


@pytest.mark.parametrize(
    ("before", "click", "after"),
    [
        ("EEM EEE", [1, 0], "B1M B1E"),
        ("B1M B1E", (0, 2), "B1X B1E"),
        ("B1M B1E", [1, 2], "B1M B11"),
        ("EEX", [0, 0], "B1X"),
    ],
)
def test_the_puzzle_in_letters(before, click, after):
    board = [list(row) for row in before.split()]
    assert updateBoard(board, click) is board
    assert repr(board) == repr([list(row) for row in after.split()])


def test_the_puzzle_in_letters_refuses_others():
    with pytest.raises(ms.BoardError, match=r"'EE' at \(0, 1\)"):
        updateBoard([["E", "EE"]], [0, 0])
    with pytest.raises(ms.ClickError):
        updateBoard([["E"]], [0, -1])
    with pytest.raises(TypeError, match=r"\[row, col\]"):
        updateBoard([["E"]], [0])


@pytest.mark.parametrize("kind", [bool, float])
def test_lists_of_other_numbers_become_plain_ints(kind):
    board = [[kind(0)], [kind(-1)], [kind(0)]]
    assert repr(ms.revealMinesweeper(board, 0, 0)) == "[[1], [-1], [0]]"


@pytest.mark.parametrize("bad", [255, 9, 0.5, None, [0]])
def test_a_bad_cell_in_lists_is_refused(bad):
    board = [[0, 0, -1], [0, 0, bad]]
    with pytest.raises(ms.BoardError, match=r"\(1, 2\)|ragged"):
        ms.revealMinesweeper(board, 0, 0)
    assert board == [[0, 0, -1], [0, 0, bad]]


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        ("ms.reveal(board, row, col).tolist()", "agrees on all 500 boards"),
        ("ms.reveal(board, 0, 0).tolist() if board[0][0] == 0 else board", "differs on"),
        ("np.minimum(ms.reveal(board, row, col), 4)", "differs on"),
        ("1 / 0", "on line 1"),
        ("None", "returned None"),
        ("[np.zeros((9, 2)), *np.zeros((5, 9, 3))]", "not the board"),
        ("[[np.zeros(2)] * 8 + [0]] * 6", "wrote array"),
        ("[[9] * len(line) for line in board]", "wrote 9"),
        ("[['B'] * len(line) for line in board]", "wrote 'B'"),
    ],
)
def test_the_checker_gives_a_plain_verdict(solution, verdict):
    assert verdict in str(check(eval(f"lambda board, row, col: {solution}", {"np": np, "ms": ms})))


def test_any_callable_is_judged_by_what_it_does():
    class Solution:
        def reveal(self, board, row, col):
            return ms.revealMinesweeper(board, row, col)

        __call__ = reveal

    for solver in Solution().reveal, Solution(), partial(Solution.reveal, None):
        assert check(solver).endswith("agrees on all 500 boards.")
    assert "missing 1 required positional argument" in str(check(Solution.reveal))
    with pytest.raises(TypeError, match="must be a function"):
        check([[0]])


def test_with_arrays_a_solution_gets_an_array_that_it_may_change():
    def in_place(board, row, col):
        assert board[row, col] == ms.HIDDEN
        return ms.reveal(board, row, col, out=board)

    assert ms.puzzles.check(in_place, arrays=True) == "in_place agrees on all 500 boards."
    assert "TypeError" in str(ms.puzzles.check(in_place))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (np.transpose, "the shape (9, 6), not the board: 6 rows of 9"),
        (lambda board: board[1:], "the shape (5, 9)"),
        (lambda board: [*board[1:], [0]], "rows of different shapes"),
    ],
)
def test_a_result_of_the_wrong_shape_is_told_its_shape(spoil, words):
    assert words in ms.puzzles.check(lambda board, row, col: spoil(board))
