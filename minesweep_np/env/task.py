"""What both environments share: spaces, actions, observations and rendering."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from ..base.cells import BLANK, EXPLODED, HIDDEN, MINE, Array, Cells, Mask, Shape
from ..base.chunks import ALONE, Chunk, for_each_tile
from ..base.inputs.boards import check_mines
from ..base.inputs.clicks import check_indices, flat
from ..base.inputs.options import check_choice
from ..display import raster
from ..display.panels import board_panel
from ..errors import BoardError, ClickError
from ..formats.text import to_text
from ..solutions import solution_and_view

UNSEEN, HIT = 9, 10  # in an observation; 0 to 8 are the revealed counts
SYMBOLS = {0: BLANK, UNSEEN: HIDDEN, HIT: EXPLODED}
"""For `as_view`, which then turns observations into views."""
CELL_PIXELS = 24


class Task:
    def __init__(self, rows: int, cols: int) -> None:
        self.shape = rows, cols
        self.most_steps = 2 * rows * cols
        self.observation_space = spaces.Box(0, HIT, (rows, cols), np.int8)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(rows * cols)

    def clicks(
        self, actions: Any, stack: Shape, ignored: Mask | None = None
    ) -> tuple[Array, Array]:
        """The flat rows and columns of some actions. Those `ignored` may be anything."""
        if np.shape(actions) != stack:
            raise ClickError(f"action has shape {np.shape(actions)}; expected {stack}")
        if ignored is not None and ignored.any():
            actions = np.array(
                actions, object if isinstance(actions, list | tuple) else None, subok=True
            )
            actions[ignored] = 0
        cells, last = check_indices(actions, stack, "action").ravel(), self.action_space.n - 1
        if (off := (cells < 0) | (cells > last)).any():
            which = f" of environment {off.argmax()}" if stack else ""
            raise ClickError(
                f"action {cells[off][0]}{which} is off the board; expected 0 to {last}"
            )
        return np.divmod(flat(cells), self.shape[1])

    def given_position(
        self, options: Mapping[str, Any] | None, stack: Shape, known: tuple[str, ...]
    ) -> tuple[Cells, Cells] | None:
        """The solution and view of ``options["mines"]``, one a game, if it is there."""
        for key in options or {}:
            check_choice(key, known, "a key of options")
        if not options or options.get("mines") is None:
            return None
        name, shape = 'options["mines"]', (*stack, *self.shape)
        solution, view = solution_and_view(check_mines(options["mines"], name).board(), name)
        if view.shape not in (shape, shape[-2:]):
            raise BoardError(f"{name} has shape {view.shape}; expected {shape}")
        if not ((view == HIDDEN) & (solution != MINE)).any(axis=(-2, -1)).all():
            raise BoardError(f"{name} has a board with no safe cell left to reveal")
        return np.broadcast_to(solution, shape), np.broadcast_to(view, shape)


def render(view: Cells, mode: str | None) -> str | Array | None:
    if mode == "rgb_array":
        return raster.draw_cells(board_panel(view), CELL_PIXELS)
    return to_text(view) if mode else None


def observe(views: Cells, observations: Cells, masks: Cells) -> None:
    """Fill in a stack's observations, and 1 for each hidden cell, with scratch for only a tile."""

    def observe_tile(tile: Chunk) -> None:
        cells, codes, hidden = views[tile], observations[tile], masks[tile]
        np.equal(cells, HIDDEN, out=hidden.view(np.bool_))
        np.multiply(cells, (cells > 0).view(np.int8), out=codes)
        codes += UNSEEN * hidden
        codes += HIT * (cells == EXPLODED).view(np.int8)

    for_each_tile(observe_tile, views.shape, ALONE)
