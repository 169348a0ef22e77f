"""What a sheet's symbols mean, as a board or as a position.

A board's numbers can be checked against its mines. A view's cannot, so its rules are stricter.
"""

import numpy as np

from ...base.aliases import Array, Cells, Shape
from ...base.cells import BLANK, FLAG, HIDDEN, MINE
from ...operations import count_adjacent
from ...views import first_contradiction, fully_revealed
from ..faults import Doubt, Fault, quote
from .alphabets import BOARD, GRID, MASK, MINE_MARKS, POSITION, SAFE_MARKS, Alphabet
from .claims import TOTALS
from .readers import SHORTENED, Sheet

BLANKS = {"", " "}
BOOLS = {"true", "false"}
NO_NUMBER = np.int8(-9)  # too far from every count to continue a run of them


class Rectangle:
    """A sheet that is a rectangle of known symbols or blanks, under their names in an alphabet."""

    def __init__(self, sheet: Sheet, alphabet: Alphabet) -> None:
        self.sheet, self.alphabet = sheet, alphabet
        self.corner = 0, 0  # of the cells within the sheet, once margins have been trimmed
        self.names = [word if word in BLANKS else alphabet.name(word) for word in sheet.symbols]
        if not any(sheet.rows):
            raise Fault("there is no board here", sheet.lines[0] + 1 if sheet.lines else None)
        known = bytes(index for index, name in enumerate(self.names) if name is not None)
        for row in dict.fromkeys(sheet.rows):
            self._check_row(row, known)
        data = bytearray()
        for row in sheet.rows:  # `join` would take 80 bytes for each row, however short
            data += row
        self.indices: Array = np.frombuffer(data, np.uint8).reshape(-1, len(sheet.rows[0]))
        self.used = {str(self.names[index]) for index in known if index in data}

    def _check_row(self, row: bytes, known: bytes) -> None:
        sheet = self.sheet
        width = len(sheet.rows[0])
        if unknown := row.translate(None, known):
            place = self.place((sheet.rows.index(row), row.index(unknown[0])))
            raise Fault(self._unknown(sheet.symbols[unknown[0]]), *place)
        if len(row) != width:
            cause = (
                f"ragged: this row has {len(row)} cells, but line {sheet.lines[0] + 1} has {width}"
            )
            raise Fault(cause, *self.place((sheet.rows.index(row), min(len(row), width))))

    def where(self, names: set[str]) -> Array:
        """A mask of the cells that have any of those names."""
        return self._translated([name in names for name in self.names]).view(bool)

    def place(self, cell: Shape) -> tuple[int, int]:
        """The line and the column of a cell, for a `Fault`."""
        row, col = cell[0] + self.corner[0], cell[1] + self.corner[1]
        return self.sheet.lines[row] + 1, self.sheet.first_column + col

    def first(self, names: set[str]) -> tuple[int, int]:
        return self.place(divmod(int(self.where(names).argmax()), self.indices.shape[1]))

    def cells(self, safe_blanks: set[str]) -> Cells:
        """The cells' values, once the size that the file claims has been checked."""
        meanings = dict.fromkeys(safe_blanks, HIDDEN) | self.alphabet.cells
        if empty := self.used - meanings.keys():
            is_fixed = self.alphabet in (BOARD, GRID, MASK)
            way_out = "write its symbol" if is_fixed else "name it with symbols"
            raise Fault(f"this cell is empty; {way_out}", *self.first(empty))
        rows, cols = shape = self.indices.shape
        facts = {"rows": rows, "cols": cols, "sides": tuple(sorted(shape))}
        for kind, value, line, is_plain in self.sheet.claims:
            if is_plain and value != facts.get(kind, value):
                cause = f"the {rows}×{cols} grid disagrees"
                raise Fault(f"the file says {value} for the {kind}, but {cause}", line)
        return self._translated([meanings.get(str(name), 0) for name in self.names])

    def _translated(self, values: list[int] | list[bool]) -> Cells:
        table = bytes(value % 256 for value in values).ljust(256, b"\0")
        cells = bytearray(self.indices.tobytes()).translate(table)
        return np.frombuffer(cells, np.int8).reshape(self.indices.shape)

    def _unknown(self, word: str) -> str:
        if word == "...":
            return SHORTENED
        cause = f"unknown symbol {quote(word)}; expected {self.alphabet.expected}"
        if word in ("F", "H", "K", "!") and self.alphabet is BOARD:
            return f"{cause}. F, H, K and ! belong to a game's view: see load_position"
        return cause


def to_board(sheet: Sheet, alphabet: Alphabet = BOARD) -> Cells:
    grid = Rectangle(sheet, alphabet)
    check_has_no_index(grid)
    board = grid.cells(_safe_blanks(grid) if alphabet is BOARD else set())
    if alphabet is BOARD and grid.used <= {"0", "1"}:  # a mine mask
        np.negative(board, out=board)
    else:
        _check_numbers(board, grid)
    for kind, value, line, _ in sheet.claims:  # a bare "total" may count anything here
        if kind == "mines" and isinstance(value, int):
            mines = np.count_nonzero(board == MINE)
            if value != mines:
                raise Fault(f"the file says {value} mines, but the grid has {mines}", line)
    return board


