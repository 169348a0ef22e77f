import io
import json
import unicodedata
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import minesweep_np as ms
from minesweep_np.formats.parsing import claims, sections
from minesweep_np.formats.parsing.alphabets import BOARD
from tests.helpers import assert_same, drawn, peak_bytes

FRESH, PLAYED = drawn("..*. .... *..."), drawn("_1*. 121. *...")


def savetxt(array, **options):
    np.savetxt(text := io.StringIO(), array, **options)
    return text.getvalue()


def named(board):
    return pd.DataFrame(board, columns=["w", "x", "y", "z"])


FRESH_TEXTS = {
    "dots": "..*.\n....\n*...\n",
    "zeros": "00*0\n0000\n*000\n",
    "spaces": "  * \n    \n*   \n",
    "spaced": ". . * .\n. . . .\n* . . .\n",
    "letters": "EEME\nEEEE\nMEEE\n",
    "bit rows": "0010\n0000\n1000\n",
    "mask": "0,0,1,0\n0,0,0,0\n1,0,0,0\n",
    "bools": "FALSE;FALSE;TRUE;FALSE\nFALSE;FALSE;FALSE;FALSE\nTRUE;FALSE;FALSE;FALSE\n",
    "stars and empty cells": ",,*,\n,,,\n*,,,\n",
    "stars and tabs": "\t\t*\t\n\t\t\t\n*\t\t\t\n",
    "pandas bools": pd.DataFrame(FRESH == -1).to_csv(),
    "printed mask": str(FRESH == -1),
    "JSON bools": json.dumps((FRESH == -1).tolist()),
    "strings with spaces": '["  * ", "    ", "*   "]',
    "characters with spaces": str([list(row) for row in ("  * ", "    ", "*   ")]),
    "contest with spaces": "3 4\n  * \n    \n*   \n0 0\n",
    "middle dots": "··*·\n····\n*···\n",
    "crosses": "..x.\n....\nx...\n",
    "crosses and empty cells": ",,x,\n,,,\nx,,,\n",
    "framed": "+----+\n|  * |\n|    |\n|*   |\n+----+\n",
    "framed cells": "+-+-+-+-+\n| | |*| |\n+-+-+-+-+\n| | | | |\n|*| | | |\n+-+-+-+-+\n",
    "a true header": "rows: 3\ncolumns: 4\nmines: 2\n..*.\n....\n*...\n",
    "labels and a box": "   ABCD\n  +----+\n1 |  * |\n2 |    |\n3 |*   |\n  +----+\n",
    "Markdown with no header": "|||||\n|--|--|--|--|\n|.|.|*|.|\n|.|.|.|.|\n|*|.|.|.|\n",
    "axes": "    0 1 2 3\n  ---------\n0 | . . * .\n1 | . . . .\n2 | * . . .\n",
    "hex": "04 03 00 02 00 02\n02 00\n",
    "RAWVF": "Player:\nWidth: 4\n\nHeight: 3\nMines: 2\nBoard:\n00*0\n0000\n*000\n0.0 start\n",
}
PLAYED_TEXTS = {
    "ours": ms.to_text(PLAYED),
    "indented": "    _1*.\n    121.\n    *...\n    ",
    "letters": "B1ME\n121E\nMEEE\n",
    "commas": "-2, 1, -1, 0\n1, 2, 1, 0\n-1, 0, 0, 0\n",
    "trailing commas": "-2,1,-1,0,\n1,2,1,0,\n-1,0,0,0,\n",
    "quoted": '"-2","1","-1","0"\n"1","2","1","0"\n"-1","0","0","0"\n',
    "decimal commas": "-2,0;1,0;-1,0;0\n1;2;1;0\n-1;0;0;0\n",
    "spreadsheet margins": ",,,,\n,-2,1,-1,0\n,1,2,1,0\n,,,,\n,-1,0,0,0\n",
    "padded title": "My board,,,\n-2,1,-1,0\n1,2,1,0\n-1,0,0,0\n",
    "savetxt": savetxt(PLAYED),
    "savetxt with a header": savetxt(PLAYED, fmt="%3d", header="my first board"),
    "savetxt with tabs": savetxt(PLAYED, fmt="%.1f", delimiter="\t"),
    "pandas": pd.DataFrame(PLAYED).to_csv(),
    "pandas with float labels": pd.DataFrame(PLAYED, np.arange(3.0), np.arange(4.0)).to_csv(),
    "pandas with tabs": pd.DataFrame(PLAYED).to_csv(sep="\t"),
    "pandas without an index": pd.DataFrame(PLAYED).to_csv(index=False),
    "pandas with names": named(PLAYED).to_csv(),
    "pandas with an index name": pd.DataFrame(PLAYED).to_csv(index_label="row"),
    "pandas printed": str(pd.DataFrame(PLAYED)),
    "pandas printed with names": str(named(PLAYED)),
    "framed and spaced": " +---------+\n | _ 1 * . |\n | 1 2 1 . |\n | * . . . |\n +---------+",
    "pandas with another index": named(PLAYED).set_axis([5, 1, 2]).to_csv(),
    "pandas printed with another index": str(named(PLAYED).set_axis([5, 1, 2])),
    "pandas printed with an index name": str(named(PLAYED).rename_axis("row")),
    "JSON": json.dumps(PLAYED.tolist(), indent=2),
    "JSON object": json.dumps({"rows": 3, "board": PLAYED.tolist(), "name": "[x]"}),
    "assignment": "board = [\n  [-2, 1, -1, 0],\n  [1, 2, 1, 0],\n  [-1, 0, 0, 0],\n]\n",
    "tuples": str(tuple(map(tuple, PLAYED.tolist()))),
    "rows printed one by one": "\n".join(map(str, PLAYED.tolist())),
    "NumPy scalars": str([list(row) for row in PLAYED]),
    "printed": str(PLAYED),
    "printed floats": str(PLAYED.astype(float)),
    "repr": repr(PLAYED),
    "strings": str(ms.to_text(PLAYED).split()),
    "lists of letters": json.dumps([list(row) for row in ("B1ME", "121E", "MEEE")]),
    "contest": "3 4\n_1*.\n121.\n*...\n0 0\n",
}
CASES = {f"fresh, {name}": (text, FRESH) for name, text in FRESH_TEXTS.items()}
CASES |= {f"played, {name}": (text, PLAYED) for name, text in PLAYED_TEXTS.items()}

