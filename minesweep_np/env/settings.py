"""What an episode is played by, and the attributes through which a curriculum changes that."""

import math
import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..base.cells import Array
from ..base.inputs.options import check_choice
from ..boards.generation import Rule, check_first_click
from ..boards.levels import Level, LevelLike, as_level
from ..errors import BoardError

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
REWARDS = {"win": 1.0, "loss": -1.0, "wasted": -0.1, "cleared": 1.0, "progress": 0.0}


class Settings(NamedTuple):
    level: Level
    rule: Rule
    rewards: dict[str, float]

    def reward(self, won: Any, lost: Any, share_opened: Any) -> Array:
        rewards = self.rewards
        going_on = np.where(share_opened, rewards["progress"], rewards["wasted"])
        outcome = np.where(won, rewards["win"], np.where(lost, rewards["loss"], going_on))
        earned: Array = outcome + float(rewards["cleared"]) * share_opened
        return earned


def check_settings(level: LevelLike, rule: Rule, rewards: Mapping[str, float] | None) -> Settings:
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
    return Settings(level, rule, rewards)


class Adjustable:
    """`level`, `rule` and `rewards` can be set, and hold from the next episode."""

    _next: Settings

    @property
    def level(self) -> Level:
        return self._next.level

    @level.setter
    def level(self, level: LevelLike) -> None:
        if (shape := as_level(level)[:2]) != self.level[:2]:
            raise ValueError(f"level has shape {shape}; the spaces need {self.level[:2]}")
        self._next = check_settings(level, self.rule, self.rewards)

    @property
    def rule(self) -> Rule:
        return self._next.rule

    @rule.setter
    def rule(self, rule: Rule) -> None:
        self._next = check_settings(self.level, rule, self.rewards)

    @property
    def rewards(self) -> dict[str, float]:
        return self._next.rewards

    @rewards.setter
    def rewards(self, rewards: Mapping[str, float] | None) -> None:
        self._next = check_settings(self.level, self.rule, rewards)

    @property
    def render_mode(self) -> str | None:
        return self._render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        modes = METADATA["render_modes"]
        self._render_mode = None if mode is None else check_choice(mode, modes, "render_mode")
