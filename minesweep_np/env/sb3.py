"""The vector environment for Stable-Baselines3, which does not take Gymnasium's vector API."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from gymnasium.vector import AutoresetMode

from ..base.cells import Array, Cells, Mask
from ..base.extras import require
from ..boards.levels import LevelLike
from .vector import MinesweeperVectorEnv

require("stable_baselines3", "sb3")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402

__all__ = ["MinesweeperVecEnv"]

Chosen: TypeAlias = int | Iterable[int] | None


class MinesweeperVecEnv(VecEnv):
    """`num_envs` games as a ``VecEnv``. The keywords are those of `MinesweeperVectorEnv`.

    That environment is its `envs`. The games share it, and so its attributes and its seed.
    """

    def __init__(self, num_envs: int = 1, level: LevelLike = "beginner", **options: Any) -> None:
        self.envs = MinesweeperVectorEnv(
            num_envs, level, autoreset_mode=AutoresetMode.SAME_STEP, **options
        )
        super().__init__(
            self.envs.num_envs, self.envs.single_observation_space, self.envs.single_action_space
        )

    def reset(self) -> Cells:
        observations, _ = self.envs.reset(seed=self._seeds[0], options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Cells, Array, Mask, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, found = self.envs.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in ended]
        for game in ended.nonzero()[0]:
            infos[game] = {
                "terminal_observation": found["final_obs"][game],
                "TimeLimit.truncated": not terminated[game],
                "is_success": bool(found["final_info"]["is_success"][game]),
            }
        return observations, rewards.astype(np.float32), ended, infos

    def env_method(
        self, method_name: str, *args: Any, indices: Chosen = None, **kwargs: Any
    ) -> list[Any]:
        """For methods with a result for each game: `action_masks` and `render`."""
        results = getattr(self.envs, method_name)(*args, **kwargs)
        return [results[index] for index in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Chosen = None) -> list[Any]:
        value = getattr(self.envs, attr_name)
        is_for_each = attr_name in ("view", "board")
        return [value[index] if is_for_each else value for index in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Chosen = None) -> None:
        if indices is not None:
            raise ValueError("the games share their attributes; expected indices=None")
        setattr(self.envs, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Chosen = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return self.env_method("render")

    def close(self) -> None:
        self.envs.close()
