"""Sizes and mine counts that a file states beside its grid. They are checked, never ignored."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..faults import Fault
from .sheets import Sheet, Total

_NAMES = {"rows": "rows?|height", "cols": "col(?:umn)?s?|width", "mines": "mines?|bombs?"}
_KEYS = {
    kind: re.compile(rf"(?i)(?:(?:n|num|number of|total)[ _]?)?(?:{names})(?:[ _]?count)?")
    for kind, names in _NAMES.items()
} | {"total": re.compile(r"(?i)(?:(?:mines?|bombs?)[ _]?)?total")}
_NUMBER = r"(?<![\w.#])([0-9]{1,30})"
_AFTER_NAME = re.compile(
    r"(?i)\b((?:n|num)?_?(?:rows|height|cols|columns|width|mines|bombs)"
    r"|total_?mines|mines?[ _]?(?:count|total)|total)"
    rf"""["']?[ \t]*+[:=,;\t][ \t"]*+{_NUMBER}\b"""
)
_BEFORE_NAME = re.compile(rf"(?i){_NUMBER} (rows|columns|mines?|bombs)\b(?! *[:=]| left| remain)")
_BARE_TOTAL = re.compile(rf"(?i)\b(total) (?:is )?{_NUMBER}\b")
# Words that make a count one of only some mines; and the words beside it that leave it the total.
_SOME = re.compile(
    r"(?i)remain|left|flag|mark|found|find|known|placed|hidden|more|other|still|to go|hit|unseen"
)
_PLAIN = re.compile(
    r"(?i)with|has|have|contains|and|of|is|are|total|in|on|at|board|grid|cells|rows|columns|puzzle"
    r"|game|level|position|minesweeper|beginner|intermediate|expert|custom|easy|medium|hard"
)
CLAUSE = 80  # characters on either side of a count that may qualify it
MOST_TOTALS = 8
_SIZE = re.compile(
    rf"(?i){_NUMBER} ?[x×\udcd7] ?([0-9]{{1,30}})(?: ?[x×\udcd7] ?([0-9]{{1,30}}))?\b"
)


class Claim(NamedTuple):
    kind: str
    """"rows", "cols", "mines", "total", or "sides" for a size in either order."""
    value: int | tuple[int, ...]
    is_plain: bool = True


def named(key: str, value: int) -> Iterable[Claim]:
    return (Claim(kind, value) for kind, pattern in _KEYS.items() if pattern.fullmatch(key))


def in_title(title: str) -> Iterable[Claim]:
    """Such as "rows: 3", "10 mines" and "9x9"."""
    for pattern in _AFTER_NAME, _BARE_TOTAL, _BEFORE_NAME:
        for match in pattern.finditer(title):
            key, value = match.groups()[:: -1 if pattern is _BEFORE_NAME else 1]
            for claim in named(key, int(value)):
                yield from _qualified(claim, match) if claim.kind in ("mines", "total") else [claim]
    for *sides, mines in _SIZE.findall(title):
        yield Claim("sides", tuple(sorted(map(int, sides))))
        yield from named("mines", int(mines)) if mines else ()


def _qualified(claim: Claim, match: re.Match[str]) -> Iterable[Claim]:
    """Nothing for "2 mines flagged"; and beside a word that we do not know, a claim in doubt."""
    before = re.split("[0-9,;|]", match.string[max(match.start() - CLAUSE, 0) : match.start()])[-1]
    after = match.string[match.end() : match.end() + CLAUSE]
    clause = re.split(r"[,;|]|\w+ ?[:=]|[0-9]", after)[0]  # up to the next thing that is stated
    if not _SOME.search(before + clause):
        beside = re.findall(r"(\w+)[ _]*$", before) + re.findall(r"^[ (]*(\w+|/)", clause)
        is_part = re.match(r" ?(/|of) ?[0-9]", after)
        yield claim._replace(is_plain=not is_part and all(map(_PLAIN.fullmatch, beside)))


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
    for (kind, value, is_plain), line in claims.items():
        if kind in ("mines", "total") and isinstance(value, int):
            totals.append(Total(value, line, is_plain, names_mines=kind == "mines"))
            if len(totals) > MOST_TOTALS:  # some are wrong already
                break
        elif value != facts[kind]:
            raise Fault(
                f"the file says {value} for the {kind}, but the {rows}×{cols} grid disagrees", line
            )
    return sheet._replace(totals=(*sheet.totals, *totals))
