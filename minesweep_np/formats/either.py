"""A file that may hold a position or a board, read as what a player sees."""

import io
import re

import numpy as np

from ..base.cells import MINE
from ..errors import FormatError
from ..views import Symbols, as_view
from .faults import DoubtError, Fault, in_file
from .positions import Position, load_position
from .reading import load
from .sources import Source, name_of, opened, read_whole


def load_position_or_board(source: Source, total: int | None, symbols: Symbols | None) -> Position:
    """A position if it is one, and else a board with at least one mine."""
    if symbols is not None:
        return load_position(source, total=total, symbols=symbols)
    with in_file(name_of(source)), opened(source) as file:
        copy = io.BytesIO(read_whole(file))  # a pipe can be read only once
    copy.name = name_of(source)
    try:
        return load_position(copy, total=total)
    except DoubtError:  # which is not settled by taking the position's 1s for mines
        raise
    except FormatError as error:
        as_position = error
    try:
        copy.seek(0)
        board = load(copy)
    except FormatError as as_board:
        is_board = re.search(b"[*\0]", copy.getvalue())  # a mine, or a binary file
        raise (as_board if is_board else as_position) from None
    if not (mines := int(np.count_nonzero(board == MINE))):
        raise as_position
    with in_file(copy.name):
        if total not in (None, mines):
            raise Fault(f"the board has {mines} mines, but the total is given as {total}")
    return Position(as_view(board), mines)