SAVINGS = {
    "plain": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n") + "\n\n").encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "Unicode minus": lambda text: text.replace("-", "−").encode(),
    "Markdown fence": lambda text: f"```text\n{text}\n```\n".encode(),
    "wide digits": lambda text: text.replace("0", "\uff10").encode(),
    "title": lambda text: f"Puzzle of the day, number 12\n{text}".encode(),
    "Western title": lambda text: f"Démineur – facile\n\n{text}".encode("cp1252"),
    "Cyrillic title": lambda text: f"Сапёр\n\n{text}".encode("cp1251"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_file_as_people_save_it_reads_as_a_clean_one(case):
    text, board = CASES[case]
    assert_same(ms.parse(text), board)
    for name, saving in SAVINGS.items():
        found = ms.load(io.BytesIO(saving(text)))
        np.testing.assert_array_equal(found, board, name, strict=True)


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("* *", "*.*"),
        ("* *\n* *", "*.* *.*"),
        (" 1*1 ", ".1*1."),
        ("* 1\n1 1", "*1 11"),
        ("   \n   ", "... ..."),
        ("2 1\n \n \n0 0", ". ."),
        ("0 1\n1 0\n0 0", ".* *. .."),
        ("1 1\n1 -1\n1 1\n0 0", "11 1* 11 .."),
        ("00\n01\n10\n11", ".. .* *. **"),
        ("1 2\n* .\n0 0", "*."),
        ("0,1\n1,0", ".* *."),
        (",0,1\n,1,0", ".* *."),
        ("-1\n1\n0", "* 1 ."),
        ("0.0\n1.0", ". *"),
        ("True\nfalse", "* ."),
        (",0\n0,-1\n1,0", "* ."),
        ("\f\n. *\n", ".*"),
        ("    *2*\n    121", "*2* 121"),
        ("*2*  \n121", "*2* 121"),
        ("*,2,*,\n1,2,1,", "*2* 121"),
        ("\t*\t2\t*\n\t1\t2\t1", "*2* 121"),
        ("2 3\n  *2*\n  121\n0 0", "*2* 121"),
        ("1 3\n*1 \n0 0", "*1."),
        ("   a  c  d\n0  0  0  1\n1  0  0  0", "..* ..."),
        ("   a  c\n0  0  1", ".*"),
        ("\t0,0\n\t-1,0", ".. *."),
        (",x\n0,-1\n1,0", "* ."),
        ("*1 \n11 \n   ", "*1. 11. ..."),
        ("Board 2024\n0000\n0000", ".... ...."),
        ("Easy, 2x3 with 1 mine\n*..\n...", "*.. ..."),
        ("My board\n0 0 1\n1 0 0", "..* *.."),
        ("+------+\n| Easy |\n+------+\n*..", "*.."),
        ("Game\n\n..*.\n", "..*."),
        ("2 3\n..*\n...", "..* ..."),
        ("-  -\n.  *\n-  -", ".*"),
        ("-----\n| | |\n-----\n| |*|\n-----", ".. .*"),
        ("  0 1\n0 . *\n1 . .\n  0 1", ".* .."),
        ("Game 1\n..*.\n", "..*."),
        ("[Level one]\n..*.\n", "..*."),
    ],
)
def test_texts_near_another_format(text, board):
    assert_same(ms.parse(text), drawn(board))


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("", "", "no board"),
        ("  \n\n", "", "no board"),
        ("0,1\n.,*\n.,*", "line 1, column 1", "a header or a row"),
        ("3\n2\n0,0,1\n0,0,0", "line 1, column 1", "may be a header"),
        ('{"board": [[0, 0]], "mines": [[0, 1]]}', "line 1", '"mines" is not a number'),
        ("---\n***\n---", "line 1, column 1", "symbols"),
        ("hello", "line 1, column 1", "no board"),
        ("...\n\n..\n...", "line 3, column 3", "ragged: this row has 2 cells, but line 1 has 3"),
        ("0,0,0\n0,0", "line 2, column 3", "ragged"),
        ("*  \n \n  *", "line 2, column 2", "ragged"),
        ("* *\n\n* *", "line 2, column 1", "lost its spaces"),
        ("  ...\n  .?.", "line 2, column 4", "unknown symbol '?'"),
        ("...\n. .\n...", "line 2, column 2", "empty"),
        ("F1.\n11.", "line 1, column 1", "game's view"),
        ("0,0\n0,9", "line 2, column 2", "unknown symbol '9'"),
        ("0 0\n0 0.5", "line 2, column 2", "unknown symbol '0.5'"),
        ("0,0,0\n0,,-1", "line 2, column 2", "empty"),
        ('0,0\n0,"0', "line 2", "quoting"),
        ("*..\n.2.", "line 2, column 2", "shows 2, but the mines around it number 1"),
        ("*_", "line 1, column 2", "shows 0"),
        ("..\n.1", "line 2, column 2", "number 0"),
        (".q..\n....", "line 1, column 2", "unknown symbol 'q'"),
        ("..q\n....", "line 1, column 3", "unknown symbol 'q'"),
        ("EEq\n\nMEE", "line 1, column 3", "unknown symbol 'q'"),
        ("+---+\n| * |\n+---+", "line 2", "cells or margins"),
        ("inf,1,-1,0\n\n0,0,0,0", "line 1, column 1", "holds a row of cells"),
        ("OOOO\n.*...\n.....", "line 1, column 1", "may be a row"),
        ("Board 0110\n0000\n1000", "line 1, column 1", "holds a row of cells"),
        ("1,200 mines\n\n*..", "line 1", "says 1200 mines"),
        ("  A B C D\n1 * .\n2 . .", "line 1", "says 4 for the cols"),
        ("| 0 | 1 |\n|---|---|\n| 0 | 0 |", "line 1, column 1", "header or a row"),
        ("|  |  |\n|---|---|\n| * |  |", "line 1, column 1", "header or a row"),
        ("qqq.\n....", "line 1, column 1", "blank line after it"),
        ("o,o,l\n0,0,1", "line 1, column 1", "blank line after it"),
        ("# # .\n. . *", "line 1, column 1", "blank line after it"),
        ("q,,\n,,\n,*,", "line 1, column 1", "blank line after it"),
        ("....\n....\nthe end", "line 3, column 1", "unknown symbol 't'"),
        ("board: *..\n.*.\n...", "line 1, column 1", "holds a row of cells"),
        ("board:*..\n\n.*.\n\n...", "line 1, column 1", "holds a row of cells"),
        ("first row: 121\n*.*", "line 1, column 1", "holds a row of cells"),
        ("0,1,0,,my first board\n0,0,0,,\n1,0,0,,", "line 1, column 1", "holds a row of cells"),
        ("0 1 0  # the first row\n0 0 0", "line 1, column 1", "holds a row of cells"),
        (",*,,my first board\n,,\n*,,", "line 1, column 1", "holds a row of cells"),
        ("the board is [0, 1]\n[0, 0]\n[0, 0]", "line 1, column 1", "holds a row of cells"),
        ("  111\n  1*1\n  111", "line 1, column 1", "margin or cells"),
        ("a,c,d\n0,0,0,1\n1,0,0,0", "line 1, column 1", "beside an index"),
        ("*.\n.x", "line 2, column 2", "only where there is no *"),
        ("rows: 3\n*..", "line 1", "says 3 for the rows"),
        ("Easy 9x9\n*..", "line 1", "says (9, 9) for the sides"),
        ("mines = 2\n*..", "line 1", "says 2 mines, but the grid has 1"),
        ('{"shape": [2, 2], "board": [[0, -1]]}', "line 1", "says (2, 2)"),
        ('{"mines": 5, "board": [[0, -1]]}', "line 1", "says 5 mines"),
        ("```\n*.\n```\nand\n```\n.*\n```", "", "2 boards"),
        ("Field #1:\n*1\nField #2:\n*1\n1", "line 5, column 2", "but line 4 has 2"),
        ("+--+\n|*.|\n|..|", "line 3", "cut off"),
        ("[[0, 0],\n [0]]", "line 2, column 2", "ragged"),
        ("[[0, 0],\n [0, null]]", "line 2, column 2", "unknown symbol 'null'"),
        ("[[0, 0],\n [0, 0", "line 2", "cut off"),
        ("[[0, 0]]\n]", "line 2", "unexpected ']'"),
        ("[[0, 0]] * 3", "line 1", "unexpected '* 3'"),
        ("[[0, __import__('os')]]", "line 1", "unexpected"),
        ("[0, 1]", "line 1", "expected a row"),
        ("[[]]", "line 1", "no board"),
        ("[[0], [[0]]]", "line 1", "ragged"),
        ('["..",\n ".q"]', "line 2, column 2", "unknown symbol 'q'"),
        ("[" * 100_000, "line 1", "nested too deeply"),
        ('{"a":' * 100_000, "line 1", "nested too deeply"),
        ('{"board": [[0]],\n}', "line ", "bad JSON"),
        ('{"mines": [[0, 1]]}', "line 1", 'under "board"'),
        ('{"rows": 2, "board": [[0]]}', "line 1", "disagrees"),
        (str(np.zeros((99, 99), int)), "line 4", "shortened"),
        (repr(np.zeros((2, 999), int)), "line 1, column 4", "shortened"),
        ("2 3\n...\n0 0", "line 1, column 1", "says 2 rows, but 1 follow"),
        ("1 3\n...\n...\n0 0", "line 3, column 1", "more rows"),
        ("1 4\n...\n0 0", "line 1", "says 4 for the cols, but the 1×3"),
        ("1 3\n...\n1 3\n...\n", "line 4", "cut off"),
        ("1 3\n...\n0 0\n1 1", "line 4, column 1", "after the closing"),
        ("99999 99999\n...", "line 1", "at most 2**30"),
        ("2 2\n* *\n. .\n0 0", "line 1, column 1", "ambiguous"),
        ("1 1\n*\n1 1\n.\n0 0", "", "2 boards here; expected one, or read them with load_all"),
        ("Width: 2\nHeight: 2\nBoard:\n00\nEvents:", "line 2", "says 2 for the rows, but the 1×2"),
        ("Width: 2\nHeight: 1\nBoard:\n00\n00", "line 2", "says 1 for the rows, but the 2×2"),
        ("Width: 3\nHeight: 1\nBoard:\n00", "line 1", "says 3 for the cols"),
        ("Width: 2\nHeight: 1\nMines: 2\nBoard:\n0*", "line 3", "says 2 mines"),
        ("Width: 2\nHeight: 1\nBoard:\n1*", "line 4, column 1", "only * and 0"),
        ("Width: two\nHeight: 1\nBoard:\n0*", "line 1", "whole number"),
        ("Width: 99999\nHeight: 99999\nBoard:", "line 2", "at most 2**30"),
        ("Width: 2\nHeight: 1", "line 2", "cut off"),
        ("02 02 00 02 00 00", "", "claims 2 mines"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_file_is_refused_with_its_place_and_cause(text, place, cause, tmp_path):
    path = tmp_path / "board.txt"
    path.write_text(text)
    with pytest.raises(ms.FormatError) as refusal:
        ms.load(path)
    assert str(refusal.value).startswith(f"{path}, {place}" if place else f"{path}: ")
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "Field #1:\n*0\n\nField #2:\n1*",
        "```\n*.\n```\nNext:\n```text\n.*\n```",
        "1 2\n*.\n\n2 1\n.\n*\n0 0\n",
        "[[[-1, 0]], [[0], [-1]]]",
        '[["*.", ".."], ["..", ".*"]]',
    ],
)
def test_load_all_reads_several_boards(text):
    first, second = ms.load_all(io.StringIO(text))
    assert (first[0].tolist(), second[-1, -1]) == ([-1, 0], -1)


