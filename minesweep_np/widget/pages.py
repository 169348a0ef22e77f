"""What the widget shows: the game, and the pages of a hint's proof or of a review.

Until the game is over, none of it depends on the hidden mines.
"""

from typing import Any, NamedTuple

import numpy as np

from ..base.cells import CHARACTERS, FLAG, HIDDEN, KNOWN, MINE, Array, Cell, Cells
from ..display.overlays import of_guess, of_hint
from ..display.styles import ODDS_LOOKS, WRONG_FLAG, Marked, odds_index
from ..errors import LimitError
from ..games.basics import Status
from ..games.game import Game
from ..games.review import review
from ..solver.questions import mine_probabilities
from ..solver.reasons.guesses import NO_GUESSES
from ..solver.reasons.hints import hint
from ..solver.reasons.logic import Logic, Reason

MOST_PLAIN_STEPS = 3  # more steps that only mark one number's mines are shown as one
FIRST_CLICK = "The first click is safe anywhere."
PAST_THE_LIMIT = "This position is too tangled for the solver, so there are no odds and no hint."
ODDS_NOTE = "Each percentage is the chance that the cell is a mine."
_FACES = np.array([*CHARACTERS], "U4")
_RISKS = np.array([look.mark for look in ODDS_LOOKS])


class Page(NamedTuple):
    text: str
    cell: Cell | None = None
    """Where the cursor goes."""
    marks: Marked | None = None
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
        pages.append(Page(text, found.cell, of_hint(found._replace(reasons=steps[:count]))))
    return pages


def _condensed(steps: list[Reason]) -> list[Reason]:
    """No cell is freed before the last step, so those plain steps all hold from the start."""
    plain = [step for step in steps if _is_plain(step)]
    if len(plain) <= MOST_PLAIN_STEPS:
        return steps
    mines = tuple(cell for step in plain for cell in step.mines)
    sentence = (
        "Each ringed number has only as many hidden cells beside it as it needs, "
        f"so these {len(mines)} cells are mines."
    )
    first = Reason(
        Logic.ONE, tuple(step.numbers[0] for step in plain), (), mines, sentence=sentence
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
            of_guess(guess),
            guess.view,
            has_odds=guess.kind != "unknown",
        )
        for count, guess in enumerate(guesses, 1)
    ] or [Page(NO_GUESSES)]


def describe(game: Game, page: Page | None, *, odds: bool) -> dict[str, Any]:
    """`rows` has the name of each cell's face."""
    page = page or Page("")
    view, note = game.view if page.view is None else page.view, page.text
    faces, is_shaded = _FACES[view - KNOWN], False
    if page.has_odds or (odds and game.status is Status.PLAYING):
        if is_protected(game):
            note = FIRST_CLICK
        elif (risks := _risks(view, game.level.mines)) is None:
            note = PAST_THE_LIMIT
        else:
            faces, is_shaded, note = np.where(view == HIDDEN, risks, faces), True, note or ODDS_NOTE
    elif page.view is None and game.status is Status.WON:
        faces[view == HIDDEN] = "*"  # not flags, which the counter would have to count
    elif page.view is None and game.status is Status.LOST:
        faces[(view == FLAG) & (game.board != MINE)] = WRONG_FLAG.symbol
    return {
        "rows": faces.tolist(),
        "status": game.status.name.lower(),
        "minesLeft": game.mines_left,
        "canUndo": game.can_undo,
        "odds": odds,
        "isShaded": is_shaded,
        "hint": page.cell,
        "marks": page.marks or {},
        "note": note,
    }


def _risks(view: Cells, total: int) -> Array | None:
    try:
        risks: Array = _RISKS[odds_index(mine_probabilities(view, total))]
    except LimitError:
        return None
    return risks
