"""Pickles name a class by its module, so the places that stored pickles name must import."""

import sys
from types import ModuleType

import numpy as np

from .base.cells import KNOWN, MINE, Cells
from .boards.levels import Level
from .boards.stats import BoardStats
from .experiments.surveys import Survey
from .experiments.win_rates import WinRate
from .games import old_pickles
from .games.basics import Status
from .games.engine import BatchEngine
from .games.game import Game
from .steps import RevealSteps
from .views import Position


class OldPosition:
    """Its known mines were written as `MINE`."""

    def __new__(cls, view: Cells, total: int | None) -> Position:  # type: ignore[misc]
        return Position(np.where(view == MINE, np.int8(KNOWN), view), total)


MOVED: dict[str, type] = {
    "boards.surveys.Survey": Survey,
    "boards.win_rates.WinRate": WinRate,
    "formats.positions.Position": OldPosition,
    "formats.views.Position": OldPosition,
    "games.rules.Status": Status,
    "games.single.Game": Game,
    "games.single.Move": old_pickles.Undo,
    "games.single.Tally": old_pickles.Tally,
    "games.table.Table": BatchEngine,
    "levels.Level": Level,
    "operations.RevealSteps": RevealSteps,
    "stats.BoardStats": BoardStats,
    "surveys.Survey": Survey,
}

for path, cls in MOVED.items():
    module, _, name = f"{__package__}.{path}".rpartition(".")
    setattr(sys.modules.setdefault(module, ModuleType(module)), name, cls)
