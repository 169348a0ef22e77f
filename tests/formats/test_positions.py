import io

import numpy as np
import pytest

import minesweep_np as ms
from tests.formats.parsing.test_dialects import SAVINGS
from tests.helpers import assert_same, drawn

VIEW = drawn("_1F. _2.. _1..")
SAVED = "4x3x2\n01FH\n02HH\n01HH\n"  # version 1: every later release must read this
DOUBTFUL_TITLES = "2-3 mines", "-2 mines", "2.5 mines", "total: 1 200", "mines: 2%", "2 or 3 mines"
TEXTS = {
    SAVED: 2,
    "4x3x2\n01OH\n02HH\n01HH\nSaved by a solver\n": 2,
    "4x3x2\n0 1 F H\n0 2 H H\n0 1 H H\n": 2,
    "mines: 2\n_1F.\n_2..\n_1..\n": 2,
    "  _1F.\n  _2..\n  _1..  \n": None,
    "0 1 F ?\n0 2 ? ?\n0 1 ? ?\n": None,
    "0,1,F,H\n0,2,H,H\n0,1,H,H\n": None,
    "+----+\n|01F·|\n|02··|\n|01··|\n+----+\n": None,
    '["01F?", "02??", "01??"]': None,
    "4x3x2\n01FH\n02MH\n01HH\n": 2,
    "3 4 2\n0 1 F -\n0 2 - -\n0 1 - -\n": 2,
    "0 1 F -\n0 2 - -\n0 1 - -\n": None,
    "+---------+\n| 0 1 F ? |\n| 0 2 ? ? |\n| 0 1 ? ? |\n+---------+\n": None,
    '{"total": 2, "board": ["01F?", "02??", "01??"]}': 2,
}


@pytest.mark.parametrize("text", TEXTS)
def test_a_position_as_people_save_it(text):
    for name, saving in SAVINGS.items():
        view, total = ms.load_position(io.BytesIO(saving(text)))
        np.testing.assert_array_equal(view, VIEW, name, strict=True)
        assert total == TEXTS[text]
    assert ms.parse_position(text, total=2).total == 2


def test_a_saved_position_keeps_its_form(tmp_path):
    ms.save_position(path := tmp_path / "a.mine", VIEW, np.int64(2))
    assert path.read_text() == SAVED
    assert ms.mine_probabilities(*ms.load_position(path)).sum() == pytest.approx(2)


def test_any_view_reads_back_equal(tmp_path, rng):
    for _ in range(150):
        view = rng.choice(rng.integers(-3, 9, 3), rng.integers(1, 5, 2)).astype(np.int8)
        view[view == ms.MINE] = ms.KNOWN
        ms.save_position(tmp_path / "a.mine", view, 1)
        assert_same(ms.load_position(tmp_path / "a.mine").view, view)


@pytest.mark.parametrize(
    ("title", "total"),
    [
        ("Remaining mines: 1", None),
        ("Flagged 1 mine", None),
        ("1 mine to go", None),
        ("Mines: 1 (remaining)", None),
        ("Total mines: 2, remaining mines: 1", 2),
        ("Mines: 2  Flags: 1", 2),
        ("A puzzle with 2 mines", 2),
        ("total = 2", 2),
        ("Total 2", 2),
        ("mine_count: 2", 2),
        ("Mark's puzzle with 2 mines", 2),
        ("# Exported: 2025-10-17", None),
    ],
)
def test_only_a_count_of_all_the_mines_is_the_total(title, total):
    assert ms.parse_position(f"{title}\n\nF1???").total == total


def test_a_given_total_settles_a_doubtful_title_and_a_board_ignores_a_bare_total():
    assert ms.parse_position("Spotted 1 mine\n\nF1???", total=2).total == 2
    assert_same(ms.parse("total: 3\n\n*.."), drawn("*.."))


