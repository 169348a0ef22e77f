"""The vector environment for Stable-Baselines3, which does not take Gymnasium's vector API."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from gymnasium.vector import AutoresetMode

from ..base.aliases import Array, Cells, Mask
from ..base.extras import require
from ..boards.levels import LevelLike
from ..games.basics import as_played_board
from .episodes import METADATA
from .vector import MinesweeperVectorEnv

require("stable_baselines3", "sb3")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402

__all__ = ["MinesweeperVecEnv"]

Chosen: TypeAlias = int | Iterable[int] | None


class MinesweeperVecEnv(VecEnv):
    """Many games as a Stable-Baselines3 ``VecEnv``. It needs the ``sb3`` extra.

    Parameters
    ----------
    num_envs, level, **options
        As in `MinesweeperVectorEnv`, but without `autoreset_mode`.

    Attributes
    ----------
    envs : MinesweeperVectorEnv
        The games share it, and so its settings and its seed.

    Examples
    --------
    >>> MinesweeperVecEnv(64, "beginner").reset().shape
    (64, 9, 9)
    """

    def __init__(self, num_envs: int = 1, level: LevelLike = "beginner", **options: Any) -> None:
        self.envs = MinesweeperVectorEnv(
            num_envs, level, autoreset_mode=AutoresetMode.SAME_STEP, **options
        )
        super().__init__(
            self.envs.num_envs, self.envs.single_observation_space, self.envs.single_action_space
        )
        self.metadata = dict(METADATA)

    def reset(self) -> Cells:
        seed, options = self._seeds[0], self._options
        if len(options) != self.num_envs:
            raise ValueError(
                f"options has {len(options)} items; expected {self.num_envs}, one a game"
            )
        if all(each is options[0] for each in options):
            observations, infos = self.envs.reset(seed=seed, options=options[0])
        else:
            observations, infos = self._reset_each(seed, options)
        self.reset_infos = [{"action_mask": mask.copy()} for mask in infos["action_mask"]]
        self._reset_seeds()
        self._reset_options()
        return observations

    def _reset_each(self, seed: int | None, options: list[Any]) -> tuple[Cells, dict[str, Any]]:
        boards = np.zeros((self.num_envs, *self.envs.level[:2]), np.int8)
        is_given = np.zeros(self.num_envs, bool)
        for game, game_options in enumerate(options):
            if position := self.envs.next_task.given_position(
                game_options, stack=(), known=("mines",)
            ):
                solution, view = position
                boards[game] = as_played_board(view, solution)
                is_given[game] = True
        self.envs.reset(seed=seed)
        return self.envs.reset(options={"mines": boards, "reset_mask": is_given})

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Cells, Array, Mask, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, vector_infos = self.envs.step(self._actions)
        ended = terminated | truncated
        masks = vector_infos["action_mask"]
        infos = [{"action_mask": mask, "TimeLimit.truncated": False} for mask in masks]
        for game in ended.nonzero()[0]:
            # A copy, since a view would keep the whole batch alive for as long as the episode.
            self.reset_infos[game] = {"action_mask": masks[game].copy()}
            infos[game] = {
                "action_mask": vector_infos["final_info"]["action_mask"][game],
                "terminal_observation": vector_infos["final_obs"][game],
                "TimeLimit.truncated": not terminated[game],
                "is_success": bool(vector_infos["final_info"]["is_success"][game]),
            }
        return observations, rewards.astype(np.float32), ended, infos

    def env_method(
        self, method_name: str, *args: Any, indices: Chosen = None, **kwargs: Any
    ) -> list[Any]:
        return self.envs.each_game.call(method_name, self._games(indices), *args, **kwargs)

    def get_attr(self, attr_name: str, indices: Chosen = None) -> list[Any]:
        return self.envs.each_game.get(attr_name, self._games(indices))

    def set_attr(self, attr_name: str, value: Any, indices: Chosen = None) -> None:
        games = self._games(indices)
        self.envs.each_game.set(attr_name, games, [value] * len(games))

    def _games(self, indices: Chosen) -> list[int]:
        return [range(self.num_envs)[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Chosen = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        if self.render_mode != "rgb_array":
            message = f"render_mode is {self.render_mode!r}; images need 'rgb_array'"
            warnings.warn(message, stacklevel=2)
            return [None] * self.num_envs
        return self.env_method("render")

    def close(self) -> None:
        self.envs.close()
