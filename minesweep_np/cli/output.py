"""Write a command's result to standard output, or to a file."""

import errno
import json
import os
import sys
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..base.aliases import Array, Cells
from ..base.atomic import write_atomically
from ..base.inputs.arrays import holds_text
from ..base.terminal import printable
from ..errors import FormatError, MinesweepError
from ..formats.faults import in_file
from ..formats.grids import encode_grid, grid_as_text
from ..formats.text import to_text
from ..formats.writing import save
from ..solver.reasons.logic import Reason

Figures: TypeAlias = dict[str, Any]

# What a user's input can cause. Any other error is a bug, and shows its traceback.
MISTAKES = OSError, MinesweepError, ValueError, MemoryError

NAME_WIDTH = 8

# The terminal's own palette, so that the colours suit its theme.
_STYLES = dict(zip("12345678", (94, 32, 91, 34, 31, 36, 35, 90), strict=True))
_STYLES |= {"*": 1, "_": 2, "X": 2, "O": 94}
_COLOURED = str.maketrans({cell: f"\x1b[{style}m{cell}\x1b[0m" for cell, style in _STYLES.items()})


def board(cells: Array, path: str) -> None:
    if path == "-":
        _print_cells(to_text(cells))
    else:
        save(path, cells)


def boards(several: list[Cells], path: str) -> None:
    """As text they are a contest file, which alone can hold boards of different shapes."""
    if len(several) == 1:
        board(several[0], path)
    elif path == "-" or Path(path).suffix.lower() in ("", ".txt"):
        text = "".join(to_text(cells[None]).removesuffix("0 0") for cells in several) + "0 0"
        if path == "-":
            _print_cells(text)
        else:
            write(text, path)
    elif len({cells.shape for cells in several}) == 1:
        board(np.array(several), path)
    else:
        raise FormatError(f"{path}: boards of different shapes can be written only as .txt")


def grid(cells: Array, path: str) -> None:
    if path != "-":
        write_atomically(path, encode_grid(cells, path))
        return
    with in_file("standard output"):
        text = grid_as_text(cells)
    if holds_text(cells):
        _print_cells(text)
    else:  # a mask's digits are no counts, and so take no colours
        write(text, path)


def is_json(path: str, is_asked: bool) -> bool:
    return is_asked or path.lower().endswith(".json")


def figures(records: list[Figures], path: str, *, as_json: bool) -> None:
    if is_json(path, as_json):
        text = json.dumps(records[0] if len(records) == 1 else records)
    else:
        text = "\n\n".join(
            "\n".join(f"{name:{NAME_WIDTH}} {_plain(value)}" for name, value in record.items())
            for record in records
        )
    write(text, path)


def table(rows: list[Figures], path: str, *, as_json: bool) -> None:
    """A line for each row, under a header. Words are aligned to the left, and numbers right."""
    if is_json(path, as_json):
        write(json.dumps(rows), path)
    elif rows:
        columns = [_column(name, [row[name] for row in rows]) for name in rows[0]]
        write("\n".join("  ".join(line) for line in zip(*columns, strict=True)), path)


def _column(name: str, values: list[Any]) -> list[str]:
    entries = [name, *(one_line(_plain(value)) for value in values)]
    width = max(map(len, entries))
    align = str.ljust if isinstance(values[0], str) else str.rjust
    return [align(entry, width) for entry in entries]


def complain(error: Exception) -> None:
    """Say what is wrong, in one line on standard error."""
    message = str(error) or "out of memory"
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    if sys.stderr:
        print("minesweep:", one_line(message), file=sys.stderr)


def one_line(text: str) -> str:
    return " ".join(printable(text).splitlines())


def _plain(value: Any) -> str:
    """One figure, as text."""
    match value:
        case None | list([]):
            return "none"
        case list([Reason(), *_]):
            return ("\n" + " " * (NAME_WIDTH + 1)).join(map(str, value))
        case list():
            return " ".join(map(_plain, value))
        case dict():  # a survey's figures, of which the histogram is only for JSON
            parts = (f"{name} {x:.6g}" for name, x in value.items() if isinstance(x, float))
            return "  ".join(parts)
        case float():
            return f"{value:.6g}"
    return str(value)


def _print_cells(text: str) -> None:
    wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    is_terminal = sys.stdout is not None and sys.stdout.isatty()
    write(text.translate(_COLOURED) if wants_colour and is_terminal else text, "-")


def write(text: str, path: str) -> None:
    if path != "-":
        write_atomically(path, f"{text}\n".encode())
    elif sys.stdout is None:
        raise OSError("standard output is closed")
    else:
        try:
            print(text, flush=True)
        except OSError as error:
            # Or Python would try the rest again as it exits, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if error.errno == errno.EINVAL:  # a closed pipe, on Windows
                raise BrokenPipeError from error
            raise
