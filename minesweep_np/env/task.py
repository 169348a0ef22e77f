"""What both environments share: settings, observations, rewards and rendering."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from ..base.cells import EXPLODED, HIDDEN, MINE, Array, Cells, Mask, Shape
from ..base.chunks import ALONE, Chunk, for_each_tile
from ..base.inputs.boards import check_mines
from ..base.inputs.clicks import check_indices, flat
from ..base.inputs.options import check_choice
from ..boards.generation import Rule, check_first_click
from ..boards.levels import LevelLike, as_level
from ..display import raster
from ..display.panels import board_panel
from ..errors import BoardError, ClickError
from ..formats.text import to_text
from ..positions import check_position

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
REWARDS = {"win": 1.0, "loss": -1.0, "progress": 0.1, "wasted": -0.1}
UNSEEN, HIT = 9, 10  # in an observation; 0 to 8 are the revealed counts
CELL_PIXELS = 24


class Task:
    def __init__(
        self,
        level: LevelLike,
        rule: Rule,
        rewards: Mapping[str, float] | None,
        render_mode: str | None,
    ) -> None:
        self.level = rows, cols, mines = as_level(level)
        # The middle needs the most room, and no action may be refused later.
        check_first_click(self.level, (rows // 2, cols // 2), rule, stack=())
        if mines == rows * cols:
            raise BoardError(f"level {tuple(self.level)} has no safe cell to reveal")
        self.rule, self.render_mode = rule, check_render_mode(render_mode)
        self.rewards = REWARDS | dict(rewards or {})
        for name, reward in self.rewards.items():
            check_choice(name, REWARDS, "a key of rewards")
            if not isinstance(reward, numbers.Real) or not math.isfinite(reward):
                raise ValueError(f"rewards[{name!r}] is {reward!r}; expected a finite number")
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
        return np.divmod(flat(cells), self.level.cols)

    def reward(self, won: Any, lost: Any, opened: Any) -> Array:
        rewards = self.rewards
        going_on = np.where(opened, rewards["progress"], rewards["wasted"])
        return np.where(won, rewards["win"], np.where(lost, rewards["loss"], going_on)).astype(
            float
        )

    def given_position(
        self, options: Mapping[str, Any] | None, stack: Shape, known: tuple[str, ...]
    ) -> tuple[Cells, Cells] | None:
        """The solution and view of ``options["mines"]``, one a game, if it is there."""
        for key in options or {}:
            check_choice(key, known, "a key of options")
        if not options or options.get("mines") is None:
            return None
        name, shape = 'options["mines"]', (*stack, *self.level[:2])
        solution, view = check_position(check_mines(options["mines"], name).board(), name)
        if view.shape not in (shape, shape[-2:]):
            raise BoardError(f"{name} has shape {view.shape}; expected {shape}")
        if not ((view == HIDDEN) & (solution != MINE)).any(axis=(-2, -1)).all():
            raise BoardError(f"{name} has a board with no safe cell left to reveal")
        return np.broadcast_to(solution, shape), np.broadcast_to(view, shape)

    def render(self, view: Cells) -> str | Array | None:
        if self.render_mode == "rgb_array":
            return raster.draw_cells(board_panel(view), CELL_PIXELS)
        return to_text(view) if self.render_mode else None


def check_render_mode(mode: str | None) -> str | None:
    return None if mode is None else check_choice(mode, METADATA["render_modes"], "render_mode")


def observe(views: Cells, observations: Cells, masks: Cells) -> None:
    """Fill in a stack's observations, and 1 for each hidden cell, with scratch for only a tile."""

    def observe_tile(tile: Chunk) -> None:
        cells, codes, hidden = views[tile], observations[tile], masks[tile]
        np.equal(cells, HIDDEN, out=hidden.view(np.bool_))
        np.multiply(cells, (cells > 0).view(np.int8), out=codes)
        codes += UNSEEN * hidden
        codes += HIT * (cells == EXPLODED).view(np.int8)

    for_each_tile(observe_tile, views.shape, ALONE)
