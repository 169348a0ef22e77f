"""What a proof draws on top of its cells. The marks differ in shape, so that none rests on colour.

A cell's marks are the bits of an integer, in the order of `MARKS`.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..base.cells import Array, Cell, Shape
from ..errors import ClickError
from ..solver.reasons.guesses import Guess
from ..solver.reasons.hints import Hint
from ..solver.reasons.logic import Logic, Reason
from .looks import FAINT, GROUNDS, RED, TEXT

Stroke: TypeAlias = Sequence[tuple[float, float]]  # a line through points (x, y), in a cell of 24

GREEN, PURPLE = "#0b6b2e", "#7a1fb0"
VIOLET = "#c633ff"  # it shows on every shade of the odds, the darkest too


class Mark(NamedTuple):
    label: str
    ink: str
    width: float
    strokes: Sequence[Stroke]


def _circle(radius: float) -> Stroke:
    turns = (step * math.pi / 12 for step in range(25))
    return [(12 + radius * math.cos(turn), 12 + radius * math.sin(turn)) for turn in turns]


def _tick(size: float) -> list[Stroke]:
    return [[(12 - size, 12), (12 - size / 3, 12 + size * 0.7), (12 + size, 12 - size * 0.8)]]


def _star(size: float) -> list[Stroke]:
    spokes = [
        (size * math.cos(k * math.pi / 4), size * math.sin(k * math.pi / 4)) for k in range(4)
    ]
    return [[(12 - x, 12 - y), (12 + x, 12 + y)] for x, y in spokes]


_BRACKETS: list[Stroke] = [
    [(6, 4), (3, 4), (3, 20), (6, 20)],
    [(18, 4), (21, 4), (21, 20), (18, 20)],
]
_SQUARE: Stroke = [(3, 3), (21, 3), (21, 21), (3, 21), (3, 3)]
_RIM: Stroke = [(1.5, 1.5), (22.5, 1.5), (22.5, 22.5), (1.5, 22.5), (1.5, 1.5)]
_STRIPES: list[Stroke] = [[(2, 10), (10, 2)], [(2, 22), (22, 2)], [(14, 22), (22, 14)]]

MARKS = {
    "number": Mark("number used", GROUNDS, 2, [_circle(10)]),
    "second": Mark("the second", GROUNDS, 2, [_SQUARE]),
    "shared": Mark("shared", GROUNDS, 1.2, _STRIPES),
    "safe": Mark("safe", GREEN, 3, _tick(7)),
    "mine": Mark("mine", TEXT, 2.2, [*_star(8), _circle(3.6)]),
    "was safe": Mark("safe, from before", FAINT, 1.5, _tick(5)),
    "was mine": Mark("mine, from before", FAINT, 1.3, [*_star(6), _circle(2.6)]),
    "if safe": Mark("would be safe", PURPLE, 1.5, [*_tick(4.5), *_BRACKETS]),
    "if mine": Mark("would be a mine", PURPLE, 1.5, [*_star(5), _circle(2), *_BRACKETS]),
    "wrong": Mark("wrong flag", RED, 2, [[(4, 4), (20, 20)], [(20, 4), (4, 20)]]),
    "clicked": Mark("clicked", VIOLET, 2.4, [_RIM]),
    "better": Mark("the solver's choice", GROUNDS, 2, [_circle(11.5)]),
}


def of_proof(steps: Sequence[Reason]) -> dict[str, list[Cell]]:
    """The cells of each mark: for the last step, and more faintly for those before it."""
    *earlier, last = steps
    firsts = 1 if last.logic == Logic.TWO else len(last.numbers)
    return {
        "number": [*last.numbers[:firsts]],
        "second": [*last.numbers[firsts:]],
        "shared": [*last._shared],
        "safe": [*last.safe],
        "mine": [*last.mines],
        "was safe": [cell for step in earlier for cell in step.safe],
        "was mine": [cell for step in earlier for cell in step.mines],
        "if safe": [*last._if_safe],
        "if mine": [*last._if_mines],
    }


def of_hint(hint: Hint) -> dict[str, list[Cell]]:
    return (of_proof(hint.reasons) if hint.reasons else {}) | {"wrong": [*hint.wrong_flags]}


def of_guess(guess: Guess) -> dict[str, list[Cell]]:
    return {"clicked": [guess.cell], "better": [guess.better] if guess.better else []}


def to_bits(marked: dict[str, list[Cell]], shape: Shape) -> Array:
    bits = np.zeros(shape, np.uint16)
    for index, name in enumerate(MARKS):
        for row, col in marked.get(name, ()):
            if not (0 <= row < shape[0] and 0 <= col < shape[1]):
                size = f"{shape[0]}×{shape[1]}"
                raise ClickError(f"highlight has ({row}, {col}), which is off the {size} board")
            bits[row, col] |= 1 << index
    return bits


def in_use(bits: Array | None) -> list[tuple[Mark, Array]]:
    """Each mark that any cell has, and the mask of those cells."""
    if bits is None:
        return []
    masks = (bits & 1 << index != 0 for index in range(len(MARKS)))
    return [(mark, mask) for mark, mask in zip(MARKS.values(), masks, strict=True) if mask.any()]
