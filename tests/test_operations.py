from unittest import mock

import numpy as np
import pytest
from scipy import ndimage

import minesweep_np as ms
from minesweep_np.kernels import ndimage as pipeline
from tests.helpers import (
    assert_same,
    drawn,
    every_mask,
    grid,
    random_clicks,
    rings,
    serpentine,
    spiral,
)

FAST = ["ndimage", "packed"]


def test_a_count_leaves_out_the_cell_itself(method):
    assert_same(ms.count_adjacent(drawn("*.. .*. ...") == -1, method=method), drawn("121 211 111"))


def test_counts_reach_eight_and_do_not_wrap(method):
    assert_same(
        ms.count_adjacent(drawn("***.. *.*.. ***.."), method=method), drawn("24220 48430 24220")
    )


@pytest.mark.parametrize(
    ("before", "click", "after"),
    [
        pytest.param("..* ... ...", (2, 0), "_1* _11 ___", id="a zero shows its opening"),
        pytest.param("*. ..", (0, 1), "*1 ..", id="a number shows itself"),
        pytest.param("*... ....", (1, 1), "*... .1..", id="a number beside zeros never spreads"),
        pytest.param(".", (0, 0), "_", id="one cell"),
        pytest.param(
            "...* .... .... *...", (0, 0), "__1* __11 11__ *1__", id="zeros join at corners"
        ),
        pytest.param("..*..", (0, 0), "_1*..", id="other openings stay hidden"),
        pytest.param("._..*1_", (0, 0), "___1*1_", id="shown cells do not stop the flood"),
        pytest.param("_5*.7", (0, 0), "_1*.7", id="only the mines decide what is shown"),
    ],
)
def test_reveal(method, before, click, after):
    assert_same(ms.reveal(drawn(before), *click, method=method), drawn(after))


@pytest.mark.parametrize(
    ("before", "connectivity", "after"),
    [
        ("XXXX XOOX XXOX XOXX", 4, "XXXX XXXX XXXX XOXX"),
        ("XXXX XOOX XXOX XOXX", 8, "XXXX XOOX XXOX XOXX"),
        ("X", 4, "X"),
        ("OO OO", 4, "OO OO"),
        ("XXXXX XOOOX XOXOX XOOOX XXXXX", 8, "XXXXX XXXXX XXXXX XXXXX XXXXX"),
    ],
)
def test_capture(method, before, connectivity, after):
    found = ms.capture_surrounded(grid(before), connectivity=connectivity, method=method)
    assert_same(found, grid(after))


def test_steps_are_the_pipelines_arrays():
    steps = ms.reveal_steps(drawn("..*.. ..... ....."), 0, 0)
    assert_same(steps.mines, drawn("..*.. ..... .....") == -1)
    assert_same(steps.counts, drawn("01010 01110 00000"))
    assert_same(steps.labels, drawn("10001 10001 11111").astype(np.int32))
    assert_same(steps.component, steps.labels == 1)
    assert_same(steps.area, ~steps.mines)
    assert_same(steps.result, drawn("_1*1_ _111_ _____"))


def test_steps_of_a_click_on_a_number_have_no_component():
    steps = ms.reveal_steps([[-1, 0, 0]], 0, 1)
    assert not steps.component.any()
    assert steps.area.tolist() == [[False, True, False]]
    assert_same(steps.result, np.array([[-1, 1, 0]]))


def test_the_default_is_one_convolution_one_labelling_and_one_dilation(monkeypatch):
    spies = {name: mock.Mock(wraps=getattr(ndimage, name)) for name in ("convolve", "label")}
    monkeypatch.setattr(pipeline, "dilate", dilate := mock.Mock(wraps=pipeline.dilate))
    with mock.patch.multiple(ndimage, **spies):
        ms.reveal(drawn("*... ...."), 0, 1)
        assert [spy.call_count for spy in (*spies.values(), dilate)] == [0, 0, 0]
        ms.reveal(np.zeros((1500, 1500), np.int8), 0, 0)
    assert [spy.call_count for spy in (*spies.values(), dilate)] == [1, 1, 1]
    assert spies["convolve"].call_args.args[1].squeeze().shape == (3, 3)


@pytest.mark.parametrize("rows", range(1, 5))
@pytest.mark.parametrize("cols", range(1, 5))
def test_every_small_board_counts_and_captures_as_the_loop_does(rows, cols):
    masks = every_mask(rows, cols)
    for operation, options in [
        (ms.count_adjacent, {}),
        (ms.capture_surrounded, {"connectivity": 4}),
        (ms.capture_surrounded, {"connectivity": 8}),
    ]:
        expected = operation(masks, method="loop", **options)
        for method in FAST:
            assert_same(operation(masks, method=method, **options), expected)


@pytest.mark.parametrize("rows", range(1, 4))
@pytest.mark.parametrize("cols", range(1, 5))
def test_every_click_on_every_small_board_reveals_as_the_loop_does(rows, cols):
    masks = every_mask(rows, cols)
    index, row, col = np.nonzero(~masks)
    expected = ms.reveal(masks[index], row, col, method="loop")
    for method in FAST:
        assert_same(ms.reveal(masks[index], row, col, method=method), expected)


@pytest.mark.parametrize("shape", [(1, 100_000), (100_000, 1)])
def test_one_long_line(method, shape):
    line = np.zeros(100_000, np.int8)
    line[90_000] = ms.MINE
    expected = line.copy()
    expected[:89_999], expected[89_999] = ms.BLANK, 1
    board = line.reshape(shape)
    assert_same(ms.reveal(board, 0, 0, method=method), expected.reshape(shape))
    assert np.flatnonzero(ms.count_adjacent(board, method=method)).tolist() == [89_999, 90_001]
    assert_same(ms.capture_surrounded(board < 0, method=method), board < 0)


