"""Find one region of zero cells by flooding an integer that has a bit for each column of a strip.

In a strip of four rows, a column's zero cells are one run (see `bitplanes.labelling.strips`), so
one bit can stand for them. Against a bit a cell, the integer is a quarter as long, and each step
up or down goes four times as far.
"""

import numpy as np

from ...base.cells import Mask
from .strip_graph import keep_by_graph

MOST_ROUNDS = 64  # a maze would take one for each of its turns


def keep_by_flood(zeros: Mask, row: int, col: int) -> None:
    """Clear the zero cells that are not in the clicked region. They come in whole strips."""
    stride = zeros.shape[1]
    strips, columns = zeros.reshape(-1, 4, stride), zeros.size // 4
    cells = int.from_bytes(np.packbits(strips.swapaxes(0, 1), bitorder="little"), "little")
    rows = [cells >> index * columns & (1 << columns) - 1 for index in range(4)]
    reached = _flood(1 << row // 4 * stride + col, rows, stride)
    if reached is None:
        keep_by_graph(zeros, row, col)
        return
    octets = np.frombuffer(reached.to_bytes(columns // 8 + 1, "little"), np.uint8)
    strips &= np.unpackbits(octets, None, columns, "little").view(bool).reshape(-1, 1, stride)


def _flood(reached: int, rows: list[int], stride: int) -> int | None:
    """`rows` are all the strips' first rows, their second... None if the rounds run out."""
    first, second, third, fourth = rows
    # Two columns touch if both have a cell in the same pair of neighbouring rows.
    top, middle, bottom = first | second, second | third, third | fourth
    east = top & top >> 1 | middle & middle >> 1 | bottom & bottom >> 1
    # A jump is a distance, and the columns that are joined to the one that far after them.
    along = _doubling(1, east, 4)
    across = _doubling(stride, fourth & first >> stride, 2)
    across += [(step, fourth & first >> step) for step in (stride - 1, stride + 1)]
    for _ in range(MOST_ROUNDS):
        before = reached
        reached |= (east + (reached & east)) ^ east  # carries run to the end of each chain
        for step, joined in along:
            reached |= reached >> step & joined
        for step, joined in across:
            reached |= reached >> step & joined | (reached & joined) << step
        if reached == before:
            return reached
    return None


def _doubling(step: int, joined: int, count: int) -> list[tuple[int, int]]:
    """A jump, that jump made twice, then four times..."""
    jumps = [(step, joined)]
    for _ in range(count - 1):
        step, joined = 2 * step, joined & joined >> step
        jumps.append((step, joined))
    return jumps
