"""How each kind of cell looks. Every renderer draws from these."""

from typing import NamedTuple

import numpy as np

from ..base.cells import CHARACTERS, Array, Floats

# A picture brings its own paper, so it reads the same on a light and on a dark page.
PAPER, GRID, TEXT, FAINT, HIGHLIGHT = "#ffffff", "#8b97a6", "#1f2933", "#5f6b7a", "#f2600c"
GROUNDS = "#1b6ef3"
COVERED, OPEN, PICKED, RED = "#bcc7d4", "#f6f7f9", "#ffd966", "#d7191c"
NUMBERS = ("#1543d8", "#15801c", RED, "#10107a", "#800d0d", "#078080", "#000000", "#6e6e6e")
REGIONS = ("#a6d8f5", "#ffcf99", "#b5e6a8", "#f7b8d2", "#d2c2f5", "#f5eb9a", "#9fe3d9", "#e0c3a8")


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
    marks = ["<1%", *(f"{percent}%" for percent in range(1, 100)), ">99%"]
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
