"""Bring what earlier releases stored up to date. Plain data comes in, and plain data goes out.

A pickle names each class by its module. So a module that a pickle may name, and that has since
gone, lives on in `RETIRED` as a stub, which loads nothing until a pickle asks.
"""

import sys
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import Any

import numpy as np

from . import operations
from .base.aliases import Cells
from .base.cells import CHARACTERS, FLAG, HIDDEN, KNOWN, MINE, cells_of, is_covered, square
from .steps import RevealSteps

RETIRED = {
    "boards.surveys": ["Survey"],
    "boards.win_rates": ["WinRate"],
    "display.looks": ["Look"],
    "display.panels": ["Panel"],
    "env.each": ["EachGame"],
    "env.settings": ["Settings"],
    "env.spares": ["Spares"],
    "env.task": ["Task"],
    "experiments.surveys": ["Survey"],
    "experiments.win_rates": ["WinRate"],
    "formats.positions": ["Position"],
    "formats.views": ["Position"],
    "games.engine": ["BatchEngine"],
    "games.minefield": ["Minefield"],
    "games.rules": ["Status"],
    "games.single": ["Game", "Move", "Tally"],
    "games.table": ["Table"],
    "levels": ["Level"],
    "solver.turns": ["Turn"],
    "stats": ["BoardStats"],
    "surveys": ["Survey"],
}


class _OldTuple(tuple[Any, ...]):
    """Stands in for a private named tuple."""

    def __new__(cls, *fields: object) -> "_OldTuple":
        return super().__new__(cls, fields)


class _OldObject:
    """Stands in for any other private class."""


class _OldPosition:
    """Its known mines were written as `MINE`."""

    def __new__(cls, view: Cells, total: int | None) -> Any:
        return _exported("Position")(np.where(view == MINE, np.int8(KNOWN), view), total)


_STAND_INS: dict[str, type] = {
    "Position": _OldPosition,
    **dict.fromkeys(["Look", "Move", "Panel", "Settings", "Tally"], _OldTuple),
    **dict.fromkeys(["BatchEngine", "EachGame", "Minefield", "Spares", "Table"], _OldObject),
    "Task": _OldObject,
}


def _exported(name: str) -> Any:
    return getattr(import_module(__package__), name)


def _successor(module: str, name: str) -> Any:
    if name not in RETIRED[module]:
        raise AttributeError(name)
    return _STAND_INS.get(name) or _exported(name)


def register_retired_modules() -> None:
    for module in RETIRED:
        stub = module_from_spec(ModuleSpec(f"{__package__}.{module}", loader=None))
        vars(stub)["__getattr__"] = partial(_successor, module)
        sys.modules[stub.__name__] = stub
    vars(operations)["RevealSteps"] = RevealSteps  # where the first pickles look for it


