"""Capture on a bit plane: flood the open cells from the edge, and wall in the rest.

Among dense, scattered walls the outside reaches only a short way in, so labelling the whole board
is mostly wasted. The window to try first is a frame:

    f f f f f f f f      Each side of the frame is flooded from its own edge. If the flood stays
    f r r r r r r f      off the frame's inner rim, r, then nothing within is free, and it all
    f r X X X X r f      becomes wall unread. If not, the frame doubles in depth.
    f r r r r r r f
    f f f f f f f f
"""

import numpy as np

from ...base.aliases import Array, Mask
from ...base.cells import mines_of
from ...base.chunks import Plan
from ...bitplanes.labelling import ANY_CELLS, connected_to
from ...bitplanes.planes import Plane, from_mask, invert, to_mask

# By connectivity, the density of walls above which the open cells do not percolate. There the
# outside reaches in by roughly REACH / (density - critical).
CRITICAL = {4: 0.407, 8: 0.593}
REACH = 5
LEAST_EXCESS = 0.03
SAMPLE_LINES = 16  # the boards of a stack, and the rows of each, that tell its density
SAMPLE_COLS = 4096
FRAME_SHARE = 0.5  # a frame has at most this share of the board's cells


def capture(walls: Mask, connectivity: int, plan: Plan) -> Mask:
    _, rows, cols = walls.shape
    depth = _first_depth(walls, connectivity)
    while 2 * depth * (rows + cols) <= FRAME_SHARE * rows * cols:
        if (captured := _capture_by_frame(walls, depth, connectivity, plan)) is not None:
            return captured
        depth *= 2

    edge = np.ones((1, 3, cols), bool)  # the first row, any middle row, and the last
    edge[:, 1, 1:-1] = False
    seeds = from_mask(edge, plan).repeat([1, rows - 2, 1], axis=0)
    free = connected_to(seeds, _open_cells(walls, plan), ANY_CELLS[connectivity], plan)
    return to_mask(~free, cols, plan)


def _first_depth(walls: Mask, connectivity: int) -> int:
    """How far in the outside is likely to reach: all the way, unless the walls are dense noise."""
    density = density_of(walls, True)
    excess = density - CRITICAL[connectivity]
    if excess > LEAST_EXCESS and _is_noise(walls, density):
        return int(REACH / excess) + 1
    return int(walls.shape[1])


def _capture_by_frame(walls: Mask, depth: int, connectivity: int, plan: Plan) -> Mask | None:
    """The four sides lie end to end, with the edge on top, as one low and wide board."""
    frame = np.concatenate(_sides(walls, depth), axis=2)
    cells = _open_cells(frame, plan)
    seeds = np.zeros_like(cells)
    seeds[0] = cells[0]
    # Cells at the sides' ends are on the edge too, so it does no harm that those ends touch.
    free = connected_to(seeds, cells, ANY_CELLS[connectivity], plan)
    if free[-1].any():
        return None
    walled = to_mask(~free, frame.shape[2], plan)
    captured = np.ones(walls.shape, bool)
    start = 0
    for side in _sides(captured, depth):
        side &= walled[..., start : start + side.shape[2]]
        start += side.shape[2]
    return captured


def _sides(boards: Mask, depth: int) -> list[Mask]:
    """Views of the top, bottom, left and right, each turned so that its edge is its first row."""
    turns = boards, boards[:, ::-1], boards.mT, boards.mT[:, ::-1]
    return [turned[:, :depth] for turned in turns]


def _open_cells(walls: Mask, plan: Plan) -> Plane:
    return invert(from_mask(walls, plan), walls.shape[2])


def density_of(cells: Array, mark: object) -> float:
    """The share of a stack's cells that equal `mark`, in a sample of its rows."""
    sample = _sample_rows(cells)
    return float(np.count_nonzero(mines_of(sample, mark)) / sample.size)


def _is_noise(walls: Mask, density: float) -> bool:
    """Along a row, noise changes at 2p(1 - p) of its cells, and smooth shapes at far fewer."""
    sample = _sample_rows(walls)
    changes = np.count_nonzero(sample[..., 1:] != sample[..., :-1])
    return bool(changes >= density * (1 - density) * sample.size)


def _sample_rows(cells: Array) -> Array:
    boards, rows, _ = cells.shape
    return cells[:: boards // SAMPLE_LINES + 1, :: rows // SAMPLE_LINES + 1, :SAMPLE_COLS]
