"""Draw panels as SVG. It has no ids or style sheets, so pictures on one page cannot clash."""

import base64
import html
import re
import textwrap
from collections.abc import Sequence

import numpy as np

from ..base.aliases import Mask
from . import raster
from .contents import Panel, key_looks, with_room_for_marks
from .layout import (
    AXIS,
    CELL,
    LEAST_CELL,
    LEAST_ODDS_CELL,
    LETTER,
    MARGIN,
    Layout,
    arrange,
    label_width,
    text_width,
    ticks,
)
from .styles import (
    FAINT,
    GRID,
    HIGHLIGHT,
    PAPER,
    SCALES,
    TEXT,
    TINT,
    Look,
    Mark,
    Stroke,
    in_use,
    layers_of,
    mine,
    without_percentages,
)

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
LINE = 18  # a caption's line height
LEAST_CAPTION_WIDTH = 320
KEY_LETTER = 11  # the size of the key's font

# Paths from a cell's top left corner, in a cell of CELL units.
_SHAPES = {
    "flag": "m8 5 10.5 4.5-10.5 4.5zv15",
    "wrong flag": "m8 7 7 3-7 3zv11m-4-14 16 16m0-16-16 16",
}
_GAP_IN_A_COORDINATE = re.compile(r"(\([0-9]+,) (?=[0-9]+\))")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def draw(panels: list[Panel], caption: str) -> str:
    panels = [with_room_for_marks(panel) for panel in panels]
    layout = arrange(panels)
    entries = _key_entries(panels)
    widths = [*map(text_width, caption.splitlines()), sum(room for room, _ in entries)]
    wanted = max(widths) + 2 * MARGIN
    width = max(layout.width, min(wanted, LEAST_CAPTION_WIDTH))
    lines = [line for part in caption.splitlines() for line in _wrap(part, width - 2 * MARGIN)]
    key, top = _key(entries, layout.height, width)
    height = top + (LINE * len(lines) + 4 if lines else 0)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" role="img">',
        f"<title>{_escape(caption or 'Minesweeper board')}</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>',
        *(
            f'<g transform="translate({x} {y})">{_panel(panel, layout)}</g>'
            for panel, (x, y) in zip(panels, layout.corners, strict=True)
            if panel.cells.size
        ),
        key,
        f'<g font-size="{LETTER}" fill="{TEXT}">',
        *(_text(line, MARGIN, top + LINE * i + 11) for i, line in enumerate(lines)),
        "</g></svg>",
    ]
    return "".join(parts)


def draw_cell(look: Look) -> str:
    """One cell as a picture of its own."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {CELL} {CELL}" '
        f'font-family="{FONT}">{_cells_like(look, [[0, 0]])}</svg>'
    )


def as_image(picture: str, words: str) -> str:
    """An HTML image of the SVG, which shrinks to fit."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"
    return f'<img src="{source}" alt="{html.escape(words)}" style="max-width:100%">'


def draw_mark(mark: Mark) -> str:
    """One mark as a picture of its own, to lie over a cell."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {CELL} {CELL}">'
        f"{_marks_like(mark, [[0, 0]])}</svg>"
    )


def _key_entries(panels: list[Panel]) -> list[tuple[int, str]]:
    """For the scale and for each mark: the room that it takes, and its sample with its words."""
    if not panels:
        return []
    panel = panels[0]
    entries = []
    if looks := key_looks(panels):
        cells = "".join(_cells_like(look, [[0, place * CELL]]) for place, look in enumerate(looks))
        entries.append(_key_entry(cells, len(looks), SCALES[panel.scale].label))
    if panel.highlight_label:
        entries.append(_key_entry(_highlight(np.ones((1, 1), bool)), 1, panel.highlight_label))
    for mark, _ in in_use(panel.marks):
        entries.append(_key_entry(_marks_like(mark, [[0, 0]]), 1, mark.label))
    return entries


def _key_entry(sample: str, cells: int, label: str) -> tuple[int, str]:
    room = cells * CELL + text_width(label) * KEY_LETTER // LETTER + 8
    return room, sample + _text(label, cells * CELL + 4, 16)


def _key(entries: list[tuple[int, str]], top: int, width: int) -> tuple[str, int]:
    """The entries in lines from `top` down, and where they end."""
    if not entries:
        return "", top
    style = f'font-size="{KEY_LETTER}" fill="{FAINT}"'
    parts = []
    x = MARGIN
    for room, entry in entries:
        if x > MARGIN and x + room > width:
            x, top = MARGIN, top + CELL + 2
        parts.append(f'<g transform="translate({x} {top})" {style}>{entry}</g>')
        x += room
    return "".join(parts), top + CELL + 6


def _wrap(text: str, room: int) -> list[str]:
    """`textwrap` counts characters, so allow it fewer until every line fits."""
    text = _GAP_IN_A_COORDINATE.sub("\\1\xa0", text)  # so that no coordinate is broken
    letters = room * len(text) // max(text_width(text), 1) + 1
    lines = textwrap.wrap(text, letters)
    while letters > 1 and any(text_width(line) > room for line in lines):
        letters = letters * 9 // 10
        lines = textwrap.wrap(text, letters)
    return [line.replace(",\xa0", ", ") for line in lines]


def _panel(panel: Panel, layout: Layout) -> str:
    rows, cols = panel.cells.shape
    across = ticks(cols, layout.board_width, label_width(cols))
    down = ticks(rows, layout.board_height, _row_room(layout))
    tops = (_text(col, x, -5) for col, x in across)
    sides = (_text(row, -4, y + 3.5) for row, y in down)
    title = _text(panel.title, 0, -AXIS - 6) if panel.title else ""
    draw_board = _cells if layout.cell >= LEAST_CELL else _overview
    return (
        f'<g font-size="12" font-weight="600" fill="{TEXT}">{title}</g>'
        f'<g font-size="10" fill="{FAINT}"><g text-anchor="middle">{"".join(tops)}</g>'
        f'<g text-anchor="end">{"".join(sides)}</g></g>'
    ) + draw_board(panel, layout)


def _row_room(layout: Layout) -> int:
    return LEAST_CELL if layout.cell >= LEAST_CELL else 3 * LEAST_CELL


def _cells(panel: Panel, layout: Layout) -> str:
    rows, cols = panel.cells.shape
    looks = panel.looks if layout.cell >= LEAST_ODDS_CELL else without_percentages(panel.looks)
    parts = [
        _cells_like(looks[index], (np.argwhere(panel.cells == index) * CELL).tolist())
        for index in np.unique(panel.cells)
    ]
    grid = [f"M0 {row * CELL}h{cols * CELL}" for row in range(rows + 1)]
    grid += [f"M{col * CELL} 0v{rows * CELL}" for col in range(cols + 1)]
    parts.append(_lines("".join(grid), GRID, 1))
    if panel.highlight is not None:
        parts.append(_highlight(panel.highlight, is_on_shades=bool(panel.scale)))
    for mark, cells in in_use(panel.marks):
        parts.append(_marks_like(mark, np.multiply(cells, CELL).tolist()))
    return f'<g transform="scale({layout.cell / CELL:.5g})">{"".join(parts)}</g>'


def _highlight(mask: Mask, *, is_on_shades: bool = False) -> str:
    """A tint and an outline. Some shades have the outline's colour, so there it has a dark edge."""
    corners = (np.argwhere(mask) * CELL).tolist()
    tint = f'<g opacity="{TINT}">{_cells_like(Look("", HIGHLIGHT), corners)}</g>'
    outline = _outline(mask)
    edge = _lines(outline, TEXT, 5) if is_on_shades else ""
    return tint + edge + _lines(outline, HIGHLIGHT, 3)


