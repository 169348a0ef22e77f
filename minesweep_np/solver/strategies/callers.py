"""Ask a caller's function where to click, and check what it says."""

import reprlib
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ...base.cells import Cells, Floats, Indices, is_covered
from ...base.inputs.clicks import check_clicks, flat, reads_two_ways
from ...errors import ClickError
from ..counting import Odds
from ..knowledge import Knowledge

# (views, totals, probabilities) -> (rows, cols)
Chooser: TypeAlias = Callable[[Cells, Indices, Floats], Any]


def ask(chooser: Chooser, views: Cells, totals: Indices, known: Knowledge, odds: Odds) -> Indices:
    chances = np.empty(views.shape)
    odds.spread(known, chances)
    answer = chooser(views.copy(), totals.copy(), chances)
    try:
        row, col = answer
    except (TypeError, ValueError):
        raise TypeError(
            f"strategy returned {reprlib.repr(answer)}; expected (rows, cols), with a click a view"
        ) from None
    # NumPy gives rows and columns as a tuple of arrays. Anything else could be a click a view.
    is_plain = isinstance(answer, tuple) and not (isinstance(row, tuple) and isinstance(col, tuple))
    if len(views) == 2 and not is_plain and reads_two_ways([row, col]):
        raise ClickError(
            f"strategy returned {reprlib.repr(answer)} for two views, which may be a click each, "
            "or rows and columns; return a tuple of two arrays: (np.array(rows), np.array(cols)) "
            "or, from clicks, tuple(np.transpose(clicks))"
        )
    rows, cols = map(flat, check_clicks(views.shape, row, col))
    is_revealed = ~is_covered(views[np.arange(len(views)), rows, cols])
    if is_revealed.any():
        board = int(is_revealed.argmax())
        raise ClickError(
            f"strategy clicked ({rows[board]}, {cols[board]}) of its view {board}, "
            "which is revealed already; expected a hidden cell"
        )
    return rows * known.cols + cols
