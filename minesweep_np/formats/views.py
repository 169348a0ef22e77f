"""A player's position: a view and its total, in JSMinesweeper's `.mine` or a bare grid."""

from __future__ import annotations

import os
import re
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ..base.atomic import write_atomically
from ..base.cells import BLANK, EXPLODED, FLAG, Cells
from ..base.inputs.arrays import check_single
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.options import check_integer
from .faults import Fault, check_claimed_size, in_file, quote
from .parsing import grids, splitting
from .parsing.alphabets import MINE_FILE, POSITION, SAFE
from .parsing.decoding import check_text, check_text_size, decode
from .parsing.sheets import Sheet, to_values
from .parsing.titles import Page
from .sources import Source, name_of, opened, read_whole
from .text import spell

_HEADER = re.compile(
    r"""(?im)^[ \t"]*+([0-9]{1,30}) ?[x×] ?([0-9]{1,30}) ?[x×] ?([0-9]{1,30})[ \t,;"]*+$"""
)
_SYMBOLS = "!F0IH12345678"  # for the cell values from EXPLODED up


class Position(NamedTuple):
    """What a player knows, so that ``mine_probabilities(*position)`` works."""

    view: Cells
    total: int | None


def load_position(source: Source, *, total: SupportsIndex | None = None) -> Position:
    """Read a position from a path or a file object, as `parse_position` does from a string."""
    with in_file(name_of(source)), opened(source) as file:
        return _read(decode(read_whole(file)), total)


def parse_position(text: str, *, total: SupportsIndex | None = None) -> Position:
    """Read a position: a `.mine` file's text, or a bare grid with or without spaces.

    In a bare grid ``.``, ``?`` or ``H`` is hidden, ``_`` or ``0`` a revealed zero, and ``F`` a
    flag. The total is the file's or `total`, which must agree; it is None if neither gives it.

    Examples
    --------
    >>> parse_position("0 1 ? F", total=1)
    Position(view=array([[-2,  1,  0, -3]], dtype=int8), total=1)
    """
    with in_file("<text>"):
        return _read(check_text(text), total)


def save_position(path: str | os.PathLike[str], view: ArrayLike, total: SupportsIndex) -> None:
    """Write a view and its total as a `.mine` file. A failure leaves the old one whole."""
    cells, total = to_cells(check_drawable(view, "view")), check_integer(total, "total")
    check_single(cells.shape, "view")
    with in_file(os.fspath(path)):
        if not cells.size:
            raise Fault(f"a view of shape {cells.shape} has no cells to save")
        if EXPLODED in cells:
            raise Fault("this is a lost game, not a position; save the game's to_dict() as JSON")
        _check_total(total, cells)
        text = f"{cells.shape[1]}x{cells.shape[0]}x{total}\n{spell(cells - EXPLODED, _SYMBOLS)}\n"
        check_text_size(len(text))
    write_atomically(path, text.encode())


def _read(text: str, given: SupportsIndex | None) -> Position:
    total = None if given is None else check_integer(given, "total")
    if header := _HEADER.search(text):
        sheets = [
            _under_header(
                splitting.without_fences(text), text.count("\n", 0, header.start()), header
            )
        ]
    else:
        sheets = splitting.read(text, POSITION, _checked_bare)
    if len(sheets) > 1:
        raise Fault(f"there are {len(sheets)} positions here; expected one")
    for stated, line in sheets[0].totals:
        if total not in (None, stated):
            raise Fault(f"the file says {stated} mines, but the total is given as {total}", line)
        total = stated
    view = to_values(sheets[0])
    view[sheets[0].codes == 0] = BLANK
    if total is not None:
        _check_total(total, view)
    return Position(view, total)


def _under_header(text: str, index: int, header: re.Match[str]) -> Sheet:
    page, (cols, rows, total) = Page(text, MINE_FILE), map(int, header.groups())
    check_claimed_size(rows, cols, index + 1)
    below = page.filled(range(index + 1, len(page.lines)), " \t,;")
    if len(below) < rows:
        raise Fault(f"the header says {rows} rows, but {len(below)} follow", index + 1)
    for other in *page.filled(range(index), " \t,;"), *below[rows:]:  # a program may sign its file
        if not page.is_prose(other) or _HEADER.match(page.lines[other]):
            cause = f"{quote(page.lines[other])} is outside the {rows} rows that the header gives"
            raise Fault(cause, other + 1, 1)
    sheet = grids.read(page, [], range(index + 1, below[rows - 1] + 1))
    if sheet.codes.shape != (rows, cols):
        found = "{1} wide and {0} high".format(*sheet.codes.shape)
        raise Fault(
            f"the header says {cols} wide and {rows} high, but the grid is {found}", index + 1
        )
    return sheet._replace(totals=((total, index + 1),))


def _checked_bare(sheet: Sheet) -> Sheet:
    if 0 in sheet.codes and not np.isin(sheet.codes, (SAFE, FLAG % 256)).any():
        cause = "ambiguous: 0 is a revealed zero here, yet no cell is hidden; write those as . or ?"
        raise Fault(cause, sheet.lines[0])
    return sheet


def _check_total(total: int, view: Cells) -> None:
    if not 0 <= total <= view.size:
        raise Fault(f"the total is {total}; {len(view)}×{view.shape[1]} holds 0 to {view.size}")