def check_has_no_index(grid: Rectangle) -> None:
    """Beside True and False, a first column of numbers is an index, though 0 and 1 are cells."""
    if not grid.used & BOOLS or grid.used <= BOOLS:
        return
    is_number = grid.where({name for name in grid.used if name.isdecimal()})
    if is_number[:, 0].all() and grid.where(BOOLS)[:, 1:].all():
        cause = "this column of numbers may be an index; save the table with index=False"
        raise Doubt(cause, *grid.place((0, 0)))


def _check_numbers(board: Cells, grid: Rectangle) -> None:
    solution = fully_revealed(board == MINE)
    if cell := first_contradiction(board, solution):
        shown, count = max(board[cell], 0), max(solution[cell], 0)
        cause = f"this cell shows {shown}, but the mines around it number {count}"
        raise Fault(cause, *grid.place(cell))


def _safe_blanks(grid: Rectangle) -> set[str]:
    """The kinds of blank that are safe cells on this board."""
    if grid.used >= MINE_MARKS:
        raise Doubt("x is a mine only where there is no *", *grid.first({"x"}))
    if grid.sheet.has_margins and grid.used & BLANKS:
        _trim_margins(grid)
    empty = {""} if grid.used & MINE_MARKS else set()
    return empty if grid.used & SAFE_MARKS else empty | {" "}


def _trim_margins(grid: Rectangle) -> None:
    """Where blanks are safe cells, tell them from indentation and trailing separators.

    Around a solid block with numbers in it, a margin of cells would be zeros, and so would not
    touch a mine. If it is on one side only, it is as likely to be indentation.
    """
    is_blank, is_mine = grid.where(BLANKS), grid.where(MINE_MARKS)
    rows, cols = (np.flatnonzero(~is_blank.all(axis=axis)) for axis in (1, 0))
    stated = {(claim.kind, claim.value) for claim in grid.sheet.claims}
    is_size_stated = stated >= {("rows", len(is_blank)), ("cols", is_blank.shape[1])}
    if not len(rows) or is_size_stated:
        return
    block = np.s_[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
    if is_blank[block].any() or is_mine[block].all():
        return
    if count_adjacent(is_mine, method="packed")[is_blank].any():
        grid.indices, grid.corner = grid.indices[block], (int(rows[0]), int(cols[0]))
    elif len(rows) == len(is_blank) and is_blank[0, 0] != is_blank[0, -1]:
        cause = "this empty column may be a margin or cells; write zeros as _"
        raise Doubt(cause, *grid.place((0, 0 if cols[0] else is_blank.shape[1] - 1)))


def to_view(sheet: Sheet, alphabet: Alphabet) -> Cells:
    grid = Rectangle(sheet, alphabet)
    view = grid.cells(set())
    hidden = sorted(name for name in grid.used if alphabet.cells[name] == HIDDEN)
    if alphabet is POSITION and len(hidden) > 1:
        cause = f"{hidden[0]} and {hidden[1]} cannot both be hidden; say what each is with symbols"
        raise Doubt(cause, *max(grid.first({name}) for name in hidden[:2]))
    if any(claim.kind == "rows" for claim in sheet.claims):  # a header settles the other doubts
        return view
    line = sheet.lines[0] + 1
    if alphabet is POSITION and not hidden and _may_zeros_be_hidden(view, grid):
        zero = "0" if "0" in grid.used else "_"
        cause = f"{zero} is a revealed zero here, yet no cell is hidden"
        raise Doubt(f"{cause}; write those as . or ?, or name them with symbols", line)
    if not sheet.has_index and _has_counting_edge(view):
        raise Doubt("an edge counts the rows or columns; label both, or remove those labels", line)
    return view


def _may_zeros_be_hidden(view: Cells, grid: Rectangle) -> bool:
    """Whether a position with no hidden cell may be written with 0 or _ for those."""
    if grid.sheet.is_list and "_" in grid.used:  # where _ is a variable, as in Prolog
        return True
    has_flags_or_mines = view.min() <= FLAG
    return not has_flags_or_mines and grid.used != {"_"}


def to_total(sheet: Sheet, total: int | None) -> int | None:
    """The file's or the caller's, which must agree."""
    counts = [claim for claim in sheet.claims if claim.kind in TOTALS]
    for _, value, line, is_plain in sorted(counts, key=lambda claim: not claim.is_plain):
        if is_plain and isinstance(value, int):
            if total not in (None, value):
                raise Fault(f"the file says {value} mines, but the total is given as {total}", line)
            total = value
        elif total is None:
            cause = f"{value} may not be all the mines; write 'total: N', or give the total"
            raise Doubt(cause, line)
    return total


def _has_counting_edge(view: Cells) -> bool:
    """No layout of mines makes a whole edge count up from 0 or 1, nor three cells into a corner."""
    numbers = np.where(view > 0, view, np.where(view == BLANK, 0, NO_NUMBER))
    top, bottom, left, right = numbers[0], numbers[-1], numbers[:, 0], numbers[:, -1]
    if _counts_up(top[1:], least=2) and _counts_up(left[1:], least=2):
        return True
    runs = (run for edge in (top, bottom, left, right) for run in (edge, edge[::-1]))
    return any(_counts_up(run, least=2) or _counts_up(run[1:], least=3) for run in runs)


def _counts_up(run: Array, least: int) -> bool:
    return len(run) >= least and run[0] in (0, 1) and bool((np.diff(run) == 1).all())
