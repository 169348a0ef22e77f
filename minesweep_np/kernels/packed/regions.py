"""Capture on a bit plane: flood the open cells from the edge, and wall in the rest."""

import numpy as np

from ...base.cells import Mask
from ...base.chunks import Plan
from ...bitplanes import ANY_CELLS, flood, from_mask, invert, to_mask


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    _, rows, cols = walls.shape
    edge = np.ones((1, 3, cols), bool)
    edge[:, 1, 1:-1] = False
    cells = invert(from_mask(walls, plan), cols)
    seeds = from_mask(edge, plan).repeat([1, rows - 2, 1], axis=0)
    free = flood(seeds, cells, ANY_CELLS[connectivity], plan)
    return to_mask(~free, cols, plan)
