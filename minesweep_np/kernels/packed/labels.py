"""Number the openings of a stack, on a bit plane."""

from ...base.cells import Indices, Labels, Mask
from ...base.chunks import Plan
from ...bitplanes import ZERO_CELLS, dilate, from_mask, invert, label_regions


def label_openings(mines: Mask, out: Labels, plan: Plan) -> Indices:
    zeros = invert(dilate(from_mask(mines, plan)), mines.shape[2])
    return label_regions(zeros, ZERO_CELLS, out, plan)