@pytest.mark.parametrize("row", [".\n", "..\n", "0,0\n"])
def test_a_tall_text_takes_memory_in_proportion(row):
    assert peak_bytes(lambda: ms.parse(row * 20_000)) < 50 * 20_000


def test_a_character_is_normalised_alone_so_combining_marks_cannot_pile_up():
    with mock.patch("unicodedata.normalize", wraps=unicodedata.normalize) as normalize:
        assert_same(ms.parse("e" + "\u0301\u0316" * 1000 + "\n\n*."), drawn("*."))
    assert {len(call.args[1]) for call in normalize.call_args_list} == {1}


def test_a_repeated_key_is_checked_once():
    text = "{" + '"rows": 1, ' * 100 + '"board": [[0]]}'
    assert [len(sheet.claims) for sheet in sections.read(text, BOARD)] == [1]


def test_windows_bytes_that_look_like_cells():
    assert_same(ms.load(io.BytesIO("0\xa0–1\n·\xa00".encode("cp1252"))), drawn(".* .."))


def test_several_boards_need_their_end():
    with pytest.raises(ms.FormatError, match="ends without '0 0'"):
        ms.load_all(io.StringIO("2 3\n..*\n..."))


def test_a_title_is_read_once_for_all_its_boards():
    with mock.patch.object(claims, "in_title", wraps=claims.in_title) as reading:
        assert len(ms.load_all(io.StringIO("some words\n" * 5 + "1 3\n.*.\n" * 9 + "0 0"))) == 9
    assert reading.call_count == 5


