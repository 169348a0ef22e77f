"""Gymnasium environments. Importing this module registers ``Minesweeper-v1``."""

from ..base.extras import require

_gymnasium = require("gymnasium", "gym")

from .observations import SYMBOLS, observe  # noqa: E402
from .single import MinesweeperEnv  # noqa: E402
from .vector import MinesweeperVectorEnv  # noqa: E402

__all__ = ["SYMBOLS", "MinesweeperEnv", "MinesweeperVectorEnv", "observe"]

# No max_episode_steps: the environments truncate by themselves. A change of behaviour is a new id.
_gymnasium.register(
    "Minesweeper-v1",
    entry_point="minesweep_np.env:MinesweeperEnv",
    vector_entry_point="minesweep_np.env:MinesweeperVectorEnv",
)
