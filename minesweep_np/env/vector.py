"""Many games as one natively vectorized Gymnasium environment."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from ..base.cells import HIDDEN, Array, Cells, Indices, Mask
from ..base.inputs.clicks import check_mask
from ..base.inputs.options import check_integer
from ..boards.generation import Rule
from ..boards.levels import LevelLike
from ..games.basics import read_only
from ..games.engine import BatchEngine
from .each import EachGame
from .settings import METADATA, Adjustable, check_settings
from .spares import Spares
from .task import UNSEEN, Task, observe, render


class MinesweeperVectorEnv(Adjustable, VectorEnv[Cells, ArrayLike, Array]):
    """`num_envs` games of `MinesweeperEnv`, stepped in array operations.

    The games share one random stream. `level`, `rule`, `rewards` and `render_mode` are as there.

    Parameters
    ----------
    autoreset_mode : gymnasium.vector.AutoresetMode
        By default a game that has ended restarts on the next step, which ignores its action and
        earns 0. With ``SAME_STEP`` it restarts at once, and with ``DISABLED`` only on `reset`.
    max_episode_steps : int, optional
        Truncate episodes at this length, as Gymnasium's ``TimeLimit`` does.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        level: LevelLike = "beginner",
        *,
        rule: Rule = "safe",
        rewards: Mapping[str, float] | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        self._next, self.render_mode = check_settings(level, rule, rewards), render_mode
        self._task = task = Task(*self.level[:2])
        self.num_envs = size = check_integer(num_envs, "num_envs")
        if size < 1:
            raise ValueError(f"num_envs is {size}; expected at least 1")
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._time_limit = (
            math.inf
            if max_episode_steps is None
            else check_integer(max_episode_steps, "max_episode_steps")
        )
        if self._time_limit < 1:
            raise ValueError(f"max_episode_steps is {max_episode_steps}; expected at least 1")
        self.single_observation_space = task.observation_space
        self.single_action_space = task.action_space
        self.observation_space = batch_space(task.observation_space, size)
        self.action_space = batch_space(task.action_space, size)
        self._engine = BatchEngine((size, *task.shape), self.level.mines, rule)
        # The games keep the settings that their episodes began with.
        self._cohorts = [(check_settings(*self._next), np.ones(size, bool))]
        self._steps = np.zeros(size, np.intp)
        self._ended = np.zeros(size, bool)
        self._started = False
        self._spares = Spares()
        self._each = EachGame(self)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Cells, dict[str, Any]]:
        stack = (self.num_envs,)
        position = self._task.given_position(options, stack, known=("mines", "reset_mask"))
        chosen = check_mask((options or {}).get("reset_mask", True), stack, "reset_mask")
        super().reset(seed=None if seed is None else check_integer(seed, "seed"))
        games = chosen.nonzero()[0]
        self._deal(games)
        if position:
            self._engine.set_up(games, position[0][games], position[1][games])
        self._steps[games], self._ended[games], self._started = 0, False, True
        observations, infos = self._observe()
        return observations, infos | {"_action_mask": chosen.copy()}

    def step(self, actions: ArrayLike) -> tuple[Cells, Array, Mask, Mask, dict[str, Any]]:
        self._check_started()
        engine, restarting = self._engine, self._ended
        if self.autoreset_mode is AutoresetMode.DISABLED and restarting.any():
            raise gymnasium.error.ResetNeeded(
                f"environment {restarting.argmax()} has ended; reset it, with a reset_mask"
            )
        rows, cols = self._task.clicks(actions, (self.num_envs,), ignored=restarting)
        safe_before = engine.safe_left.copy()
        for (level, rule, _), members in self._cohorts:
            some = engine.playing(members & ~restarting)
            engine.level, engine.rule = level, rule
            engine.reveal(some, rows[some], cols[some], self.np_random)
        self._deal(restarting.nonzero()[0])
        self._steps = np.where(restarting, 0, self._steps + 1)

        won, lost = engine.won(), engine.lost
        share = (safe_before - engine.safe_left) / (math.prod(self._task.shape) - engine.mines)
        rewards = np.zeros(self.num_envs)
        for settings, members in self._cohorts:
            rewards += settings.reward(won, lost, share) * (members & ~restarting)
        terminated = won | lost
        truncated = ~terminated & (self._steps >= self._task.most_steps)
        truncated |= self._steps >= self._time_limit
        self._ended = terminated | truncated
        observations, infos = self._observe()
        outcome = {"is_success": won, "_is_success": self._ended.copy()}
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            infos |= outcome
        elif self._ended.any():
            infos |= self._restart_now(observations, infos["action_mask"], outcome)
        return observations, rewards, terminated, truncated, infos

    @property
    def view(self) -> Cells:
        """What the players see, as `GameBatch.view`: for the solver and for `show`."""
        return read_only(self._engine.view())

    @property
    def board(self) -> Cells:
        """A copy of the boards, mines included; each all hidden until its mines are laid."""
        return self._engine.board()

    def action_masks(self) -> Mask:
        """True for each action that clicks a hidden cell, shaped (num_envs, rows * cols)."""
        hidden: Mask = self._engine.visible == HIDDEN
        return hidden.reshape(self.num_envs, -1)

    def render(self) -> tuple[str | Array | None, ...]:  # type: ignore[override]
        self._check_started()
        return tuple(render(view, self.render_mode) for view in self._engine.view())

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each game's result of a method of `MinesweeperEnv`, or its value of an attribute."""
        return tuple(self._each.call(name, range(self.num_envs), *args, **kwargs))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has a value for each game. Only your own attributes may differ."""
        is_several = isinstance(values, list | tuple)
        if not is_several or (name == "level" and all(isinstance(n, Integral) for n in values)):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(
                f"values has {len(values)} items; expected {self.num_envs}, one a game"
            )
        self._each.set(name, range(self.num_envs), values)

    def _check_started(self) -> None:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset() first")

    def _deal(self, games: Indices) -> None:
        """Begin new episodes, by the latest settings."""
        if self._next != self._cohorts[-1][0]:
            self._cohorts.append((check_settings(*self._next), np.zeros(self.num_envs, bool)))
        *earlier, latest = self._cohorts
        for _, members in earlier:
            members[games] = False
        latest[1][games] = True
        self._cohorts = [*(cohort for cohort in earlier if cohort[1].any()), latest]
        self._engine.level = self.level
        self._engine.deal(games)

    def _restart_now(
        self, observations: Cells, masks: Cells, outcome: dict[str, Any]
    ) -> dict[str, Any]:
        """Deal the ended games, in the given arrays too; return the infos on how they ended."""
        ended, games = self._ended, self._ended.nonzero()[0]
        final = np.full(self.num_envs, None, object)
        final[games] = np.fromiter(observations[games], object, len(games))
        final_info = {"action_mask": masks * ended[:, None], "_action_mask": ended.copy()} | outcome
        self._deal(games)
        observations[games], masks[games], self._steps[games] = UNSEEN, 1, 0
        self._ended = np.zeros_like(ended)
        return {
            "final_obs": final,
            "_final_obs": ended,
            "final_info": final_info,
            "_final_info": ended.copy(),
        }

    def _observe(self) -> tuple[Cells, dict[str, Any]]:
        views = self._engine.visible
        observations, masks = self._spares.empty(views.shape), self._spares.empty(views.shape)
        observe(views, observations, masks)
        everyone = np.ones(self.num_envs, bool)
        infos = {"action_mask": masks.reshape(self.num_envs, -1), "_action_mask": everyone}
        return observations, infos
