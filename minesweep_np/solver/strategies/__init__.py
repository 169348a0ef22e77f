"""Where to click: the safe cells or, when there is none, a guess."""

from .guessing import STRATEGIES, Strategy, check_strategy, choose

__all__ = ["STRATEGIES", "Strategy", "check_strategy", "choose"]
