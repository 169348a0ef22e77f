"""Bad luck, or a bad click? `review` judges the moves of a game, and `evaluate` a policy's."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..base.aliases import Array, Cells, Count, Indices, Mask
from ..base.cells import EXPLODED, HIDDEN, MINE, around, is_covered
from ..base.chunks import ALONE
from ..base.inputs.clicks import one_a_board
from ..bitplanes.planes import count_cells, from_clicks, from_mask
from ..boards.generation import check_room, keeps_rule
from ..experiments import WinRate
from ..solver.guessing import check_answer
from ..solver.knowledge import MINES, POSSIBLE, SPEAKS, Knowledge
from ..solver.playing import play_chunks
from ..solver.reasons.guesses import Attempt, Guess, chances_if_in_doubt, find_guesses, verdicts
from ..solver.reasons.prover import cells_of
from .basics import Status
from .batch import GameBatch
from .game import Game
from .records import CHANGED

Policy: TypeAlias = Callable[[Cells, Indices], Any]  # (views, totals) -> (rows, cols)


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
    The click on (0, 0) was a forced guess, at 40% risk. The solver would try the same.
    You survived.
    The click on (0, 2) was a blunder: it was certainly a mine. (0, 3) was better.
    You hit the mine.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {type(game).__name__}")
    rows, cols, total = game.level
    return [*find_guesses(_clicks_backwards(game), (rows, cols), total)][::-1]


def _clicks_backwards(game: Game) -> Iterator[Attempt]:
    past, record = copy.copy(game), game._record()
    for move, (action, cells) in reversed([*enumerate(record.moves)]):
        hit = cells_of(past.view == EXPLODED) if past.status is Status.LOST else []
        past.undo()
        if action == "flag" or (action == CHANGED and len(cells) > 1):
            continue
        view, clicks = past.view, np.zeros(game.level[:2], bool)
        clicks.put(cells, True)
        if chord := divmod(cells[0], game.level.cols) if action == "chord" else None:
            clicks[around(*chord)] = True
        clicks &= view == HIDDEN
        first = divmod(int(clicks.argmax()), game.level.cols)
        if is_covered(view).all() and keeps_rule(game.board == MINE, first, game.rule):
            clicks.put(check_room(game.level, first, game.rule), False)
        yield Attempt(move, view, clicks, chord, tuple(hit))


class Evaluation(NamedTuple):
    """A bool and ints for one board; for a stack, arrays shaped like its leading axes."""

    won: bool | Mask
    clicks: Count
    """All but the first. Those that are none of the next three were safe, or past the limit."""
    forced: Count
    needless: Count
    blunders: Count

    @property
    def win_rate(self) -> WinRate:
        return WinRate(int(np.size(self.won)), int(np.count_nonzero(self.won)))


def evaluate(
    policy: Policy, mines: ArrayLike, row: ArrayLike, col: ArrayLike, *, workers: int = 1
) -> Evaluation:
    """Let a policy make every move, with no help, and count its clicks by their `judge`d kind.

    Parameters
    ----------
    policy : callable
        ``(views, totals) -> (rows, cols)``. It gets a stack of games that are still playing, and
        clicks a hidden cell in each. With `workers` it is called from several threads.
    mines, row, col, workers
        As in `autoplay`. The first click is not judged.

    Examples
    --------
    >>> def leftmost(views, totals):
    ...     return 0, (views[:, 0] == HIDDEN).argmax(axis=1)
    >>> evaluate(leftmost, [[0, 0, 1, 0]], 0, 0)
    Evaluation(won=False, clicks=1, forced=0, needless=0, blunders=1)
    """
    if not callable(policy):
        raise TypeError(f"policy must be a function, not {type(policy).__name__}")
    dtypes = bool, *[np.int64] * 4
    found = play_chunks(partial(_play, policy), dtypes, mines, row, col, workers)
    return Evaluation(*(figure if figure.ndim else figure.item() for figure in found))


def _play(policy: Policy, mines: Mask, rows: Indices, cols: Indices) -> list[Array]:
    engine, games = GameBatch.from_mines(mines)._engine, np.arange(len(mines))
    counts = np.zeros((4, len(mines)), np.int64)
    proved = Knowledge.of_views(engine.visible).planes[:SPEAKS]  # it holds from move to move
    while True:
        engine.show(games, rows, cols)
        if not len(games := engine.playing()):
            return [engine.won(), *counts]
        views, totals = engine.visible[games], engine.mines[games]
        rows, cols = check_answer(policy(views.copy(), totals.copy()), views, "policy")
        counts[0, games] += 1
        clicks = from_clicks(one_a_board(rows, cols), views.shape, ALONE)
        if not len(new := count_cells(clicks & proved[POSSIBLE][:, games]).nonzero()[0]):
            continue
        known = Knowledge.of_views(views[new])
        known.planes[MINES] |= proved[MINES][:, games[new]]
        known.planes[POSSIBLE] &= proved[POSSIBLE][:, games[new]]
        boards, chances = chances_if_in_doubt(known, totals[new], clicks[:, new])
        if len(boards):
            known.planes[POSSIBLE][:, boards] &= ~from_mask(chances == 0, ALONE)
        proved[:, :, games[new]], some = known.planes[:SPEAKS], new[boards]
        kinds, _ = verdicts(views[some], chances, rows[some], cols[some])
        counts[1:, games[some]] += np.equal.outer(["forced", "needless", "blunder"], kinds)
