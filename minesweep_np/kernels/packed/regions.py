"""Capture on a bit plane: flood the open cells from the edge, and wall in the rest."""

import numpy as np

from ...base.cells import Mask
from ...base.chunks import Plan
from .labelling.flood import flood
from .labelling.strips import ANY_CELLS
from .storage import packing, planes


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    _, rows, cols = walls.shape
    edge = np.ones((1, 3, cols), bool)
    edge[:, 1, 1:-1] = False
    cells = planes.invert(packing.from_mask(walls, plan), cols)
    seeds = packing.from_mask(edge, plan).repeat([1, rows - 2, 1], axis=0)
    free = flood(seeds, cells, ANY_CELLS[connectivity], plan)
    return packing.to_mask(~free, cols, plan)
