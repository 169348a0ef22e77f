"""`save`: write only what will read back equal."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path

from numpy.typing import ArrayLike

from ..base.atomic import write_atomically
from ..base.cells import FLAG, Array, Cells
from ..base.inputs.boards import check_board, check_drawable, to_cells
from ..base.inputs.options import check_choice
from ..errors import BoardError
from ..solutions import check_shown
from . import mbf, npy
from .faults import Fault, in_file
from .parsing.decoding import check_text_size
from .text import to_text

SUFFIXES = {
    "": "text",
    ".txt": "text",
    ".csv": "csv",
    ".json": "json",
    ".npy": "npy",
    ".mbf": "mbf",
    ".abf": "mbf",
}
TEXT_WRITERS: dict[str, Callable[[Cells], str]] = {
    "text": lambda board: to_text(board) + "\n",
    "csv": lambda board: "".join(",".join(map(str, row.tolist())) + "\n" for row in board),
    "json": lambda boards: json.dumps(boards.tolist()).replace("], ", "],\n ") + "\n",
}
BINARY_WRITERS = {"npy": npy.write, "mbf": mbf.write}
HOLD_STACKS = "text", "json", "npy"


def save(path: str | os.PathLike[str], board: ArrayLike, *, format: str | None = None) -> None:
    """Write a board. It reads back equal, or is refused; a failure leaves the old file whole.

    Parameters
    ----------
    path : path
    board : array_like
        A board or a bool mine mask. Text, JSON and .npy also hold a stack with one leading axis,
        for `load_all`.
    format : {"text", "csv", "json", "npy", "mbf"}, optional
        By default the one that the suffix names; text for .txt or none.

    Raises
    ------
    BoardError
        If a shown number contradicts the mines.
    FormatError
        If the format cannot hold the board.
    """
    if format is not None:
        check_choice(format, [*TEXT_WRITERS, *BINARY_WRITERS], "format")
    cells = to_cells(_check_is_no_view(board))
    check_shown(cells, "board")
    with in_file(os.fspath(path)):
        data = _encode(cells, format or _format_of(Path(path).suffix.lower()))
    write_atomically(path, data)


def _check_is_no_view(given: ArrayLike) -> Array:
    try:
        return check_board(given)
    except BoardError:
        cells = check_drawable(given)  # a value that no view has either is refused here
    cause = "has a flag or an exploded mine" if cells.min() <= FLAG else "shows numbers but no mine"
    raise BoardError(
        f"board {cause}, as a game's view does. Save a view with save_position, and a whole game "
        "with its to_dict(). A board marks its mines with -1, and a mine mask has dtype bool"
    )


def _format_of(suffix: str) -> str:
    if suffix not in SUFFIXES:
        raise Fault(f"cannot write {suffix}; expected one of {' '.join(SUFFIXES).strip()}")
    return SUFFIXES[suffix]


def _encode(cells: Cells, format: str) -> bytes:
    if not cells.size:
        raise Fault(f"a board of shape {cells.shape} has no cells to save")
    if cells.ndim > (3 if format in HOLD_STACKS else 2):
        holds = "one board or a list of them" if format in HOLD_STACKS else "one board"
        raise Fault(f"{format} holds {holds}, not a stack of shape {cells.shape}")
    if format in BINARY_WRITERS:
        return BINARY_WRITERS[format](cells)
    check_text_size(cells.size)
    data = TEXT_WRITERS[format](cells).encode()
    check_text_size(len(data))
    return data
