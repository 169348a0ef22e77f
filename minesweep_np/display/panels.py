"""Turn anything that `show` takes into panels: grids of indices into a list of looks."""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..base.cells import EXPLODED, FLAG, HIDDEN, Array, Floats, Mask, Shape
from ..base.inputs.arrays import check_single, to_array
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.grids import Grid, check_grid, holds_text
from ..errors import BoardError
from ..steps import Openings, RevealSteps
from .looks import (
    CELL_LOOKS,
    COUNT_LOOKS,
    GRID_LOOKS,
    MASK_LOOKS,
    ODDS_LOOKS,
    REGIONS,
    Look,
    odds_index,
    region_looks,
)
from .overlays import check_grounds, check_highlight, check_probabilities

GALLERY_BOARDS, LISTED_CELLS = 12, 5
MOST_NUMBERED_REGIONS = 99


class Panel(NamedTuple):
    cells: Array
    looks: list[Look]
    title: str = ""
    highlight: Mask | None = None
    footnote: str = ""
    """What text says in the place of colours."""
    grounds: Mask | None = None
    """The numbers that prove the highlighted cells."""


def to_panels(thing: Any, highlight: object, probabilities: object) -> tuple[list[Panel], str]:
    """The panels, and a note on what they leave out."""
    if isinstance(thing, RevealSteps):
        check_single(thing.result.shape, "the board of these steps")
        mask = check_highlight(highlight, thing.result.shape)
        check_probabilities(probabilities, None)
        return [panel._replace(highlight=mask) for panel in _stages(thing)], ""
    if isinstance(thing, Mapping) and thing:
        shape, boards = _titled(thing)
    else:
        array, to_panel = _drawable(_view_of(thing))
        shape = array.shape
        boards = [_Board(at, array[at], to_panel, _title(at)) for at in _first_indices(shape[:-2])]
    are_views = all(board.to_panel is board_panel for board in boards)
    mask, grounds = check_highlight(highlight, shape), check_grounds(highlight, shape[-2:])
    chances = check_probabilities(probabilities, shape if are_views else None)
    panels = []
    for index, cells, to_panel, title in boards[:GALLERY_BOARDS]:
        panel = to_panel(cells) if chances is None else odds_panel(cells, chances[index])
        outlined = None if mask is None else mask[index].copy()
        panels.append(panel._replace(title=title, highlight=outlined, grounds=grounds))
    total = math.prod(shape[:-2])
    return panels, f"the first {len(panels)} of {total:,} boards" if total > len(panels) else ""


class _Board(NamedTuple):
    place: Shape
    cells: Array
    to_panel: Callable[[Array], Panel]
    title: str


def _title(place: Shape) -> str:
    return f"board {', '.join(map(str, place))}" if place else ""


def _titled(things: Mapping[Any, Any]) -> tuple[Shape, list[_Board]]:
    """Each value, read as it would be alone; and the shape of them all as a stack."""
    boards: list[_Board] = []
    for index, (key, thing) in enumerate(things.items()):
        cells, to_panel = _drawable(_view_of(thing), name := f"thing[{key!r}]")
        check_single(cells.shape, name)
        if boards and cells.shape != (shape := boards[0].cells.shape):
            raise BoardError(f"{name} has shape {cells.shape}; expected {shape}, as the first has")
        boards.append(_Board((index,), cells, to_panel, str(key)))
    return (len(boards), *boards[0].cells.shape), boards


def _view_of(thing: object) -> object:
    view = getattr(thing, "view", None)  # an array's own `view` is a method
    return view if isinstance(view, np.ndarray) else thing


def _drawable(thing: object, name: str = "thing") -> tuple[Array, Callable[[Array], Panel]]:
    """A checked board or stack, and how to draw one of its boards."""
    if isinstance(thing, Openings):
        return thing.labels, _labels_panel
    if holds_text(array := to_array(thing, name)):
        return check_grid(array, name).cells, _grid_panel
    return check_drawable(array, name), board_panel


def odds_panel(view: Array, chances: Floats) -> Panel:
    """A view with its hidden cells shaded. A flag stays on its shade."""
    cells, index = board_panel(view).cells.view(np.uint8), odds_index(chances)
    flags = [look._replace(symbol="F", mark="flag") for look in ODDS_LOOKS]
    flagged = cells == FLAG - EXPLODED
    is_covered = flagged | (cells == HIDDEN - EXPLODED)
    shaded = index + np.uint8(len(CELL_LOOKS)) + np.uint8(len(ODDS_LOOKS)) * flagged
    covered = np.flatnonzero(is_covered)
    safest = covered[chances.take(covered).argsort(kind="stable")[:LISTED_CELLS]].tolist()
    listed = (
        f"{divmod(cell, view.shape[1])} {ODDS_LOOKS[index.item(cell)].mark}" for cell in safest
    )
    return Panel(
        np.where(is_covered, shaded, cells),
        CELL_LOOKS + ODDS_LOOKS + flags,
        footnote=f"least likely to be mines: {', '.join(listed)}" if safest else "",
    )


def board_panel(board: Array, title: str = "") -> Panel:
    return Panel(to_cells(board) - EXPLODED, CELL_LOOKS, title)


def _grid_panel(grid: Array) -> Panel:
    return Panel(Grid(grid).walls().astype(np.uint8), GRID_LOOKS)


def _first_indices(stack: Shape) -> list[Shape]:
    ranges = [range(min(length, GALLERY_BOARDS)) for length in stack]
    return list(itertools.islice(itertools.product(*ranges), GALLERY_BOARDS))


def _labels_panel(labels: Array) -> Panel:
    regions = int(labels.max(initial=0))
    numbered = regions <= MOST_NUMBERED_REGIONS
    if not numbered:
        regions = len(REGIONS)
        labels = np.where(labels, (labels - 1) % regions + 1, 0)
    return Panel(labels.astype(np.uint8), region_looks(regions, numbered=numbered))


def _stages(steps: RevealSteps) -> list[Panel]:
    return [
        board_panel(steps.mines, "mines"),
        Panel(steps.counts.copy(), COUNT_LOOKS, "counts (convolve)"),
        _labels_panel(steps.labels)._replace(title="labels (of zeros)"),
        Panel(steps.component.astype(np.uint8), MASK_LOOKS, "component"),
        Panel(steps.area.astype(np.uint8), MASK_LOOKS, "area (dilate)"),
        board_panel(steps.result, "result"),
    ]
