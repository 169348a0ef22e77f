"""Draw panels as RGB pixels and encode them as PNG, with no imaging library."""

import itertools
import struct
import zlib
from functools import cache

import numpy as np
from scipy import ndimage

from ..base.aliases import Mask
from ..base.cells import mask_of
from .contents import Panel, key_looks, with_room_for_marks
from .layout import AXIS, CELL, LEAST_CELL, MARGIN, Layout, arrange, label_width, ticks
from .overview import draw_overview
from .styles import (
    FAINT,
    GRID,
    HIGHLIGHT,
    PAPER,
    TEXT,
    TINT,
    Look,
    Mark,
    Pixels,
    in_use,
    layers_of,
    mine,
    rgb,
    without_percentages,
)


def draw(panels: list[Panel]) -> Pixels:
    """The whole picture, with row and column numbers."""
    layout = arrange(panels)
    page = np.full((layout.height, layout.width, 3), rgb(PAPER))
    for panel, (x, y) in zip(panels, layout.corners, strict=True):
        if not panel.cells.size:
            continue
        rows, cols = panel.cells.shape
        board = page[y : y + layout.board_height + 1, x : x + layout.board_width + 1]
        board[...] = rgb(GRID)
        board[:-1, :-1] = draw_board(panel, layout)
        for col, offset in ticks(cols, layout.board_width, label_width(cols)):
            _stamp(page, text_glyph(str(col)), x + offset, y - AXIS / 2, FAINT)
        for row, offset in ticks(rows, layout.board_height, LEAST_CELL):
            _stamp(page, text_glyph(str(row)), x - label_width(rows) / 2 - 1, y + offset, FAINT)
    return _with_key(page, key_looks(panels))


def _with_key(page: Pixels, looks: list[Look]) -> Pixels:
    if not looks:
        return page
    height, width, _ = page.shape
    key = np.hstack([_tile(look, CELL) for look in looks])
    shape = height + CELL + MARGIN, max(width, key.shape[1] + 2 * MARGIN), 3
    larger = np.full(shape, rgb(PAPER))
    larger[:height, :width] = page
    larger[height : height + CELL, MARGIN : MARGIN + key.shape[1]] = key
    return larger


def draw_board(panel: Panel, layout: Layout) -> Pixels:
    """One panel's cells, its highlight and its marks."""
    if layout.cell < LEAST_CELL:
        return draw_overview(panel, layout)
    size = int(layout.cell)
    panel = with_room_for_marks(panel)
    if size < CELL:
        panel = panel._replace(looks=without_percentages(panel.looks))
    pixels = draw_cells(panel, size)
    if panel.highlight is not None:
        _highlight(pixels, _enlarged(panel.highlight, size), is_on_shades=bool(panel.scale))
    for mark, cells in in_use(panel.marks):
        is_marked = _enlarged(mask_of(cells, panel.cells.shape), size)
        for layer in layers_of(mark):
            pixels[is_marked & np.tile(_stencil(layer, size), panel.cells.shape)] = rgb(layer.ink)
    return pixels


def _enlarged(mask: Mask, size: int) -> Mask:
    return mask.repeat(size, axis=0).repeat(size, axis=1)


def _highlight(pixels: Pixels, is_picked: Mask, *, is_on_shades: bool) -> None:
    """A tint and an outline. Some shades have the outline's colour, so there it has a dark edge."""
    pixels[is_picked] = (1 - TINT) * pixels[is_picked] + TINT * rgb(HIGHLIGHT)
    if is_on_shades:
        pixels[ndimage.maximum_filter(is_picked, 3) & ~is_picked] = rgb(TEXT)
    pixels[is_picked & ~ndimage.minimum_filter(is_picked, 5, mode="constant")] = rgb(HIGHLIGHT)


def draw_cells(panel: Panel, size: int) -> Pixels:
    """A board with `size` pixels a cell."""
    rows, cols = panel.cells.shape
    tiles: Pixels = np.stack([_tile(look, size) for look in panel.looks])[panel.cells]
    return tiles.swapaxes(1, 2).reshape(rows * size, cols * size, 3)


def encode_png(pixels: Pixels, title: str = "") -> bytes:
    height, width, _ = pixels.shape
    lines = np.pad(pixels.reshape(height, -1), [(0, 0), (1, 0)])  # each starts with filter 0
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # RGB, with 8 bits a channel
    png = b"\x89PNG\r\n\x1a\n" + _png_chunk(b"IHDR", header)
    if title:
        png += _png_chunk(b"iTXt", b"Title\0\0\0\0\0" + title.encode(errors="replace"))
    png += _png_chunk(b"IDAT", zlib.compress(lines.tobytes()))
    return png + _png_chunk(b"IEND", b"")


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _stencil(mark: Mark, size: int) -> Mask:
    """The pixels of a cell that lie on the mark's strokes, with points as complex numbers."""
    y, x = np.indices((size, size)) * CELL / size
    points = x + 1j * y
    stencil: Mask = abs(points - CELL / 2 * (1 + 1j)) < mark.disc
    for stroke in mark.strokes:
        for start, stop in itertools.pairwise(complex(*point) for point in stroke):
            way_along = ((points - start) / (stop - start)).real.clip(0, 1)
            nearest = start + (stop - start) * way_along
            stencil |= abs(points - nearest) <= max(mark.width, CELL / size) / 2
    return stencil


@cache
def _tile(look: Look, size: int) -> Pixels:
    tile = np.full((size, size, 3), rgb(look.fill))
    tile[0] = tile[:, 0] = rgb(GRID)
    if look.mark == "mine":
        tile[_stencil(mine(look.ink), size)] = rgb(look.ink)
    elif look.mark:
        mark = glyph(look.mark)
        is_long = look.is_odds or (look.mark.isdecimal() and len(look.mark) > 1)
        scale = 1 if is_long else max(size // 10, 1)
        middle = (size + 1) / 2
        _stamp(tile, mark.repeat(scale, 0).repeat(scale, 1), middle, middle, look.ink)
    return tile


def _stamp(pixels: Pixels, mark: Mask, x: float, y: float, colour: str) -> None:
    """Draw `mark` centred on (x, y), as far as it fits."""
    height, width = mark.shape
    top, left = max(int(y - height / 2), 0), max(int(x - width / 2), 0)
    area = pixels[top : top + height, left : left + width]
    area[mark[: area.shape[0], : area.shape[1]]] = rgb(colour)


_NAMES = [*"0123456789XO", "flag", *"%<>"]
_SHEET = """
.###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###. #...# .###. .##.... ##... ...#. .#...
#...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...# #...# #...# .####.. ##..# ..#.. ..#..
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# .#.#. #...# .###### ...#. .#... ...#.
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### ..#.. #...# .####.. ..#.. #.... ....#
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....# .#.#. #...# .##.... .#... .#... ...#.
#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....# #...# #...# .#..... #..## ..#.. ..#..
.###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###. #...# .###. .#..... ...## ...#. .#...
"""
_PICTURES = zip(*(line.split() for line in _SHEET.strip().splitlines()), strict=True)
_GLYPHS = {
    name: np.array([list(row) for row in picture]) == "#"
    for name, picture in zip(_NAMES, _PICTURES, strict=True)
}


def glyph(mark: str) -> Mask:
    return _GLYPHS[mark] if mark in _GLYPHS else text_glyph(mark)


def text_glyph(text: str) -> Mask:
    return np.hstack([np.pad(_GLYPHS[character], [(0, 0), (1, 0)]) for character in text])[:, 1:]
