"""Draw panels as SVG. It has no ids or style sheets, so pictures on one page cannot clash."""

import base64
import html
import re
import textwrap

import numpy as np

from ..base.cells import Mask
from . import raster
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
)
from .looks import FAINT, GRID, GROUNDS, HIGHLIGHT, PAPER, TEXT, Look, without_percentages
from .panels import Panel

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
LINE = 18  # a caption's line height
LEAST_CAPTION_WIDTH = 320

# Paths from a cell's top left corner, in a cell of CELL units.
_SHAPES = {
    "mine": "m12 6.5a5.5 5.5 0 1 0 .01 0zm0-2.5v16m-8-8h16m-13.7-5.7 11.4 11.4m0-11.4-11.4 11.4",
    "flag": "m8 5 10.5 4.5-10.5 4.5zv15",
    "wrong flag": "m8 7 7 3-7 3zv11m-4-14 16 16m0-16-16 16",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def draw(panels: list[Panel], caption: str) -> str:
    layout = arrange(panels)
    wanted = max(map(text_width, caption.splitlines()), default=0) + 2 * MARGIN
    width = max(layout.width, min(wanted, LEAST_CAPTION_WIDTH))
    lines = [line for part in caption.splitlines() for line in _wrap(part, width - 2 * MARGIN)]
    height = layout.height + LINE * len(lines) + 4 * bool(lines)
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
        f'<g font-size="{LETTER}" fill="{TEXT}">',
        *(_text(line, MARGIN, layout.height + LINE * i + 11) for i, line in enumerate(lines)),
        "</g></svg>",
    ]
    return "".join(parts)


def draw_cell(look: Look) -> str:
    """One cell as a picture of its own."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {CELL} {CELL}" '
        f'font-family="{FONT}">{_cells_like(look, [[0, 0]])}</svg>'
    )


def _wrap(text: str, room: int) -> list[str]:
    """`textwrap` counts characters, so allow it fewer until every line fits."""
    letters = room * len(text) // max(text_width(text), 1) + 1
    while (
        max(map(text_width, lines := textwrap.wrap(text, letters)), default=0) > room
        and letters > 1
    ):
        letters = letters * 9 // 10
    return lines


def _panel(panel: Panel, layout: Layout) -> str:
    rows, cols = panel.cells.shape
    tops = (_text(col, x, -5) for col, x in layout.ticks(cols, label_width(cols)))
    sides = (_text(row, -4, y + 3.5) for row, y in layout.ticks(rows, _row_room(layout)))
    title = _text(panel.title, 0, -AXIS - 6) if panel.title else ""
    return (
        f'<g font-size="12" font-weight="600" fill="{TEXT}">{title}</g>'
        f'<g font-size="10" fill="{FAINT}"><g text-anchor="middle">{"".join(tops)}</g>'
        f'<g text-anchor="end">{"".join(sides)}</g></g>'
    ) + (_cells(panel, layout) if layout.cell >= LEAST_CELL else _overview(panel, layout))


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
        parts.append(_lines(_outline(panel.highlight), HIGHLIGHT, 3))
    if panel.grounds is not None:  # rings, which differ from an outline in more than colour
        middles = (np.argwhere(panel.grounds) * CELL + CELL // 2).tolist()
        rings = "".join(f'<circle cx="{x}" cy="{y}" r="{CELL // 2 - 2}"/>' for y, x in middles)
        parts.append(f'<g fill="none" stroke="{GROUNDS}" stroke-width="2">{rings}</g>')
    return f'<g transform="scale({layout.cell / CELL:.5g})">{"".join(parts)}</g>'


def _cells_like(look: Look, corners: list[list[int]]) -> str:
    squares = "".join(f"M{x} {y}h{CELL}v{CELL}h-{CELL}z" for y, x in corners)
    drawn = f'<path d="{squares}" fill="{look.fill}" shape-rendering="crispEdges"/>'
    if look.mark in _SHAPES:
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


def _outline(mask: Mask) -> str:
    """The edges between picked cells and the others."""
    padded = np.pad(mask, 1)
    across = np.argwhere(padded[1:, 1:-1] != padded[:-1, 1:-1]) * CELL
    down = np.argwhere(padded[1:-1, 1:] != padded[1:-1, :-1]) * CELL
    return "".join([f"M{x} {y}h{CELL}" for y, x in across] + [f"M{x} {y}v{CELL}" for y, x in down])


def _overview(panel: Panel, layout: Layout) -> str:
    png = base64.b64encode(raster.encode_png(raster.draw_board(panel, layout))).decode()
    size = f'width="{layout.board_width}" height="{layout.board_height}"'
    return (
        f'<image {size} style="image-rendering:pixelated" href="data:image/png;base64,{png}"/>'
        f'<rect {size} fill="none" stroke="{GRID}" shape-rendering="crispEdges"/>'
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
