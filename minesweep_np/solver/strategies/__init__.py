"""Where to click when no cell is safe."""

from .guessing import STRATEGIES, Strategy, check_strategy, guess

__all__ = ["STRATEGIES", "Strategy", "check_strategy", "guess"]
