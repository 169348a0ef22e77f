"""Open whatever a reader is given, a path or a stream, as a binary file of a known length."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TypeAlias

from .faults import Fault
from .parsing.decoding import check_text_size

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

PIECE_BYTES = 1 << 24


def bytes_left(file: IO[bytes]) -> int:
    start = file.tell()
    size = file.seek(0, os.SEEK_END) - start
    file.seek(start)
    return size


def read_whole(file: IO[bytes]) -> bytes:
    size = bytes_left(file)
    check_text_size(size)
    return file.read(size)


@contextmanager
def opened(source: Source) -> Iterator[IO[bytes]]:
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


def _buffered(stream: IO[bytes] | IO[str]) -> io.BytesIO:
    """A stream's length is unknown, so it is held to the limit for text."""
    buffer = io.BytesIO()
    try:
        while piece := stream.read(PIECE_BYTES):
            buffer.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
            check_text_size(buffer.tell())
    except UnicodeError as error:
        raise Fault(f"{error}; pass the path, or open the file in binary mode") from None
    buffer.seek(0)
    return buffer


def name_of(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fsdecode(name) if isinstance(name, str | bytes | os.PathLike) else "<stream>"
