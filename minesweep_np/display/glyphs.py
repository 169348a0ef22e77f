"""The bitmaps that raster pictures draw."""

import numpy as np

from ..base.cells import Mask

_NAMES = [*"0123456789XO", "mine", "flag", *"%<>"]
_SHEET = """
.###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###. #...# .###. #..#..# .##.... ##... ...#. .#...
#...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...# #...# #...# .#####. .####.. ##..# ..#.. ..#..
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# .#.#. #...# .#.###. .###### ...#. .#... ...#.
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### ..#.. #...# ####### .####.. ..#.. #.... ....#
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....# .#.#. #...# .#####. .##.... .#... .#... ...#.
#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....# #...# #...# .#####. .#..... #..## ..#.. ..#..
.###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###. #...# .###. #..#..# .#..... ...## ...#. .#...
"""  # noqa: E501
_PICTURES = zip(*(line.split() for line in _SHEET.strip().splitlines()), strict=True)
_GLYPHS = {
    name: np.array([list(row) for row in picture]) == "#"
    for name, picture in zip(_NAMES, _PICTURES, strict=True)
}


def glyph(mark: str) -> Mask:
    return _GLYPHS[mark] if mark in _GLYPHS else text_glyph(mark)


def text_glyph(text: str) -> Mask:
    return np.hstack([np.pad(_GLYPHS[character], [(0, 0), (1, 0)]) for character in text])[:, 1:]
