"""What both environments share: the task of an episode, with its actions and its rewards."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np
from gymnasium import spaces

from ..base.aliases import Array, Cell, Cells, Mask, Shape
from ..base.cells import HIDDEN, MINE
from ..base.inputs.boards import check_mines
from ..base.inputs.clicks import check_indices, flat
from ..base.inputs.options import check_choice
from ..boards.generation import Rule, check_first_click
from ..boards.levels import Level, LevelLike, as_level
from ..display import raster
from ..display.contents import board_panel
from ..errors import BoardError, ClickError
from ..formats.text import to_text
from ..views import solution_and_view
from .observations import HIT

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
REWARDS = {"win": 1.0, "loss": -1.0, "wasted": -0.1, "cleared": 1.0, "progress": 0.0}

CELL_PIXELS = 24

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
        """For one game's bools, or for arrays of them; so a product stands for an `if`.

        A step earns just one of the first four terms.
        """
        rewards = self.rewards
        goes_on = won == lost  # neither, since no game is both; `not` would fail on arrays
        return (
            rewards["win"] * won
            + rewards["loss"] * lost
            + rewards["progress"] * (goes_on & (share_opened > 0))
            + rewards["wasted"] * (goes_on & (share_opened == 0))
            + rewards["cleared"] * share_opened
        )

    def click(self, action: Any) -> Cell:
        """The cell of one action."""
        rows, cols, _ = self.level
        is_integer = type(action) is int or isinstance(action, np.integer)
        if is_integer and 0 <= action < rows * cols:  # the usual case needs no array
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
            dtype = object if isinstance(actions, list | tuple) else None  # a list may hold None
            actions = np.array(actions, dtype, subok=True)
            actions[ignored] = 0
        cells = check_indices(actions, stack, "action").ravel()
        last = self.level.rows * self.level.cols - 1
        is_off = (cells < 0) | (cells > last)
        if is_off.any():
            game = is_off.argmax()
            which = f" of environment {game}" if stack else ""
            raise ClickError(f"action {cells[game]}{which} is off the board; expected 0 to {last}")
        return np.divmod(flat(cells), self.level.cols)

    def given_position(
        self, options: Mapping[str, Any] | None, stack: Shape, known: tuple[str, ...]
    ) -> tuple[Cells, Cells] | None:
        """The solution and view of ``options["mines"]``, one a game, if it is there."""
        for key in options or {}:
            check_choice(key, known, "a key of options")
        if not options or options.get("mines") is None:
            return None
        name = 'options["mines"]'
        boards = check_mines(options["mines"], name).board()
        solution, view = solution_and_view(boards, name)
        shape = *stack, *self.level[:2]
        if view.shape not in (shape, shape[-2:]):
            raise BoardError(f"{name} has shape {view.shape}; expected {shape}")
        is_left_to_reveal = (view == HIDDEN) & (solution != MINE)
        if not is_left_to_reveal.any(axis=(-2, -1)).all():
            raise BoardError(f"{name} has a board with no safe cell left to reveal")
        return np.broadcast_to(solution, shape), np.broadcast_to(view, shape)

    def render(self, view: Cells) -> str | Array | None:
        if self.render_mode == "rgb_array":
            return raster.draw_cells(board_panel(view), CELL_PIXELS)
        return to_text(view) if self.render_mode else None


def check_task(
    level: LevelLike, rule: Rule, rewards: Mapping[str, float] | None, render_mode: str | None
) -> Task:
    level = as_level(level)
    rows, cols, mines = level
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
    """An environment's attribute that is a field of its `next_task`, and is checked when set."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, env: Any, owner: type | None = None) -> Value:
        return cast(Value, self if env is None else getattr(env.next_task, self.name))

    def __set__(self, env: Any, value: object) -> None:
        if self.name == "level" and (shape := as_level(value)[:2]) != env.level[:2]:
            raise ValueError(f"level has shape {shape}; the spaces need {env.level[:2]}")
        env.next_task = check_task(**env.next_task._asdict() | {self.name: value})