@pytest.mark.parametrize("method", FAST)
@pytest.mark.parametrize(
    "mines",
    [spiral(61, 3), spiral(150, 3), rings(90, 3), serpentine(70, 99), serpentine(70, 99).T],
    ids=["small spiral", "spiral", "rings", "upright", "lying"],
)
def test_mazes_reveal_as_the_loop_does(method, mines):
    assert_same(ms.reveal(mines, 0, 0, method=method), ms.reveal(mines, 0, 0, method="loop"))


def test_a_spiral_opens_to_its_middle_and_rings_do_not(method):
    assert ms.reveal(spiral(61, 3), 0, 0, method=method)[26:35, 26:35].min() == ms.BLANK
    assert ms.reveal(rings(61, 3), 0, 0, method=method)[3:-3, 3:-3].max() == ms.HIDDEN
    assert_same(ms.capture_surrounded(spiral(401, 1), method=method), spiral(401, 1))
    assert ms.capture_surrounded(rings(401, 1), method=method)[1:-1, 1:-1].all()


def test_clicks_broadcast_over_a_stack(method):
    stack = np.broadcast_to(drawn("..*.."), (2, 3, 1, 5))
    found = ms.reveal(stack, 0, [0, 1, 4], method=method)
    assert_same(found, np.broadcast_to(drawn("_1*.. .1*.. ..*1_")[:, None], stack.shape))


@pytest.mark.parametrize("shape", [(0, 3, 4), (2, 0, 3, 4), (0, 0, 0)])
def test_an_empty_stack_gives_an_empty_result(method, shape):
    empty = np.zeros(shape, bool)
    assert ms.reveal(empty, 0, 0, method=method).shape == shape
    assert ms.reveal_steps(empty, 0, 0).labels.shape == shape
    assert ms.count_adjacent(empty, method=method).shape == shape
    assert ms.capture_surrounded(empty, method=method).shape == shape


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (2, 0, 3)])
def test_a_side_of_zero_is_empty_but_cannot_be_clicked(method, shape):
    assert ms.count_adjacent(np.zeros(shape), method=method).shape == shape
    assert ms.capture_surrounded(np.zeros(shape, "U1"), method=method).shape == shape
    with pytest.raises(ms.ClickError):
        ms.reveal(np.zeros(shape), 0, 0, method=method)


def test_several_clicks_are_one_after_another(method, rng):
    boards, _, _ = random_clicks(rng, (6, 9, 11), 0.12, shown=0.1)
    clicks = (rng.random(boards.shape) < 0.05) & (boards != ms.MINE)
    expected = boards.copy()
    for index, row, col in np.argwhere(clicks):
        expected[index] = ms.reveal(expected[index], row, col)
    assert_same(ms.reveal_cells(boards, clicks, method=method), expected)
    assert_same(ms.reveal_cells(boards[0], clicks[0], method=method), expected[0])
    assert_same(ms.reveal_cells(boards, False, method=method), boards)


def test_a_mine_among_several_clicks_writes_nothing():
    boards = np.array([drawn("..."), drawn("..*")])
    with pytest.raises(ms.MineError, match=r"\(0, 2\) of board 1"):
        ms.reveal_cells(boards, True, out=boards)
    assert boards.sum() == -1


def test_true_may_be_any_nonzero_byte(method, rng):
    plain = rng.random((300, 300)) < 0.1
    plain[:3, :3] = False
    odd = (plain * rng.integers(1, 256, plain.shape)).astype(np.uint8).view(bool)
    for call in [
        lambda mask: ms.count_adjacent(mask, method=method),
        lambda mask: ms.reveal(mask, 0, 0, method=method),
        lambda mask: ms.reveal_cells(np.roll(plain, 1, 0) & ~plain, mask, method=method),
        lambda mask: ms.capture_surrounded(mask, method=method),
        lambda mask: ms.label_openings(mask)[0],
        lambda mask: ms.board_stats(mask).bbbv,
        lambda mask: ms.Game.from_mines(mask).board,
        ms.to_text,
    ]:
        assert_same(call(odd), call(plain))


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, ">u2", float])
def test_a_mask_of_0_and_255_is_answered_in_those_values(method, dtype):
    mask = np.array([[255, 255, 255, 0], [255, 0, 255, 0], [255, 255, 255, 0]], dtype)
    expected = np.array([[255, 255, 255, 0]] * 3, dtype)
    assert_same(ms.capture_surrounded(mask, method=method), expected)
    assert_same(ms.capture_surrounded(mask, method=method, out=mask), expected)
    with pytest.raises(TypeError, match="cannot hold the grid's 255"):
        ms.capture_surrounded(mask, out=np.zeros(mask.shape, np.int8))
    mask[1, 3] = 1
    with pytest.raises(ms.BoardError, match=r"at \(1, 3\); .* 0 and 255"):
        ms.capture_surrounded(mask, method=method)


@pytest.mark.parametrize("shape", [(2, 5), (5, 5), (300, 600)])
def test_a_captured_mask_is_a_new_array(method, shape):
    walls = np.ones(shape, bool)
    captured = ms.capture_surrounded(walls, method=method)
    assert captured.flags.writeable
    assert not np.shares_memory(captured, walls)


def test_several_clicks_read_a_transposed_board_where_it_lies(method):
    board = np.array([[0, 0, -1, 0], [0, 0, 0, 0]]).T
    clicks = np.array([[True, False], [False, False], [False, False], [False, True]])
    found = ms.reveal_cells(board, clicks, method=method)
    assert found.flags.f_contiguous
    assert found.T.tolist() == [[-2, 1, -1, 0], [-2, 1, 0, 1]]
