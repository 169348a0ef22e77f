"""What the widget shows: the game, and the pages of a hint's proof or of a review.

Until the game is over, none of it depends on the hidden mines.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..base.aliases import Array, Cell, Cells, Floats
from ..base.cells import CHARACTERS, FLAG, HIDDEN, KNOWN, MINE, cells_of, square
from ..display.overlays import of_guess, of_proof
from ..display.styles import ODDS_LOOKS, WRONG_FLAG, Marked, filled_cells, odds_index
from ..errors import LimitError
from ..games.advice import hint, protected_clicks
from ..games.basics import Status
from ..games.game import Game, snapshot_of
from ..games.records import Move
from ..games.review import review
from ..solver.questions import mine_probabilities
from ..solver.reasons.guesses import NO_GUESSES, Guess, in_words
from ..solver.reasons.hints import on_unproved_flags, on_wrong_flags
from ..solver.reasons.logic import Logic, Reason
from ..solver.reasons.sentences import listed, plural

MOST_PLAIN_STEPS = 3  # more steps that only mark one number's mines are shown as one
FIRST_CLICK = "The first click is safe: the mines are laid after it."
PAST_THE_LIMIT = "This position is too tangled for the solver, so there are no odds and no hint."
ODDS_NOTE = "Each percentage is the chance that the cell is a mine."
MOVE_NAMES = {"reveal": "click", "reveal_cells": "click", "chord": "chord", "flag": "right click"}
_FACES = np.array([*CHARACTERS], "U4")
_PERCENTAGES = np.array([look.mark for look in ODDS_LOOKS])


class Page(NamedTuple):
    text: str = ""
    cell: Cell | None = None
    """Where the cursor goes."""
    marks: Marked | None = None
    view: Cells | None = None
    """An earlier one, to show in the place of the game's."""
    has_odds: bool = False
    move: int | None = None
    """How many moves had been made at that earlier view."""


def pages_of(game: Game) -> tuple[list[Page], int]:
    """A hint's pages or a review's, and the one to open on."""
    if game.status is not Status.PLAYING:
        return _review_pages(game)
    try:
        return _hint_pages(game), 0
    except LimitError:
        return [Page(PAST_THE_LIMIT)], 0


def step_page(move: Move | None, *, is_undone: bool) -> Page:
    """What Undo or Redo has just done."""
    if move is None:
        return Page()
    words = f"The {MOVE_NAMES[move.action]} on {listed(move.cells, 'other cells')}"
    if is_undone:
        return Page(f"{words} is taken back.", marks={"undone": move.cells})
    return Page(f"{words} is made again.", marks={"redone": move.cells})


def _hint_pages(game: Game) -> list[Page]:
    """Its advice heads every page, and its words on wrong flags close the last."""
    advice = hint(game)
    if not advice.reasons:
        return [Page(str(advice), advice.cell)]
    risks = mine_probabilities(game.view, game.level.mines)
    *pages, last = _proof_pages(advice.advice, advice.reasons, advice.cell, game.view, risks)
    return [*pages, last._replace(text=f"{last.text} {on_wrong_flags(advice.wrong_flags)}".strip())]


def _proof_pages(
    heading: str, proof: Sequence[Reason], cell: Cell | None, view: Cells, risks: Floats
) -> list[Page]:
    """One for each step, or for each link of its chain."""
    wrong_flags = cells_of((view == FLAG) & (risks == 0))
    steps = _condensed(proof)
    parts = [
        (part, of_proof(steps[:count], wrong_flags, link))
        for count, step in enumerate(steps, 1)
        for link, part in enumerate(step.links or [step])
    ]
    unmentioned = set(cells_of((view == FLAG) & (risks > 0) & (risks < 1)))
    pages = []
    for count, (part, marks) in enumerate(parts, 1):
        place = f"Step {count} of {len(parts)}:" if len(parts) > 1 else ""
        # An unproved flag is mentioned at the first step that takes it as hidden.
        flags = unmentioned & _cells_used_by(part)
        unmentioned -= flags
        words = heading, place, str(part), on_unproved_flags(sorted(flags), risks)
        pages.append(Page(" ".join(filter(None, words)), cell, marks))
    return pages


def _cells_used_by(step: Reason) -> set[Cell]:
    beside = {near for number in step.numbers for near in square(number)}
    return beside.union(step.safe, step.mines)


