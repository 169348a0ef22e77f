"""Many games as one natively vectorized Gymnasium environment."""

from __future__ import annotations

import math
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from .. import migrations
from ..base.aliases import Array, Cells, Indices, Mask, Shape
from ..base.cells import HIDDEN
from ..base.inputs.clicks import check_mask
from ..base.inputs.options import check_integer
from ..boards.generation import Rule, random_mines
from ..boards.levels import Level, LevelLike
from ..games.basics import read_only
from ..games.batch_engine import Engine
from .episodes import METADATA, Setting, Task, check_task
from .observations import UNSEEN, observe_stack
from .one_by_one import EachGame

MOST_SPARES = 4


class MinesweeperVectorEnv(VectorEnv[Cells, ArrayLike, Array]):
    """`num_envs` games of `MinesweeperEnv`, stepped in array operations.

    The games share one random stream. `level`, `rule`, `rewards` and `render_mode` are as there.

    Parameters
    ----------
    num_envs : int
    autoreset_mode : gymnasium.vector.AutoresetMode
        By default a game that has ended restarts on the next step, which ignores its action and
        earns 0. With ``SAME_STEP`` it restarts at once, and with ``DISABLED`` only on `reset`.
    max_episode_steps : int, optional
        Truncate episodes at this length, as Gymnasium's ``TimeLimit`` does; -1 is no limit.

    Examples
    --------
    >>> envs = MinesweeperVectorEnv(1000, "expert")
    >>> observations, infos = envs.reset(seed=1)
    >>> observations, rewards, terminated, truncated, infos = envs.step(np.zeros(1000, int))
    >>> observations.shape, bool(terminated.any())
    ((1000, 16, 30), False)
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    level = Setting[Level]()
    rule = Setting[Rule]()
    rewards = Setting[dict[str, float]]()
    render_mode: Any = Setting[str | None]()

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
        self.next_task = check_task(level, rule, rewards, render_mode)
        size = check_integer(num_envs, "num_envs")
        if size < 1:
            raise ValueError(f"num_envs is {size}; expected at least 1")
        self.num_envs = size
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._time_limit = _check_time_limit(max_episode_steps)
        self.single_observation_space, self.single_action_space = self.next_task.spaces()
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)
        self._engine = Engine.dealt(size, self.level)
        # A game keeps the task that its episode began with. A cohort is a task, and its games.
        self._cohorts = [(check_task(*self.next_task), np.ones(size, bool))]
        self._steps = np.zeros(size, np.intp)
        self._ended = np.zeros(size, bool)
        self._started = False
        self._spares = Spares()
        self.each_game = EachGame(self, {})

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Cells, dict[str, Any]]:
        stack = (self.num_envs,)
        position = self.next_task.given_position(options, stack, known=("mines", "reset_mask"))
        chosen = check_mask((options or {}).get("reset_mask", True), stack, "reset_mask")
        super().reset(seed=None if seed is None else check_integer(seed, "seed"))
        games = chosen.nonzero()[0]
        self._deal(games)
        if position:
            solutions, views = position
            self._engine.set_up(games, solutions[games], views[games])
        self._steps[games] = 0
        self._ended[games] = False
        self._started = True
        observations, infos = self._observe()
        return observations, infos | {"_action_mask": chosen.copy()}

    def step(self, actions: ArrayLike) -> tuple[Cells, Array, Mask, Mask, dict[str, Any]]:
        self._check_started()
        engine, restarting = self._engine, self._ended
        if self.autoreset_mode is AutoresetMode.DISABLED and restarting.any():
            raise gymnasium.error.ResetNeeded(
                f"environment {restarting.argmax()} has ended; reset it, with a reset_mask"
            )
        rows, cols = self.next_task.clicks(actions, (self.num_envs,), ignored=restarting)
        safe_before = engine.safe_left.copy()
        for task, members in self._cohorts:
            games = engine.playing(members & ~restarting)
            lay = partial(random_mines, task.level, rule=task.rule, rng=self.np_random)
            engine.reveal(games, rows[games], cols[games], lay)
        self._deal(restarting.nonzero()[0])
        self._steps = np.where(restarting, 0, self._steps + 1)

        won, lost = engine.won(), engine.lost
        share = (safe_before - engine.safe_left) / (engine.visible[0].size - engine.mines)
        rewards = np.zeros(self.num_envs)
        for task, members in self._cohorts:
            rewards += task.reward(won, lost, share) * (members & ~restarting)
        terminated = won | lost
        truncated = ~terminated & (self._steps >= self.next_task.most_steps)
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
        return tuple(map(self.next_task.render, self._engine.view()))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each game's result of a method of `MinesweeperEnv`, or its value of an attribute."""
        return tuple(self.each_game.call(name, range(self.num_envs), *args, **kwargs))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has a value for each game. Only your own attributes may differ."""
        if not isinstance(values, list | tuple) or _is_one_level(name, values):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(
                f"values has {len(values)} items; expected {self.num_envs}, one a game"
            )
        self.each_game.set(name, range(self.num_envs), values)

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = vars(self) | {
            "_version": 3,
            "_cohorts": [(tuple(task), members) for task, members in self._cohorts],
            "_engine": vars(self._engine),
            "_spares": None,
        }
        state["_next"] = tuple(state.pop("next_task"))
        state["_each"] = state.pop("each_game").own
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = migrations.pickled_environment(state)
        self.next_task = Task(*state.pop("_next"))
        self.each_game = EachGame(self, state.pop("_each"))
        vars(self).update(state)
        self.autoreset_mode = AutoresetMode(self.autoreset_mode)
        self._engine = Engine(**state["_engine"])
        self._cohorts = [(Task(*task), members) for task, members in state["_cohorts"]]
        self._spares = Spares()

    def _check_started(self) -> None:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset() first")

    def _deal(self, games: Indices) -> None:
        """Begin new episodes, by the latest task."""
        if self.next_task != self._cohorts[-1][0]:
            self._cohorts.append((check_task(*self.next_task), np.zeros(self.num_envs, bool)))
        *earlier, (latest_task, latest_members) = self._cohorts
        for _, members in earlier:
            members[games] = False
        latest_members[games] = True
        self._cohorts = [(task, members) for task, members in earlier if members.any()]
        self._cohorts.append((latest_task, latest_members))
        self._engine.deal(games, self.level)

    def _restart_now(
        self, observations: Cells, masks: Cells, outcome: dict[str, Any]
    ) -> dict[str, Any]:
        """Deal the ended games, in the given arrays too; return the infos on how they ended."""
        ended, games = self._ended, self._ended.nonzero()[0]
        final = np.full(self.num_envs, None, object)
        final[games] = np.fromiter(observations[games], object, len(games))
        final_info = {"action_mask": masks * ended[:, None], "_action_mask": ended.copy()} | outcome
        self._deal(games)
        observations[games] = UNSEEN
        masks[games] = 1
        self._steps[games] = 0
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
        observe_stack(views, observations, masks)
        everyone = np.ones(self.num_envs, bool)
        infos = {"action_mask": masks.reshape(self.num_envs, -1), "_action_mask": everyone}
        return observations, infos


def _check_time_limit(max_episode_steps: int | None) -> float:
    if max_episode_steps is None:
        return math.inf
    limit = check_integer(max_episode_steps, "max_episode_steps")
    if limit == -1:
        return math.inf
    if limit < 1:
        raise ValueError(f"max_episode_steps is {limit}; expected at least 1, or -1 for none")
    return limit


def _is_one_level(name: str, values: Sequence[object]) -> bool:
    return name == "level" and all(isinstance(value, Integral) for value in values)


class Spares:
    """Memory for the arrays that every step returns, used again once the caller has let go of it.

    Megabytes that are freed go back to the system, and the next step would pay for new pages.
    """

    def __init__(self) -> None:
        self._free: deque[bytearray] = deque(maxlen=MOST_SPARES)

    def empty(self, shape: Shape) -> Cells:
        memory = self._free.pop() if self._free else bytearray(math.prod(shape))
        # Every view of this array keeps it alive, so nothing can see the memory once it has died.
        cells = np.frombuffer(memory, np.int8)
        weakref.finalize(cells, self._free.append, memory)
        return cells.reshape(shape)
