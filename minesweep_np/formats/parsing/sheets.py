"""Sheets: rectangles of cell codes that remember their lines, and the boards they stand for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...base.cells import HIDDEN, MINE, Array, Cells, Shape
from ...base.inputs.arrays import first_where
from ...positions import first_contradiction, fully_revealed
from ..faults import Fault, quote
from .alphabets import EMPTY, SAFE, STAR, UNKNOWN, Alphabet

SHORTENED = "the array was shortened with '...'; print all of it, or save it with np.save"

_VALUES = bytes.maketrans(bytes([STAR, SAFE, EMPTY]), bytes([MINE % 256, HIDDEN, HIDDEN]))


class Sheet(NamedTuple):
    codes: Array
    lines: Sequence[int]
    first_column: int = 1

    def fault(self, cause: str, cell: Shape) -> Fault:
        return Fault(cause, self.lines[cell[0]], self.first_column + cell[1])

    def refuse_empty_cells(self) -> "Sheet":
        if (cell := first_where(self.codes, lambda codes: codes == EMPTY)) is not None:
            raise self.fault("this cell is empty, which means safe only beside * marks", cell)
        return self


def make_sheet(
    rows: list[bytes],
    lines: Sequence[int],
    words_of: Callable[[int], Sequence[str]],
    alphabet: Alphabet,
    first_column: int = 1,
) -> Sheet:
    """Check that coded rows are known words in a rectangle. `words_of` spells a row out again."""
    if not rows or not any(rows):
        raise Fault("there is no board here", lines[0] if lines else None)
    for index, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if (col := row.find(UNKNOWN)) >= 0:
            raise Fault(_unknown(words_of(index)[col], alphabet), line, first_column + col)
        if len(row) != len(rows[0]):
            cause = f"ragged: this row has {len(row)} cells, but line {lines[0]} has {len(rows[0])}"
            raise Fault(cause, line, first_column + min(len(row), len(rows[0])))
    codes = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
    return Sheet(codes, lines, first_column)


def to_board(sheet: Sheet) -> Cells:
    values = bytearray(sheet.codes.tobytes()).translate(_VALUES)
    board = np.frombuffer(values, np.int8).reshape(sheet.codes.shape)
    if sheet.codes.max() <= 1:  # only 0 and 1: a mine mask
        return np.negative(board, out=board)
    solution = fully_revealed(board == MINE)
    if (cell := first_contradiction(board, solution)) is not None:
        shown, count = max(board[cell], 0), max(solution[cell], 0)
        raise sheet.fault(f"this cell shows {shown}, but the mines around it number {count}", cell)
    return board


def _unknown(word: str, alphabet: Alphabet) -> str:
    if word.strip() == "...":
        return SHORTENED
    hint = ". F and ! belong to a game's view, not a board" if word.strip() in ("F", "!") else ""
    return f"unknown symbol {quote(word)}; expected {alphabet.expected}{hint}"
