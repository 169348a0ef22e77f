"""What `show` lays over a board: highlighted cells, the marks of a proof or a guess, and odds."""

from collections.abc import Sequence, Set
from typing import NamedTuple, TypeGuard

import numpy as np

from ..base.aliases import Array, Cell, Floats, Mask, Shape
from ..base.cells import mask_of
from ..base.inputs.arrays import bad_cell, first_where, place, to_array
from ..base.inputs.clicks import check_mask
from ..base.inputs.options import check_integer
from ..errors import BoardError, ClickError
from ..solver.reasons.guesses import Guess
from ..solver.reasons.hints import Hint
from ..solver.reasons.logic import Logic, Reason
from .styles import Marked


class Overlay(NamedTuple):
    highlight: Mask | None = None
    marks: Marked = {}  # noqa: RUF012
    caption: str = ""
    """What goes below the picture, unless the caller gives a caption."""
    highlight_label: str = ""
    """What the key calls the highlight. Without one, it is left out of the key."""


def check_overlay(highlight: object, shape: Shape) -> Overlay:
    """Whatever `show` takes as a `highlight`, for boards of that shape."""
    if isinstance(highlight, Overlay):
        return highlight._replace(highlight=_check_cells(highlight.highlight, shape))
    if isinstance(highlight, Hint):
        marks = of_proof(highlight.reasons, highlight.wrong_flags)
        return _checked([highlight.cell] if highlight.cell else [], marks, str(highlight), shape)
    if isinstance(highlight, Guess):
        return _checked([], of_guess(highlight), str(highlight), shape)
    if steps := _as_proof(highlight):
        return _checked(steps[-1].safe, of_proof(steps), str(steps[-1]), shape)
    return Overlay(_check_cells(highlight, shape))


def _as_proof(highlight: object) -> Sequence[Reason]:
    """The steps, or none if this is not a step or a list of them."""
    if isinstance(highlight, Reason):
        return [highlight]
    if isinstance(highlight, list | tuple) and all(isinstance(step, Reason) for step in highlight):
        return highlight
    return []


def _checked(cells: Sequence[Cell], marks: Marked, caption: str, shape: Shape) -> Overlay:
    _check_cells([cell for marked_cells in marks.values() for cell in marked_cells], shape)
    return Overlay(_check_cells(list(cells), shape), marks, caption)


def of_proof(
    steps: Sequence[Reason], wrong_flags: Sequence[Cell] = (), link: int | None = None
) -> Marked:
    """The last step, or that `link` of its chain; and more faintly the steps before it."""
    if not steps:
        return {"wrong": wrong_flags}
    *earlier, last = steps
    marks = _of_chain(last.links, link) if last.links else _of_step(last)
    marks["was safe"] = [cell for step in earlier for cell in step.safe]
    marks["was mine"] = [cell for step in earlier for cell in step.mines]

    # A wrong flag is crossed out, which says that it is safe; but a supposition comes first.
    for name in marks.keys() & {"safe", "was safe"}:
        marks[name] = [cell for cell in marks[name] if cell not in wrong_flags]
    supposed = {cell for name in _SUPPOSITIONS for cell in marks.get(name, ())}
    marks["wrong"] = [flag for flag in wrong_flags if flag not in supposed]
    return marks


_SUPPOSITIONS = "supposed safe", "supposed mine", "if safe", "if mine"


def _of_step(step: Reason) -> dict[str, Sequence[Cell]]:
    marks: dict[str, Sequence[Cell]] = {"number": step.numbers}
    if step.logic == Logic.TWO:
        marks = {"number": step.numbers[:1], "second": step.numbers[1:]}
    return marks | {"shared": step.shared, "safe": step.safe, "mine": step.mines}


def _of_chain(links: Sequence[Reason], link: int | None) -> dict[str, Sequence[Cell]]:
    """The chain as far as one link, with that link's numbers; by default, all of it."""
    supposition, *followed = links if link is None else links[: link + 1]
    current = followed if link is None else followed[-1:]
    is_last = len(followed) + 1 == len(links)
    broken = links[-1].numbers[:1] if is_last else ()
    numbers = {cell for step in current for cell in step.numbers}
    return {
        "number": sorted(numbers.difference(broken)),
        "broken": broken,
        "shared": sorted({cell for step in current for cell in step.shared}),
        "supposed safe": supposition.safe,
        "supposed mine": supposition.mines,
        "if safe": [cell for step in followed for cell in step.safe],
        "if mine": [cell for step in followed for cell in step.mines],
    }


