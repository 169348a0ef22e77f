"""Sheets: rectangles of cell codes that remember their lines, and the boards they stand for."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...base.cells import HIDDEN, MINE, Array, Cells, Shape
from ...base.inputs.arrays import first_where
from ...operations import count_adjacent
from ...positions import first_contradiction, fully_revealed
from ..faults import Fault, quote
from .alphabets import CROSS, EMPTY, MINE_MARKS, SAFE, STAR, UNKNOWN, Alphabet

SHORTENED = "the array was shortened with '...'; print all of it, or save it with np.save"
SPACES_AS_CELLS = "ambiguous: spaces here may be cells; write a revealed zero as _, and hidden as ?"

_VALUES = bytes.maketrans(bytes([*MINE_MARKS, SAFE, EMPTY]), bytes([MINE % 256] * 2 + [HIDDEN] * 2))


class Total(NamedTuple):
    """A number of mines that a file states."""

    mines: int
    line: int
    is_plain: bool = True
    """Whether its words leave no doubt that these are all the mines."""
    names_mines: bool = True
    """Above a board, a bare "total" may count anything."""


class Sheet(NamedTuple):
    codes: Array
    lines: Sequence[int]
    first_column: int = 1
    totals: tuple[Total, ...] = ()

    def fault(self, cause: str, cell: Shape) -> Fault:
        return Fault(cause, self.lines[cell[0]], self.first_column + cell[1])

    def refuse_empty_cells(self) -> "Sheet":
        if (cell := first_where(self.codes, lambda codes: codes == EMPTY)) is not None:
            cause = "this cell is empty, which means safe only beside * marks; write its symbol"
            raise self.fault(cause, cell)
        return self

    def without_margins(self) -> "Sheet":
        """Where empty cells are safe, tell them from indentation and trailing separators.

        Around a solid block with numbers in it, a margin of cells would be zeros, and so would not
        touch a mine. If it is on one side only, it is as likely to be indentation.
        """
        filled = self.codes != EMPTY
        rows, cols = (np.flatnonzero(filled.any(axis=axis)) for axis in (1, 0))
        if not len(rows) or filled.all():
            return self
        block = self.codes[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
        is_mine = np.isin(self.codes, MINE_MARKS)
        if (block == EMPTY).any() or np.count_nonzero(is_mine) == block.size:
            return self
        if count_adjacent(is_mine, method="packed")[~filled].any():
            return Sheet(block, self.lines[rows[0] :], self.first_column + int(cols[0]))
        if len(block) == len(filled) and (cols[0] > 0) != (cols[-1] + 1 < filled.shape[1]):
            cause = "ambiguous: this empty column may be a margin or cells; write zeros as _"
            raise self.fault(cause, (0, 0 if cols[0] else filled.shape[1] - 1))
        return self


def make_sheet(
    rows: Iterable[bytes],
    lines: Sequence[int],
    words_of: Callable[[int], Sequence[str]],
    alphabet: Alphabet,
    first_column: int = 1,
) -> Sheet:
    """Check that coded rows are known words in a rectangle. `words_of` spells a row out again."""
    codes, width = bytearray(), 0
    for index, row in enumerate(rows):
        width = width if index else len(row)
        if (col := row.find(UNKNOWN)) >= 0:
            raise Fault(_unknown(words_of(index)[col], alphabet), lines[index], first_column + col)
        if len(row) != width:
            cause = f"ragged: this row has {len(row)} cells, but line {lines[0]} has {width}"
            raise Fault(cause, lines[index], first_column + min(len(row), width))
        codes += row
    if not codes:
        raise Fault("there is no board here", lines[0] if lines else None)
    return Sheet(np.frombuffer(codes, np.uint8).reshape(-1, width), lines, first_column)


def spacing(row: str) -> tuple[bool, ...]:
    return tuple(map(str.isspace, row))


def to_board(sheet: Sheet) -> Cells:
    values = sheet.codes.tobytes()
    if STAR in values and CROSS in values:
        cross = divmod(values.index(CROSS), sheet.codes.shape[1])
        raise sheet.fault("ambiguous: x is a mine only where there is no *", cross)
    board = to_values(sheet)
    if sheet.codes.max() <= 1:  # only 0 and 1: a mine mask
        np.negative(board, out=board)
    elif (
        cell := first_contradiction(board, solution := fully_revealed(board == MINE))
    ) is not None:
        shown, count = max(board[cell], 0), max(solution[cell], 0)
        raise sheet.fault(f"this cell shows {shown}, but the mines around it number {count}", cell)
    for total, line, _, names_mines in sheet.totals:
        if names_mines and total != (mines := np.count_nonzero(board == MINE)):
            raise Fault(f"the file says {total} mines, but the grid has {mines}", line)
    return board


def to_values(sheet: Sheet) -> Cells:
    return np.ndarray(sheet.codes.shape, np.int8, sheet.codes.tobytes().translate(_VALUES)).copy()


def _unknown(word: str, alphabet: Alphabet) -> str:
    if word.strip() == "...":
        return SHORTENED
    is_of_a_view = word.strip() in ("F", "H", "!") and alphabet.numbers
    hint = ". F, H and ! belong to a game's view: see load_position" if is_of_a_view else ""
    return f"unknown symbol {quote(word)}; expected {alphabet.expected}{hint}"