@pytest.mark.parametrize(
    ("text", "rows", "total"),
    [
        ("1 2 1\n- - -", "121 ...", None),
        ("|   | A | B |\n| - | - | - |\n| 1 | 1 | - |\n| 2 | 1 | - |", "1. 1.", None),
        ("| 0 | 1 | 2 |\n| - | - | - |\n| 1 | - | - |", "1..", None),
        ("mines: 4\n2 3 2\n- - -\n- - -", "232 ... ...", 4),
        ("_ 1 -", "_1.", None),
        ("1-1\n111", "1.1 111", None),
        ("2 3 1\n---\n111", "... 111", 1),
        ("-1--\n--2-", ".1.. ..2.", None),
        ("1 4 1\n-1--", ".1..", 1),
        ("-1\n--", ".1 ..", None),
        ("-\n1\n-", ". 1 .", None),
        ("9 3 4\n" + "- - -\n" * 9, "... " * 9, 4),
        ("Puzzle\n------\n\n?1?", ".1.", None),
    ],
)
def test_dashes(text, rows, total):
    position = ms.parse_position(text)
    assert_same(position.view, drawn(rows))
    assert position.total == total


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1.0\n...", "1._ ..."),  # no decimal
        ("....\n1.00", ".... 1.__"),
        ("3x1x1\n1.0", "1._"),
        ("0.0,1.0,?", "_1."),
        ("# Exported: 2025-10-17\n0,1,?,?", "_1.."),
        ("__\n__", "__ __"),
        ("[[1, F], [1, 1]]", "1F 11"),
        ("[[_, 1, ?]]", "_1."),
        ("[Level 1]\n\n_1F", "_1F"),
        ("A B\n\n? 1 ? ?", ".1.."),
        ("? 1 2\n? ? ?", ".12 ..."),
        ("+------+\n|  1?  |\n|  ??  |\n+------+", "1. .."),
        ("    0  1\n" + "".join(f"{row:<2}  1  ?\n" for row in range(11)), "1. " * 11),
    ],
)
def test_what_only_resembles_a_doubtful_position_is_read(text, rows):
    assert_same(ms.parse_position(text).view, drawn(rows))


def test_under_a_header_a_question_mark_is_a_known_mine():
    assert_same(ms.parse_position("3x1x2\n?2I").view, drawn("K2K"))


@pytest.mark.parametrize(
    ("text", "total", "cause"),
    [
        (SAVED, 3, "line 1: the file says 2 mines, but the total is given as 3"),
        ("3x4x2" + SAVED[5:], None, "says 4 for the rows"),
        ("5x3x2" + SAVED[5:], None, "says 5 for the cols"),
        (SAVED + "01HH", None, "says 3 for the rows, but the 4×4"),
        (SAVED * 2, None, "line 5"),
        ("2x1x3\nHH", None, "holds 0 to 2"),
        ("[[0, 1], [0, 0]]", 1, "no cell is hidden"),
        ("-2,1,0\n-2,1,0", 1, "unknown symbol '-2'"),
        ("1*\n..", 1, "unknown symbol"),
        ("   \n111\n???", None, "spaces here may be cells.*symbols"),
        ("  1.\n111.\n....", None, "spaces here may be cells.*symbols"),
        ("1.1 1.\n111 11", None, "spaces here may be cells.*symbols"),
        ("3 3 2\n. . .\n. . .\n. . 1", None, "a header or a row"),
        (",A,B,C\ninf,0,1,?\n2,0,1,?\n3,0,1,?", None, "line 2"),
        (",A,B,C\n,0,1,?\n2,0,1,?\n3,0,1,?", None, "line 1"),
        ("2\n? ? ?\n1 2 1", None, "line 1.*'mines: 10'"),
        ("| 1 | 1 |\n| - | - |\n| 1 | 1 |", None, "line 2.*rule or a row"),
        ("1.5,?\n?,?", 1, "unknown symbol '1.5'"),
        ("A B C\n\n1 ? 1 ?", None, "remove the labels"),
        ("2 3 1\n- - -\n1 1 1", None, "a header or a row"),
        (". 1 ?\n. 1 ?", None, "cannot both be hidden.*symbols"),
        ("# 1 0\n# 1 0", None, "unknown symbol '#'.*symbols"),
        ("# #\n# #", None, "symbols"),
        *((f"{title}\n\nF1?", None, "may not be all") for title in DOUBTFUL_TITLES),
        ("```\n1.\n```\n```\n.1\n```", 1, "2 positions"),
        ("", 1, "no board"),
        ("Spotted 1 mine\n\nF1?", None, "may not be all the mines"),
        ("Mines: 1/5\n\nF1?", None, "may not be all the mines"),
        ("total: 2\n\n?1?", 1, "says 2 mines"),
        ("[['?', '1', ' ']]", None, "is empty"),
        ('["?1 "]', None, "is empty"),
        ("+---+\n| 1?|\n| 11|\n+---+", None, "spaces here may be cells"),
        ("+---+\n|?1 |\n| 1?|\n+---+", None, "spaces here may be cells"),
        ("?1 \n 1?", None, "spaces here may be cells"),
        ("? 1  \n  1 ?", None, "spaces here may be cells"),
        ("1 ? 1 ?\n2 ? ? ?", None, "remove those labels"),
        ("2 ? 1 ?\n1 ? ? ?", None, "remove those labels"),
        ("1 2 3\n? ? ?", None, "remove those labels"),
        ("? 1 2\n1 ? ?\n2 ? ?", None, "remove those labels"),
        ("? 1 2 3\n? ? ? ?", None, "remove those labels"),
        ("+---+\n|   |\n+---+", None, "no board"),
        ("2x1x1\n1H\n9x9x99", None, "line 3"),
        ("?1?\n---", None, "cannot both be hidden"),
        ("[[_, 1, F, _]]", None, "_ is a revealed zero"),
        ("_ 1 _\n_ _ _", None, "no cell is hidden"),
        ("3 4 1\n- 1 - -", None, "says 3 for the rows"),
        ("- 1 ?\n- - ?", None, "cannot both be hidden"),
    ],
)
def test_a_wrong_position_is_refused(text, total, cause):
    with pytest.raises(ms.FormatError, match=cause):
        ms.parse_position(text, total=total)


