"""What the widget shows: the game, and the pages of a hint's proof or of a review.

Until the game is over, none of it depends on the hidden mines.
"""

from typing import Any, NamedTuple

import numpy as np

from ..base.aliases import Array, Cell, Cells
from ..base.cells import CHARACTERS, FLAG, HIDDEN, KNOWN, MINE
from ..display.overlays import of_guess, of_hint
from ..display.styles import ODDS_LOOKS, WRONG_FLAG, Marked, odds_index
from ..errors import LimitError
from ..games.advice import hint, protected_clicks
from ..games.basics import Status
from ..games.game import Game
from ..games.review import review
from ..solver.questions import mine_probabilities
from ..solver.reasons.guesses import NO_GUESSES
from ..solver.reasons.hints import Hint, on_wrong_flags
from ..solver.reasons.logic import Logic, Reason
from ..solver.reasons.prover import cells_of

MOST_PLAIN_STEPS = 3  # more steps that only mark one number's mines are shown as one
FIRST_CLICK = "The first click is safe: the mines are laid after it."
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


def pages_of(game: Game) -> tuple[list[Page], int]:
    """A hint's pages or a review's, and the one to open on."""
    if game.status is not Status.PLAYING:
        return _review_pages(game)
    try:
        return _hint_pages(hint(game)), 0
    except LimitError:
        return [Page(PAST_THE_LIMIT)], 0


def _hint_pages(found: Hint) -> list[Page]:
    """Its advice heads every page, and its words on flags close the last."""
    if not found.reasons:
        return [Page(str(found), found.cell)]
    *pages, last = _proof_pages(found, found.advice)
    words = last.text, found.aside, on_wrong_flags(found.wrong_flags)
    return [*pages, last._replace(text=" ".join(filter(None, words)))]


def _proof_pages(found: Hint, heading: str) -> list[Page]:
    """One for each step, or for each link of its chain."""
    steps, parts = _condensed(found.reasons), []
    for count, step in enumerate(steps, 1):
        so_far = found._replace(reasons=steps[:count])
        parts += [(part, of_hint(so_far, link)) for link, part in enumerate(step.links or [step])]
    pages = []
    for count, (part, marks) in enumerate(parts, 1):
        place = f" Step {count} of {len(parts)}:" if len(parts) > 1 else ""
        pages.append(Page(f"{heading}{place} {part}", found.cell, marks))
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
    numbers = tuple(step.numbers[0] for step in plain)
    first = Reason(Logic.ONE, numbers, (), mines, sentence=sentence)
    return [first, *(step for step in steps if not _is_plain(step))]


def _is_plain(step: Reason) -> bool:
    return step.logic == Logic.ONE and bool(step.mines)


def _review_pages(game: Game) -> tuple[list[Page], int]:
    """Each guess, and then why its better cell was safe. A lost game opens on its last."""
    guesses, pages, opening = review(game), list[Page](), 0
    for count, guess in enumerate(guesses, 1):
        opening = len(pages) if guess.hit else 0
        text, has_odds = f"Guess {count} of {len(guesses)}: {guess}", guess.kind != "unknown"
        pages.append(Page(text, guess.chord or guess.cell, of_guess(guess), guess.view, has_odds))
        if guess.reasons:
            proof = Hint(guess.better, 0, [*guess.reasons], ())
            why = _proof_pages(proof, f"Why {guess.better} was safe.")
            pages += [page._replace(view=guess.view) for page in why]
    return pages or [Page(NO_GUESSES)], opening


def describe(game: Game, page: Page | None, *, odds: bool) -> dict[str, Any]:
    """`rows` has the name of each cell's face."""
    page = page or Page("")
    view, note = game.view if page.view is None else page.view, page.text
    faces, marks, is_shaded = _FACES[view - KNOWN], dict(page.marks or {}), False
    if page.has_odds or (odds and game.status is Status.PLAYING):
        if page.view is None and protected_clicks(game).any():
            note = note or FIRST_CLICK
        elif (risks := _risks(view, game.level.mines)) is None:
            note = PAST_THE_LIMIT
        else:
            is_unproved = (view == FLAG) & (risks != _RISKS[-1])
            faces = np.where((view == HIDDEN) | is_unproved, risks, faces)
            marks["flag"], is_shaded, note = cells_of(is_unproved), True, note or ODDS_NOTE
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
        "marks": marks,
        "note": note,
    }


def _risks(view: Cells, total: int) -> Array | None:
    try:
        risks: Array = _RISKS[odds_index(mine_probabilities(view, total))]
    except LimitError:
        return None
    return risks
