"""Capture on a bit plane: flood the open cells from the edge, and wall in the rest."""

import numpy as np

from ...base.cells import Mask
from ...base.chunks import Plan
from .labelling.flood import flood
from .labelling.strips import ANY_CELLS
from .storage import planes


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    _, rows, cols = walls.shape
    cells = planes.invert(planes.from_mask(walls, plan), rows, cols)
    edge = np.zeros_like(cells[:1])
    edge[:, [0, rows - 1]] = np.iinfo(edge.dtype).max
    for col in 0, cols - 1:
        word, bit = divmod(col, planes.word_bits(edge))
        edge[..., word] |= 1 << bit
    free = flood(cells & edge, cells, ANY_CELLS[connectivity], plan)
    return planes.to_mask(~free, walls.shape, plan)
