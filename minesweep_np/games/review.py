"""`review`: was it bad luck, or a bad click?"""

from __future__ import annotations

import copy
from collections.abc import Iterator

import numpy as np

from ..base.cells import HIDDEN, RING_OFFSETS
from ..boards.generation import CLEAR_SIDE
from ..solver.reasons.guesses import Attempt, Guess, find_guesses
from .game import Game
from .records import CHANGED


def review(game: Game) -> list[Guess]:
    """A `Guess` for each move that could have lost, judged from what the player saw before it.

    A first click that the rule protects is no guess. Of a game saved as version 1, a move whose
    click was not kept gets no verdict.

    Examples
    --------
    >>> game = Game.from_mines([[0, 0, -1, 0, -1]])
    >>> game.reveal(0, 0), game.reveal(0, 2)
    (2, 0)
    >>> print(*review(game), sep="\\n")
    Move 0, on (0, 0), was a forced guess, at 40% risk. The solver would try the same.
    Move 1, on (0, 2), was a blunder: it was certainly a mine. (0, 3) was better.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {type(game).__name__}")
    rows, cols, total = game.level
    return [*find_guesses(_clicks_backwards(game), (rows, cols), total)][::-1]


def _clicks_backwards(game: Game) -> Iterator[Attempt]:
    past, record = copy.copy(game), game._record()
    (rows, cols, _), side = game.level, CLEAR_SIDE[game.rule]
    first = next((at for at, (action, _) in enumerate(record.moves) if action != "flag"), None)
    for move, (action, asked) in reversed([*enumerate(record.moves)]):
        past.undo()
        cells = np.array(asked)
        is_first = move == first and side > 0
        if action == "flag" or (action == CHANGED and (len(cells) > 1 or is_first)):
            continue
        view = past.view
        if action == "chord":
            row, col = np.divmod(cells, cols) + RING_OFFSETS
            cells = (row * cols + col)[(row >= 0) & (row < rows) & (col >= 0) & (col < cols)]
        cells = cells[view.take(cells) == HIDDEN]
        if is_first and record.dealer and record.dealer.laid_by:
            row, col = np.divmod(cells, cols)
            cells = cells[np.maximum(abs(row - row[0]), abs(col - col[0])) > side // 2]
        yield Attempt(move, view, cells)
