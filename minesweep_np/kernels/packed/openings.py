"""The openings of any stack, on bit planes: reveal them, number them, or count them.

On a large board the time goes to moving memory. But to find an opening takes no counts, only the
cells that have no mine beside them, and those fit in a bit each:

    mines           zeros: not in the    area: the clicked
                    dilated mines        region, dilated
    . . . * . . .   z z . . . z z        a a a . . . .
    . . . . . . .   z z . . . z z        a a a . . . .
    . . . * . . .   z z . . . z z        a a a . . . .

So a reveal finds its area on planes, and only then counts and paints each tile of bytes, once.
Painting is `cell + (shown - cell) * area`, which has no branch to mispredict.
"""

import numpy as np

from ...base.aliases import Cells, Clicks, Indices, Labels, Mask
from ...base.cells import BLANK, MINE
from ...base.chunks import ALONE, Chunk, Plan, for_each_tile
from ...bitplanes.labelling import ANY_CELLS, ZERO_CELLS, connected_to, count_regions, label_regions
from ...bitplanes.planes import (
    Plane,
    count_cells,
    dilate,
    from_clicks,
    from_mask,
    invert,
    to_mask,
    to_tile,
)
from .counts import above_and_below, left_and_right, with_halo


def reveal(
    boards: Cells, clicks: Clicks, out: Cells | None, plan: Plan, is_unplayed: bool
) -> Cells:
    area = _area(from_clicks(clicks, boards.shape, plan), _zeros(boards, plan, is_unplayed), plan)
    # The result is made only now, so that it can take the memory that labelling has freed.
    result = np.empty_like(boards) if out is None else out

    def paint(tile: Chunk) -> None:
        change = _minus_shown(*with_halo(boards, tile), is_unplayed)
        if not is_unplayed:  # or else every cell of the area holds 0
            change += boards[tile]
        change *= to_tile(area, boards.shape[2], tile).view(np.int8)
        np.subtract(boards[tile], change, out=result[tile])

    for_each_tile(paint, boards.shape, plan)
    return result


def spread(clicks: Mask, zeros: Mask) -> Mask:
    """The `clicks`, any number a board, and the openings of those that are among the `zeros`."""
    area = _area(from_mask(clicks, ALONE), from_mask(zeros, ALONE), ALONE)
    return to_mask(area, zeros.shape[2], ALONE)


def _zeros(boards: Cells, plan: Plan, is_unplayed: bool) -> Plane:
    mines = from_mask(boards, plan, equal_to=None if is_unplayed else MINE)
    return invert(dilate(mines), boards.shape[2])


def _area(clicks: Plane, zeros: Plane, plan: Plan) -> Plane:
    area = dilate(connected_to(clicks, zeros, ZERO_CELLS, plan))
    area |= clicks
    return area


def _minus_shown(cells: Cells, inner: Chunk, is_unplayed: bool) -> Cells:
    """What each safe cell of a tile would show, negated."""
    marks = cells if is_unplayed else np.negative((cells == MINE).view(np.int8))
    columns = above_and_below(marks)[inner]
    columns += marks[inner]
    sums = left_and_right(columns, np.empty(columns.shape, np.int8))
    sums += columns
    # Read as unsigned, minus a count is 248 or more, so the maximum changes only the zeros.
    columns.fill(-BLANK)  # an array is many times quicker than a scalar here
    np.maximum(sums.view(np.uint8), columns.view(np.uint8), out=sums.view(np.uint8))
    return sums


def label_openings(mines: Mask, out: Labels, plan: Plan) -> Indices:
    zeros = invert(dilate(from_mask(mines, plan)), mines.shape[2])
    return label_regions(zeros, ZERO_CELLS, out, plan)


def count_openings_and_lone_cells(mines: Mask, plan: Plan) -> tuple[Indices, Indices]:
    zeros, lone = _zero_and_lone_cells(mines, plan)
    return count_regions(zeros, ZERO_CELLS, plan), count_cells(lone)


def count_islands(mines: Mask, plan: Plan) -> Indices:
    _, lone = _zero_and_lone_cells(mines, plan)
    return count_regions(lone, ANY_CELLS[8], plan)


def _zero_and_lone_cells(mask: Mask, plan: Plan) -> tuple[Plane, Plane]:
    """A *lone* cell is safe but in no opening, so it takes a click of its own."""
    cols = mask.shape[2]
    mines = from_mask(mask, plan)
    zeros = invert(dilate(mines), cols)
    return zeros, invert(dilate(zeros) | mines, cols)
