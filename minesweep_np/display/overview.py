"""Draw a board that is too large for numbers: each cell is a colour, and every cell counts.

Where a pixel covers many cells, their plain mean would hide a wall that is one cell thick:

    O O O O      mean                      6% X
    O O X O      mean of its two kinds    50% X
    O O O O      a blend of those         24% X, and at least 20% however large the pixel
    O O O O
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import ndimage

from ..base.aliases import Array, Floats, Indices, Mask
from ..base.cells import mask_of
from ..base.chunks import chunks
from .contents import Panel
from .layout import DOT_SIDES, Layout
from .styles import GRID_LOOKS, HIGHLIGHT, VIOLET, Look, Pixels, in_use, rgb, without_percentages

CHUNK_CELLS = 1 << 18
KINDS_WEIGHT = 0.4  # in the blend above
INK_SHARE = 0.25  # of a cell that has a number or a flag

# How much of the highlight's colour a pixel takes: with one of its cells in the mask, and with all.
LEAST_TINT, FULL_TINT = 0.45, 0.85
# Where a cell is smaller than a dot, a *speck* of a few pixels becomes a dot. Dots fade as they
# crowd, so that on average they add at most DOT_TINT, and a denser mask always looks stronger.
MOST_SPECK_PIXELS = 12
DOT_TINT = 0.12
CROWD_SIDE = 31


def draw_overview(panel: Panel, layout: Layout) -> Pixels:
    """There is no room for outlines or shapes, so highlights and marks are only colours."""
    colours = np.array([_colour_of(look) for look in without_percentages(panel.looks)])
    pixels = _by_pixel(panel.cells, len(colours), layout, lambda counts: _blend(counts) @ colours)
    needs_dots = layout.cell < min(DOT_SIDES)
    if panel.highlight is not None:
        shares = _shares_of(panel.highlight, layout)
        tints = np.where(shares > 0, LEAST_TINT + (FULL_TINT - LEAST_TINT) * shares, 0)
        if needs_dots:
            tints = np.maximum(tints, _dots(_specks_of(shares > 0)))
        ink = VIOLET if panel.scale else HIGHLIGHT  # among odds, orange is a risky cell
        pixels += tints[..., None] * (rgb(ink) - pixels)
    for mark, cells in in_use(panel.marks):
        is_marked = _shares_of(mask_of(cells, panel.cells.shape), layout) > 0
        pixels[_grown(is_marked, min(DOT_SIDES)) if needs_dots else is_marked] = rgb(mark.ink)
    rounded: Pixels = np.rint(pixels).astype(np.uint8)
    return rounded


def _colour_of(look: Look) -> Floats:
    share = 1.0 if look.mark == "mine" else INK_SHARE
    if not look.mark or look in GRID_LOOKS:  # walls show best in their plain fills
        share = 0.0
    colour: Floats = (1 - share) * rgb(look.fill) + share * rgb(look.ink)
    return colour


def _blend(counts: Indices) -> Floats:
    """The weight of each kind of cell in each pixel."""
    return (1 - KINDS_WEIGHT) * _in_proportion(counts) + KINDS_WEIGHT * _in_proportion(counts > 0)


def _in_proportion(counts: Array) -> Floats:
    shares: Floats = counts / counts.sum(axis=1, keepdims=True)
    return shares


def _shares_of(mask: Mask, layout: Layout) -> Floats:
    """For each pixel, the share of its cells that are set."""
    return _by_pixel(mask, 2, layout, lambda counts: _in_proportion(counts)[:, 1])


def _by_pixel(
    cells: Array, kinds: int, layout: Layout, summarise: Callable[[Indices], Floats]
) -> Floats:
    """What `summarise` makes of each pixel's counts, a row of pixels at a time.

    Along an axis with fewer cells than pixels, each cell is counted once, and then repeated.
    """
    height = min(layout.board_height, cells.shape[0])
    width = min(layout.board_width, cells.shape[1])
    values = np.array([summarise(counts) for counts in _counts(cells, kinds, height, width)])
    rows = np.arange(layout.board_height) * height // layout.board_height
    cols = np.arange(layout.board_width) * width // layout.board_width
    return values.take(rows, axis=0).take(cols, axis=1)


def _counts(cells: Array, kinds: int, height: int, width: int) -> Iterator[Indices]:
    """For each row of pixels, how many cells of each kind each of its pixels covers."""
    rows, cols = cells.shape
    for row in range(height):
        band = cells[row * rows // height : (row + 1) * rows // height]
        counts = np.zeros(width * kinds, np.intp)
        for down, across in chunks(band.shape, CHUNK_CELLS):
            pixels = np.arange(across.start, across.stop) * width // cols
            counts += np.bincount((pixels * kinds + band[down, across]).ravel(), None, len(counts))
        yield counts.reshape(width, kinds)


def _specks_of(is_marked: Mask) -> Mask:
    labels, _ = ndimage.label(is_marked, np.ones((3, 3), bool))
    is_small = np.bincount(labels.ravel()) <= MOST_SPECK_PIXELS
    specks: Mask = is_marked & is_small[labels]
    return specks


def _dots(specks: Mask) -> Floats:
    """For each pixel, the tint that it takes from the specks near it."""
    density = ndimage.uniform_filter(specks.astype(float), CROWD_SIDE, mode="constant")
    tints = np.zeros(specks.shape)
    for side in DOT_SIDES:
        strength = DOT_TINT / np.maximum(side**2 * density, DOT_TINT)
        tints = np.maximum(tints, strength * _grown(specks, side))
    return tints


def _grown(is_marked: Mask, side: int) -> Mask:
    """A square for each marked pixel. At an edge it moves inwards, and so stays whole."""
    reach = side // 2
    last_centre = np.subtract(is_marked.shape, 1 + reach)
    centres = mask_of(np.argwhere(is_marked).clip(reach, last_centre), is_marked.shape)
    squares: Mask = ndimage.maximum_filter(centres, side)
    return squares
