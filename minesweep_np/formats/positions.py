"""A player's position: a view and its total, in JSMinesweeper's `.mine` or a bare grid."""

from __future__ import annotations

import os
from typing import NamedTuple, SupportsIndex

from numpy.typing import ArrayLike

from ..base.atomic import write_atomically
from ..base.cells import EXPLODED, Cells
from ..base.inputs.arrays import check_single
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.options import check_integer
from ..views import Symbols, are_boards, check_symbols
from .faults import Fault, in_file
from .parsing import sections
from .parsing.alphabets import MINE_FILE, POSITION, of_symbols
from .parsing.decoding import check_text, check_text_size, decode
from .parsing.meanings import to_total, to_view
from .sources import Source, name_of, opened, read_whole
from .text import spell

_SYMBOLS = "!F0IH12345678"  # for the cell values from EXPLODED up


class Position(NamedTuple):
    """What a player knows, so that ``mine_probabilities(*position)`` works."""

    view: Cells
    total: int | None


def load_position(
    source: Source, *, total: SupportsIndex | None = None, symbols: Symbols | None = None
) -> Position:
    """Read a position from a path or a file object, as `parse_position` does from a string."""
    with in_file(name_of(source)), opened(source) as file:
        return _read(decode(read_whole(file)), total, symbols)


def parse_position(
    text: str, *, total: SupportsIndex | None = None, symbols: Symbols | None = None
) -> Position:
    """Read a position: a `.mine` file's text, or a bare grid in any of the text forms.

    Parameters
    ----------
    text : str
        In a bare grid one of ``.``, ``?``, ``H`` and ``-`` is hidden, ``_`` or ``0`` a revealed
        zero, and ``F`` a flag.
    total : int, optional
        It must agree with the text's. The result has None if neither gives it.
    symbols : mapping, optional
        The cell that each symbol stands for, in the place of those. 0 to 8 are revealed counts
        unless they are named, and anything else is refused.

    Examples
    --------
    >>> parse_position("0 1 ? F", total=1)
    Position(view=array([[-2,  1,  0, -3]], dtype=int8), total=1)
    >>> parse_position(". 1 ?", symbols={"?": 0, ".": -2}).view  # HIDDEN and BLANK
    array([[-2,  1,  0]], dtype=int8)
    """
    with in_file("<text>"):
        return _read(check_text(text), total, symbols)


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


def _read(text: str, given: SupportsIndex | None, symbols: Symbols | None) -> Position:
    total = None if given is None else check_integer(given, "total")
    if symbols is not None:
        alphabet = of_symbols(check_symbols(symbols))
    else:
        alphabet = MINE_FILE if sections.MINE_HEADER.search(text) else POSITION
    sheet, *others = sections.read(text, alphabet, is_position=True)
    view = to_view(sheet, alphabet)
    if others:
        raise Fault(f"there are {1 + len(others)} positions here; expected one")
    if (total := to_total(sheet, total)) is not None:
        _check_total(total, view)
    return Position(view, total)


def _check_total(total: int, view: Cells) -> None:
    if not 0 <= total <= view.size:
        raise Fault(f"the total is {total}; {len(view)}×{view.shape[1]} holds 0 to {view.size}")
