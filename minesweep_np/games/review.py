"""Bad luck, or a bad click? `review` judges the moves of a game, and `evaluate` a policy's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..base.aliases import Array, Cells, Count, Floats, Indices, Mask
from ..base.cells import EXPLODED, HIDDEN, around, cells_of, is_covered
from ..base.inputs.options import check_boolean
from ..boards.generation import check_room
from ..experiments import WinRate, wins_in_words
from ..results import Detailed
from ..solver.guessing import check_answer
from ..solver.playing import play_chunks
from ..solver.reasons.guesses import KIND_DTYPE, Guess
from ..solver.reasons.judging import Attempt, Scores, find_guesses
from ..solver.reasons.referee import Referee
from .advice import hint_for_game, protected_clicks
from .basics import read_only
from .batch_engine import Engine
from .game import Game, snapshot_of
from .game_engine import GameEngine
from .records import CHANGED

Policy: TypeAlias = Callable[[Cells, Indices], Any]  # (views, totals) -> (rows, cols)


def review(game: Game) -> list[Guess]:
    """Judge each move that could have lost, from what the player saw before it.

    Parameters
    ----------
    game : Game
        Finished or not. `load_game` gives one from a replay.

    Returns
    -------
    list of Guess
        In the order of play. Safe moves are left out.

    Notes
    -----
    A move is judged whole: the risk of a chord is the chance that any cell of it is a mine.

    A first click that the rule protects is no guess. On given mines, that is a first click
    which shows what the rule promises.

    A game saved as version 1 did not store which cell was clicked, so a move of it that opened
    several cells is skipped.

    Examples
    --------
    >>> game = ms.Game.from_mines([[0, 0, -1, 0, -1]])
    >>> game.reveal(0, 0), game.reveal(0, 2)
    (2, 0)
    >>> print(*ms.review(game), sep="\\n")
    The click on (0, 0) was a forced guess, at 40% risk. The solver would try the same.
    You survived.
    The click on (0, 2) was a blunder: it was certainly a mine. The 1 at (0, 1) needs 1 mine and
    has only one cell left for it, so (0, 2) is a mine. (0, 3) was better. You hit the mine.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {type(game).__name__}")
    rows, cols, total = game.level
    last_first = list(find_guesses(_attempts_backwards(game), (rows, cols), total))
    return last_first[::-1]


def _attempts_backwards(game: Game) -> Iterator[Attempt]:
    """Undo a snapshot of the game, a move at a time."""
    past = snapshot_of(game)
    for index, (action, cells) in reversed(list(enumerate(past.saved_moves()))):
        is_click_lost = action == CHANGED and len(cells) > 1
        if action == "flag" or is_click_lost:
            past.undo()
            continue
        view_after = past.view()
        past.undo()
        view = read_only(past.view())

        clicks = np.zeros(view.shape, bool)
        chord = divmod(cells[0], game.level.cols) if action == "chord" else None
        if chord:
            clicks[around(*chord)] = True
        else:
            clicks.put(cells, True)
        clicks &= view == HIDDEN
        attempt = Attempt(index, view, clicks, chord, tuple(cells_of(view_after == EXPLODED)))
        yield _as_first_move(attempt, past, view_after) if is_covered(view).all() else attempt


def _as_first_move(attempt: Attempt, game: GameEngine, view_after: Cells) -> Attempt:
    """The rule may keep some cells clear around the move's first cell, in reading order."""
    first_cell = divmod(int(attempt.clicks.argmax()), game.level.cols)
    if not protected_clicks(game, view_after)[first_cell]:
        return attempt
    protected = np.zeros_like(attempt.clicks)
    protected.put(check_room(game.level, first_cell, game.rule), True)
    is_guess = (attempt.clicks & ~protected).any()
    return attempt._replace(protected=protected, advice=hint_for_game(game) if is_guess else None)


class _Counted(NamedTuple):
    won: bool | Mask
    clicks: Count
    forced: Count
    needless: Count
    blunders: Count


