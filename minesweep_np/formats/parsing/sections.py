"""Part a text into its grids, at fences and headers, and read each in its own dialect."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..faults import Doubt, Fault, check_claimed_size, quote
from . import brackets, claims, dialects
from .alphabets import Alphabet
from .claims import Claim
from .decoding import filled, split_lines
from .readers import READERS
from .sheets import Sheet
from .titles import SEPARATORS, check_titles, is_prose, leading_titles

# A Markdown fence or a heading such as "Field #2:" ends a grid. A blank line does not.
BOUNDARY = re.compile(r"(?im)^[ \t]*+(?:(?:```|~~~)[\w-]*+|(?:field|case) #?[0-9]++:)[ \t]*+$")
_N, _GAP = "([0-9]{1,30})", r"""[ \t,;"]"""
MINE_HEADER = re.compile(
    rf"(?im)^{_GAP}*+{_N} ?[x×] ?{_N} ?[x×] ?{_N}{_GAP}*+$"
)  # cols, rows, mines
_PUZZLE_HEADER = re.compile(rf"{_GAP}*+{_N}{_GAP}++{_N}{_GAP}++{_N}{_GAP}*+")  # rows, cols, mines
_CONTEST_HEADER = re.compile(rf"\s*+{_N}[ \t]++{_N}\s*+")  # rows, cols; and 0 0 after the last


class Section(NamedTuple):
    span: range
    titles: list[int]
    header: tuple[Claim, ...] = ()


def read(text: str, alphabet: Alphabet, *, is_position: bool = False) -> Iterator[Sheet]:
    lines = split_lines(text)
    for section in _sections(lines, alphabet, is_position):
        dialect = dialects.sniff(
            lines, [] if section.header else section.titles, section.span, alphabet
        )
        titles, stated = section.titles, [*section.header]
        if labels := dialect.labels:
            titles = [title for title in titles if title < labels.header]
            stated.append(Claim("cols", labels.columns, labels.header + 1))
        stated += (claim for at in titles for claim in claims.in_title(lines[at], at + 1))
        has_odd_spaces = is_position and dialects.has_odd_spaces(lines, dialect)
        shared = claims.distinct(stated)
        for number, sheet in enumerate(READERS[dialect.kind](lines, dialect)):
            if sheet.rows and not (number or section.header or labels):
                check_titles(lines, titles, sheet, dialect, alphabet)
            yield sheet._replace(claims=sheet.claims + shared, has_odd_spaces=has_odd_spaces)


def _sections(lines: list[str], alphabet: Alphabet, is_position: bool) -> Iterator[Section]:
    def begins_a_format(line: str) -> object:
        has_size = _CONTEST_HEADER.fullmatch(line) or (is_position and _any_position_header(line))
        return has_size or brackets.OPENING.match(line)

    ends = [index for index, line in enumerate(lines) if BOUNDARY.match(line)]
    titles, is_found = list[int](), False
    for start, stop in zip([0, *(end + 1 for end in ends)], [*ends, len(lines)], strict=True):
        titles += leading_titles(lines, range(start, stop), alphabet, begins_a_format)
        span = range(max(start, titles[-1] + 1) if titles else start, stop)
        # Prose alone is the title of what follows. It takes two rows of spaces to be a board.
        if not filled(lines, span) and sum(len(lines[index]) > 1 for index in span) < 2:
            continue
        section, is_found = Section(span, titles), True
        if is_position and (headed := _under_position_header(lines, section, alphabet)):
            yield headed
        else:
            yield from _contest(lines, section) if _is_contest(lines, span) else [section]
        titles = []
    if titles:
        cause = f"{quote(lines[titles[0]])} is not {alphabet.expected}"
        raise Fault(f"there is no board here: {cause}", titles[0] + 1, 1)
    if not is_found:
        raise Fault("there is no board here")


def _any_position_header(line: str) -> re.Match[str] | None:
    return MINE_HEADER.match(line) or _PUZZLE_HEADER.fullmatch(line)


def _under_position_header(
    lines: list[str], section: Section, alphabet: Alphabet
) -> Section | None:
    at, *below = filled(lines, section.span, SEPARATORS[:-3]) or [section.span.start]
    if not (header := _any_position_header(lines[at])):
        return None
    rows, cols, mines = numbers = tuple(map(int, header.groups()))
    if header.re is MINE_HEADER:
        rows, cols, words = cols, rows, [*lines[at].strip()]
        is_as_wide = bool(below) and len(lines[below[0]].strip()) == len(words)
    elif numbers in ((0, 1, 2), (1, 2, 3)) or not any(
        re.search("-(?![0-9])", lines[i]) for i in below
    ):
        return None  # these label columns, and only a puzzle in dashes has such a header
    else:
        words = [*header.groups()]
        is_as_wide = len(re.findall(r"""[^\s,;"]+""", lines[below[0]])) == len(words)
    if alphabet.knows(words) and (is_as_wide or not below):
        if (rows, cols) == (len(below), len(words)):
            raise Doubt("this may be a header or a row; put 'mines: N' above the rows", at + 1, 1)
        return None
    check_claimed_size(rows, cols, at + 1)
    # A program may sign its file.
    while (
        below and is_prose(lines[below[-1]], alphabet) and not MINE_HEADER.match(lines[below[-1]])
    ):
        below.pop()
    stated = Claim("rows", rows, at + 1), Claim("cols", cols, at + 1), Claim("mines", mines, at + 1)
    return Section(range(at + 1, max(below, default=at) + 1), section.titles, stated)


def _is_contest(lines: list[str], span: range) -> bool:
    marked = filled(lines, span)
    header = _CONTEST_HEADER.fullmatch(lines[marked[0]]) if len(marked) > 1 else None
    if not header or 0 in (size := tuple(map(int, header.groups()))):
        return False
    if size != (1, 2) and len(lines[marked[1]].split(maxsplit=2)) != 2:
        return True
    # It might label two columns, or be a row, whose two cells would then show the same.
    is_closed = lines[marked[-1]].split() == ["0", "0"]
    if (
        size == (2, 2)
        and is_closed
        and len(marked) > 3
        and _CONTEST_HEADER.fullmatch(lines[marked[3]])
    ):
        raise Doubt("this may be a 'rows cols' header or a row; use commas", marked[0] + 1, 1)
    return is_closed and size not in ((1, 1), (2, 2))


def _contest(lines: list[str], section: Section) -> Iterator[Section]:
    remaining, at = iter(section.span), section.span.start
    for at in (index for index in remaining if lines[index].strip()):
        if not (header := _CONTEST_HEADER.fullmatch(lines[at])):
            cause = f"expected 'rows cols' or '0 0', not {quote(lines[at])}"
            raise Fault(f"{cause}; has the board above more rows than its header says?", at + 1, 1)
        rows, cols = map(int, header.groups())
        if rows == cols == 0:
            if extra := filled(lines, remaining):
                raise Fault("there is more text after the closing '0 0'", extra[0] + 1, 1)
            return
        check_claimed_size(rows, cols, at + 1)
        found = [*islice((i for i in remaining if lines[i].strip() or len(lines[i]) == cols), rows)]
        found = [i for i in found if cols == 2 or not _CONTEST_HEADER.fullmatch(lines[i])]
        if len(found) < rows:
            raise Fault(f"the header says {rows} rows, but {len(found)} follow", at + 1, 1)
        stated = Claim("rows", rows, at + 1), Claim("cols", cols, at + 1)
        yield Section(range(at + 1, found[-1] + 1), section.titles, stated)
    raise Fault("the file ends without '0 0'; was it cut off?", filled(lines, section.span)[-1] + 1)
