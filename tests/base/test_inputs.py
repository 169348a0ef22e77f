import re
from fractions import Fraction

import ml_dtypes
import numpy as np
import pandas as pd
import pytest

import minesweep_np as ms
from tests.helpers import assert_same, drawn, grid, random_clicks

BEFORE, AFTER = drawn("..* ... ..."), drawn("_1* _11 ___")


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "list": (lambda b: b.tolist(), np.array([0]).dtype),
    "mask": (lambda b: b == -1, np.int8),
    "list of bools": (lambda b: (b == -1).tolist(), np.int8),
    "int16": (lambda b: b.astype(np.int16), np.int16),
    "big-endian": (lambda b: b.astype(">i4"), ">i4"),
    "float": (lambda b: b.astype(">f4"), np.int8),
    "object": (lambda b: b.astype(object), np.array([0]).dtype),
    "DataFrame": (pd.DataFrame, np.int8),
    "nullable DataFrame": (lambda b: pd.DataFrame(b == -1, dtype="boolean"), np.int8),
    "Fortran": (np.asfortranarray, np.int8),
    "strided": (lambda b: b.repeat(2, 0).repeat(3, 1)[::2, ::3], np.int8),
    "reversed": (lambda b: b[::-1, ::-1].copy()[::-1, ::-1], np.int8),
    "read-only": (read_only, np.int8),
    "unmasked": (np.ma.array, np.int8),
}


@pytest.mark.parametrize(("form", "dtype"), FORMS.values(), ids=FORMS)
def test_every_form_of_a_board_works(method, form, dtype):
    assert_same(ms.reveal(form(BEFORE), 2, 0, method=method), AFTER.astype(dtype))
    assert_same(ms.count_adjacent(form(BEFORE), method=method), drawn("010 011 000"))
    assert_same(ms.as_board(form(BEFORE)), BEFORE.astype(dtype))


def test_a_memmap_is_revealed_in_place(method, tmp_path):
    np.save(tmp_path / "board.npy", BEFORE)
    board = np.load(tmp_path / "board.npy", mmap_mode="r+")
    assert ms.reveal(board, 2, 0, method=method, out=board) is board
    board.flush()
    assert_same(np.load(tmp_path / "board.npy"), AFTER)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, float])
def test_zeros_and_ones_are_mines_but_not_a_board(dtype):
    mask = np.array([[0, 1], [0, 0]], dtype)
    assert_same(ms.count_adjacent(mask), drawn("10 11"))
    with pytest.raises(ms.BoardError, match=r"\(0, 1\).*-1.*astype\(bool\)"):
        ms.reveal(mask, 0, 0)


def test_a_stack_is_judged_as_a_whole(monkeypatch):
    monkeypatch.setattr("minesweep_np.base.inputs.arrays.CHUNK_CELLS", 2)
    monkeypatch.setattr("minesweep_np.kernels.ndimage.CHUNK_CELLS", 2)
    stack = drawn("1. ..  .. .*").reshape(2, 2, 2)
    assert_same(ms.count_adjacent(stack), drawn("00 00  11 10").reshape(2, 2, 2))
    assert_same(ms.as_board(stack), stack)


