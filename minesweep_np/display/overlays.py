"""The rules for what `show` lays over a board: a highlight, and probabilities."""

import numpy as np

from ..base.cells import Floats, Mask, Shape
from ..base.inputs.arrays import refuse_cells, to_array
from ..base.inputs.clicks import check_click, check_mask
from ..errors import BoardError


def check_highlight(highlight: object, shape: Shape) -> Mask | None:
    """From a bool mask, one (row, col), several, or the (rows, cols) of `numpy.nonzero`."""
    if highlight is None:
        return None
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
        mask[check_click(shape, row, col)] = True
    return np.broadcast_to(mask, shape)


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