def _condensed(steps: Sequence[Reason]) -> Sequence[Reason]:
    """Many plain steps at the start of a proof, as one."""
    *earlier, last = steps
    if any(step.safe for step in earlier):  # then a plain step may rest on a cell that was freed
        return steps
    plain = [step for step in earlier if _is_plain(step)]
    if len(plain) <= MOST_PLAIN_STEPS:
        return steps
    mines = tuple(cell for step in plain for cell in step.mines)
    sentence = (
        "Each ringed number has only as many hidden cells beside it as it needs, "
        f"so these {len(mines)} cells are mines."
    )
    numbers = tuple(step.numbers[0] for step in plain)
    first = Reason(Logic.ONE, numbers, (), mines, sentence=sentence)
    return [first, *(step for step in earlier if not _is_plain(step)), last]


def _is_plain(step: Reason) -> bool:
    return step.logic == Logic.ONE and bool(step.mines)


def _review_pages(game: Game) -> tuple[list[Page], int]:
    """Each guess, followed by its proofs. A lost game opens on the guess that lost it."""
    guesses = review(game)
    pages: list[Page] = []
    opening = 0
    for count, guess in enumerate(guesses, 1):
        if guess.hit:
            opening = len(pages)
        text = f"Guess {count} of {len(guesses)}: {in_words(guess, with_proofs=False)}"
        has_odds = guess.kind != "unknown"
        cursor = guess.chord or guess.cell
        pages.append(Page(text, cursor, of_guess(guess), guess.view, has_odds, guess.move))
        pages += _why(guess, f"{guess.cell} was a mine", guess.cell, guess.mine_reasons)
        if flags := guess.wrong_flags:
            claim = f"{listed(flags)} had no {plural('mine', len(flags))}"
            pages += _why(guess, claim, flags[0], guess.flag_reasons)
        pages += _why(guess, f"{guess.better} was safe", guess.better, guess.reasons)
    return pages or [Page(NO_GUESSES)], opening


def _why(guess: Guess, claim: str, cell: Cell | None, proof: Sequence[Reason]) -> list[Page]:
    if not proof or guess.probabilities is None:
        return []
    pages = _proof_pages(f"Why {claim}.", proof, cell, guess.view, guess.probabilities)
    return [page._replace(view=guess.view, move=guess.move) for page in pages]


def describe(game: Game, page: Page, *, odds: bool) -> dict[str, Any]:
    """The position, for the browser. `rows` has the name of each cell's face."""
    view = game.view if page.view is None else page.view
    faces = _FACES[view - KNOWN]
    note, risks = page.text, None
    if page.has_odds or (odds and game.status is Status.PLAYING):
        risks, odds_note = _odds(game, view)
        note = note or odds_note
    elif page.view is None:
        _show_the_ending(game, faces)

    # A flag moves to a corner to make room for a mark, or for its odds. A wrong one is crossed out.
    marks = dict(page.marks or {})
    is_moved = np.zeros(view.shape, bool) if risks is None else risks < 1
    for cell in filled_cells(marks):
        is_moved[cell] = True
    for cell in marks.get("wrong", ()):
        is_moved[cell] = False
    is_moved &= view == FLAG
    marks["flag"] = cells_of(is_moved)
    faces[is_moved] = _FACES[HIDDEN - KNOWN]
    if risks is not None:
        faces = np.where((view == HIDDEN) | is_moved, _PERCENTAGES[odds_index(risks)], faces)
    return {
        "rows": faces.tolist(),
        "status": game.status.name.lower(),
        "minesLeft": game.level.mines - int(np.count_nonzero(view == FLAG)),
        "odds": odds and game.status is Status.PLAYING,
        "isShaded": risks is not None,
        "hint": page.cell,
        "marks": marks,
        "note": note,
    }


def _odds(game: Game, view: Cells) -> tuple[Floats | None, str]:
    """Each cell's chance of a mine, if that can be given; and what to say of it."""
    if protected_clicks(snapshot_of(game)).any():
        return None, FIRST_CLICK
    try:
        return mine_probabilities(view, game.level.mines), ODDS_NOTE
    except LimitError:
        return None, PAST_THE_LIMIT


def _show_the_ending(game: Game, faces: Array) -> None:
    if game.status is Status.WON:
        faces[game.view == HIDDEN] = "*"  # not flags, which the counter would have to count
    elif game.status is Status.LOST:
        faces[(game.view == FLAG) & (game.board != MINE)] = WRONG_FLAG.symbol
