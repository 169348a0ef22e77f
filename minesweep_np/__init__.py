"""A NumPy-vectorized Minesweeper kernel: count, reveal and capture on ndarray boards.

The names in `__all__` here, in `puzzles` and in `env` are the API; the rest may change.
"""

from . import migrations, puzzles
from .base.cells import BLANK, EXPLODED, FLAG, HIDDEN, KNOWN, MINE
from .base.inputs.boards import as_board
from .boards.generation import random_mines
from .boards.levels import Level
from .boards.stats import BoardStats, board_stats, count_islands
from .display.picture import Picture, show
from .errors import (
    BoardError,
    ClickError,
    ContradictionError,
    FormatError,
    LimitError,
    MineError,
    MinesweepError,
)
from .experiments.surveys import Survey, survey
from .experiments.win_rates import WinRate, win_rate
from .formats.reading import load, load_all, load_position, parse, parse_position
from .formats.text import to_text
from .formats.writing import save, save_position
from .games.basics import Status
from .games.batch import GameBatch
from .games.game import Game
from .games.records import Move
from .games.review import review
from .operations import capture_surrounded, count_adjacent, reveal, reveal_cells
from .puzzles import revealMinesweeper
from .solver.playing import Outcome, autoplay, is_solvable
from .solver.questions import Deduction, best_click, deduce, mine_probabilities, win_chances
from .solver.reasons.explaining import explain
from .solver.reasons.grading import grade
from .solver.reasons.guesses import Guess
from .solver.reasons.hints import Hint, hint
from .solver.reasons.logic import Logic, Reason
from .solver.turns import Turn, autoplay_steps
from .steps import Openings, RevealSteps, label_openings, reveal_steps
from .views import Position, as_view
from .widget.play import play

__version__ = "0.3.0"

migrations.register_retired_modules()

__all__ = [
    "BLANK",
    "EXPLODED",
    "FLAG",
    "HIDDEN",
    "KNOWN",
    "MINE",
    "BoardError",
    "BoardStats",
    "ClickError",
    "ContradictionError",
    "Deduction",
    "FormatError",
    "Game",
    "GameBatch",
    "Guess",
    "Hint",
    "Level",
    "LimitError",
    "Logic",
    "MineError",
    "MinesweepError",
    "Move",
    "Openings",
    "Outcome",
    "Picture",
    "Position",
    "Reason",
    "RevealSteps",
    "Status",
    "Survey",
    "Turn",
    "WinRate",
    "as_board",
    "as_view",
    "autoplay",
    "autoplay_steps",
    "best_click",
    "board_stats",
    "capture_surrounded",
    "count_adjacent",
    "count_islands",
    "deduce",
    "explain",
    "grade",
    "hint",
    "is_solvable",
    "label_openings",
    "load",
    "load_all",
    "load_position",
    "mine_probabilities",
    "parse",
    "parse_position",
    "play",
    "puzzles",
    "random_mines",
    "reveal",
    "revealMinesweeper",
    "reveal_cells",
    "reveal_steps",
    "review",
    "save",
    "save_position",
    "show",
    "survey",
    "to_text",
    "win_chances",
    "win_rate",
]
