"""What a player steps through: a hint's proof while the game goes on, and afterwards its review."""

from typing import NamedTuple

from ..base.cells import Cell, Cells
from ..display import marks
from ..errors import LimitError
from ..games.basics import Status
from ..games.game import Game
from ..games.review import review
from ..solver.reasons.guesses import NO_GUESSES
from ..solver.reasons.hints import hint
from ..solver.reasons.logic import Logic, Reason

MOST_PLAIN_STEPS = 3  # more steps that only mark one number's mines are shown as one
FIRST_CLICK = "The first click is safe anywhere."
PAST_THE_LIMIT = "This position is too tangled for the solver, so there are no odds and no hint."


class Page(NamedTuple):
    text: str
    cell: Cell | None = None
    """Where the cursor goes."""
    marks: dict[str, list[Cell]] | None = None
    view: Cells | None = None
    """An earlier one, to show in the place of the game's."""
    has_odds: bool = False


def pages_of(game: Game) -> list[Page]:
    if game.status is not Status.PLAYING:
        return _review_pages(game)
    try:
        return [Page(FIRST_CLICK)] if is_protected(game) else _hint_pages(game)
    except LimitError:
        return [Page(PAST_THE_LIMIT)]


def is_protected(game: Game) -> bool:
    return game.rule != "none" and not game.board.any()


def _hint_pages(game: Game) -> list[Page]:
    found = hint(game.view, game.level.mines)
    if not found.reasons:
        return [Page(str(found), found.cell)]
    steps, pages = _condensed(found.reasons), []
    for count, step in enumerate(steps, 1):
        place = f" Step {count} of {len(steps)}:" * (len(steps) > 1)
        text = f"{found._replace(reasons=[])}{place} {step}"
        pages.append(Page(text, found.cell, marks.of_hint(found._replace(reasons=steps[:count]))))
    return pages


def _condensed(steps: list[Reason]) -> list[Reason]:
    """No cell is freed before the last step, so those plain steps all hold from the start."""
    plain = [step for step in steps if _is_plain(step)]
    if len(plain) <= MOST_PLAIN_STEPS:
        return steps
    mines = tuple(cell for step in plain for cell in step.mines)
    first = Reason(Logic.ONE, tuple(step.numbers[0] for step in plain), (), mines)
    first._sentence = (
        "Each ringed number has only as many hidden cells beside it as it needs, "
        f"so these {len(mines)} cells are mines."
    )
    return [first, *(step for step in steps if not _is_plain(step))]


def _is_plain(step: Reason) -> bool:
    return step.logic == Logic.ONE and bool(step.mines)


def _review_pages(game: Game) -> list[Page]:
    guesses = review(game)
    return [
        Page(
            f"Guess {count} of {len(guesses)}: {guess}",
            guess.cell,
            marks.of_guess(guess),
            guess.view,
            has_odds=guess.kind != "unknown",
        )
        for count, guess in enumerate(guesses, 1)
    ] or [Page(NO_GUESSES)]