def test_boards_take_symbols(tmp_path):
    assert_same(ms.parse("[[0, 1, 9], [0, 1, 1]]", symbols={9: ms.MINE}), drawn("_1* _11"))
    (path := tmp_path / "a.txt").write_text("#--\n--#")
    symbols = {"#": ms.MINE, "-": ms.HIDDEN}
    assert_same(ms.load(path, symbols=symbols), drawn("*.. ..*"))
    assert_same(*ms.load_all(path, symbols=symbols), drawn("*.. ..*"))
    assert_same(ms.parse("01\n10", symbols={1: ms.MINE, 0: ms.HIDDEN}), drawn(".* *."))
    with pytest.raises(ms.FormatError, match="shows 2"):
        ms.parse("#2", symbols=symbols)
    with pytest.raises(ValueError, match="only a view has"):
        ms.parse("#F", symbols={"#": ms.MINE, "F": ms.FLAG})
    ms.save(tmp_path / "a.npy", drawn("*."))
    with pytest.raises(ms.FormatError, match="symbols are for text"):
        ms.load(tmp_path / "a.npy", symbols=symbols)


@pytest.mark.parametrize(
    "frame", ["+---+\n|*..|\n|...|\n+---+", "+-+-+-+\n|*|.|.|\n+-+-+-+\n|.|.|.|\n+-+-+-+"]
)
def test_a_size_may_stand_above_a_frame(frame):
    assert ms.parse(f"2 3\n{frame}").tolist() == [[-1, 0, 0], [0, 0, 0]]
    assert len(ms.load_all(io.StringIO(f"2 3\n{frame}\n2 3\n{frame}\n0 0"))) == 2
    for size, cause in (
        ("1 3", "holds more|has the board above more rows"),
        ("3 3", "3 rows, but 2 follow"),
    ):
        with pytest.raises(ms.FormatError, match=cause):
            ms.parse(f"{size}\n{frame}")
    with pytest.raises(ms.FormatError, match="the frame has no bottom"):
        ms.parse("2 3\n" + frame.rpartition("\n")[0])


@pytest.mark.parametrize(
    "header", ["c0,c1,c2", '"V1","V2","V3"', "left,middle,right", "col 1, col 2, col 3"]
)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "rows", ["0,0,-1\n0,0,0", "False,False,True\nFalse,False,False", ",,*\n,,"]
)
def test_distinct_names_over_a_csv_are_its_header(header, delimiter, rows):
    text = f"{header}\n{rows}\n".replace(",", delimiter)
    assert ms.parse(text).tolist() == [[0, 0, -1], [0, 0, 0]]


def test_names_that_are_alike_name_no_index():
    assert ms.parse("c0,c1\n0,0\n1,0").tolist() == [[0, 0], [-1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "0,n/a,-1\n0,0,0",
        "nan,nan,nan\n0,0,-1",
        "F,H,K\n0,0,-1",
        "#,@,%\n0,0,-1",
        "id,left,right\n0,0,1\n1,0,0",
        "easy one,2 mines\n0,-1",
        "0,True,False\n",
        "0,True,False\n1,False,False",
    ],
)
def test_what_may_be_a_row_or_an_index_is_refused(text):
    with pytest.raises(ms.FormatError):
        ms.parse(text)
