"""One game as a Gymnasium environment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, SupportsIndex

import gymnasium
import numpy as np

from .. import migrations
from ..base.aliases import Array, Cells, Mask
from ..base.cells import HIDDEN, MINE
from ..boards.generation import Rule
from ..boards.levels import Level, LevelLike
from ..games.basics import Status, as_played_board
from ..games.game import Game
from .episodes import METADATA, Setting, Task, check_task
from .observations import observe_one


class MinesweeperEnv(gymnasium.Env[Cells, SupportsIndex]):
    """Minesweeper with flood reveal and a first-click rule.

    Parameters
    ----------
    level, rule
        As in `random_mines`.
    rewards : mapping, optional
        Overrides any of ``{"win": 1, "loss": -1, "wasted": -0.1, "progress": 0, "cleared": 1}``.
        A step earns one of the first four, and "cleared" times the share of safe cells it opens.
    render_mode : {"ansi", "rgb_array"}, optional

    Notes
    -----
    An action is ``row * cols + col``, and an observation is as `observe` gives it. `level`, `rule`
    and `rewards` can be set, and hold from the next episode.

    Examples
    --------
    >>> env = MinesweeperEnv((1, 4, 1))
    >>> observation, info = env.reset(options={"mines": [[0, 0, 1, 0]]})
    >>> observation, reward, terminated, truncated, info = env.step(0)
    >>> observation, round(reward, 2)
    (array([[0, 1, 9, 9]], dtype=int8), 0.67)
    """

    metadata = dict(METADATA)  # noqa: RUF012
    level = Setting[Level]()
    rule = Setting[Rule]()
    rewards = Setting[dict[str, float]]()
    render_mode: Any = Setting[str | None]()

    def __init__(
        self,
        level: LevelLike = "beginner",
        *,
        rule: Rule = "safe",
        rewards: Mapping[str, float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.next_task = check_task(level, rule, rewards, render_mode)
        self._task = check_task(*self.next_task)  # of this episode, with rewards of its own
        self.observation_space, self.action_space = self._task.spaces()
        self._game: Game | None = None
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Cells, dict[str, Any]]:
        position = self._task.given_position(options, stack=(), known=("mines",))
        if self._task != self.next_task:
            self._task = check_task(*self.next_task)
        super().reset(seed=seed)
        if position:
            solution, view = position
            self._game = Game.from_mines(as_played_board(view, solution))
        else:
            self._game = Game(self._task.level, rule=self._task.rule, rng=self.np_random)
        self._steps = 0
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Cells, float, bool, bool, dict[str, Any]]:
        game, task = self._started(), self._task
        was_playing = game.status is Status.PLAYING
        opened = game.reveal(*task.click(action))
        self._steps += 1

        rows, cols, mines = game.level
        status = game.status
        won, lost = status is Status.WON, status is Status.LOST
        reward = task.reward(won, lost, opened / (rows * cols - mines)) if was_playing else 0.0
        terminated = won or lost
        truncated = not terminated and self._steps >= task.most_steps
        observation, info = self._observe()
        if terminated or truncated:
            info["is_success"] = won
        return observation, reward, terminated, truncated, info

    @property
    def view(self) -> Cells:
        """What the player sees, as `Game.view`: for the solver and for `show`."""
        return (self._game or Game(self.level)).view

    @property
    def board(self) -> Cells:
        """A copy of the board, mines included; all hidden until they are laid."""
        return (self._game or Game(self.level)).board

    def action_masks(self) -> Mask:
        """True for each action that clicks a hidden cell, as sb3-contrib expects."""
        return np.isin(self._started().view, (HIDDEN, MINE)).ravel()

    def render(self) -> str | Array | None:
        return self.next_task.render(self._started().view)

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = vars(self) | {"_version": 3, "_task": tuple(self._task)}
        state["_next"] = tuple(state.pop("next_task"))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = migrations.pickled_environment(state)
        self.next_task = Task(*state.pop("_next"))
        vars(self).update(state, _task=Task(*state["_task"]))

    def _observe(self) -> tuple[Cells, dict[str, Any]]:
        observation, mask = observe_one(self._started().view)
        return observation, {"action_mask": mask}

    def _started(self) -> Game:
        if self._game is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._game
