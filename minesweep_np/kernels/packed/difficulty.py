"""Openings, lone cells and islands, counted on bit planes.

A *lone* cell is safe but in no opening, so it takes a click of its own.
"""

from ...base.cells import Indices, Mask
from ...base.chunks import Plan
from ...bitplanes import (
    ANY_CELLS,
    ZERO_CELLS,
    Plane,
    count_cells,
    count_regions,
    dilate,
    from_mask,
    invert,
)


def count_openings_and_lone_cells(mines: Mask, plan: Plan) -> tuple[Indices, Indices]:
    zeros, lone = _zero_and_lone_cells(mines, plan)
    return count_regions(zeros, ZERO_CELLS, plan), count_cells(lone)


def count_islands(mines: Mask, plan: Plan) -> Indices:
    return count_regions(_zero_and_lone_cells(mines, plan)[1], ANY_CELLS[8], plan)


def _zero_and_lone_cells(mask: Mask, plan: Plan) -> tuple[Plane, Plane]:
    cols = mask.shape[2]
    mines = from_mask(mask, plan)
    zeros = invert(dilate(mines), cols)
    return zeros, invert(dilate(zeros) | mines, cols)
