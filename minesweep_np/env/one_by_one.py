"""The games of a vector environment, addressed one by one as if each had an environment."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from .episodes import METADATA

_UNSET = ...  # which, unlike a new object, is still itself after a pickle
_ONE_A_GAME = "view", "board"
_SETTINGS = "level", "rule", "rewards"
_FIXED = (*_ONE_A_GAME, "observation_space", "action_space", "metadata")
_SHARED = "num_envs", "autoreset_mode", "single_observation_space", "single_action_space"
_WRAPPER_METHODS = "get_wrapper_attr", "has_wrapper_attr", "set_wrapper_attr"


class EachGame:
    def __init__(self, envs: Any, own: dict[str, list[Any]]) -> None:
        self._envs = envs
        self.own = own  # a caller's attributes that differ between games

    def get(self, name: str, games: Sequence[int]) -> list[Any]:
        """Each game's value of an attribute. A method comes back uncalled, and acts on its game."""
        envs = self._envs
        if name in self.own:
            values = [self.own[name][game] for game in games]
            if any(value is _UNSET for value in values):
                raise AttributeError(f"{name!r} is set on only some of these games")
            return values
        if name in _WRAPPER_METHODS:
            return [self._method(name, game) for game in games]
        if name in ("observation_space", "action_space"):
            name = f"single_{name}"
        value = dict(METADATA) if name == "metadata" else getattr(envs, name)
        if name in _ONE_A_GAME:
            return [value[game] for game in games]
        if self._is_method(name):
            return [self._method(name, game) for game in games]
        return [value] * len(games)

    def call(self, name: str, games: Sequence[int], /, *args: Any, **kwargs: Any) -> list[Any]:
        """Each game's result of a method, or its value of any other attribute."""
        envs = self._envs
        if name in _WRAPPER_METHODS:
            answers: list[Any] = getattr(self, f"_{name}")(games, *args, **kwargs)
            return answers
        if not self._is_method(name):
            values = self.get(name, games)
            return [value(*args, **kwargs) if callable(value) else value for value in values]
        if name == "close":  # a game holds nothing to close, and the vector stays open
            return [None] * len(games)
        if name in ("action_masks", "render"):
            results = getattr(envs, name)(*args, **kwargs)
            return [results[game] for game in games]
        if name != "reset":
            raise ValueError(f"the games cannot {name} one by one; call {name} on the whole vector")
        return self._reset(games, *args, **kwargs)

    def _reset(self, games: Sequence[int], /, *args: Any, **kwargs: Any) -> list[Any]:
        envs = self._envs
        chosen = np.zeros(envs.num_envs, bool)
        chosen[list(games)] = True
        options = (kwargs.pop("options", None) or {}) | {"reset_mask": chosen}
        observations, infos = envs.reset(*args, options=options, **kwargs)
        return [(observations[game], {"action_mask": infos["action_mask"][game]}) for game in games]

    def set(self, name: str, games: Sequence[int], values: Sequence[Any]) -> None:
        """One value for all is set on the vector. Values that differ are kept in `own`."""
        envs, size = self._envs, self._envs.num_envs
        if name in _FIXED or self._is_method(name):
            raise ValueError(f"{name!r} cannot be set; to play given boards, pass them to reset")
        is_for_all = len({range(size)[game] for game in games}) == size
        is_same = np.array_equal if name in _SETTINGS else _is_same
        if is_for_all and all(is_same(value, values[0]) for value in values):
            setattr(envs, name, values[0])
            self.own.pop(name, None)
        elif name in _SHARED or hasattr(type(envs), name):
            raise ValueError(f"the games share {name!r}; expected one value, for all of them")
        else:
            own = self.own.setdefault(name, [getattr(envs, name, _UNSET)] * size)
            for game, value in zip(games, values, strict=True):
                own[game] = value

    def _get_wrapper_attr(self, games: Sequence[int], name: str) -> list[Any]:
        return self.get(name, games)

    def _has_wrapper_attr(self, games: Sequence[int], name: str) -> list[bool]:
        if name in self.own:
            return [self.own[name][game] is not _UNSET for game in games]
        return [hasattr(type(self._envs), name) or hasattr(self._envs, name)] * len(games)

    def _set_wrapper_attr(
        self, games: Sequence[int], name: str, value: object, *, force: bool = True
    ) -> list[bool]:
        are_set = [force or has for has in self._has_wrapper_attr(games, name)]
        if chosen := list(compress(games, are_set)):
            self.set(name, chosen, [value] * len(chosen))
        return are_set

    def _is_method(self, name: str) -> bool:
        return callable(getattr(type(self._envs), name, None))

    def _method(self, name: str, game: int) -> Callable[..., Any]:
        return lambda *args, **kwargs: self.call(name, [game], *args, **kwargs)[0]


def _is_same(value: object, first: object) -> bool:
    """Plain values are compared, but two equal lists may be meant to change apart."""
    is_plain = isinstance(value, str | int | float) and isinstance(first, type(value))
    return value is first or (is_plain and value == first)