BAD_BOARDS = [
    ([[0, 0], [0]], "board is ragged: item [1] has shape (1,), but [0] has (2,)"),
    ([[[0], [0]], [[0], []]], "item [1][1] has shape (0,)"),
    ([0, 0], "board has shape (2,)"),
    (None, "board has shape ()"),
    ([[0, np.nan], [0, 0]], "board has nan at (0, 1)"),
    ([[0, 0], [np.inf, 0]], "inf at (1, 0)"),
    ([[0, 0.5], [0, 0]], "0.5 at (0, 1)"),
    ([[-1, 9], [10, 0]], "9 at (0, 1); expected a whole number from -2 to 8"),
    ([[0, -3], [0, 0]], "-3 at (0, 1)"),
    ([[0, 0], [0, 10**30]], f"{10**30} at (1, 1)"),
    (np.array([[0, 255], [0, 0]], np.uint8), "255 at (0, 1)"),
    (np.array([[0, 0], [0, 256]]), "256 at (1, 1)"),
    ([[0, 0], [0, None]], "None at (1, 1)"),
    ([[0, 0], ["*", 0]], "'*' at (1, 0)"),
    (np.zeros((2, 2), complex), "has dtype complex128"),
    ([[2, 0], [0, -2]], "2 at (0, 0); but no mine"),
    ([[[0, 0]], [[0, 77]]], "77 at (0, 1) of board 1"),
    ([[[[0]], [[77]]]], "77 at (0, 0) of board (0, 1)"),
    (np.ma.masked_equal([[0, 0], [5, 0]], 5), "masked cell at (1, 0)"),
    ([[0, 0], np.ma.array([0, 0], mask=[False, True])], "masked cell at (1, 1)"),
    ([[0, Fraction(1, 2)], [0, 0]], "Fraction(1, 2) at (0, 1)"),
    (np.broadcast_to(np.int8(0), (2**15, 2**15 + 1)), "at most 2**30 cells"),
]


@pytest.mark.parametrize(("board", "message"), BAD_BOARDS, ids=[m for _, m in BAD_BOARDS])
def test_a_bad_board_is_refused_with_its_first_bad_cell(board, message):
    out = np.full((2, 2), 7)
    with pytest.raises(ms.BoardError, match=re.escape(message)):
        ms.reveal(board, 0, 0, out=out)
    assert (out == 7).all()
    with pytest.raises(
        ms.BoardError,
        match=re.escape(message.replace("board ", "mines ", message.startswith("board"))),
    ):
        ms.count_adjacent(board)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bad_cell_is_found_far_into_a_large_board(workers):
    board = np.zeros((1500, 1000), np.int8)
    board[1400, 7] = 9
    with pytest.raises(ms.BoardError, match=r"9 at \(1400, 7\)"):
        ms.reveal(board, 0, 0, workers=workers)


@pytest.mark.parametrize(
    ("stack", "click", "error", "message"),
    [
        ((), (3, 0), ms.ClickError, "(3, 0) is off the 3×3 board"),
        ((), (0, -1), ms.ClickError, "(0, -1) is off"),
        ((), (10**30, 0), ms.ClickError, "is off"),
        ((), (0, 2), ms.MineError, "(0, 2) is on a mine"),
        ((), (1.5, 0), TypeError, "row must be an integer, not 1.5"),
        ((), (1.0, 0), TypeError, "row must be an integer"),
        ((), (0, True), TypeError, "col must be an integer, not True"),
        ((), (0, np.True_), TypeError, "col must be an integer"),
        ((), ("0", 0), TypeError, "row must be an integer"),
        ((), ([0, 1], 0), TypeError, "row must be an integer"),
        ((2,), ([0, 3], 0), ms.ClickError, "(3, 0) of board 1 is off"),
        ((2,), (0, np.array([0, -1])), ms.ClickError, "(0, -1) of board 1 is off"),
        ((2,), ([0, 10**30], 0), ms.ClickError, "of board 1 is off"),
        ((2,), ([0, 0, 0], 0), ms.ClickError, "row has shape (3,)"),
        ((2,), (0, [0, 2]), ms.MineError, "(0, 2) of board 1 is on a mine"),
        ((), (np.ma.array(0, mask=True), 0), TypeError, "row must be an integer"),
        ((2,), (0, np.ma.array([0, 0], mask=[0, 1])), ms.BoardError, "col has a masked cell"),
        ((2,), ([0, True], 0), TypeError, "not True"),
        ((2,), (np.array([0.0, 1.0]), 0), TypeError, "not 0.0"),
    ],
)
def test_a_bad_click_writes_nothing(method, stack, click, error, message):
    board = np.tile(BEFORE, (*stack, 1, 1))
    with pytest.raises(error, match=re.escape(message)):
        ms.reveal(board, *click, method=method, out=board)
    assert (board == BEFORE).all()


