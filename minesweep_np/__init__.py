"""A NumPy-vectorized Minesweeper kernel: count, reveal and capture on ndarray boards.

Importing it loads the kernel alone; what stands on the kernel loads when it is first used.
The names in `__all__` here, in `puzzles` and in `env` are the API; the rest may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .base.cells import BLANK, EXPLODED, FLAG, HIDDEN, KNOWN, MINE
from .base.inputs.boards import as_board
from .errors import (
    BoardError,
    ClickError,
    ContradictionError,
    FormatError,
    LimitError,
    MineError,
    MinesweepError,
)
from .migrations import register_retired_modules
from .operations import capture_surrounded, count_adjacent, reveal, reveal_cells
from .steps import Openings, RevealSteps, label_openings, reveal_steps

__version__ = "0.5.0"

__all__ = [  # noqa: RUF022 (by topic)
    "count_adjacent", "reveal", "reveal_cells", "capture_surrounded",
    "label_openings", "Openings", "reveal_steps", "RevealSteps", "puzzles", "revealMinesweeper",
    "MINE", "HIDDEN", "BLANK", "FLAG", "EXPLODED", "KNOWN", "as_board", "as_view", "Position",
    "MinesweepError", "BoardError", "ClickError", "MineError",
    "ContradictionError", "FormatError", "LimitError",
    "Level", "random_mines", "board_stats", "BoardStats", "count_islands", "survey", "Survey",
    "mine_probabilities", "deduce", "Deduction", "best_click", "win_chances",
    "hint", "Hint", "explain", "Reason", "Logic", "grade", "is_solvable",
    "autoplay", "Outcome", "autoplay_steps", "Turn", "win_rate", "WinRate",
    "Game", "GameBatch", "Status", "Move", "load_game",
    "review", "Guess", "judge", "Verdict", "evaluate", "Evaluation",
    "load", "load_all", "parse", "save", "to_text",
    "load_position", "parse_position", "save_position",
    "show", "Picture", "play",
]  # fmt: skip

_LOADED_LATER = {
    "boards.generation": ["random_mines"],
    "boards.levels": ["Level"],
    "boards.stats": ["BoardStats", "board_stats", "count_islands"],
    "display.picture": ["Picture", "show"],
    "experiments": ["Survey", "WinRate", "survey", "win_rate"],
    "formats.reading": ["load", "load_all", "load_position", "parse", "parse_position"],
    "formats.text": ["to_text"],
    "formats.writing": ["save", "save_position"],
    "games.advice": ["hint"],
    "games.basics": ["Status"],
    "games.batch": ["GameBatch"],
    "games.game": ["Game"],
    "games.records": ["Move"],
    "games.playback": ["load_game"],
    "games.review": ["Evaluation", "evaluate", "review"],
    "puzzles": ["revealMinesweeper"],
    "solver.playing": ["Outcome", "Turn", "autoplay", "autoplay_steps", "is_solvable"],
    "solver.questions": ["Deduction", "best_click", "deduce", "mine_probabilities", "win_chances"],
    "solver.reasons.grading": ["grade"],
    "solver.reasons.guesses": ["Guess", "Verdict"],
    "solver.reasons.hints": ["Hint", "explain"],
    "solver.reasons.judging": ["judge"],
    "solver.reasons.logic": ["Logic", "Reason"],
    "views": ["Position", "as_view"],
    "widget.play": ["play"],
}

if TYPE_CHECKING:
    from . import puzzles
    from .boards.generation import random_mines
    from .boards.levels import Level
    from .boards.stats import BoardStats, board_stats, count_islands
    from .display.picture import Picture, show
    from .experiments import Survey, WinRate, survey, win_rate
    from .formats.reading import load, load_all, load_position, parse, parse_position
    from .formats.text import to_text
    from .formats.writing import save, save_position
    from .games.advice import hint
    from .games.basics import Status
    from .games.batch import GameBatch
    from .games.game import Game
    from .games.playback import load_game
    from .games.records import Move
    from .games.review import Evaluation, evaluate, review
    from .puzzles import revealMinesweeper
    from .solver.playing import Outcome, Turn, autoplay, autoplay_steps, is_solvable
    from .solver.questions import Deduction, best_click, deduce, mine_probabilities, win_chances
    from .solver.reasons.grading import grade
    from .solver.reasons.guesses import Guess, Verdict
    from .solver.reasons.hints import Hint, explain
    from .solver.reasons.judging import judge
    from .solver.reasons.logic import Logic, Reason
    from .views import Position, as_view
    from .widget.play import play
else:

    def __getattr__(name: str) -> object:
        if name == "puzzles":
            return import_module(".puzzles", __name__)
        for module, names in _LOADED_LATER.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


register_retired_modules()
