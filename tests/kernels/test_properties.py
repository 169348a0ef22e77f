import numpy as np
import pytest
from hypothesis import given

import minesweep_np as ms
from tests.helpers import assert_same, clicked_boards
from tests.kernels.packed.test_techniques import ONLY_PLANES


@pytest.fixture(scope="module", params=["ndimage", "packed", "planes"])
def method(request):
    """Small boards never reach the bit planes by themselves, so "planes" closes the shortcuts."""
    if request.param != "planes":
        yield request.param
        return
    with pytest.MonkeyPatch.context() as patch:
        for (module, name), value in ONLY_PLANES.items():
            patch.setattr(module, name, value)
        yield "packed"


def results(board, row, col, method):
    mines = board == ms.MINE
    return [
        ms.reveal(board, row, col, method=method),
        ms.count_adjacent(mines, method=method),
        ms.capture_surrounded(mines, method=method),
        ms.capture_surrounded(mines, connectivity=8, method=method),
    ]


@given(clicked_boards() | clicked_boards(stacks=True))
def test_the_methods_agree(method, case):
    for found, expected in zip(results(*case, method), results(*case, "loop"), strict=True):
        assert_same(found, expected)


@given(clicked_boards())
def test_results_commute_with_transposing_and_flipping(method, case):
    board, row, col = case
    rows, cols = board.shape
    plain = results(*case, method)
    for move, click in [
        (np.transpose, (col, row)),
        (np.flipud, (rows - 1 - row, col)),
        (np.fliplr, (row, cols - 1 - col)),
    ]:
        for found, expected in zip(results(move(board), *click, method), plain, strict=True):
            assert_same(found, move(expected))


@given(clicked_boards())
def test_a_second_reveal_changes_nothing(method, case):
    once = ms.reveal(*case, method=method)
    assert_same(ms.reveal(once, *case[1:], method=method), once)


@given(clicked_boards())
def test_neither_the_mines_nor_the_input_change(method, case):
    before = case[0].copy()
    assert_same(results(*case, method)[0] == ms.MINE, before == ms.MINE)
    assert_same(case[0], before)


@given(clicked_boards(stacks=True))
def test_a_stack_equals_its_boards_one_by_one(method, case):
    boards, rows, cols = case
    together = results(*case, method)
    for index in np.ndindex(rows.shape):
        alone = results(boards[index], rows[index], cols[index], method)
        for stack, board in zip(together, alone, strict=True):
            assert_same(stack[index], board)
