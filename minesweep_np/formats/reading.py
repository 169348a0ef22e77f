"""`load`, `load_all` and `parse`: open the source, and tell its format by its content."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeAlias

from ..base.cells import Cells, Mask
from ..base.inputs.options import check_choice
from . import mbf, npy, rawvf
from .faults import Fault, in_file
from .parsing import brackets, splitting
from .parsing.alphabets import BOARD, GRID
from .parsing.decoding import check_text_size, decode, normalise
from .parsing.sheets import to_board
from .parsing.titles import JUDGED_CHARACTERS, Page

Source: TypeAlias = str | os.PathLike[str] | IO[Any]

FORMATS = "text", "csv", "json", "npy", "npz", "mbf", "rawvf"
# Content decides between the text formats. These have to be known for a damaged file to say so.
SUFFIXES = {".npy": "npy", ".npz": "npz", ".mbf": "mbf", ".abf": "mbf", ".rawvf": "rawvf"}


def load(source: Source, *, format: str | None = None) -> Cells:
    """Read the one board in a file.

    Parameters
    ----------
    source : path, or file object in text or binary mode
    format : {"text", "csv", "json", "npy", "npz", "mbf", "rawvf"}, optional
        By default it is told from the file's suffix and content.

    Returns
    -------
    ndarray of int8
        A table of only 0 and 1 is read as a mine mask.

    Raises
    ------
    FormatError
        With the file, line, column and cause, if it is not exactly one sound board.
    """
    with in_file(_name(source)):
        return _only(_read(source, format))


def load_all(source: Source, *, format: str | None = None) -> list[Cells]:
    """Read every board in a file, as `load` reads one."""
    with in_file(_name(source)):
        return _read(source, format)


def parse(text: str) -> Cells:
    """Read the one board in a string, in any of the text formats.

    Examples
    --------
    >>> parse('''
    ...     _1*
    ...     _1.
    ... ''')
    array([[-2,  1, -1],
           [-2,  1,  0]], dtype=int8)
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    with in_file("<text>"):
        check_text_size(len(text))
        return _only(_read_text(normalise(text), None))


def load_grids(source: Source) -> list[Mask]:
    """The X cells of every X/O grid in a text file."""
    with in_file(_name(source)), _opened(source) as file:
        text = normalise(decode(_read_text_bytes(file)))
        return splitting.read(text, GRID, lambda sheet: sheet.codes == 1)


def _read(source: Source, format: str | None) -> list[Cells]:
    if format is not None:
        check_choice(format, FORMATS, "format")
    format = format or SUFFIXES.get(Path(_name(source)).suffix.lower())
    with _opened(source) as file:
        start = file.tell()
        magic = file.read(len(npy.NPY_MAGIC))
        file.seek(start)
        if format in (None, "npy", "npz") and magic.startswith(npy.ZIP_MAGIC):
            boards = npy.read_archive(file)
        elif format in ("npy", "npz") or (format is None and magic == npy.NPY_MAGIC):
            boards = npy.read(file)
        else:
            boards = _read_bytes(_read_text_bytes(file), format)
    if not boards:
        raise Fault("there is no board here")
    return boards


def _read_bytes(data: bytes, format: str | None) -> list[Cells]:
    if format in (None, "mbf") and mbf.has_its_length(data):
        with suppress(Fault):  # text can have the right length by chance
            return [mbf.read(data)]
    if format != "mbf":
        return _read_text(normalise(decode(data)), format)
    text = ""
    with suppress(Fault):
        text = _below_titles(normalise(decode(data)))
    return [mbf.read_hex(text) if mbf.is_hex(text) else mbf.read(data)]


def _read_text(text: str, format: str | None) -> list[Cells]:
    if format == "rawvf" or (format is None and rawvf.is_replay(text)):
        return [to_board(rawvf.read(Page(text, BOARD)))]
    if format == "json":
        return list(map(to_board, brackets.read(text, 1, BOARD)))
    if format is None and mbf.is_hex(below := _below_titles(text)) and mbf.is_spaced(below):
        return [mbf.read_hex(below)]
    return splitting.read(text, BOARD, to_board)


def _below_titles(text: str) -> str:
    _, start = Page(text[:JUDGED_CHARACTERS], BOARD).leading_prose(stop_at=mbf.is_hex)
    return text.split("\n", start)[-1]


def _read_text_bytes(file: IO[bytes]) -> bytes:
    start = file.tell()
    size = file.seek(0, os.SEEK_END) - start
    check_text_size(size)
    file.seek(start)
    return file.read(size)


@contextmanager
def _opened(source: Source) -> Iterator[IO[bytes]]:
    """The source as a seekable binary file."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            yield file if os.path.isfile(source) else _buffered(file)
    elif isinstance(source, io.BufferedReader | io.BytesIO) and source.seekable():
        yield source
    elif hasattr(source, "read"):
        yield _buffered(source)
    else:
        raise TypeError(f"source must be a path or a file object, not {type(source).__name__}")


def _buffered(stream: IO[Any]) -> io.BytesIO:
    """A stream's length is unknown, so it is held to the limit for text."""
    buffer = io.BytesIO()
    try:
        while piece := stream.read(npy.PIECE_BYTES):
            buffer.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
            check_text_size(buffer.tell())
    except UnicodeError as error:
        raise Fault(f"{error}; pass the path, or open the file in binary mode") from None
    buffer.seek(0)
    return buffer


def _name(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "<stream>"


def _only(boards: list[Cells]) -> Cells:
    if len(boards) != 1:
        raise Fault(f"there are {len(boards)} boards here; read them with load_all")
    return boards[0]
