"""How each kind of cell looks. Every renderer draws from these."""

import cmath
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..base.aliases import Array, Cell, Floats
from ..base.cells import CHARACTERS
from ..solver.reasons.sentences import percent

Pixels: TypeAlias = NDArray[np.uint8]

# A picture brings its own paper, so it reads the same on a light and on a dark page.
PAPER = "#ffffff"
GRID = "#8b97a6"
TEXT = "#1f2933"
FAINT = "#5f6b7a"
HIGHLIGHT = "#f2600c"
GROUNDS = "#1b6ef3"
TINT = 0.3  # how much of HIGHLIGHT a highlighted cell takes
COVERED, OPEN, PICKED, RED = "#bcc7d4", "#f6f7f9", "#ffd966", "#d7191c"
NUMBERS = ("#1543d8", "#15801c", RED, "#10107a", "#800d0d", "#078080", "#000000", "#6e6e6e")
REGIONS = ("#a6d8f5", "#ffcf99", "#b5e6a8", "#f7b8d2", "#d2c2f5", "#f5eb9a", "#9fe3d9", "#e0c3a8")


def rgb(colour: str) -> Pixels:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)


class Look(NamedTuple):
    symbol: str
    """The cell in a terminal."""
    fill: str
    mark: str = ""
    """What is drawn on it: "mine", "flag", "wrong flag", a percentage, or up to two characters."""
    ink: str = TEXT

    @property
    def is_odds(self) -> bool:
        return self.mark.endswith("%")


_FACES = [
    ("#55616f", "mine", PAPER),
    ("#f2594b", "mine", TEXT),
    (COVERED, "flag", RED),
    (OPEN, "", TEXT),
    (COVERED, "mine", TEXT),
    (COVERED, "", TEXT),
    *((OPEN, str(number), ink) for number, ink in enumerate(NUMBERS, 1)),
]
CELL_LOOKS = [Look(symbol, *face) for symbol, face in zip(CHARACTERS, _FACES, strict=True)]
COUNT_LOOKS = [Look("0", OPEN, "0", "#aab3bf"), *CELL_LOOKS[-len(NUMBERS) :]]
GRID_LOOKS = [Look("O", OPEN, "O", NUMBERS[0]), Look("X", "#55616f", "X", "#dde3ea")]
MASK_LOOKS = [Look(".", COVERED), Look("#", PICKED)]
WRONG_FLAG = Look("X", "#f9d3cf", "wrong flag", RED)


class Scale(NamedTuple):
    """How chances shade a view."""

    looks: list[Look]
    """For 0, for each percentage in between, and for 1."""
    label: str
    footnote: str
    """What text says before it lists the best cells."""


def _shades(never: str, ramp: dict[int, tuple[int, int, int]], always: str) -> list[Look]:
    """The two certainties have colours of their own."""
    parts = [np.interp(range(101), list(ramp), part) for part in zip(*ramp.values(), strict=True)]
    fills = ("#" + bytes(map(round, mixed)).hex() for mixed in zip(*parts, strict=True))
    marks = (percent(share / 100) for share in (0.1, *range(1, 100), 99.9))
    between = (Look(".", fill, mark) for fill, mark in zip(fills, marks, strict=True))
    return [Look(".", never, "0%"), *between, Look(".", always, "100%", PAPER)]


_WARM = {0: (255, 250, 205), 25: (254, 214, 118), 55: (253, 160, 90), 100: (238, 95, 80)}
ODDS_LOOKS = _shades("#7fd49a", _WARM, "#8f1d21")
SCALES = {
    "probabilities": Scale(ODDS_LOOKS, "chance of a mine", "least likely to be mines"),
    "win_chances": Scale(
        _shades("#d9dde2", {0: (236, 244, 255), 100: (110, 165, 245)}, "#17458f"),
        "chance of winning",
        "likeliest to win",
    ),
}


def odds_index(chances: Floats) -> Array:
    """Each chance's place in a scale's looks."""
    index: Array = np.rint(chances * 100).astype(np.uint8) + (chances > 0) + (chances == 1)
    return index


def region_looks(count: int, *, numbered: bool) -> list[Look]:
    """For labels from 0, which is no region, to `count`."""
    return [Look(".", COVERED)] + [
        Look(str(label % 10), REGIONS[(label - 1) % len(REGIONS)], str(label) if numbered else "")
        for label in range(1, count + 1)
    ]


def without_percentages(looks: list[Look]) -> list[Look]:
    return [look._replace(mark="") if look.is_odds else look for look in looks]


# What a proof draws on top of its cells. The marks differ in shape, so that none rests on colour.

Stroke: TypeAlias = Sequence[tuple[float, float]]  # a line through points (x, y), in a cell of 24
Marked: TypeAlias = Mapping[str, Sequence[Cell]]  # the cells of each of `MARKS`

GREEN, PURPLE = "#0b6b2e", "#7a1fb0"
VIOLET = "#c633ff"  # it shows on every shade of the odds, the darkest too


class Mark(NamedTuple):
    label: str
    ink: str
    width: float
    strokes: Sequence[Stroke]
    disc: float = 0
    """The radius of one in the middle."""
    fills_cell: bool = False
    """Whether it takes the middle of its cell, where a percentage or a flag would be."""


