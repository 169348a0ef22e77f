"""Read and write what `capture_surrounded` takes: grids of X and O, and masks.

A grid keeps its own terms on the way through: letters, bools, 0 and 1, or 0 and 255.
"""

import json
from pathlib import Path

import numpy as np

from ..base.aliases import Array
from ..base.inputs.arrays import holds_text
from ..base.inputs.grids import IMAGE_WALL, Grid, check_grid
from . import npy
from .faults import Fault, in_file
from .parsing import sections
from .parsing.alphabets import GRID, MASK
from .parsing.decoding import decode
from .parsing.meanings import Rectangle, check_has_no_index
from .parsing.readers import Sheet
from .sources import Source, bytes_left, name_of, opened, read_whole
from .text import to_text


def load_grid(source: Source) -> Array:
    """The one grid in a file. From NumPy's files, it may be a stack."""
    with in_file(name_of(source)), opened(source) as file:
        magic = npy.peek_magic(file)
        if magic.startswith(npy.ZIP_MAGIC):
            grids = npy.read_archive(file, _checked)
        elif magic == npy.NPY_MAGIC:
            grids = [npy.read(file, bytes_left(file), _checked)]
        else:
            grids = _read_text(decode(read_whole(file)))
        if len(grids) != 1:
            raise Fault(f"there are {len(grids)} grids here; expected one")
        return grids[0]


def _checked(array: Array, name: str) -> Array:
    return check_grid(array, name).cells


def _read_text(text: str) -> list[Array]:
    """No symbol is in both alphabets, so at most one of them reads a given row."""
    try:
        return [_letters(sheet) for sheet in sections.read(text, GRID)]
    except Fault as fault:
        as_letters = fault
    try:
        return [_numbers(sheet) for sheet in sections.read(text, MASK)]
    except Fault:
        is_mostly_letters = sum(map(text.count, "XOxo")) >= sum(map(text.count, "01"))
        if is_mostly_letters:
            raise as_letters from None
        raise


def _letters(sheet: Sheet) -> Array:
    return np.where(Rectangle(sheet, GRID).cells(set()), "X", "O")


def _numbers(sheet: Sheet) -> Array:
    table = Rectangle(sheet, MASK)
    check_has_no_index(table)
    walls = table.cells(set()).view(np.uint8)
    white = str(IMAGE_WALL)
    if white not in table.used:
        return walls
    if table.used & {"1", "true"}:
        raise Fault("a mask has 0 and 1, or 0 and 255, but this has both", *table.first({white}))
    return walls * np.uint8(IMAGE_WALL)


def grid_as_text(grid: Array, separator: str | None = None) -> str:
    """A line for each row. By default letters have no separator, and numbers have a space."""
    if separator is None and holds_text(grid):
        return to_text(grid)
    return "\n".join((separator or " ").join(map(str, row)) for row in _rows(grid))


def encode_grid(grid: Array, path: str) -> bytes:
    """In the format that the suffix names. In .npy, letters become a mask that is true at X."""
    suffix = Path(path).suffix.lower()
    with in_file(path):
        if suffix == ".npy":
            return npy.write(Grid(grid).walls() if holds_text(grid) else grid)
        if suffix == ".json":
            text = json.dumps(to_text(grid).split() if holds_text(grid) else _rows(grid))
        elif suffix == ".csv":
            text = grid_as_text(grid, ",")
        elif suffix in ("", ".txt"):
            text = grid_as_text(grid)
        else:
            raise Fault(f"cannot write a grid as {suffix}; expected .txt, .csv, .json or .npy")
    return f"{text}\n".encode()


def _rows(grid: Array) -> list[list[object]]:
    if grid.ndim > 2:
        raise Fault(f"a stack, of shape {grid.shape}, can be written only as .npy")
    rows: list[list[object]] = (grid if holds_text(grid) else grid.astype(np.uint8)).tolist()
    return rows
