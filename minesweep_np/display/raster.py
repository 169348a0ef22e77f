"""Draw panels as RGB pixels and encode them as PNG, with no imaging library."""

import itertools
import struct
import zlib
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ..base.aliases import Array, Floats, Mask
from .contents import Panel, key_looks
from .layout import AXIS, CELL, LEAST_CELL, MARGIN, Layout, arrange, label_width
from .styles import FAINT, GRID, HIGHLIGHT, PAPER, Look, Mark, in_use, mine, without_percentages

Pixels: TypeAlias = NDArray[np.uint8]

MOST_RINGED = 100  # cells of a highlight on an overview
FULL_TINT = 0.85  # of the highlight's colour there, on a pixel whose cells are all in it
TINT = 0.35  # of the highlight's colour, inside an outline that holds most of its board
MOST_SAMPLES = 3  # cells averaged into a pixel of an overview, along each axis


def draw(panels: list[Panel]) -> Pixels:
    """The whole picture, with row and column numbers."""
    layout = arrange(panels)
    key = [_tile(look, CELL) for look in key_looks(panels)]
    width = max(layout.width, (len(key) * CELL + 2 * MARGIN) * bool(key))
    page = np.full((layout.height + (CELL + MARGIN) * bool(key), width, 3), _rgb(PAPER))
    if key:
        page[layout.height :, MARGIN:][:CELL, : len(key) * CELL] = np.hstack(key)
    for panel, (x, y) in zip(panels, layout.corners, strict=True):
        if not panel.cells.size:
            continue
        rows, cols = panel.cells.shape
        board = page[y : y + layout.board_height + 1, x : x + layout.board_width + 1]
        board[...] = _rgb(GRID)
        board[:-1, :-1] = draw_board(panel, layout)
        for col, offset in layout.ticks(cols, label_width(cols)):
            _stamp(page, text_glyph(str(col)), x + offset, y - AXIS / 2, FAINT)
        for row, offset in layout.ticks(rows, LEAST_CELL):
            _stamp(page, text_glyph(str(row)), x - label_width(rows) / 2 - 1, y + offset, FAINT)
    return page


def draw_board(panel: Panel, layout: Layout) -> Pixels:
    """One panel's cells and highlight."""
    if layout.cell < CELL:
        panel = panel._replace(looks=without_percentages(panel.looks))
    if layout.cell >= LEAST_CELL:
        pixels = draw_cells(panel, int(layout.cell))
    else:
        pixels = _overview(panel, layout)
    if panel.highlight is not None:
        (_outline if layout.cell >= LEAST_CELL else _tint_by_share)(pixels, panel.highlight, layout)
    for mark, cells in in_use(panel.marks):
        mask = np.zeros(panel.cells.shape, bool)
        mask[*np.transpose(cells)] = True
        picked = _resample(mask, layout) > 0
        if layout.cell >= LEAST_CELL:
            picked &= np.tile(_stencil(mark, int(layout.cell)), mask.shape)
        pixels[picked] = _rgb(mark.ink)
    return pixels


def reads_inside_out(highlight: Mask) -> bool:
    """An outline around most of a board does, so there the inside is tinted."""
    return bool(highlight.mean() > 0.5)


def _outline(pixels: Pixels, cells: Mask, layout: Layout) -> None:
    picked = _resample(cells, layout) > 0
    if reads_inside_out(cells):
        pixels[picked] = (1 - TINT) * pixels[picked] + TINT * _rgb(HIGHLIGHT)
    pixels[picked & ~ndimage.minimum_filter(picked, 5, mode="constant")] = _rgb(HIGHLIGHT)


def _tint_by_share(pixels: Pixels, cells: Mask, layout: Layout) -> None:
    """An overview has no room for outlines. A few lone cells would be lost, so they get rings."""
    shares = np.sqrt(_resample(cells, layout))  # so that a small share still shows
    if np.count_nonzero(cells) <= MOST_RINGED:
        shares[ndimage.maximum_filter(shares > 0, 9) > ndimage.maximum_filter(shares > 0, 5)] = 1
    pixels[...] = pixels + FULL_TINT * shares[..., None] * (_rgb(HIGHLIGHT) - pixels.astype(float))


