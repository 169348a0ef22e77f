"""The rules for what `show` lays over a board: a highlight, and probabilities."""

import numpy as np

from ..base.cells import Floats, Mask, Shape
from ..base.inputs.arrays import refuse_cells, to_array
from ..base.inputs.clicks import check_mask
from ..base.inputs.options import check_integer
from ..errors import BoardError, ClickError
from ..solver.reasons.logic import Reason


def check_highlight(highlight: object, shape: Shape) -> Mask | None:
    """From a reason, a bool mask, one (row, col), several, or what `numpy.nonzero` gives."""
    if highlight is None:
        return None
    if isinstance(highlight, Reason):
        highlight = [*highlight.safe, *highlight.mines]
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


def check_grounds(highlight: object, shape: Shape) -> Mask | None:
    """The numbers that a reason rests on."""
    return check_highlight([*highlight.numbers], shape) if isinstance(highlight, Reason) else None


def check_probabilities(given: object, shape: Shape | None) -> Floats | None:
    if given is None:
        return None
    if shape is None:
        raise BoardError("probabilities shade a view or a game, which thing is not")
    chances = to_array(given, "probabilities")
    if chances.shape != shape or chances.dtype.kind not in "biuf":
        raise BoardError(
            f"probabilities has shape {chances.shape} and dtype {chances.dtype}; "
            f"expected numbers, shaped {shape}"
        )
    refuse_cells(chances, lambda p: ~((p >= 0) & (p <= 1)), "probabilities", "expected 0 to 1")
    return chances.astype(float, copy=False)
