"""A game as plain JSON data: how it began, and its moves. Replaying them is what checks it."""

import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..base.cells import EXPLODED, Cells
from ..boards.levels import Level
from ..formats.faults import Fault
from ..formats.text import SYMBOLS, to_text

VERSION = 1
GENERATORS = "PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"
_POSITIONS = {"pos": 624, "buffer_pos": 4}  # NumPy would read beyond its buffer past these


class Record(NamedTuple):
    level: Level
    rule: Any
    rng: np.random.Generator | None
    """What lays the mines; None if they were given."""
    start: Cells | None
    """The board before any move; None until its mines are laid."""
    moves: list[tuple[str, list[int]]]
    """"flag" or "reveal", and the cells that it changed, as row * cols + col."""
    view: Cells
    status: str


def to_data(record: Record) -> dict[str, Any]:
    state = record.rng and record.rng.bit_generator.state
    if state and state["bit_generator"] not in GENERATORS:
        raise Fault(f"its generator is a {state['bit_generator']}; expected one of NumPy's own")
    return {
        "version": VERSION,
        "level": list(record.level),
        "rule": record.rule,
        "rng": _spelled(state),
        "start": None if record.start is None else to_text(record.start).split(),
        "moves": [{kind: cells} for kind, cells in record.moves],
        "view": to_text(record.view).split(),
        "status": record.status,
    }


def from_data(data: object) -> Record:
    if not isinstance(data, Mapping):
        raise Fault(f"expected a dict, not {type(data).__name__}")
    if type(version := data.get("version")) is not int or version != VERSION:
        raise Fault(f"its version is {reprlib.repr(version)}; this release reads version {VERSION}")
    if odd := set(data) ^ {"version", *Record._fields}:
        raise Fault(
            f"{reprlib.repr(key := min(odd, key=str))} is {'unknown' if key in data else 'missing'}"
        )
    if not isinstance(data["level"], list) or len(data["level"]) != len(Level._fields):
        raise Fault('"level" must be [rows, cols, mines]')
    level = Level(*data["level"])
    if not isinstance(data["moves"], list):
        raise Fault('"moves" must be a list')
    return Record(
        level,
        data["rule"],
        None if data["rng"] is None else _generator(data["rng"]),
        None if data["start"] is None else _cells(data["start"], level, "start"),
        [_move(move, level, index) for index, move in enumerate(data["moves"])],
        _cells(data["view"], level, "view"),
        data["status"],
    )


def _cells(rows: object, level: Level, key: str) -> Cells:
    def is_row(row: object) -> bool:
        return isinstance(row, str) and len(row) == level.cols and not row.strip(SYMBOLS)

    if not isinstance(rows, list) or len(rows) != level.rows or not all(map(is_row, rows)):
        raise Fault(f'"{key}" must be {level.rows} strings of {level.cols} of {SYMBOLS}')
    indices = (
        "".join(rows)
        .encode()
        .translate(bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS)))))
    )
    return np.frombuffer(indices, np.int8).reshape(level[:2]) + np.int8(EXPLODED)


def _move(move: object, level: Level, index: int) -> tuple[str, list[int]]:
    match list(move.items()) if isinstance(move, dict) else None:
        case [("flag" as kind, [_] as cells)] | [("reveal" as kind, [_, *_] as cells)] if all(
            type(cell) is int and 0 <= cell < level.rows * level.cols for cell in cells
        ):
            return kind, list(cells)
    raise Fault(
        f"move {index} is {reprlib.repr(move)}; expected flag or reveal, with cells on the board"
    )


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


def _generator(state: Any) -> np.random.Generator:
    try:
        bits = getattr(np.random, GENERATORS[GENERATORS.index(state["bit_generator"])])()
        bits.state = restored = _unspelled(state)
        is_stuck = len(set(bits.random_raw(2000)[-8:])) == 1  # it would never finish laying mines
        bits.state = restored
    except (TypeError, ValueError, LookupError, OverflowError, RecursionError):
        is_stuck = True
    if is_stuck:
        raise Fault('"rng" is not the state of one of NumPy\'s generators')
    return np.random.Generator(bits)