def test_a_mine_in_a_mask_is_a_mine():
    with pytest.raises(ms.MineError):
        ms.reveal([[True, False]], 0, 0)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "fast"}, ValueError, "method is 'fast'; expected one of 'ndimage'"),
        ({"method": []}, ValueError, "method is []"),
        ({"workers": 0}, ValueError, "workers is 0"),
        ({"workers": -10_000}, ValueError, "workers is -10000"),
        ({"workers": 1.5}, TypeError, "workers must be an integer"),
        ({"out": BEFORE.tolist()}, TypeError, "out must be a NumPy array"),
        ({"out": np.zeros((3, 3), np.uint8)}, TypeError, "expected signed integers"),
        ({"out": np.zeros((3, 4), int)}, ms.BoardError, "out has shape (3, 4)"),
        ({"out": read_only(BEFORE)}, ms.BoardError, "out is read-only"),
    ],
)
def test_a_bad_option_is_named(options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        ms.reveal(BEFORE, 0, 0, **options)


def test_the_errors_are_also_the_builtin_ones():
    for error in ms.BoardError, ms.MineError, ms.FormatError:
        assert {ms.MinesweepError, ValueError} < set(error.__mro__)
    assert {ms.MinesweepError, IndexError} < set(ms.ClickError.__mro__)


@pytest.mark.parametrize("workers", [1, 2, -1])
@pytest.mark.parametrize("place", ["in place", "strided", "int64", "overlapping"])
def test_out_is_written_whatever_its_layout(method, workers, place, rng, monkeypatch):
    boards, rows, cols = random_clicks(rng, (5, 7, 6, 9), 0.08)
    expected = ms.reveal(boards, rows, cols, method="loop")
    monkeypatch.setattr(f"minesweep_np.kernels.{method}.CHUNK_CELLS", 200)
    out = {
        "in place": boards,
        "strided": np.zeros((7, 5, 12, 9), np.int8).swapaxes(0, 1)[:, :, ::2],
        "int64": np.zeros(boards.shape, np.int64),
        "overlapping": boards[::-1],
    }[place]
    assert ms.reveal(boards, rows, cols, method=method, workers=workers, out=out) is out
    assert (out == expected).all()


def test_a_mask_of_clicks_may_share_its_memory_with_out(method, monkeypatch):
    monkeypatch.setattr(f"minesweep_np.kernels.{method}.CHUNK_CELLS", 1)  # a board at a time
    boards = np.array([[[0, -1, 0]]] * 2, np.int8)
    out = np.array([[[1, 0, 0]], [[0, 0, 1]]], np.int8)
    mask = out[::-1].view(bool)  # so the first board's result lands on the second one's clicks
    ms.reveal_cells(boards, mask, method=method, out=out)
    assert out.tolist() == [[[0, -1, 1]], [[1, -1, 0]]]


OPEN, CAPTURED = grid("XXXO XOXO XXXO"), grid("XXXO XXXO XXXO")
GRID_FORMS = {
    "str": (lambda g: g, "U1"),
    "bytes": (lambda g: g.astype("S1"), "S1"),
    "wide str": (lambda g: g.astype("U5"), "U5"),
    "big-endian": (lambda g: g.astype(">U1"), ">U1"),
    "lists": (lambda g: g.tolist(), "U1"),
    "rows": (lambda g: ["".join(row) for row in g], "U1"),
    "rows of bytes": (lambda g: ["".join(row).encode() for row in g], "S1"),
    "DataFrame": (pd.DataFrame, "U1"),
    "StringDType": (lambda g: g.astype(np.dtypes.StringDType()), "U1"),
    "Fortran": (np.asfortranarray, "U1"),
}


@pytest.mark.parametrize(("form", "dtype"), GRID_FORMS.values(), ids=GRID_FORMS)
def test_characters_give_characters(method, form, dtype):
    assert_same(ms.capture_surrounded(form(OPEN), method=method), CAPTURED.astype(dtype))


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i8", float])
def test_a_mask_keeps_its_dtype_and_is_captured_in_place(method, dtype):
    walls, expected = (OPEN == "X").astype(dtype), (CAPTURED == "X").astype(dtype)
    assert_same(ms.capture_surrounded(walls, method=method), expected)
    assert ms.capture_surrounded(walls, method=method, out=walls) is walls
    assert_same(walls, expected)


def test_a_list_of_lists_of_rows_is_a_stack():
    assert ms.capture_surrounded([["XO", "OX", "XX"]] * 4).shape == (4, 3, 2)
    assert ms.capture_surrounded(["X", "O"]).shape == (2, 1)


@pytest.mark.parametrize(
    ("given", "options", "error", "message"),
    [
        (["XX", "Xo"], {}, ms.BoardError, "grid has 'o' at (1, 1)"),
        (["XX", "X"], {}, ms.BoardError, "row [1] has 1 characters"),
        ([["X", "XO"]], {}, ms.BoardError, "'XO' at (0, 1)"),
        ([["X", ""]], {}, ms.BoardError, "'' at (0, 1)"),
        ([["X", None]], {}, ms.BoardError, "'None' at (0, 1)"),
        ("XO", {}, ms.BoardError, "grid has shape ()"),
        ([[0, -1]], {}, ms.BoardError, "-1 at (0, 1)"),
        (["X"], {"connectivity": 6}, ValueError, "connectivity is 6"),
        (["X"], {"out": np.zeros((1, 1))}, TypeError, "expected characters"),
    ],
)
def test_a_bad_grid_is_refused(given, options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        ms.capture_surrounded(given, **options)


@pytest.mark.parametrize(
    "board",
    [
        np.array([list("EEM")]),
        np.array([list("..*")], "S1"),
        np.array([list("EEM")], object),
        [list("--X")],
        [[0, 1, "*"]],
        ["..*"],
        np.array([[0, 1, 9]]),
        [[0.0, 0.0, 99.0]],
    ],
)
def test_the_conversion_that_an_error_shows_works(board):
    with pytest.raises(ms.BoardError, match="pass the mask") as refusal:
        ms.reveal(board, 0, 0)
    conversion = str(refusal.value).partition("pass the mask ")[2]
    assert ms.reveal(eval(conversion), 0, 0).tolist() == [[-2, 1, -1]]


@pytest.mark.parametrize("value", [ms.FLAG, 0.5, np.nan, np.inf])
def test_no_conversion_is_offered_for_what_cannot_mark_a_mine(value):
    with pytest.raises(ms.BoardError, match=r"bool mine mask$"):
        ms.reveal([[0, value]], 0, 0)


def test_a_board_in_one_string_is_sent_to_parse():
    with pytest.raises(ms.BoardError, match=r"parse\(board\)"):
        ms.reveal("..*\n...", 0, 0)


def test_a_mask_of_0_and_255_is_drawn_and_written_as_a_grid():
    image = ms.capture_surrounded(np.array([[0, 255], [255, 0]], np.uint8))
    assert str(ms.show(image)) == ms.to_text(image) == "OX\nXO"
    with pytest.raises(ms.BoardError, match="from -5 to 8"):
        ms.show([[1, 255]])


@pytest.mark.parametrize("call", [ms.as_board, ms.as_view, ms.capture_surrounded, ms.show])
@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.complex64])
def test_a_dtype_that_cannot_be_read_is_named(call, dtype):
    with pytest.raises(ms.BoardError, match=f"has dtype {np.dtype(dtype)};"):
        call(np.zeros((2, 2), dtype))
