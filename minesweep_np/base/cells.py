"""What a cell can hold, and names for the arrays that hold cells."""

from typing import Any, Final, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

MINE: Final = -1
HIDDEN: Final = 0
BLANK: Final = -2
# These two appear only in a game's view, never in a board.
FLAG: Final = -3
EXPLODED: Final = -4

MAX_COUNT: Final = 8
MAX_CELLS: Final = 2**30  # of one board, so that int32 can number its cells

Array: TypeAlias = NDArray[Any]
Board: TypeAlias = NDArray[np.signedinteger[Any]]
Cells: TypeAlias = NDArray[np.int8]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Count: TypeAlias = int | NDArray[np.int64]  # an int for one board, an array for a stack
Click: TypeAlias = tuple[SupportsIndex, SupportsIndex]
Shape: TypeAlias = tuple[int, ...]


def around(row: int, col: int) -> tuple[slice, slice]:
    """The index of a cell's 3×3 square, clipped to the board."""
    return slice(max(row - 1, 0), row + 2), slice(max(col - 1, 0), col + 2)
