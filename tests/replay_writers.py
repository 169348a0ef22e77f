"""Write what a mouse did as a replay, in each format.

The numbers here are written out again from the formats, and not taken from the readers.
An event is a RAWVF code, a row and a column. EVF has more: `pf` is a flag set before the game, `cc`
both buttons down, and `lt`, `rt` and `mt` turn a button over.
"""

import itertools
import struct
from typing import NamedTuple

import numpy as np

import minesweep_np as ms

BUTTONS = {"mv": 1, "lc": 2, "lr": 3, "rc": 4, "rr": 5, "mc": 6, "mr": 7}
AVF_KINDS = {"lc": [3], "lr": [5, 21], "rc": [9], "rr": [17, 145], "mc": [33], "mr": [65, 193]}
AVF_KINDS |= {"mv": [1], "sc": [11]}


class Played(NamedTuple):
    mines: np.ndarray
    events: list
    status: str = "playing"
    marks: bool = False

    def pixels(self, size):
        """Each event's code, x and y. They sweep over all the pixels of a cell."""
        return [
            (code, col * size + index % size, row * size + index * 7 % size)
            for index, (code, row, col) in enumerate(self.events)
        ]

    @property
    def bbbv(self):
        return ms.board_stats(self.mines).bbbv


def rawvf(played, size=16, header=""):
    rows, cols = played.mines.shape
    lines = [
        f"{header}Width: {cols}",
        f"Height: {rows}",
        f"Marks: {'On' if played.marks else 'Off'}",
        f"SquareSize: {size}",
        f"BBBV: {played.bbbv}",
        "Board:",
        *map("".join, np.where(played.mines, "*", "0")),
        "Events:",
        "0.000 start",
    ]
    for index, (code, x, y) in enumerate(played.pixels(size)):
        lines += [f"{index / 50:.3f} {code} 1 1 ({x} {y}) (l)", "number1 2 3"]
    lines += {"won": ["won"], "lost": ["blast 1 1", "9.000 boom"], "playing": []}[played.status]
    return "\n".join(lines).encode()


def avf(played):
    rows, cols = played.mines.shape
    count = int(played.mines.sum())
    level = b"\5" if (rows, cols, count) == (16, 30, 99) else None
    level = level or struct.pack(">3BH", 6, cols - 1, rows - 1, count)
    mines = bytes((np.argwhere(played.mines) + 1).ravel().tolist())
    kinds = {code: itertools.cycle(kinds) for code, kinds in AVF_KINDS.items()}
    events = b""
    for index, (code, x, y) in enumerate(played.pixels(16)):
        seconds, hundredths = divmod(100 + 37 * index, 100)
        (x_high, x), (y_high, y), (seconds_high, low) = (divmod(n, 256) for n in (x, y, seconds))
        events += bytes([next(kinds[code]), x_high, low, x, hundredths, y_high, seconds_high, y])
    marks = bytes([17 if played.marks else 127, 56])
    note = f"[3|a date|B{played.bbbv}T{seconds}.{hundredths:02}]".encode()
    return b"".join([b"1....", level, mines, marks, note, b"noise", events, b"\1", bytes(7)])


def rmv(played, version=1, early_flags=(), mode=0):
    size, left, top = (16, 12, 56) if version == 1 else (24, 0, 0)
    rows, cols = played.mines.shape
    mines = np.argwhere(played.mines)[:, ::-1].ravel().tolist()
    board = b"time" + struct.pack(">2BH", cols, rows, len(mines) // 2) + bytes(mines)
    flags = b"".join(bytes([col, row]) for row, col in early_flags)
    flags = flags and struct.pack(">H", len(early_flags)) + flags
    properties = bytes([played.marks, 0, mode, 0, *played.bbbv.to_bytes(2, "little"), size])
    sections = [b"v", b"me", board, flags, properties]
    sections = [b"result", *sections] if version == 1 else [*sections, b"more"]
    events = b"\0time"
    for code, x, y in played.pixels(size):
        events += struct.pack(">B4x2HB2x", BUTTONS[code], x + left, y + top, 18)
    events += bytes([{"won": 16, "lost": 15, "playing": 17}[played.status]])
    sizes = *map(len, sections), len(events), 3
    header = struct.pack(f">4sH{2 + 2 * version}x6HIH", b"*rmv", version, *sizes)
    return b"".join([header, *sections, events, b"sum"])


def evf(played, version=3, mode=0):
    codes = BUTTONS | {"pf": 8, "cc": 9, "lt": 10, "rt": 11, "mt": 12}
    figures = struct.pack(">2BHB2H", *played.mines.shape, played.mines.sum(), 20, mode, played.bbbv)
    start = bytes([version, 128 * (played.status == "won"), *[0] * (version > 2)]) + figures
    mines, pointer = np.packbits(played.mines).tobytes(), played.pixels(20)
    if version < 4:
        start = start.ljust(15 if version == 3 else 14, b"\0") + b"a\0" * (8 if version > 1 else 7)
        events = (struct.pack(">B3x2H", codes[code], x, y) for code, x, y in pointer)
        return b"".join([start, mines, *events, b"\xff"])
    steps = np.diff([(0, 0), *(event[1:] for event in pointer)], axis=0)
    events = (
        struct.pack(">Bx2hBx", codes[event[0]], *step, 81)
        for event, step in zip(pointer, steps, strict=True)
    )
    others = b"\xc9...text\0" + b"\x64..." + b"\xc8" + b"." * 11 + b"\xff.."
    start = start.ljust(34, b"\0") + b"a\0" * 4 + b"\0\2id"
    return b"".join([start, mines, b"\0\1name\0", others, *events, b"\0"])
