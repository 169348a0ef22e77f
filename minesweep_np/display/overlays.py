"""The rules for what `show` lays over a board: a highlight, and probabilities."""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from ..base.aliases import Floats, Mask, Shape
from ..base.inputs.arrays import bad_cell, first_where, to_array
from ..base.inputs.clicks import check_mask
from ..base.inputs.options import check_integer
from ..errors import BoardError, ClickError
from ..solver.reasons.guesses import Guess
from ..solver.reasons.hints import Hint
from ..solver.reasons.logic import Logic, Reason
from .styles import Marked


class Overlay(NamedTuple):
    outlined: Mask | None = None
    marks: Marked = {}  # noqa: RUF012
    words: str = ""
    """The default caption."""


def check_overlay(highlight: object, shape: Shape) -> Overlay:
    """A proof's last step, or else plain cells."""
    steps: Any = [highlight] if isinstance(highlight, Reason) else highlight
    if isinstance(highlight, Overlay):
        return highlight._replace(outlined=_check_cells(highlight.outlined, shape))
    if isinstance(highlight, Hint):
        marked = of_hint(highlight)
        outlined, words = [highlight.cell] if highlight.cell else [], str(highlight)
    elif isinstance(highlight, Guess):
        marked, outlined, words = of_guess(highlight), [], str(highlight)
    elif isinstance(steps, list | tuple) and steps and all(isinstance(s, Reason) for s in steps):
        marked, outlined, words = of_proof(steps), [*steps[-1].safe], str(steps[-1])
    else:
        return Overlay(_check_cells(highlight, shape))
    _check_cells([cell for cells in marked.values() for cell in cells], shape)
    return Overlay(_check_cells(outlined, shape), marked, words)


def of_proof(steps: Sequence[Reason], link: int | None = None) -> Marked:
    """The last step, or that `link` of its chain; and more faintly the steps before it."""
    *earlier, last = steps
    firsts = 1 if last.logic == Logic.TWO else len(last.numbers)
    numbers = {"number": last.numbers[:firsts], "second": last.numbers[firsts:]}
    plain = numbers | {"shared": last.shared, "safe": last.safe, "mine": last.mines}
    return {
        **(_of_chain(last.links, link) if last.links else plain),
        "was safe": [cell for step in earlier for cell in step.safe],
        "was mine": [cell for step in earlier for cell in step.mines],
    }


def _of_chain(links: Sequence[Reason], link: int | None) -> Marked:
    supposed, *followed = links if link is None else links[: link + 1]
    current = followed if link is None else followed[-1:]
    broken = links[-1].numbers[: len(followed) + 1 == len(links)]
    return {
        "number": sorted({cell for step in current for cell in step.numbers} - {*broken}),
        "broken": broken,
        "shared": sorted({cell for step in current for cell in step.shared}),
        "supposed safe": supposed.safe,
        "supposed mine": supposed.mines,
        "if safe": [cell for step in followed for cell in step.safe],
        "if mine": [cell for step in followed for cell in step.mines],
    }


def of_hint(hint: Hint, link: int | None = None) -> Marked:
    """A flag leaves room for one mark: that of a supposition, or else that it is wrong."""
    marked = dict(of_proof(hint.reasons, link)) if hint.reasons else {}
    wrong = {*hint.wrong_flags}
    for name in marked.keys() & {"safe", "was safe"}:
        marked[name] = [cell for cell in marked[name] if cell not in wrong]
    supposing = (cells for name, cells in marked.items() if name.startswith(("if", "supposed")))
    return marked | {"wrong": sorted(wrong.difference(*supposing))}


def of_guess(guess: Guess) -> Marked:
    return {
        "clicked": [guess.chord or guess.cell],
        "trusted": guess.trusted,
        "hit": guess.hit if guess.hit and (guess.chord or guess.hit != (guess.cell,)) else (),
        "better": [guess.better] if guess.better else [],
    }


def _check_cells(highlight: object, shape: Shape) -> Mask | None:
    """From a bool mask, one (row, col), several, or what `numpy.nonzero` gives."""
    if highlight is None:
        return None
    if isinstance(highlight, Set) and all(isinstance(cell, tuple) for cell in highlight):
        highlight = list(highlight)
    given = to_array(highlight, "highlight")
    if (
        isinstance(highlight, tuple)
        and all(isinstance(part, np.ndarray) for part in highlight)
        and len(highlight) == 2
        and given.dtype.kind != "b"
    ):
        given = given.reshape(2, -1).T
    if given.dtype.kind == "b" and given.ndim >= 2:
        return check_mask(given, shape, "highlight")
    if given.size and (given.ndim not in (1, 2) or given.shape[-1] != 2):
        raise BoardError(
            f"highlight has shape {given.shape} and dtype {given.dtype}; "
            "expected a bool mask, one (row, col), or a list of them"
        )
    mask = np.zeros(shape[-2:], bool)
    for row, col in given.reshape(-1, 2).tolist():
        row, col = (check_integer(index, "each index of highlight") for index in (row, col))
        if not (0 <= row < shape[-2] and 0 <= col < shape[-1]):
            raise ClickError(
                f"highlight has ({row}, {col}), which is off the {shape[-2]}×{shape[-1]} board"
            )
        mask[row, col] = True
    return np.broadcast_to(mask, shape)


def check_chances(given: object, name: str, shape: Shape | None) -> Floats | None:
    """`name` is "probabilities" or "win_chances"."""
    if given is None:
        return None
    if shape is None:
        raise BoardError(f"{name} shade a view or a game, which thing is not")
    chances = to_array(given, name)
    if chances.shape != shape or chances.dtype.kind not in "biuf":
        raise BoardError(
            f"{name} has shape {chances.shape} and dtype {chances.dtype}; "
            f"expected numbers, shaped {shape}"
        )
    return chances.astype(float, copy=False)


def check_chances_fit(chances: Floats, is_covered: Mask, name: str) -> None:
    """Only win chances are NaN on the revealed cells, so neither kind passes for the other."""
    is_win = name == "win_chances"
    is_bad = np.where(is_covered | (not is_win), ~((chances >= 0) & (chances <= 1)), chances >= 0)
    if position := first_where(is_bad, np.asarray):
        if is_covered[position] or not (is_win or np.isnan(chances[position])):
            raise bad_cell(chances, position, name, "expected 0 to 1")
        other = "probabilities" if is_win else "win_chances"
        raise bad_cell(
            chances, position, name, f"that is what {other} have there, so pass {other}="
        )
