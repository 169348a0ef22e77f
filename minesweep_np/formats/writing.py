"""`save` and `save_position`: write only what will read back equal."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import SupportsIndex

from numpy.typing import ArrayLike

from ..base.aliases import Array, Cells
from ..base.atomic import write_atomically
from ..base.cells import EXPLODED, FLAG, KNOWN
from ..base.inputs.arrays import check_single
from ..base.inputs.boards import check_board, check_drawable, to_cells
from ..base.inputs.options import check_choice, check_integer
from ..errors import BoardError
from ..views import check_shown, secret_mines
from . import mbf, npy
from .faults import Fault, check_total, in_file
from .parsing.decoding import check_text_size
from .reading import SUFFIXES as OF_BOARDS_ALONE
from .text import spell, to_text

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
# Of a position, for the cell values from KNOWN up.
JSON_CHARACTERS = "K!F0*H12345678"
MINE_FILE_CHARACTERS = "I!F0*H12345678"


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

    Notes
    -----
    It renames a new file over the old one. That keeps the file's mode and follows a symbolic link,
    but it breaks a hard link.

    Examples
    --------
    >>> ms.save("board.csv", [[0, -1]])
    >>> ms.load("board.csv")
    array([[ 0, -1]], dtype=int8)
    """
    if format is not None:
        check_choice(format, [*TEXT_WRITERS, *BINARY_WRITERS], "format")
    cells = to_cells(_check_is_no_view(board))
    check_shown(cells, "board")
    with in_file(os.fspath(path)):
        data = _encode(cells, format or _format_of(Path(path).suffix.lower()))
    write_atomically(path, data)


def save_position(path: str | os.PathLike[str], view: ArrayLike, total: SupportsIndex) -> None:
    """Write a view and its total, for `load_position`. A failure leaves the old file whole.

    Parameters
    ----------
    path : path
        It is written as JSON or CSV for those suffixes, and otherwise as a .mine file.
    view : array_like
        What a player sees of one board.
    total : int
        All the mines on the board.

    Raises
    ------
    FormatError
        For a board, a lost game, or the suffix of a binary format such as .npy.

    Examples
    --------
    >>> from pathlib import Path
    >>> ms.save_position("stuck.mine", [[0, 1, ms.FLAG]], 1)
    >>> print(Path("stuck.mine").read_text())
    3x1x1
    H1F
    """
    cells = to_cells(check_drawable(view, "view"))
    total = check_integer(total, "total")
    check_single(cells.shape, "view")
    with in_file(os.fspath(path)):
        if not cells.size:
            raise Fault(f"a view of shape {cells.shape} has no cells to save")
        if EXPLODED in cells:
            raise Fault("this is a lost game, not a position; save the game's to_dict() as JSON")
        if secret_mines(cells).any():
            raise Fault(
                "this is a board; use save, hide its mines with as_view, or write them as KNOWN"
            )
        check_total(total, cells)
        text = _position_text(cells, total, Path(path).suffix.lower())
        check_text_size(len(text))
    write_atomically(path, text.encode())


def _position_text(view: Cells, total: int, suffix: str) -> str:
    rows, cols = view.shape
    if suffix in OF_BOARDS_ALONE:
        raise Fault(f"{suffix} cannot hold a position; expected .mine, .txt, .csv or .json")
    if suffix == ".json":
        cells = [[*row] for row in spell(view - KNOWN, JSON_CHARACTERS).split()]
        return json.dumps({"rows": rows, "cols": cols, "total": total, "board": cells}) + "\n"
    lines = spell(view - KNOWN, MINE_FILE_CHARACTERS).split()
    if suffix == ".csv":
        lines = [",".join(line) for line in lines]
    return "\n".join([f"{cols}x{rows}x{total}", *lines, ""])


def _check_is_no_view(given: ArrayLike) -> Array:
    try:
        return check_board(given)
    except BoardError:
        cells = check_drawable(given)  # a value that no view has either is refused here
    cause = "shows numbers but no mine"
    if cells.min() <= FLAG:
        cause = "has a flag, or a known or exploded mine"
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
