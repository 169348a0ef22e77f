"""Turn anything that `show` takes into panels: grids of indices into a list of looks."""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..base.aliases import Array, Floats, Mask, Shape
from ..base.cells import FLAG, KNOWN, is_covered
from ..base.inputs.arrays import check_single, to_array
from ..base.inputs.boards import check_drawable, to_cells
from ..base.inputs.grids import Grid, check_grid, is_grid
from ..errors import BoardError
from ..steps import Openings, RevealSteps
from ..views import secret_mines, view_of
from .overlays import (
    Overlay,
    check_chances,
    check_chances_fit,
    check_overlay,
    with_each_boards_place,
)
from .styles import (
    CELL_LOOKS,
    COUNT_LOOKS,
    GRID_LOOKS,
    MASK_LOOKS,
    REGIONS,
    SCALES,
    Look,
    Marked,
    filled_cells,
    odds_index,
    region_looks,
)

GALLERY_BOARDS = 12
LISTED_CELLS = 5  # in text, in the place of shades
MOST_NUMBERED_REGIONS = 99
KEY_PLACES = 0, 11, 26, 51, 76, 102  # among a scale's looks: 0, 10, 25, 50, 75 and 100%


class Panel(NamedTuple):
    cells: Array
    looks: list[Look]
    title: str = ""
    highlight: Mask | None = None
    footnote: str = ""
    """What text says in the place of colours."""
    marks: Marked = {}  # noqa: RUF012
    scale: str = ""
    """Which of `SCALES` shades it."""
    highlight_label: str = ""


def to_panels(
    thing: Any, highlight: object, scale: str, given_chances: object
) -> tuple[list[Panel], str, str]:
    """The panels, the default caption, and a note on what they leave out.

    Chances, if any are given, shade them by one of `SCALES`.
    """
    if isinstance(thing, RevealSteps):
        check_single(thing.result.shape, "the board of these steps")
        overlay = check_overlay(highlight, thing.result.shape)
        check_chances(given_chances, scale, None)
        return [_overlaid(panel, overlay, ()) for panel in _stages(thing)], overlay.caption, ""

    if isinstance(thing, Mapping) and thing:
        shape, boards = _titled(thing)
    else:
        shape, boards = _gallery(thing)
        highlight = with_each_boards_place(highlight, shape)
    are_views = all(board.to_panel is board_panel for board in boards)
    overlay = check_overlay(highlight, shape)
    chances = check_chances(given_chances, scale, shape if are_views else None)
    panels = []
    for place, cells, to_panel, title in boards[:GALLERY_BOARDS]:
        panel = to_panel(cells) if chances is None else odds_panel(cells, chances[place], scale)
        panels.append(_overlaid(panel._replace(title=title), overlay, place))
    total = math.prod(shape[:-2])
    note = f"the first {len(panels)} of {total:,} boards" if total > len(panels) else ""
    return panels, overlay.caption, note


def _overlaid(panel: Panel, overlay: Overlay, place: Shape) -> Panel:
    mask = None if overlay.highlight is None else overlay.highlight[place].copy()
    return panel._replace(
        highlight=mask, marks=overlay.marks, highlight_label=overlay.highlight_label
    )


def with_room_for_marks(panel: Panel) -> Panel:
    """Under a tick or a star, a cell loses its percentage, and its flag moves to a corner."""
    filled = filled_cells(panel.marks)
    if not filled:
        return panel
    cells = panel.cells.astype(np.uint16)
    looks = list(panel.looks)
    flags = []
    for cell in sorted(filled):
        look = looks[cells[cell]]
        if look.mark == "flag":
            flags.append(cell)
        if look.mark == "flag" or look.is_odds:
            bare = look._replace(mark="")
            if bare not in looks:
                looks.append(bare)
            cells[cell] = looks.index(bare)
    return panel._replace(cells=cells, looks=looks, marks={**panel.marks, "flag": flags})


def key_looks(panels: list[Panel]) -> list[Look]:
    """Samples of the scale that shades the panels, if one does."""
    if not panels or not panels[0].scale:
        return []
    looks = SCALES[panels[0].scale].looks
    return [looks[place] for place in KEY_PLACES]


class _Board(NamedTuple):
    place: Shape
    cells: Array
    to_panel: Callable[[Array], Panel]
    title: str


def _gallery(thing: object) -> tuple[Shape, list[_Board]]:
    """The shape of a board or a stack, and its first boards."""
    array, to_panel = _drawable(view_of(thing))
    places = _first_indices(array.shape[:-2])
    return array.shape, [_Board(place, array[place], to_panel, _title(place)) for place in places]


def _title(place: Shape) -> str:
    return f"board {', '.join(map(str, place))}" if place else ""


def _titled(things: Mapping[Any, Any]) -> tuple[Shape, list[_Board]]:
    """Each value, read as it would be alone; and the shape of them all as a stack."""
    boards: list[_Board] = []
    for index, (key, thing) in enumerate(things.items()):
        name = f"thing[{key!r}]"
        cells, to_panel = _drawable(view_of(thing), name)
        check_single(cells.shape, name)
        shape = boards[0].cells.shape if boards else cells.shape
        if cells.shape != shape:
            raise BoardError(f"{name} has shape {cells.shape}; expected {shape}, as the first has")
        boards.append(_Board((index,), cells, to_panel, str(key)))
    return (len(boards), *boards[0].cells.shape), boards


def _drawable(thing: object, name: str = "thing") -> tuple[Array, Callable[[Array], Panel]]:
    """A checked board or stack, and how to draw one of its boards."""
    if isinstance(thing, Openings):
        return thing.labels, _labels_panel
    array = to_array(thing, name)
    if is_grid(array):
        return check_grid(array, name).cells, _grid_panel
    return check_drawable(array, name), board_panel


def odds_panel(view: Array, chances: Floats, name: str) -> Panel:
    """A view with its hidden cells shaded. A flag, or a board's mine, stays on its shade."""
    cells = to_cells(view)
    shades = SCALES[name].looks
    is_secret = secret_mines(cells)
    is_shaded = is_covered(cells) | is_secret
    check_chances_fit(chances, is_shaded, name)

    # After the plain looks come the shades three times: bare, under a flag, and under a mine.
    flags = [look._replace(symbol="F", mark="flag") for look in shades]
    mines = [look._replace(symbol="*", mark="mine") for look in shades]
    shaded = odds_index(np.nan_to_num(chances)) + np.uint16(len(CELL_LOOKS))
    shaded[cells == FLAG] += len(shades)
    shaded[is_secret] += 2 * len(shades)
    return Panel(
        np.where(is_shaded, shaded, (cells - KNOWN).view(np.uint8)),
        CELL_LOOKS + shades + flags + mines,
        footnote=_best_cells(chances, is_shaded, name),
        scale=name,
    )


def _best_cells(chances: Floats, is_shaded: Mask, name: str) -> str:
    scale = SCALES[name]
    candidates = np.flatnonzero(is_shaded)
    badness = -chances.take(candidates) if name == "win_chances" else chances.take(candidates)
    best = candidates[badness.argsort(kind="stable")[:LISTED_CELLS]]
    entries = [
        f"{divmod(cell, chances.shape[1])} {scale.looks[index].mark}"
        for cell, index in zip(best.tolist(), odds_index(chances.take(best)), strict=True)
    ]
    return f"{scale.footnote}: {', '.join(entries)}" if entries else ""


def board_panel(board: Array, title: str = "") -> Panel:
    return Panel(to_cells(board) - KNOWN, CELL_LOOKS, title)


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
