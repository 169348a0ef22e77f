"""Sizes and mine counts that a file states beside its grid. They are checked, never ignored."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..faults import Fault
from .sheets import Sheet

_NAMES = {"rows": "rows?|height", "cols": "col(?:umn)?s?|width", "mines": "mines?|bombs?"}
_KEYS = {
    kind: re.compile(rf"(?i)(?:(?:n|num|number of|total)[ _]?)?(?:{names})(?:[ _]?count)?")
    for kind, names in _NAMES.items()
}
_NUMBER = r"(?<![\w.#])([0-9]{1,30})"
_AFTER_NAME = re.compile(
    r"(?i)\b((?:n|num)?_?(?:rows|height|cols|columns|width|mines|bombs))"
    rf"""["']?[ \t]*+[:=,;\t][ \t"]*+{_NUMBER}\b"""
)
_BEFORE_NAME = re.compile(rf"(?i){_NUMBER} (rows|columns|mines?|bombs)\b(?! *[:=]| left| remain)")
_SIZE = re.compile(
    rf"(?i){_NUMBER} ?[x×\udcd7] ?([0-9]{{1,30}})(?: ?[x×\udcd7] ?([0-9]{{1,30}}))?\b"
)


class Claim(NamedTuple):
    kind: str
    """"rows", "cols", "mines", or "sides" for a size in either order."""
    value: int | tuple[int, ...]


def named(key: str, value: int) -> Iterable[Claim]:
    return (Claim(kind, value) for kind, pattern in _KEYS.items() if pattern.fullmatch(key))


def in_title(title: str) -> Iterable[Claim]:
    """Such as "rows: 3", "10 mines" and "9x9"."""
    for key, value in _AFTER_NAME.findall(title):
        yield from named(key, int(value))
    for value, key in _BEFORE_NAME.findall(title):
        yield from named(key, int(value))
    for *sides, mines in _SIZE.findall(title):
        yield Claim("sides", tuple(sorted(map(int, sides))))
        yield from named("mines", int(mines)) if mines else ()


def in_json(key: str, value: object) -> Iterable[Claim]:
    match value:
        case [int(one), int(other)] if key.lower() in ("size", "shape"):
            yield Claim("sides", tuple(sorted((one, other))))
        case int() | float() | str() if re.fullmatch(r"-?[0-9]{1,30}(\.0)?", str(value)):
            yield from named(key, int(str(value).removesuffix(".0")))


def check(sheet: Sheet, claims: dict[Claim, int]) -> Sheet:
    """`claims` maps each to its line. Mine counts go with the sheet, which has yet to be read."""
    rows, cols = sheet.codes.shape
    facts, totals = {"rows": rows, "cols": cols, "sides": tuple(sorted((rows, cols)))}, []
    for (kind, value), line in claims.items():
        if kind == "mines" and isinstance(value, int):
            totals.append((value, line))
            if len(totals) > 1:  # one of two is wrong already
                break
        elif value != facts[kind]:
            raise Fault(
                f"the file says {value} for the {kind}, but the {rows}×{cols} grid disagrees", line
            )
    return sheet._replace(totals=(*sheet.totals, *totals))
