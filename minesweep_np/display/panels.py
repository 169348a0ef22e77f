"""Turn anything that `show` takes into panels: grids of indices into a list of looks."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from ..base.cells import EXPLODED, Array, Mask, Shape
from ..base.inputs.arrays import check_single, to_array
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.clicks import check_click, check_mask
from ..base.inputs.grids import Grid, check_grid, holds_text
from ..errors import BoardError
from ..steps import RevealSteps
from .looks import CELL_LOOKS, COUNT_LOOKS, GRID_LOOKS, MASK_LOOKS, REGIONS, Look, region_looks

GALLERY_BOARDS = 12
MOST_NUMBERED_REGIONS = 99


class Panel(NamedTuple):
    cells: Array
    looks: list[Look]
    title: str = ""
    highlight: Mask | None = None


def to_panels(thing: Any, highlight: object) -> tuple[list[Panel], str]:
    """The panels, and a note on what they leave out."""
    if isinstance(thing, RevealSteps):
        check_single(thing.result.shape, "the board of these steps")
        mask = _highlight_mask(highlight, thing.result.shape)
        return [panel._replace(highlight=mask) for panel in _stages(thing)], ""
    view = getattr(thing, "view", None)  # an array's own `view` is a method
    array = to_array(view if isinstance(view, np.ndarray) else thing, "thing")
    is_grid = holds_text(array)
    array = check_grid(array, "thing").cells if is_grid else check_drawable(array, "thing")
    mask = _highlight_mask(highlight, array.shape)
    stack = array.shape[:-2]
    panels = [
        (_grid_panel if is_grid else board_panel)(array[index])._replace(
            title=f"board {', '.join(map(str, index))}" if stack else "",
            highlight=None if mask is None else mask[index].copy(),
        )
        for index in _first_indices(stack)
    ]
    total = math.prod(stack)
    return panels, f"the first {len(panels)} of {total:,} boards" if total > len(panels) else ""


def board_panel(board: Array, title: str = "") -> Panel:
    return Panel(to_cells(board) - EXPLODED, CELL_LOOKS, title)


def _grid_panel(grid: Array) -> Panel:
    return Panel(Grid(grid).walls().astype(np.uint8), GRID_LOOKS)


def _first_indices(stack: Shape) -> list[Shape]:
    ranges = [range(min(length, GALLERY_BOARDS)) for length in stack]
    return list(itertools.islice(itertools.product(*ranges), GALLERY_BOARDS))


def _stages(steps: RevealSteps) -> list[Panel]:
    labels, regions = steps.labels, int(steps.labels.max())
    numbered = regions <= MOST_NUMBERED_REGIONS
    if not numbered:
        regions = len(REGIONS)
        labels = np.where(labels, (labels - 1) % regions + 1, 0)
    return [
        board_panel(steps.mines, "mines"),
        Panel(steps.counts.copy(), COUNT_LOOKS, "counts (convolve)"),
        Panel(
            labels.astype(np.uint8), region_looks(regions, numbered=numbered), "labels (of zeros)"
        ),
        Panel(steps.component.astype(np.uint8), MASK_LOOKS, "component"),
        Panel(steps.area.astype(np.uint8), MASK_LOOKS, "area (dilate)"),
        board_panel(steps.result, "result"),
    ]


def _highlight_mask(highlight: object, shape: Shape) -> Mask | None:
    """From a bool mask, one (row, col), or several."""
    if highlight is None:
        return None
    given = to_array(highlight, "highlight")
    if given.dtype.kind == "b" and given.ndim >= 2:
        return check_mask(given, shape, "highlight")
    if given.size and (given.ndim not in (1, 2) or given.shape[-1] != 2):
        raise BoardError(
            f"highlight has shape {given.shape} and dtype {given.dtype}; "
            "expected a bool mask, one (row, col), or a list of them"
        )
    mask = np.zeros(shape[-2:], bool)
    for row, col in given.reshape(-1, 2).tolist():
        mask[check_click(shape, row, col)] = True
    return np.broadcast_to(mask, shape)
