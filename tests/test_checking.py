from functools import partial

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.puzzles import check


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

    for solution in Solution().reveal, Solution(), partial(Solution.reveal, None):
        assert check(solution).endswith("agrees on all 500 boards.")
    assert "missing 1 required positional argument" in str(check(Solution.reveal))
    with pytest.raises(TypeError, match="must be a function"):
        check([[0]])
