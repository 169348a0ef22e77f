"""A game as plain data: how it began, and its moves. Replaying them is what checks it."""

from __future__ import annotations

import copy
import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import migrations
from ..base.aliases import Cell, Cells
from ..base.cells import CHARACTERS, KNOWN, MINE, translation
from ..base.inputs.options import check_boolean
from ..boards.generation import keeps_rule
from ..boards.levels import Level
from ..errors import FormatError, LimitError
from ..formats.text import to_text
from ..views import check_shown
from .basics import playable_level
from .dealing import Bookmark, Dealer

VERSION = 2
CHANGED = "changed"  # a reveal of version 1, which kept the cells that it changed and not its click
ONE_CELL = "reveal", "chord", "flag"
ACTIONS = *ONE_CELL, "reveal_cells", CHANGED
KEYS = "version", "level", "rule", "rng", "laid_by", "start", "moves", "view", "status"
OPTIONAL_KEYS = {"first_click", "keep_flags"}
GENERATORS = "PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"
_CELL_OF_CHARACTER = translation(
    {code: cell for cell, code in enumerate(CHARACTERS.encode(), KNOWN)}
)
_POSITIONS = {"pos": 624, "buffer_pos": 4}  # NumPy would read beyond its buffer past these


SavedMove: TypeAlias = tuple[str, list[int]]  # an action, and its cells as row * cols + col


class Move(NamedTuple):
    """A move as it was made, in `Game.history`.

    Attributes
    ----------
    action : {"reveal", "reveal_cells", "chord", "flag"}
        The name of the game's method.
    cells : tuple of (row, col)
        The cells that it was given.

    Examples
    --------
    >>> game = ms.Game("beginner")
    >>> game.flag(2, 3)
    >>> game.history
    (Move(action='flag', cells=((2, 3),)),)
    """

    action: str
    cells: tuple[Cell, ...]


class Record(NamedTuple):
    level: Level
    rule: Any
    keep_flags: bool
    dealer: Dealer | None
    """None if the mines were given."""
    start: Cells | None
    """The board before any move; None until its mines are laid."""
    moves: list[SavedMove]
    view: Cells
    status: str


def unsound(cause: str) -> FormatError:
    return FormatError(f"in the saved game, {cause}")


def to_move(action: str, cells: list[int], cols: int) -> Move:
    if action == CHANGED:  # clicking all of them comes to the same
        action = "reveal" if len(cells) == 1 else "reveal_cells"
    return Move(action, tuple(divmod(cell, cols) for cell in cells))


def to_data(record: Record) -> dict[str, Any]:
    """For a pickle, which can hold any generator as it is."""
    level, rule, keep_flags, dealer, start, moves, view, status = record
    data = {
        "version": VERSION,
        "level": list(level),
        "rule": rule,
        "rng": dealer.generator() if dealer else None,
        "laid_by": dealer.laid_by.open() if dealer and dealer.laid_by else None,
        "start": None if start is None else to_text(start).split(),
        "moves": [{action: cells} for action, cells in moves],
        "view": to_text(view).split(),
        "status": status,
    }
    if keep_flags:
        data["keep_flags"] = True
    if dealer and dealer.first_click:
        first = _first_click(record)
        if first is None or first[1] != dealer.first_click:  # the moves do not tell it
            data["first_click"] = list(dealer.first_click)
    return data


def to_json(record: Record) -> dict[str, Any]:
    data = to_data(record)
    for key in "rng", "laid_by":
        if data[key] is None:
            continue
        state = data[key].bit_generator.state
        name = state["bit_generator"]
        if name not in GENERATORS:
            raise FormatError(f"the game's generator is a {name}, not NumPy's own")
        data[key] = _spelled(state)
    return data


def from_data(data: object) -> Record:
    if not isinstance(data, Mapping):
        raise unsound(f"expected a dict, not {type(data).__name__}")
    data = migrations.saved_game(data)
    _check_keys(data)
    try:
        level = playable_level(data["level"], data["rule"])
        keep_flags = check_boolean(data.get("keep_flags", False), '"keep_flags"')
        start = None if data["start"] is None else _cells(data["start"], level, "start")
        if start is not None:
            check_shown(start, '"start"')
    except (TypeError, ValueError) as error:
        raise unsound(str(error)) from None
    dealer = _dealer(data, level)
    _check_start(start, level, is_given=dealer is None)
    moves = [_move(move, level, index) for index, move in enumerate(data["moves"])]
    view = _cells(data["view"], level, "view")
    return Record(level, data["rule"], keep_flags, dealer, start, moves, view, data["status"])


def _check_keys(data: Mapping[str, Any]) -> None:
    version = data.get("version")
    if type(version) is not int or version != VERSION:
        raise unsound(f"the version is {reprlib.repr(version)}; this release reads 1 to {VERSION}")
    if misfits := (set(data) - OPTIONAL_KEYS).symmetric_difference(KEYS):
        key = min(misfits, key=str)
        raise unsound(f"{reprlib.repr(key)} is {'unknown' if key in data else 'missing'}")
    if not isinstance(data["level"], list) or len(data["level"]) != len(Level._fields):
        raise unsound('"level" must be [rows, cols, mines]')
    if not isinstance(data["moves"], list):
        raise unsound('"moves" must be a list')