class Evaluation(Detailed, _Counted):
    """What `evaluate` found in each game. It unpacks as its first five attributes.

    For a stack of boards, each attribute is an array shaped like the stack's leading axes, and
    the whole prints as a summary.

    Attributes
    ----------
    won : bool
    clicks : int
        All the policy's clicks, which follow the first click.
    forced, needless, blunders : int
        How many of those `judge` calls so. The others were safe, invalid or past its limit.
    ending : str
        "won", or else the kind of the click that lost the game, which may be "first".
    excess_risk : float
        The risk that the policy need not have run: the sum of ``risk - least_risk`` over its
        clicks, leaving out any that is invalid or past the solver's limit.
    win_rate : WinRate
        Of all the games.

    Examples
    --------
    >>> result = ms.evaluate(lambda views, totals: (0, 0), [[1, 0, 0, 0]], 0, 1)
    >>> result.won, result.ending, result.excess_risk
    (False, 'needless', 0.5)
    """

    ending: str | NDArray[np.str_] | None = None
    excess_risk: float | Floats | None = None

    @property
    def win_rate(self) -> WinRate:
        return WinRate(int(np.size(self.won)), int(np.count_nonzero(self.won)))

    def to_dict(self) -> dict[str, list[Any]]:
        """As JSON data, and for ``pandas.DataFrame``: a list a column, with an entry a game."""
        columns = {name: getattr(self, name) for name in (*self._fields, "ending", "excess_risk")}
        stack = np.shape(self.won)
        return {
            name: np.broadcast_to(column, stack).ravel().tolist()
            for name, column in columns.items()
        }

    def __repr__(self) -> str:
        """One game shows all its figures, and a stack their summary."""
        if not np.ndim(self.won):
            return super().__repr__()
        if not np.size(self.won):
            return "<Evaluation of 0 games>"
        lines = [f"<Evaluation: won {wins_in_words(self.win_rate)}"]
        means = [f"{name} {np.mean(getattr(self, name)):.2f}" for name in self._fields[1:]]
        if self.ending is not None and self.excess_risk is not None:
            endings = Counter(np.ravel(self.ending).tolist()).most_common()
            lines.append("ending: " + ", ".join(f"{name} {games:,}" for name, games in endings))
            means.append(f"excess_risk {np.mean(self.excess_risk):.3f}")
        lines.append("a game: " + ", ".join(means))
        return "\n ".join(lines) + ">"


class _Tally(NamedTuple):
    """An `Evaluation` in the making, with an entry for each game of a chunk."""

    won: Mask
    clicks: Indices
    forced: Indices
    needless: Indices
    blunders: Indices
    ending: NDArray[np.str_]
    excess_risk: Floats

    def add(self, games: Indices, scores: Scores) -> None:
        self.forced[games] += scores.kinds == "forced"
        self.needless[games] += scores.kinds == "needless"
        self.blunders[games] += scores.kinds == "blunder"
        self.excess_risk[games] += np.nan_to_num(scores.risks - scores.least_risks)
        self.ending[games] = scores.kinds  # a game is lost by the last click that had a risk


_TALLY_DTYPES = bool, np.int64, np.int64, np.int64, np.int64, KIND_DTYPE, float


def evaluate(
    policy: Policy,
    mines: ArrayLike,
    row: ArrayLike,
    col: ArrayLike,
    *,
    strict: bool = True,
    workers: int = 1,
) -> Evaluation:
    """Let a policy make every move, with no help, and say how and why it loses.

    Parameters
    ----------
    policy : callable
        ``(views, totals) -> (rows, cols)``. It gets a stack of the games that are still playing,
        and clicks a hidden cell in each. With `workers` it may be called from two threads.
    mines, row, col, workers
        As in `autoplay`. The first click is not judged.
    strict : bool
        If False, a policy's click off the board or on a revealed cell loses that game, as
        "invalid", and the other games go on.

    Returns
    -------
    Evaluation

    Raises
    ------
    ClickError
        For an invalid click, if `strict`.

    Examples
    --------
    >>> def leftmost(views, totals):
    ...     return 0, (views[:, 0] == ms.HIDDEN).argmax(axis=1)
    >>> ms.evaluate(leftmost, [[0, 0, 1, 0]], 0, 0)
    Evaluation(won=False, clicks=1, forced=0, needless=0, blunders=1, ending='blunder',
               excess_risk=1.0)
    """
    if not callable(policy):
        raise TypeError(f"policy must be a function, not {type(policy).__name__}")
    play = partial(_play, policy, strict=check_boolean(strict, "strict"))
    figures = play_chunks(play, _TALLY_DTYPES, mines, row, col, workers)
    *counts, ending, excess_risk = (figure if figure.ndim else figure.item() for figure in figures)
    return Evaluation(*counts, ending=ending, excess_risk=excess_risk)


def _play(policy: Policy, mines: Mask, rows: Indices, cols: Indices, *, strict: bool) -> _Tally:
    engine = Engine.of_mines(mines)
    referee = Referee(engine.visible, engine.mines)
    empty_figures: list[Array] = [np.zeros(len(mines), dtype) for dtype in _TALLY_DTYPES]
    tally = _Tally(*empty_figures)
    tally.ending[:] = "first"
    engine.show(np.arange(len(mines)), rows, cols)

    while len(games := engine.playing()):
        views = engine.visible[games]
        answer = policy(views.copy(), engine.mines[games])
        rows, cols, is_valid = check_answer(answer, views, "policy", strict=strict)
        tally.clicks[games] += 1
        tally.ending[games[~is_valid]] = "invalid"
        engine.lost[games[~is_valid]] = True

        games, rows, cols = games[is_valid], rows[is_valid], cols[is_valid]
        if len(games):
            tally.add(*referee.score(games, rows, cols))
            engine.show(games, rows, cols)

    tally.won[:] = engine.won()
    tally.ending[tally.won] = "won"
    return tally
