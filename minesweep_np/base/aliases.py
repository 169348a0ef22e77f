"""Names for the arrays that hold cells, and for places in them."""

from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Board: TypeAlias = NDArray[np.signedinteger[Any]]
Cells: TypeAlias = NDArray[np.int8]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[np.int32]
# An index into a stack: (boards, rows, cols) with one click a board, or a mask of any number.
Clicks: TypeAlias = tuple[Indices, Indices, Indices] | Mask
Count: TypeAlias = int | NDArray[np.int64]  # an int for one board, an array for a stack
Cell: TypeAlias = tuple[int, int]
Click: TypeAlias = tuple[SupportsIndex, SupportsIndex]
Shape: TypeAlias = tuple[int, ...]
