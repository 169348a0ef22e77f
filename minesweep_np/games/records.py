"""A game as plain data: how it began, and its moves. Replaying them is what checks it."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..base.cells import CHARACTERS, KNOWN, MINE, Cell, Cells, Indices
from ..boards.levels import Level
from ..formats.faults import Fault
from ..formats.text import to_text
from ..solutions import check_shown
from .basics import playable_level

VERSION = 2
CHANGED = "changed"  # a reveal of version 1, which kept the cells that it changed and not its click
# For each version, what its moves' keys mean; and those moves that have one cell.
ACTIONS = {
    1: {"flag": "flag", "reveal": CHANGED},
    2: {action: action for action in ("reveal", "chord", "flag", "reveal_cells", CHANGED)},
}
ONE_CELL = "reveal", "chord", "flag"
GENERATORS = "PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"
_POSITIONS = {"pos": 624, "buffer_pos": 4}  # NumPy would read beyond its buffer past these


class Move(NamedTuple):
    """A move as it was made: the name of a `Game`'s method, and the cells that it was given."""

    action: str
    cells: tuple[Cell, ...]


class Record(NamedTuple):
    level: Level
    rule: Any
    rng: np.random.Generator | None
    """What lays the next mines; None if they were given."""
    laid_by: np.random.Generator | None
    """That generator before it laid these; None if no undo takes them back."""
    start: Cells | None
    """The board before any move; None until its mines are laid."""
    moves: list[tuple[str, Indices]]
    """Each action, and its cells as row * cols + col."""
    view: Cells
    status: str


def to_move(action: str, cells: Indices, cols: int) -> Move:
    if action == CHANGED:  # clicking all of them comes to the same
        action = "reveal" if len(cells) == 1 else "reveal_cells"
    return Move(action, tuple(divmod(cell, cols) for cell in cells.tolist()))


def to_data(record: Record) -> dict[str, Any]:
    """For a pickle, which can hold any generator as it is."""
    return (
        {"version": VERSION}
        | record._asdict()
        | {
            "level": list(record.level),
            "start": None if record.start is None else to_text(record.start).split(),
            "moves": [{action: cells.tolist()} for action, cells in record.moves],
            "view": to_text(record.view).split(),
        }
    )


def to_json(record: Record) -> dict[str, Any]:
    data = to_data(record)
    for key in "rng", "laid_by":
        state = data[key] and data[key].bit_generator.state
        if state and state["bit_generator"] not in GENERATORS:
            raise Fault(f"its generator is a {state['bit_generator']}; expected one of NumPy's own")
        data[key] = _spelled(state)
    return data


def from_data(data: object) -> Record:
    if not isinstance(data, Mapping):
        raise Fault(f"expected a dict, not {type(data).__name__}")
    if type(version := data.get("version")) is not int or version not in ACTIONS:
        raise Fault(f"its version is {reprlib.repr(version)}; this release reads 1 to {VERSION}")
    if odd := set(data) ^ {"version", *Record._fields} - ({"laid_by"} if version == 1 else set()):
        key = min(odd, key=str)
        raise Fault(f"{reprlib.repr(key)} is {'unknown' if key in data else 'missing'}")
    if not isinstance(data["level"], list) or len(data["level"]) != len(Level._fields):
        raise Fault('"level" must be [rows, cols, mines]')
    if not isinstance(data["moves"], list):
        raise Fault('"moves" must be a list')
    try:
        level = playable_level(data["level"], data["rule"])
        start = None if data["start"] is None else _cells(data["start"], level, "start")
        if start is not None:
            check_shown(start, '"start"')
    except (TypeError, ValueError) as error:
        raise Fault(str(error)) from None
    rng, laid_by = (_generator(data.get(key), key) for key in ("rng", "laid_by"))
    _check_start(start, level, is_given=not rng, is_undone=bool(laid_by))
    moves = [_move(move, ACTIONS[version], level, at) for at, move in enumerate(data["moves"])]
    view = _cells(data["view"], level, "view")
    return Record(level, data["rule"], rng, laid_by, start, moves, view, data["status"])


def _check_start(start: Cells | None, level: Level, *, is_given: bool, is_undone: bool) -> None:
    if is_undone and (is_given or start is None):
        raise Fault('there is a "laid_by", but no mines that it laid')
    if start is None:
        if is_given:
            raise Fault('there is neither a "start" nor an "rng" to lay one')
        return
    mines, shown = np.count_nonzero(start == MINE), np.count_nonzero(start)
    if mines != level.mines or (shown > mines and not is_given):
        raise Fault('"start" is not a start for this level')


def _cells(rows: object, level: Level, key: str) -> Cells:
    def is_row(row: object) -> bool:
        return isinstance(row, str) and len(row) == level.cols and not row.strip(CHARACTERS)

    if not isinstance(rows, list) or len(rows) != level.rows or not all(map(is_row, rows)):
        raise Fault(f'"{key}" must be {level.rows} strings of {level.cols} of {CHARACTERS}')
    indices = (
        "".join(rows)
        .encode()
        .translate(bytes.maketrans(CHARACTERS.encode(), bytes(range(len(CHARACTERS)))))
    )
    return np.frombuffer(indices, np.int8).reshape(level[:2]) + np.int8(KNOWN)


def _move(move: object, actions: dict[str, str], level: Level, index: int) -> tuple[str, Indices]:
    match list(move.items()) if isinstance(move, dict) else None:
        case [(key, list(cells))] if key in actions and set(map(type, cells)) == {int}:
            is_on_board = min(cells) >= 0 and max(cells) < level.rows * level.cols
            if is_on_board and (len(cells) == 1 or actions[key] not in ONE_CELL):
                return actions[key], np.unique(cells)
    expected = f"expected one of {', '.join(actions)}, with its cells on the board"
    raise Fault(f"move {index} is {reprlib.repr(move)}; {expected}")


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
        bits = getattr(np.random, GENERATORS[GENERATORS.index(state["bit_generator"])])()
        bits.state = restored = _unspelled(state)
        is_stuck = len(set(bits.random_raw(2000)[-8:])) == 1  # it would never finish laying mines
        bits.state = restored
    except (TypeError, ValueError, LookupError, OverflowError, RecursionError):
        is_stuck = True
    if is_stuck:
        raise Fault(f'"{key}" is not the state of one of NumPy\'s generators')
    return np.random.Generator(bits)
