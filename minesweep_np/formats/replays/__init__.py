"""Replays: a board, and what the mouse did on it.

There is a module for each format, and all give the plain values of `events`. In the binary
formats, numbers are big-endian. What the mouse's events do to a game is in `games/playback.py`.
"""

import struct
from collections.abc import Iterator
from contextlib import contextmanager

from ..faults import Fault
from . import avf, evf, rmv
from .events import Recording, Replay

BINARY_READERS = {"avf": avf.read, "rmv": rmv.read, "evf": evf.read}
FORMATS = "rawvf", *BINARY_READERS

MVF_MAGIC = b"\x11M"
NOT_READ = {
    ".mvf": "MVF replays are not read; AVF, RMV, EVF and RAWVF ones are, so convert it to RAWVF",
    ".evfs": "EVFS files, which hold several replays, are not read; save each game as an EVF",
}


def read_binary(data: bytes, format: str) -> Replay:
    with _as_damage(format, "board"):
        replay = BINARY_READERS[format](data)

    def read_recording() -> Recording:
        with _as_damage(format, "game"):
            return replay.read_recording()

    return Replay(replay.board, read_recording)


@contextmanager
def _as_damage(format: str, part: str) -> Iterator[None]:
    """The readers check no length: they read on, and running out of bytes is reported here."""
    damaged = f"this {format.upper()} replay is damaged or cut off"
    try:
        yield
    except Fault as fault:
        raise Fault(f"{damaged}: {fault.cause}") from None
    except (struct.error, ValueError, IndexError):
        raise Fault(f"{damaged}: it ends before its {part} does") from None