def _first_click(record: Record) -> tuple[int, Cell] | None:
    """The index of the first move that clicks, and the first cell that it clicks."""
    flagged: set[int] = set()
    for index, (action, cells) in enumerate(record.moves):
        if action == "flag":
            flagged ^= {*cells}
        elif free := [cell for cell in cells if cell not in flagged]:
            return index, divmod(free[0], record.level.cols)
    return None


def dealer_of_start(record: Record) -> Dealer | None:
    """The record's dealer, if it lays the record's mines. With another NumPy it may not."""
    assert record.dealer
    assert record.start is not None
    first = _first_click(record)
    if first is None:
        raise unsound('there is a "laid_by", but no move that lays the mines')
    index, click = first
    saved_mines = record.start == MINE
    if not keeps_rule(saved_mines, click, record.rule):
        raise unsound(f"move {index} is a first click that breaks the rule")
    try:
        mines, dealer = record.dealer.lay_again(record.level, record.rule, click)
    except LimitError:
        return None
    return dealer if np.array_equal(mines, saved_mines) else None


def _dealer(data: Mapping[str, Any], level: Level) -> Dealer | None:
    stream = _generator(data["rng"], "rng")
    laid_by = _generator(data["laid_by"], "laid_by")
    if laid_by is None:
        if "first_click" in data:
            raise unsound('there is a "first_click", but no "laid_by"')
        return None if stream is None else Dealer(stream)
    if stream is None:
        raise unsound('there is a "laid_by", but no "rng"')
    return Dealer(stream, Bookmark.of(laid_by), _saved_click(data.get("first_click"), level))


def _saved_click(click: object, level: Level) -> Cell | None:
    match click:
        case None:
            return None
        case [int(row), int(col)] if 0 <= row < level.rows and 0 <= col < level.cols:
            return int(row), int(col)
    raise unsound(f'"first_click" is {reprlib.repr(click)}; expected [row, col] on the board')


def _check_start(start: Cells | None, level: Level, *, is_given: bool) -> None:
    if start is None:
        if is_given:
            raise unsound('there is neither a "start" nor an "rng" to lay one')
        return
    mines, shown = np.count_nonzero(start == MINE), np.count_nonzero(start)
    if mines != level.mines or (shown > mines and not is_given):
        raise unsound('"start" is not a start for this level')


def _cells(rows: object, level: Level, key: str) -> Cells:
    def is_row(row: object) -> bool:
        return isinstance(row, str) and len(row) == level.cols and not row.strip(CHARACTERS)

    if not isinstance(rows, list) or len(rows) != level.rows or not all(map(is_row, rows)):
        raise unsound(f'"{key}" must be {level.rows} strings of {level.cols} of {CHARACTERS}')
    cells = bytearray("".join(rows), "ascii").translate(_CELL_OF_CHARACTER)
    return np.frombuffer(cells, np.int8).reshape(level[:2])


def _move(move: object, level: Level, index: int) -> SavedMove:
    match list(move.items()) if isinstance(move, dict) else None:
        case [(key, list(cells))] if key in ACTIONS and set(map(type, cells)) == {int}:
            is_on_board = min(cells) >= 0 and max(cells) < level.rows * level.cols
            if is_on_board and (len(cells) == 1 or key not in ONE_CELL):
                return key, sorted(set(cells))
    expected = f"expected one of {', '.join(ACTIONS)}, with its cells on the board"
    raise unsound(f"move {index} is {reprlib.repr(move)}; {expected}")


def _spelled(state: Any) -> Any:
    """With its integers as strings, since many JSON readers round those past 2**53."""
    if isinstance(state, dict):
        return {key: _spelled(value) for key, value in state.items()}
    if isinstance(state, np.ndarray):
        return list(map(str, state.tolist()))
    return None if state is None else str(state)


def _unspelled(state: Any, key: str = "") -> Any:
    if isinstance(state, dict):
        return {key: _unspelled(value, key) for key, value in state.items()}
    if isinstance(state, list):
        return np.array(list(map(int, state)), np.uint64)
    if key in _POSITIONS and not 0 <= int(state) <= _POSITIONS[key]:
        raise ValueError(key)
    return state if key == "bit_generator" else int(state)


def _generator(state: Any, key: str) -> np.random.Generator | None:
    if state is None or isinstance(state, np.random.Generator):
        return state
    try:
        return np.random.Generator(_bit_generator(state))
    except (TypeError, ValueError, LookupError, OverflowError, RecursionError):
        raise unsound(f'"{key}" is not the state of one of NumPy\'s generators') from None


def _bit_generator(state: Any) -> np.random.BitGenerator:
    if state["bit_generator"] not in GENERATORS:
        raise ValueError("it has another name")
    bits: np.random.BitGenerator = getattr(np.random, state["bit_generator"])()
    bits.state = _unspelled(state)
    if len(set(copy.deepcopy(bits).random_raw(2000)[-8:])) == 1:
        raise ValueError("it is stuck on one number, and would never finish laying mines")
    return bits
