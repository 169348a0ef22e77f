"""Memory for the arrays that every step returns, used again once the caller has let go of it.

Megabytes that are freed go back to the system, and the next step would pay for new pages.
"""

import math
import weakref
from collections import deque

import numpy as np

from ..base.cells import Cells, Shape

MOST_KEPT = 4


class Spares:
    """For arrays of one size."""

    def __init__(self) -> None:
        self._free: deque[bytearray] = deque(maxlen=MOST_KEPT)

    def empty(self, shape: Shape) -> Cells:
        memory = self._free.pop() if self._free else bytearray(math.prod(shape))
        # Every view of this array keeps it alive, so nothing can see the memory once it has died.
        cells = np.frombuffer(memory, np.int8)
        weakref.finalize(cells, self._free.append, memory)
        return cells.reshape(shape)
