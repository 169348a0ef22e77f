"""Sizes and mine counts that a file states beside its grid. They are checked, never ignored."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..faults import Fault

_NAMES = {"rows": "rows?|height", "cols": "col(?:umn)?s?|width", "mines": "mines?|bombs?"}
_KEYS = {
    kind: re.compile(rf"(?i)(?:(?:n|num|number of|total)[ _]?)?(?:{names})(?:[ _]?count)?")
    for kind, names in _NAMES.items()
} | {"total": re.compile(r"(?i)(?:(?:mines?|bombs?)[ _]?)?total")}

# A number is all of its token, such as -2, 2.5, 2-3 or 1 200. Only the plain ones are counts.
_COUNT = r"[0-9]{1,3}(?:[,'][0-9]{3}){1,9}|[0-9]{1,30}"
_TOKEN = r"([-+~<>]?[0-9]++(?:(?:[.,']| ?[-/] ?| (?=[0-9]{3}\b))[0-9]++){0,9}+[\w%+]*+)"
# "rows: 9", "num_mines=10" or "total is 10".
_AFTER_NAME = re.compile(
    r"(?i)\b(?P<key>(?:n|num)?_?(?:rows|height|cols|columns|width|mines|bombs)"
    r"|total_?mines|mines?[ _]?(?:count|total)|total)"
    rf"""(?:["']?[ \t]*+[:=,;\t][ \t"]*+|(?<=total) (?:is )?)(?P<token>{_TOKEN})"""
)
# "10 mines".
_BEFORE_NAME = re.compile(
    rf"(?i)(?<![\w.#])(?P<token>{_TOKEN}) (?P<key>rows|columns|mines?|bombs)\b(?! *[:=])"
)
# "9x9", or "9x9x10" with the mines.
SIZE = re.compile(
    rf"(?i)(?<![\w.#])({_COUNT}) ?[x×\udcd7] ?({_COUNT})(?: ?[x×\udcd7] ?({_COUNT}))?\b"
)
# Words that make a count one of only some of the mines.
_SOME = re.compile(
    r"(?i)\b(remain(s|ing)?|left|flag(s|ged)?|marked|found|find|known|placed|hidden|more|other"
    r"|still|to go|hit|unseen)\b"
)
# Words that can stand beside a count, and leave it the total.
_PLAIN = re.compile(
    r"(?i)with|has|have|contains|and|of|is|are|total|in|on|at|board|grid|cells|rows|columns|puzzle"
    r"|game|level|position|minesweeper|beginner|intermediate|expert|custom|easy|medium|hard"
)
TOTALS = "mines", "total"
MOST_CLAIMS = 32
CLAUSE = 80  # characters on either side of a count that may qualify it


class Claim(NamedTuple):
    kind: str
    """"rows", "cols", "sides" in either order, "mines", or a "total" of something unnamed."""
    value: int | tuple[int, ...] | str
    """The text itself, if that is no count."""
    line: int
    is_plain: bool = True
    """Whether its words leave no doubt that it counts them all."""


def in_title(title: str, line: int) -> Iterator[Claim]:
    """Such as "9x9", "rows: 3" and "10 mines"."""
    for *sides, mines in SIZE.findall(title):
        yield Claim("sides", tuple(sorted(map(_count, sides))), line)
        if mines:
            yield Claim("mines", _count(mines), line)
    title = SIZE.sub(";", title)
    for match in *_AFTER_NAME.finditer(title), *_BEFORE_NAME.finditer(title):
        for claim in _named(match["key"], match["token"], line):
            if claim.kind in TOTALS:
                yield from _qualified(claim, match)
            else:
                yield claim


def distinct(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """Each once, and no more than it takes to have some that disagree."""
    firsts = {claim._replace(line=0): claim for claim in reversed([*claims])}
    return tuple(reversed(firsts.values()))[:MOST_CLAIMS]


def without_claims(title: str) -> str:
    return _BEFORE_NAME.sub("n", _AFTER_NAME.sub("n", SIZE.sub("n", title)))


def in_json(key: str, value: object, line: int) -> Iterator[Claim]:
    match value:
        case [int(rows), int(cols)] if key.lower() in ("size", "shape"):
            yield Claim("sides", tuple(sorted((rows, cols))), line)
        case list() if _KEYS["mines"].fullmatch(key):
            raise Fault(f'"{key}" is not a number; put the mines on the board, and remove it', line)
        case int() | float() | str() if re.fullmatch(_TOKEN, str(value)):
            yield from _named(key, str(value).removesuffix(".0"), line)


def _named(key: str, token: str, line: int) -> Iterator[Claim]:
    value = _count(token) if re.fullmatch(_COUNT, token) else token
    for kind, pattern in _KEYS.items():
        if pattern.fullmatch(key):
            yield Claim(kind, value, line, is_plain=isinstance(value, int))


def _count(token: str) -> int:
    return int(re.sub("[,']", "", token))


def _qualified(claim: Claim, match: re.Match[str]) -> Iterator[Claim]:
    """Nothing for "2 mines flagged"; and beside a word that we do not know, a claim in doubt."""
    lead = match.string[max(match.start() - CLAUSE, 0) : match.start()]
    rest = match.string[match.end() : match.end() + CLAUSE]
    # The count's own clause, as far as the next thing that is stated on either side.
    before = re.split("[0-9,;|]", lead)[-1]
    after = re.split(r"[,;|]|\w+ ?[:=]|[0-9]", rest)[0]

    word_before = re.findall(r"(\w+)[ _]*$", before)
    words_after = re.findall(r"\w+", after)
    if _SOME.search(" ".join(word_before + words_after[:3])):
        return
    beside = word_before + re.findall(r"^[ (]*(\w+|/)", after)
    may_be_a_part = _SOME.search(before + after) or re.match(" of [0-9]", rest)
    is_plain = claim.is_plain and not may_be_a_part and all(map(_PLAIN.fullmatch, beside))
    yield claim._replace(is_plain=is_plain)
