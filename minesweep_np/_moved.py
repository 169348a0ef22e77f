"""Keep importable the places where released pickles and programs look for classes that moved."""

import sys
from types import ModuleType

from .boards.levels import Level
from .boards.stats import BoardStats
from .boards.surveys import Survey
from .games.engine import BatchEngine
from .steps import RevealSteps

MOVED: dict[str, type] = {
    "games.table.Table": BatchEngine,
    "levels.Level": Level,
    "operations.RevealSteps": RevealSteps,
    "stats.BoardStats": BoardStats,
    "surveys.Survey": Survey,
}

for path, cls in MOVED.items():
    package, stem, name = f"{__package__}.{path}".rsplit(".", 2)
    module = sys.modules.setdefault(f"{package}.{stem}", ModuleType(f"{package}.{stem}"))
    setattr(module, name, cls)
    setattr(sys.modules[package], stem, module)
