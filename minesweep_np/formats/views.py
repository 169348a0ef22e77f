"""A player's position: a view and its total, in JSMinesweeper's `.mine` or a bare grid."""

from __future__ import annotations

import os
from typing import NamedTuple, SupportsIndex

from numpy.typing import ArrayLike

from ..base.atomic import write_atomically
from ..base.cells import BLANK, EXPLODED, Cells
from ..base.inputs.arrays import check_single
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.options import check_integer
from ..views import are_boards
from .faults import Fault, in_file
from .parsing import positions
from .parsing.decoding import check_text, check_text_size, decode
from .parsing.sheets import to_values
from .sources import Source, name_of, opened, read_whole
from .text import spell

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

    In a bare grid ``.``, ``?``, ``H`` or ``-`` is hidden, ``_`` or ``0`` a revealed zero, and
    ``F`` a flag.

    The total is the file's or `total`, which must agree; it is None if neither gives it.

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
        if are_boards(cells, total):
            raise Fault("this is a board, with all its mines; hide them with as_view, or use save")
        _check_total(total, cells)
        text = f"{cells.shape[1]}x{cells.shape[0]}x{total}\n{spell(cells - EXPLODED, _SYMBOLS)}\n"
        check_text_size(len(text))
    write_atomically(path, text.encode())


def _read(text: str, given: SupportsIndex | None) -> Position:
    total = None if given is None else check_integer(given, "total")
    sheet = positions.read(text)
    for stated, line, is_plain, _ in sorted(sheet.totals, key=lambda stated: not stated.is_plain):
        if is_plain and total not in (None, stated):
            raise Fault(f"the file says {stated} mines, but the total is given as {total}", line)
        if total is None and not is_plain:
            cause = f"{stated} may not be all the mines; write 'total: N', or give the total"
            raise Fault(f"ambiguous: {cause}", line)
        total = stated if total is None else total
    view = to_values(sheet)
    view[sheet.codes == 0] = BLANK
    if total is not None:
        _check_total(total, view)
    return Position(view, total)


def _check_total(total: int, view: Cells) -> None:
    if not 0 <= total <= view.size:
        raise Fault(f"the total is {total}; {len(view)}×{view.shape[1]} holds 0 to {view.size}")
