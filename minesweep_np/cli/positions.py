"""What `minesweep hint` reads: a position or, failing that, what a player sees of a board."""

import io
import re

import numpy as np

from ..base.aliases import Cells
from ..base.cells import BLANK, HIDDEN, MINE
from ..errors import FormatError
from ..formats.faults import DoubtError, Fault, in_file
from ..formats.reading import load, load_position, refuse_a_replay
from ..formats.sources import Source, name_of, opened, read_whole
from ..views import Position, Symbols, as_view

MINE_OR_HIDDEN = "*Xx"  # a board's mines, which other programs write for hidden cells


def load_position_or_board(
    source: Source, total: int | None, symbols: Symbols | None
) -> tuple[Position, bool]:
    """The position, and whether it is that of a board."""
    if symbols is not None:
        return load_position(source, total=total, symbols=symbols), False
    name = name_of(source)
    with in_file(name), opened(source) as file:
        data = read_whole(file)  # a pipe can be read only once
        refuse_a_replay(source, data)
    try:
        return load_position(_as_file(data, name), total=total), False
    except DoubtError:  # which is not settled by taking the position's 1s for mines
        raise
    except FormatError as error:
        board = _board_with_a_mine(data, name, as_position=error)

    mines = int(np.count_nonzero(board == MINE))
    if total not in (None, mines):
        with in_file(name):
            raise Fault(
                f"this reads as a board whose mines number {mines}, but the total is given as "
                f"{total}; if it is a position, name its symbols, as in "
                "--symbols '*=known,.=hidden,_=blank'"
            )
    return Position(as_view(board), mines), True


def _board_with_a_mine(data: bytes, name: str, *, as_position: FormatError) -> Cells:
    try:
        board = load(_as_file(data, name))
    except FormatError as as_board:
        _refuse_if_hidden(MINE_OR_HIDDEN, data, name)
        is_board = re.search(b"[*\0]", data)  # a mine, or a binary file
        raise (as_board if is_board else as_position) from None
    if MINE not in board:
        raise as_position
    if board.max() > 0:
        # Beside a safe hidden cell or one of our own blanks, * is surely a mine.
        is_ours = HIDDEN in board or BLANK in board
        _refuse_if_hidden(MINE_OR_HIDDEN.strip("*") if is_ours else MINE_OR_HIDDEN, data, name)
    return board


def _refuse_if_hidden(marks: str, data: bytes, name: str) -> None:
    """Refuse the file if it is a position in which one of the marks is the hidden cell."""
    for mark in marks:
        try:
            view, _ = load_position(_as_file(data, name), symbols={mark: HIDDEN, "_": BLANK})
        except FormatError:
            continue
        if HIDDEN in view:
            blank = ",_=blank" if b"_" in data else ""
            with in_file(name):
                raise Fault(
                    f"{mark} may be a hidden cell here, or a mine; "
                    f"for a hidden cell, pass --symbols '{mark}=hidden{blank}'"
                )


def _as_file(data: bytes, name: str) -> io.BytesIO:
    file = io.BytesIO(data)
    file.name = name
    return file
