"""Where panels, their titles and their row and column numbers go, in pixels."""

import math
import unicodedata
from typing import NamedTuple

from .contents import Panel

CELL, LEAST_CELL = 24, 12  # a smaller cell could not carry a number
PAGE_WIDTH = 900
MOST_CELLS_A_SIDE = PAGE_WIDTH // LEAST_CELL
MOST_DRAWN_CELLS = 12_000
OVERVIEW_SIDE = 640  # shared among the panels, this keeps even pure noise under 2 MB
MARGIN, GAP, TITLE, AXIS = 10, 8, 20, 15
LEAST_ODDS_CELL = 20  # a smaller one has no room for a percentage
DIGIT, LETTER = 7, 13


class Layout(NamedTuple):
    """All the panels of a picture have one shape."""

    cell: float
    """Pixels a cell; if under LEAST_CELL, the board is an overview with no marks."""
    board_width: int
    board_height: int
    corners: list[tuple[int, int]]
    """The (x, y) of each board's top left."""
    width: int
    height: int

    def ticks(self, length: int, room: int) -> list[tuple[int, float]]:
        """Round indices at least `room` pixels apart, and the offsets of their cells' centres."""
        steps = (base * 10**power for power in range(10) for base in (1, 2, 5))
        step = next(step for step in steps if step * self.cell >= room)
        return [(index, (index + 0.5) * self.cell) for index in range(0, length, step)]


def arrange(panels: list[Panel]) -> Layout:
    rows, cols = panels[0].cells.shape if panels else (0, 0)
    cell = _cell_size(len(panels), rows, cols)
    width, height = math.ceil(cols * cell), math.ceil(rows * cell)
    left = MARGIN + label_width(rows)
    top = MARGIN + AXIS + TITLE * any(panel.title for panel in panels)
    pitch = left + max(width, max((text_width(p.title) for p in panels), default=0)) + GAP
    lines = -(-len(panels) // max(PAGE_WIDTH // pitch, 1))
    across = -(-len(panels) // lines) if panels else 1  # fill the lines evenly
    corners = [
        (left + index % across * pitch, top + index // across * (top + height))
        for index in range(len(panels))
    ]
    page = across * pitch + MARGIN, lines * (top + height) + MARGIN + 2
    return Layout(cell, width, height, corners, *page)


def text_width(text: str) -> int:
    """Enough for a caption or a title in any common sans-serif font."""
    return math.ceil(LETTER * sum(map(_ems, text)))


def _ems(character: str) -> float:
    if not character.isascii():
        return 1.3 if unicodedata.east_asian_width(character) in "WF" else 1
    if character in "MWmw@%":
        return 1
    return 0.4 if character in " .,:;'ijl" else 0.64 if character.islower() else 0.84


def label_width(length: int) -> int:
    return DIGIT * len(str(max(length - 1, 0))) + 3


def _cell_size(count: int, rows: int, cols: int) -> float:
    side = max(rows, cols, 1)
    if side <= MOST_CELLS_A_SIDE and count * rows * cols <= MOST_DRAWN_CELLS:
        across = min(count, 3) if count <= 6 else 4
        room = PAGE_WIDTH // max(across, 1) - MARGIN - GAP - label_width(rows)
        return min(max(room // max(cols, 1), LEAST_CELL), CELL)
    scale = OVERVIEW_SIDE // math.ceil(math.sqrt(count)) / side
    return min(int(scale), LEAST_CELL - 1) if scale >= 1 else scale