def draw_cells(panel: Panel, size: int) -> Pixels:
    """A board with `size` pixels a cell."""
    rows, cols = panel.cells.shape
    tiles: Pixels = np.stack([_tile(look, size) for look in panel.looks])[panel.cells]
    return tiles.swapaxes(1, 2).reshape(rows * size, cols * size, 3)


def encode_png(pixels: Pixels, title: str = "") -> bytes:
    height, width, _ = pixels.shape
    lines = np.pad(pixels.reshape(height, -1), [(0, 0), (1, 0)])  # each starts with filter 0
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)),
        *([(b"iTXt", b"Title\0\0\0\0\0" + title.encode(errors="replace"))] if title else []),
        (b"IDAT", zlib.compress(lines.tobytes())),
        (b"IEND", b""),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks
    )


def _stencil(mark: Mark, size: int) -> Mask:
    """The pixels of a cell that lie on the mark's strokes, with points as complex numbers."""
    y, x = np.indices((size, size)) * CELL / size
    points = x + 1j * y
    stencil: Mask = abs(points - CELL / 2 * (1 + 1j)) < mark.disc
    for stroke in mark.strokes:
        for start, stop in itertools.pairwise(complex(*point) for point in stroke):
            nearest = start + (stop - start) * ((points - start) / (stop - start)).real.clip(0, 1)
            stencil |= abs(points - nearest) <= max(mark.width, CELL / size) / 2
    return stencil


@cache
def _tile(look: Look, size: int) -> Pixels:
    tile = np.full((size, size, 3), _rgb(look.fill))
    tile[0] = tile[:, 0] = _rgb(GRID)
    if look.mark == "mine":
        tile[_stencil(mine(look.ink), size)] = _rgb(look.ink)
    elif look.mark:
        mark = glyph(look.mark)
        is_long = look.is_odds or (look.mark.isdecimal() and len(look.mark) > 1)
        scale = 1 if is_long else max(size // 10, 1)
        middle = (size + 1) / 2
        _stamp(tile, mark.repeat(scale, 0).repeat(scale, 1), middle, middle, look.ink)
    return tile


def _overview(panel: Panel, layout: Layout) -> Pixels:
    """Each cell as one colour, and each pixel as the mean of a few of its cells."""
    colours = np.array(
        [_rgb(look.ink if look.mark == "mine" else _tint(look)) for look in panel.looks]
    )
    samples = 1 if layout.cell >= 1 else MOST_SAMPLES
    rows, cols = (
        np.arange(pixels * samples) * length // (pixels * samples)
        for pixels, length in zip(
            (layout.board_height, layout.board_width), panel.cells.shape, strict=True
        )
    )
    total = np.zeros((layout.board_height, layout.board_width, 3), np.uint16)
    for i, j in np.ndindex(samples, samples):
        total += colours.take(panel.cells[rows[i::samples, None], cols[j::samples]], axis=0)
    return (total // samples**2).astype(np.uint8)


def _tint(look: Look) -> str:
    """The fill, shaded towards the ink if the cell has a mark."""
    share = 0.25 if look.mark else 0
    mixed = (1 - share) * _rgb(look.fill) + share * _rgb(look.ink)
    return "#" + mixed.astype(np.uint8).tobytes().hex()


def _resample(mask: Mask, layout: Layout) -> Floats:
    """For each pixel, the share of its cells that are set."""
    shares: Array = mask
    for axis, pixels in enumerate((layout.board_height, layout.board_width)):
        starts = np.arange(pixels) * mask.shape[axis] // pixels
        sizes = np.diff(starts, append=mask.shape[axis]).clip(min=1)
        shares = np.add.reduceat(shares, starts, axis, np.float32) / np.expand_dims(sizes, 1 - axis)
    return shares


def _stamp(pixels: Pixels, mark: Mask, x: float, y: float, colour: str) -> None:
    """Draw `mark` centred on (x, y), as far as it fits."""
    height, width = mark.shape
    area = pixels[max(int(y - height / 2), 0) :, max(int(x - width / 2), 0) :][:height, :width]
    area[mark[: area.shape[0], : area.shape[1]]] = _rgb(colour)


def _rgb(colour: str) -> Pixels:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)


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