def of_guess(guess: Guess) -> Marked:
    wrong_flags = guess.wrong_flags
    clicked = [guess.chord] if guess.chord else list(guess.cells)
    # The mine of a single click needs no mark, which would hide its percentage.
    is_single_click = guess.chord is None and len(clicked) == 1
    return {
        "clicked": clicked,
        "trusted": [flag for flag in guess.trusted if flag not in wrong_flags],
        "wrong": wrong_flags,
        "hit": () if is_single_click else guess.hit or (),
        "better": [guess.better] if guess.better else [],
    }


def _check_cells(highlight: object, shape: Shape) -> Mask | None:
    """From a bool mask, one (row, col), several, or what `numpy.nonzero` gives."""
    if highlight is None:
        return None
    if isinstance(highlight, Set) and all(isinstance(cell, tuple) for cell in highlight):
        highlight = list(highlight)
    if _is_arrays(highlight, len(shape)) and len(shape) > 2:
        return _mask_of_places(highlight, shape)
    given = to_array(highlight, "highlight")
    if given.dtype.kind == "b" and given.ndim >= 2:
        return check_mask(given, shape, "highlight")
    if _is_arrays(highlight, 2):
        given = given.reshape(2, -1).T
    return np.broadcast_to(_mask_of_cells(given, *shape[-2:]), shape)


def with_each_boards_place(highlight: object, shape: Shape) -> object:
    """A click for each board of a stack, as `numpy.nonzero` would give it. All else stays."""
    stack = shape[:-2]
    if stack and _is_arrays(highlight, 2) and all(part.shape == stack for part in highlight):
        return *np.indices(stack), *highlight
    return highlight


def _is_arrays(highlight: object, count: int) -> TypeGuard[tuple[Array, ...]]:
    if not isinstance(highlight, tuple) or len(highlight) != count:
        return False
    return all(isinstance(part, np.ndarray) for part in highlight)


def _mask_of_places(axes: tuple[Array, ...], shape: Shape) -> Mask:
    """From an array of indices for each axis of a stack."""
    if any(axis.dtype.kind not in "iu" or axis.shape != axes[0].shape for axis in axes):
        raise BoardError("highlight's arrays must be of integers, and all of one shape")
    places = np.stack([axis.ravel() for axis in axes], axis=1, dtype=np.intp, casting="unsafe")
    is_off = ((places < 0) | (places >= shape)).any(axis=1)
    if is_off.any():
        where = place(tuple(places[is_off.argmax()].tolist()))
        raise ClickError(f"highlight has {where}, which is outside the shape {shape}")
    return mask_of(places, shape)


def _mask_of_cells(cells: Array, rows: int, cols: int) -> Mask:
    if cells.size and (cells.ndim not in (1, 2) or cells.shape[-1] != 2):
        raise BoardError(
            f"highlight has shape {cells.shape} and dtype {cells.dtype}; "
            "expected a bool mask, one (row, col), or a list of them"
        )
    mask = np.zeros((rows, cols), bool)
    for cell in cells.reshape(-1, 2).tolist():
        row, col = (check_integer(index, "each index of highlight") for index in cell)
        if not (0 <= row < rows and 0 <= col < cols):
            raise ClickError(f"highlight has ({row}, {col}), which is off the {rows}×{cols} board")
        mask[row, col] = True
    return mask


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
    """A revealed cell's probability is 0 and its win chance NaN, which tells them apart."""
    is_win = name == "win_chances"
    is_out_of_range = ~((chances >= 0) & (chances <= 1))
    is_bad = np.where(is_covered, is_out_of_range, chances >= 0) if is_win else is_out_of_range
    position = first_where(is_bad, np.asarray)
    if position is None:
        return
    is_the_other_kind = not is_covered[position] and (is_win or np.isnan(chances[position]))
    if not is_the_other_kind:
        raise bad_cell(chances, position, name, "expected 0 to 1")
    meant = "probabilities" if is_win else "win_chances"
    raise bad_cell(chances, position, name, f"that is what {meant} have there, so pass {meant}=")
