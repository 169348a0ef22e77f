"""What to tell a player who asks for help. Flags are never trusted, only proved."""

from typing import NamedTuple

import numpy as np

from ..base.cells import FLAG, Cells
from ..display.looks import ODDS_LOOKS, odds_index
from ..games.basics import is_covered
from ..games.game import Game
from ..solver.questions import best_click, mine_probabilities
from ..solver.reasons.explaining import explain, needed_by_last
from ..solver.reasons.logic import Cell, Reason

TRIED_STEPS = 20  # the first that free a cell, among which the easiest is sought


class Hint(NamedTuple):
    click: Cell
    text: str
    numbers: tuple[Cell, ...] = ()
    settled: tuple[Cell, ...] = ()


def hints(game: Game) -> list[Hint]:
    """The steps to one click, in a game whose mines are laid."""
    view = game.view
    if steps := _easiest_proof(view, game.level.mines):
        return _lessons(view, steps)
    return [_guess(view, game.level.mines)]


def _easiest_proof(view: Cells, total: int) -> list[Reason]:
    """The steps to a safe cell, less those whose mines the player has flagged already."""
    steps = explain(view, total)
    ends = [index + 1 for index, step in enumerate(steps) if step.safe][:TRIED_STEPS]
    proofs = [
        [s for s in needed_by_last(steps[:end]) if s.safe or any(view[c] != FLAG for c in s.mines)]
        for end in ends
    ]
    return min(proofs, key=lambda proof: (max(s.logic for s in proof), len(proof)), default=[])


def _lessons(view: Cells, steps: list[Reason]) -> list[Hint]:
    click = min(steps[-1].safe, key=lambda cell: bool(view[cell] == FLAG))
    lessons = []
    for number, step in enumerate(steps, 1):
        place = f" Step {number} of {len(steps)}:" if len(steps) > 1 else ""
        wrong = _wrong(view, [*step.safe, click])
        more = " Hint again for the next." if number < len(steps) else ""
        text = f"{_try(click)}{place} {step}{wrong}{more}"
        lessons.append(Hint(click, text, step.numbers, step.safe + step.mines))
    return lessons


def _guess(view: Cells, total: int) -> Hint:
    row, col = map(int, best_click(view, total))
    chances = np.where(is_covered(view), mine_probabilities(view, total), 1)
    safest = divmod(int(chances.argmin()), view.shape[1])
    risk, least = (ODDS_LOOKS[odds_index(chances)[cell]].mark for cell in ((row, col), safest))
    text = (
        f"No cell is safe, so this is a guess. {_try((row, col))} Its chance of a mine is {risk}."
    )
    if chances[safest] < chances[row, col] - 1e-9:
        safer = "a little safer" if least == risk else f"safer, at {least}"
        text += (
            f" {safest} is {safer}, but this cell's number is likelier to make the next click safe."
        )
    if view[row, col] == FLAG:
        text += " Take your flag off it first."
    return Hint((row, col), text)


def _try(cell: Cell) -> str:
    return "Try row {}, column {}.".format(*cell)


def _wrong(view: Cells, safe: list[Cell]) -> str:
    flagged = [cell for cell in dict.fromkeys(safe) if view[cell] == FLAG]
    return "".join(f" Your flag at {cell} is wrong." for cell in flagged[-3:])
