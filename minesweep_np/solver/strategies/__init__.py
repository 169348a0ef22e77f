"""Where to click: the safe cells or, when there is none, a guess."""

from .endgame import win_shares
from .guessing import STRATEGIES, Strategy, check_strategy, choose
from .layouts import TooLong

__all__ = ["STRATEGIES", "Strategy", "TooLong", "check_strategy", "choose", "win_shares"]