def _circle(radius: float) -> Stroke:
    turns = (step * math.pi / 12 for step in range(25))
    return [(12 + radius * math.cos(turn), 12 + radius * math.sin(turn)) for turn in turns]


def _tick(size: float) -> list[Stroke]:
    return [[(12 - size, 12), (12 - size / 3, 12 + size * 0.7), (12 + size, 12 - size * 0.8)]]


def _safe(label: str, ink: str, width: float, size: float) -> Mark:
    return Mark(label, ink, width, _tick(size), fills_cell=True)


def mine(ink: str, size: float = 8, label: str = "mine") -> Mark:
    """Four spokes through a disc."""
    spokes = (cmath.rect(size, eighth * math.pi / 4) for eighth in range(4))
    strokes = [[(12 - to.real, 12 - to.imag), (12 + to.real, 12 + to.imag)] for to in spokes]
    return Mark(label, ink, size / 5, strokes, disc=0.68 * size, fills_cell=True)


def _within(strokes: list[Stroke], mark: Mark) -> Mark:
    return mark._replace(strokes=[*mark.strokes, *strokes])


_BRACKETS: list[Stroke] = [
    [(6, 4), (3, 4), (3, 20), (6, 20)],
    [(18, 4), (21, 4), (21, 20), (18, 20)],
]
_CRADLE: Stroke = [(2.5, 19), (2.5, 22), (21.5, 22), (21.5, 19)]  # below a percentage
_SQUARE: Stroke = [(3, 3), (21, 3), (21, 21), (3, 21), (3, 3)]
_DIAMOND: Stroke = [(12, 0), (24, 12), (12, 24), (0, 12), (12, 0)]
_RIM: Stroke = [(1.5, 1.5), (22.5, 1.5), (22.5, 22.5), (1.5, 22.5), (1.5, 1.5)]
_CORNERS: list[Stroke] = [
    [(1.5, 7), (1.5, 1.5), (7, 1.5)],
    [(17, 1.5), (22.5, 1.5), (22.5, 7)],
    [(22.5, 17), (22.5, 22.5), (17, 22.5)],
    [(7, 22.5), (1.5, 22.5), (1.5, 17)],
]
_SIDES: list[Stroke] = [[(7, 1.5), (17, 1.5)], [(7, 22.5), (17, 22.5)]]
_STRIPES: list[Stroke] = [[(2, 10), (10, 2)], [(2, 22), (22, 2)], [(14, 22), (22, 14)]]

MARKS = {
    "number": Mark("number used", GROUNDS, 2, [_circle(10)]),
    "second": Mark("the second", GROUNDS, 2, [_SQUARE]),
    "shared": Mark("shared", GROUNDS, 1.2, _STRIPES),
    "safe": _safe("safe", GREEN, 3, 7),
    "mine": mine(TEXT),
    "was safe": _safe("safe, from before", FAINT, 1.5, 5),
    "was mine": mine(FAINT, 6, "mine, from before"),
    "if safe": _within(_BRACKETS, _safe("would be safe", PURPLE, 1.5, 4.5)),
    "if mine": _within(_BRACKETS, mine(PURPLE, 6, "would be a mine")),
    "supposed safe": _within([_SQUARE], _safe("supposed safe", PURPLE, 2.2, 5)),
    "supposed mine": _within([_SQUARE], mine(PURPLE, 7, "supposed a mine")._replace(width=2)),
    "broken": Mark("the number that breaks", RED, 2.4, [_DIAMOND]),
    "flag": Mark("your flag", RED, 2, [[(2.5, 8), (2.5, 2), (7, 3.5), (2.5, 5)]]),
    "trusted": Mark("flag trusted", RED, 2, [_CRADLE]),
    "hit": mine(RED, 7, "the mine that was hit"),
    "wrong": Mark("wrong flag", RED, 2, [[(4, 4), (20, 20)], [(20, 4), (4, 20)]]),
    "clicked": Mark("clicked", VIOLET, 2.4, [_RIM]),
    "better": Mark("the solver's choice", GROUNDS, 2, [_circle(11.5)]),
    "undone": Mark("the move taken back", VIOLET, 2.4, _CORNERS),
    "redone": Mark("the move made again", VIOLET, 2.4, [*_CORNERS, *_SIDES]),
}


def layers_of(mark: Mark) -> list[Mark]:
    """The mark; and first, if it could be lost on some shade of the odds, a white edge for it."""
    if not (mark.fills_cell or mark == MARKS["flag"]):
        return [mark]
    return [mark._replace(ink=PAPER, width=mark.width + 2, disc=mark.disc and mark.disc + 1), mark]


def filled_cells(marked: Marked) -> set[Cell]:
    """The cells whose middle a mark takes."""
    return {(row, col) for mark, cells in in_use(marked) if mark.fills_cell for row, col in cells}


def in_use(marked: Marked) -> list[tuple[Mark, Sequence[Cell]]]:
    return [(mark, marked[name]) for name, mark in MARKS.items() if marked.get(name)]
