import io
import string

import numpy as np
import pytest

import minesweep_np as ms
from tests.formats.parsing.test_round_trips import sample
from tests.helpers import assert_same, drawn

SIGNS = [None, "P#.", "F?0", "F- ", "+=-", "9 0", ("flag", "??", "-"), ("🚩", "🟦", "⬜")]


@pytest.mark.parametrize("labels", [False, True])
@pytest.mark.parametrize("signs", SIGNS)
@pytest.mark.parametrize(("kind", "marked"), [("board", ms.MINE), ("position", ms.FLAG)])
def test_what_is_written_reads_back(kind, marked, signs, labels, rng):
    symbols = signs and dict(zip(signs, (marked, ms.HIDDEN, ms.BLANK), strict=True))
    for _ in range(40):
        cells, _ = sample(kind, rng, 3 if " " in (signs or ()) else 1)
        text = ms.to_text(cells, symbols=symbols, labels=labels)
        read = ms.parse if kind == "board" else lambda *a, **k: ms.parse_position(*a, **k).view
        assert read(text, symbols=symbols).tolist() == cells.tolist(), text


def test_a_stack_with_labels_reads_back():
    boards = np.array([drawn("*1_ 11_"), drawn("..* ...")])
    assert_same(np.array(ms.load_all(io.StringIO(ms.to_text(boards, labels=True)))), boards)


def test_a_game_is_written_as_its_view():
    game = ms.Game.from_mines(drawn("..*."))
    game.reveal(0, 0)
    assert ms.to_text(game, symbols={"?": ms.HIDDEN}) == "01??"


@pytest.mark.parametrize(
    ("symbols", "cause"),
    [
        ({"F": ms.HIDDEN}, r"-3 at \(0, 2\); but symbols has none"),
        ({"?": ms.HIDDEN, "1": ms.FLAG}, r"1 at \(0, 1\); but symbols has none"),
        ({"a\nb": ms.HIDDEN}, "would not read back"),
    ],
)
def test_a_cell_that_could_not_be_read_back_is_refused(symbols, cause):
    with pytest.raises(ValueError, match=cause):
        ms.to_text(drawn(".1F"), symbols=symbols)


def test_cells_that_symbols_leaves_out_keep_their_characters():
    symbols = {"?": ms.HIDDEN}
    assert ms.to_text(drawn("_1!*F."), symbols=symbols) == "01!*F?"
    view = drawn("_1KF.")
    assert_same(ms.parse_position(ms.to_text(view, symbols=symbols), symbols=symbols).view, view)
    assert_same(
        ms.parse(ms.to_text(drawn("_1*."), symbols=symbols), symbols=symbols), drawn("_1*.")
    )
    with pytest.raises(ms.FormatError, match=r"unknown symbol '\*'"):  # a secret is no known mine
        ms.parse_position("01*?", symbols=symbols)


@pytest.mark.parametrize("form", [":{}:", "[{}]", "({})", "{{{}}}", "<{}>"])
@pytest.mark.parametrize("names", [("zero", "one", "boom", "what"), "01*?"])
@pytest.mark.parametrize("labels", [False, True])
def test_symbols_that_are_words_read_back(form, names, labels):
    symbols = dict(zip(map(form.format, names), (ms.BLANK, 1, ms.MINE, ms.HIDDEN), strict=True))
    for board in [[-2, 1, -1], [-2, 1, 0]], [[1], [-1], [0]]:
        text = ms.to_text(board, symbols=symbols, labels=labels)
        assert ms.parse(text, symbols=symbols).tolist() == board


def test_any_symbols_read_back_or_are_refused_when_written(rng):
    board, refused = [[-2, 1, -1], [-2, 1, 0]], 0
    for _ in range(500):
        words = (
            "".join(rng.choice([*string.punctuation, *"ax0…"], rng.integers(1, 4))) for _ in "1234"
        )
        symbols = dict(zip(words, (ms.BLANK, 1, ms.MINE, ms.HIDDEN), strict=True))
        try:
            text = ms.to_text(board, symbols=symbols)
        except ValueError:
            refused += 1
        else:
            assert ms.parse(text, symbols=symbols).tolist() == board, text
    assert 0 < refused < 300
