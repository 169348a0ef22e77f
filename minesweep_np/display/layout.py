"""Where panels, their titles and their row and column numbers go, in pixels."""

import math
import unicodedata
from typing import NamedTuple

from .contents import Panel

CELL = 24
LEAST_CELL = 12  # a smaller cell could not carry a number
LEAST_ODDS_CELL = 20  # a smaller one has no room for a percentage
PAGE_WIDTH = 900
MOST_CELLS_A_SIDE = PAGE_WIDTH // LEAST_CELL
MOST_DRAWN_CELLS = 12_000
OVERVIEW_SIDE = 640  # shared among the panels, this keeps even pure noise under 2 MB
LEAST_SIDE = 40  # of an overview
DOT_SIDES = 3, 5  # of what an overview draws for a highlighted cell that would be smaller
MARGIN = 10
GAP = 8  # between panels
TITLE = 20  # the height of a panel's title
AXIS = 15  # the height of the column numbers
DIGIT = 7  # the width of one in a row or column number
LETTER = 13  # the size of a caption's font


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


def ticks(cells: int, pixels: int, room: int) -> list[tuple[int, float]]:
    """Along one side: round indices at least `room` apart, and the offsets of their centres."""
    scale = pixels / cells
    steps = (base * 10**power for power in range(12) for base in (1, 2, 5))
    step = next(step for step in steps if step * scale >= room)
    return [(index, (index + 0.5) * scale) for index in range(0, cells, step)]


def arrange(panels: list[Panel]) -> Layout:
    rows, cols = panels[0].cells.shape if panels else (0, 0)
    cell = _cell_size(len(panels), rows, cols)
    width, height = _side(cols, cell), _side(rows, cell)
    left = MARGIN + label_width(rows)
    has_titles = any(panel.title for panel in panels)
    top = MARGIN + AXIS + (TITLE if has_titles else 0)
    widest_title = max((text_width(panel.title) for panel in panels), default=0)
    pitch = left + max(width, widest_title) + GAP
    most_across = max(PAGE_WIDTH // pitch, 1)
    lines = math.ceil(len(panels) / most_across)
    across = math.ceil(len(panels) / lines) if panels else 1  # fill the lines evenly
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
    """A character's width, as a share of the font's size."""
    if not character.isascii():
        return 1.3 if unicodedata.east_asian_width(character) in "WF" else 1
    if character in "MWmw@%":
        return 1
    if character in " .,:;'ijl":
        return 0.4
    return 0.64 if character.islower() else 0.84


def label_width(length: int) -> int:
    return DIGIT * len(str(max(length - 1, 0))) + 3


def _side(cells: int, cell: float) -> int:
    """In pixels. The short side of a long, thin board is stretched, or it would be all frame."""
    pixels = math.ceil(cells * cell)
    if cell >= min(DOT_SIDES) or not 0 < pixels < LEAST_SIDE:
        return pixels
    return LEAST_SIDE // cells * cells or LEAST_SIDE  # so that the cells are equal, if they fit


def _cell_size(count: int, rows: int, cols: int) -> float:
    """Pixels a cell, for `count` panels. On an overview that may be less than one."""
    side = max(rows, cols, 1)
    if side <= MOST_CELLS_A_SIDE and count * rows * cols <= MOST_DRAWN_CELLS:
        across = min(count, 3) if count <= 6 else 4
        room = PAGE_WIDTH // max(across, 1) - MARGIN - GAP - label_width(rows)
        return min(max(room // max(cols, 1), LEAST_CELL), CELL)
    scale = OVERVIEW_SIDE // math.ceil(math.sqrt(count)) / side
    return min(int(scale), LEAST_CELL - 1) if scale >= 1 else scale