def test_a_lost_game_is_no_position(tmp_path):
    with pytest.raises(ms.FormatError, match="to_dict"):
        ms.save_position(tmp_path / "a.mine", drawn("!1"), 1)
    assert not list(tmp_path.iterdir())


def test_a_space_in_a_board_string_is_refused_beside_a_safe_mark():
    assert_same(ms.parse('["*1 "]'), drawn("*1."))
    with pytest.raises(ms.FormatError, match="is empty"):
        ms.parse('["*1. "]')


@pytest.mark.parametrize("title", ["1,200 mines", "mines: 1,200", "1x1,300x1,200", "total = 1'200"])
def test_a_number_is_its_whole_token(title):
    assert ms.parse_position(f"{title}\n\n1{'?' * 1299}").total == 1200


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        (". 1 ?\n. 1 ?", {"?": ms.HIDDEN, ".": ms.BLANK}),
        ("[['0', '1', 'X'], ['0', '1', 'X']]", {"X": ms.HIDDEN}),
        ("0 1 -1\n0 1 -1", {-1: ms.HIDDEN}),
        ("9,1,0\n9,1,0", {"9": ms.BLANK, "0": ms.HIDDEN}),
        (" 1#\n 1#", {" ": ms.BLANK, "#": ms.HIDDEN}),
        ("0,1,\n0,1,", {"": ms.HIDDEN}),
        ("x1X\nx1X", {"x": ms.BLANK, "X": ms.HIDDEN}),
        ("⬜1🟦\n⬜1🟦", {"⬜": ms.BLANK, "🟦": ms.HIDDEN}),
        ("3x2x1\n01?\n01?", {"?": ms.HIDDEN}),
    ],
)
def test_symbols_say_what_each_is(text, symbols):
    assert_same(ms.parse_position(text, symbols=symbols).view, drawn("_1. _1."))
    assert_same(ms.load_position(io.StringIO(text), symbols=symbols).view, drawn("_1. _1."))


def test_symbols_name_all_but_the_counts():
    with pytest.raises(ms.FormatError, match="unknown symbol 'H'"):
        ms.parse_position("1 ? H", symbols={"?": ms.HIDDEN})
    with pytest.raises(ValueError, match="two meanings"):
        ms.parse_position("1 .", symbols={".": ms.HIDDEN, "·": ms.BLANK})


def test_named_spaces_that_may_be_gaps_are_refused():
    with pytest.raises(ms.FormatError, match="cells or gaps"):
        ms.parse_position("  1 ?\n  1 ?", symbols={" ": ms.BLANK, "?": ms.HIDDEN})


def test_a_row_with_a_blank_cell_is_not_a_header_that_is_one_label_short():
    text = "| 1 |   | 2 |\n| 1 | F | F |\n| 2 | 4 | F |"
    found = ms.parse_position(text, symbols={" ": ms.HIDDEN, "F": ms.FLAG})
    assert_same(found.view, drawn("1.2 1FF 24F"))
