"""What both environments share: the task, its actions and rewards, and what an agent sees."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from ..base.aliases import Array, Cell, Cells, Mask, Shape
from ..base.cells import BLANK, EXPLODED, FLAG, HIDDEN, KNOWN, MINE, translation
from ..base.chunks import ALONE, Chunk, for_each_tile
from ..base.inputs.boards import check_drawable, check_mines, to_cells
from ..base.inputs.clicks import check_indices, flat
from ..base.inputs.options import check_choice
from ..boards.generation import Rule, check_first_click
from ..boards.levels import Level, LevelLike, as_level
from ..display import raster
from ..display.contents import board_panel
from ..errors import BoardError, ClickError
from ..formats.text import to_text
from ..views import solution_and_view

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
REWARDS = {"win": 1.0, "loss": -1.0, "wasted": -0.1, "cleared": 1.0, "progress": 0.0}


UNSEEN, HIT = 9, 10  # in an observation; 0 to 8 are the revealed counts
SYMBOLS = {0: BLANK, UNSEEN: HIDDEN, HIT: EXPLODED}
"""For `as_view`, which then turns observations into views."""
CELL_PIXELS = 24
_COVERED = HIDDEN, FLAG, MINE, KNOWN
_OBSERVED = translation(
    {n: n for n in range(9)} | dict.fromkeys(_COVERED, UNSEEN) | {EXPLODED: HIT}
)
_IS_UNSEEN = translation(dict.fromkeys(_COVERED, 1))

Value = TypeVar("Value")


class Task(NamedTuple):
    """All that an episode is played by."""

    level: Level
    rule: Rule
    rewards: dict[str, float]
    render_mode: str | None

    @property
    def most_steps(self) -> int:
        return 2 * self.level.rows * self.level.cols

    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        """Of observations, and of actions."""
        rows, cols, _ = self.level
        return spaces.Box(0, HIT, (rows, cols), np.int8), spaces.Discrete(rows * cols)

    def reward(self, won: Any, lost: Any, share_opened: Any) -> Any:
        """For one game or for arrays of them. Just one of the first four terms is not zero."""
        rewards, goes_on = self.rewards, (won | lost) ^ True
        return (
            rewards["win"] * won
            + rewards["loss"] * lost
            + rewards["progress"] * (goes_on & (share_opened > 0))
            + rewards["wasted"] * (goes_on & (share_opened == 0))
            + rewards["cleared"] * share_opened
        )

    def click(self, action: Any) -> Cell:
        rows, cols, _ = self.level
        if (type(action) is int or isinstance(action, np.integer)) and 0 <= action < rows * cols:
            return divmod(int(action), cols)
        row, col = self.clicks(action, stack=())
        return row.item(), col.item()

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
        cells = check_indices(actions, stack, "action").ravel()
        last = self.level.rows * self.level.cols - 1
        if (off := (cells < 0) | (cells > last)).any():
            which = f" of environment {off.argmax()}" if stack else ""
            raise ClickError(
                f"action {cells[off][0]}{which} is off the board; expected 0 to {last}"
            )
        return np.divmod(flat(cells), self.level.cols)

    def given_position(
        self, options: Mapping[str, Any] | None, stack: Shape, known: tuple[str, ...]
    ) -> tuple[Cells, Cells] | None:
        """The solution and view of ``options["mines"]``, one a game, if it is there."""
        for key in options or {}:
            check_choice(key, known, "a key of options")
        if not options or options.get("mines") is None:
            return None
        name, shape = 'options["mines"]', (*stack, *self.level[:2])
        solution, view = solution_and_view(check_mines(options["mines"], name).board(), name)
        if view.shape not in (shape, shape[-2:]):
            raise BoardError(f"{name} has shape {view.shape}; expected {shape}")
        if not ((view == HIDDEN) & (solution != MINE)).any(axis=(-2, -1)).all():
            raise BoardError(f"{name} has a board with no safe cell left to reveal")
        return np.broadcast_to(solution, shape), np.broadcast_to(view, shape)

    def render(self, view: Cells) -> str | Array | None:
        if self.render_mode == "rgb_array":
            return raster.draw_cells(board_panel(view), CELL_PIXELS)
        return to_text(view) if self.render_mode else None


def check_task(
    level: LevelLike, rule: Rule, rewards: Mapping[str, float] | None, render_mode: str | None
) -> Task:
    level = rows, cols, mines = as_level(level)
    # The middle needs the most room, and no action may be refused later.
    check_first_click(level, (rows // 2, cols // 2), rule, stack=())
    if mines == rows * cols:
        raise BoardError(f"level {tuple(level)} has no safe cell to reveal")
    rewards = REWARDS | dict(rewards or {})
    for name, reward in rewards.items():
        check_choice(name, REWARDS, "a key of rewards")
        if not isinstance(reward, numbers.Real) or not math.isfinite(reward):
            raise ValueError(f"rewards[{name!r}] is {reward!r}; expected a finite number")
    if render_mode is not None:
        check_choice(render_mode, METADATA["render_modes"], "render_mode")
    return Task(level, rule, {name: float(value) for name, value in rewards.items()}, render_mode)


class Setting(Generic[Value]):
    """An environment's attribute that is a field of the task of its next episode."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, env: Any, owner: type | None = None) -> Value:
        return cast(Value, self if env is None else getattr(env._next, self.name))

    def __set__(self, env: Any, value: object) -> None:
        if self.name == "level" and (shape := as_level(value)[:2]) != env.level[:2]:
            raise ValueError(f"level has shape {shape}; the spaces need {env.level[:2]}")
        env._next = check_task(**env._next._asdict() | {self.name: value})


def observe(view: ArrayLike) -> Cells:
    """What an agent would observe of a view, or of a stack. Flags and unseen mines are hidden.

    >>> observe([[-2, 1, 0, -4]])
    array([[ 0,  1,  9, 10]], dtype=int8)
    """
    return observe_one(to_cells(check_drawable(view, "view")))[0]


def observe_one(view: Cells) -> tuple[Cells, Cells]:
    """A view's observation, and its flat mask. A lost game's other mines stay unseen."""
    cells = bytearray(view.tobytes())
    observation: Cells = np.ndarray(view.shape, np.int8, cells.translate(_OBSERVED))
    return observation, np.frombuffer(cells.translate(_IS_UNSEEN), np.int8)


def observe_stack(views: Cells, observations: Cells, masks: Cells) -> None:
    """Fill in a stack's observations, and 1 for each hidden cell, with scratch for only a tile."""

    def observe_tile(tile: Chunk) -> None:
        cells, codes, hidden = views[tile], observations[tile], masks[tile]
        np.equal(cells, HIDDEN, out=hidden.view(np.bool_))
        np.multiply(cells, (cells > 0).view(np.int8), out=codes)
        codes += UNSEEN * hidden
        codes += HIT * (cells == EXPLODED).view(np.int8)

    for_each_tile(observe_tile, views.shape, ALONE)