def saved_game(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """Version 1 kept the cells that a reveal changed, not its click; and had no `laid_by`."""
    if type(data.get("version")) is not int or data["version"] != 1:
        return data
    upgraded = {"laid_by": None, **data, "version": 2}
    if isinstance(data.get("moves"), list):
        upgraded["moves"] = [_saved_move(move) for move in data["moves"]]
    return upgraded


def _saved_move(move: object) -> object:
    if isinstance(move, dict) and list(move) == ["reveal"]:
        return {"changed": move["reveal"]}
    return move


def pickled_game(state: dict[str, Any]) -> dict[str, Any]:
    """The first pickles held a view inside a frame of one cell, and what would undo each move."""
    if "version" in state:
        return state
    level = state["_level"]
    field = state["_field"]  # None until the mines are laid
    safe_left, _, is_lost = state["_tally"]
    framed = state["_view"]
    view = framed.reshape(-1, level.cols + 2)[1:-1, 1:-1]
    is_mine = field.solution[1:-1, 1:-1] == MINE if field else False
    last_view = np.where(is_lost & is_mine & (view == HIDDEN), MINE, view)

    moves = _undo_moves(framed, state["_moves"], level.cols)  # which takes `view` to the start
    first_board = np.where(is_mine, MINE, np.where(is_covered(view), HIDDEN, view))
    unless_lost = "playing" if safe_left else "won"
    return {
        "version": 2,
        "level": list(level),
        "rule": state["_rule"],
        "rng": state["_rng"],
        "laid_by": None,
        "start": _rows_of_text(first_board) if field else None,
        "moves": moves,
        "view": _rows_of_text(last_view),
        "status": "lost" if is_lost else unless_lost,
    }


def _undo_moves(framed: Cells, old_moves: list[Any], cols: int) -> list[dict[str, list[int]]]:
    """Undo every move in the flat `framed` view, and return the moves as version 2 has them."""
    stride = cols + 2
    moves = []
    for cells, before, _ in reversed(old_moves):
        row, col = np.divmod(np.sort(cells, axis=None) - stride - 1, stride)
        action = "flag" if is_covered(framed[cells]).all() else "changed"
        moves.append({action: (row * cols + col).tolist()})
        framed[cells] = before
    return moves[::-1]


def _rows_of_text(cells: Cells) -> list[str]:
    return ["".join(row) for row in np.array(list(CHARACTERS))[cells - KNOWN]]


def pickled_batch(state: dict[str, Any]) -> dict[str, Any]:
    """Before version 2, the level and the rule were inside a private engine."""
    if "_version" in state:
        return state
    games, level, rule = _engine(state)
    return state | {"_version": 2, "_engine": games, "_level": level, "_rule": rule}


def _engine(state: dict[str, Any]) -> tuple[dict[str, Any], Any, str]:
    """Take the private engine out of `state`, and return its games, level and rule."""
    games = dict(vars(state.pop("_engine", None) or state.pop("_table")))
    return games, games.pop("level"), games.pop("rule")


def pickled_environment(state: dict[str, Any]) -> dict[str, Any]:
    """Before version 3 they held private classes. Version 1 paid nothing for cells cleared."""
    if "_version" in state:
        return state
    old = state.pop("_task")
    mode = state.pop("_render_mode", None) or state.pop("render_mode", None)
    # A task was (level, rule, rewards), and has gained the render mode.
    coming = state.get("_next") or (old.level, old.rule, old.rewards | {"cleared": 0.0})
    state |= {"_version": 3, "_next": (*coming, mode)}
    if "num_envs" not in state:  # a single environment
        return state | {"_task": (*state.pop("_settings", coming), mode)}
    cohorts = state.get("_cohorts", [(coming, np.ones(state["num_envs"], bool))])
    state["_cohorts"] = [((*task, mode), members) for task, members in cohorts]
    state["_engine"] = _engine(state)[0]
    state["_each"] = {  # a bare object marked the games on which an attribute was not set
        name: [... if type(value) is object else value for value in values]
        for name, values in getattr(state.get("_each"), "_own", {}).items()
    }
    return {"_time_limit": np.inf, "autoreset_mode": "NextStep"} | state


_MARK_BITS = (
    "number", "second", "shared", "safe", "mine", "was safe", "was mine", "if safe", "if mine",
    "wrong", "clicked", "better",
)  # fmt: skip


def pickled_picture(state: dict[str, Any]) -> dict[str, Any]:
    """Version 1 held private tuples, and each cell's marks as the bits of an integer."""
    if "version" in state:
        return state
    fields = "cells", "looks", "title", "highlight", "footnote", "marks", "scale"
    panels = [dict(zip(fields, panel, strict=False)) for panel in state["_panels"]]
    for panel in panels:
        if (bits := panel.pop("marks", None)) is not None:
            panel["marks"] = {
                name: np.argwhere(bits >> bit & 1).tolist() for bit, name in enumerate(_MARK_BITS)
            }
    return {"version": 2, "panels": panels, "caption": state["_caption"]}


def pickled_details(value: Any, state: dict[str, Any]) -> dict[str, Any]:
    """The details of a `Reason`, a `Hint` or a `Guess` were once private, and fewer."""
    state = {name.removeprefix("_"): detail for name, detail in state.items()}
    if (total := state.pop("total", None)) is not None:
        state["probabilities"] = _exported("mine_probabilities")(value.view, total)
    if state.get("probabilities") is not None and "wrong_flags" not in state:
        is_wrong = (value.view == FLAG) & (state["probabilities"] == 0)
        state["wrong_flags"] = tuple(cells_of(is_wrong))
    if state.get("chord") and "cells" not in state:
        hidden = cells_of(value.view == HIDDEN)
        state["cells"] = tuple(cell for cell in square(state["chord"]) if cell in hidden)
    if "if_safe" in state:  # a chain kept only all that followed from its supposition
        # Each link is its numbers, its safe cells and its mines.
        supposition = (), value.mines, value.safe
        followed = value.numbers, state.pop("if_safe"), state.pop("if_mines")
        contradiction = (), (), ()
        links = supposition, followed, contradiction
        state["links"] = tuple(type(value)(value.logic, *link) for link in links)
    return state