def _cells_like(look: Look, corners: list[list[int]]) -> str:
    squares = "".join(f"M{x} {y}h{CELL}v{CELL}h-{CELL}z" for y, x in corners)
    drawn = f'<path d="{squares}" fill="{look.fill}" shape-rendering="crispEdges"/>'
    if look.mark == "mine":
        drawn += _strokes_like(mine(look.ink), corners)
    elif look.mark in _SHAPES:
        shapes = "".join(f"M{x} {y}{_SHAPES[look.mark]}" for y, x in corners)
        drawn += f'<path d="{shapes}" fill="{look.ink}" stroke="{look.ink}" stroke-width="1.6"/>'
    elif look.is_odds:
        marks = "".join(_text(look.mark, x + CELL / 2, y + 15.5) for y, x in corners)
        size = 9 if len(look.mark) < 4 else 7.5
        drawn += f'<g font-size="{size}" text-anchor="middle" fill="{look.ink}">{marks}</g>'
    elif look.mark:
        size, baseline = (16, 17.5) if len(look.mark) == 1 else (11, 16)
        marks = "".join(_text(look.mark, x + CELL / 2, y + baseline) for y, x in corners)
        style = f'font-size="{size}" font-weight="700" text-anchor="middle" fill="{look.ink}"'
        drawn += f"<g {style}>{marks}</g>"
    return drawn


def _marks_like(mark: Mark, corners: list[list[int]]) -> str:
    return "".join(_strokes_like(layer, corners) for layer in layers_of(mark))


def _strokes_like(mark: Mark, corners: list[list[int]]) -> str:
    def drawn(strokes: Sequence[Stroke], width: float) -> str:
        path = "".join(
            "M" + " ".join(f"{round(left + x, 1):g} {round(top + y, 1):g}" for x, y in stroke)
            for top, left in corners
            for stroke in strokes
        )
        return f'<path d="{path}" stroke-width="{width:.3g}"/>'

    disc = drawn([[(CELL / 2, CELL / 2)] * 2], 2 * mark.disc) if mark.disc else ""  # a round cap
    style = f'fill="none" stroke="{mark.ink}" stroke-linecap="round" stroke-linejoin="round"'
    return f"<g {style}>{drawn(mark.strokes, mark.width)}{disc}</g>"


def _outline(mask: Mask) -> str:
    """The edges between picked cells and the others."""
    padded = np.pad(mask, 1)
    across = np.argwhere(padded[1:, 1:-1] != padded[:-1, 1:-1]) * CELL
    down = np.argwhere(padded[1:-1, 1:] != padded[1:-1, :-1]) * CELL
    return "".join([f"M{x} {y}h{CELL}" for y, x in across] + [f"M{x} {y}v{CELL}" for y, x in down])


def _overview(panel: Panel, layout: Layout) -> str:
    png = base64.b64encode(raster.encode_png(raster.draw_board(panel, layout))).decode()
    size = f'width="{layout.board_width}" height="{layout.board_height}"'
    # The frame lies outside, so that it hides no cell.
    around = f'x="-.5" y="-.5" width="{layout.board_width + 1}" height="{layout.board_height + 1}"'
    return (
        f'<image {size} style="image-rendering:pixelated" href="data:image/png;base64,{png}"/>'
        f'<rect {around} fill="none" stroke="{GRID}" shape-rendering="crispEdges"/>'
    )


def _lines(path: str, colour: str, width: int) -> str:
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
        'stroke-linecap="square" vector-effect="non-scaling-stroke" shape-rendering="crispEdges"/>'
    )


def _text(text: object, x: float, y: float) -> str:
    return f'<text x="{x:.5g}" y="{y:.5g}">{_escape(str(text))}</text>'


def _escape(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text))
