"""Part a text into its grids, and read each in its own dialect.

Grids end at Markdown fences and at headings such as "Field #2:", but not at blank lines. Three
kinds of header state a grid's size, in bare numbers that could also be a row:

    2 3           2 3 1         3x2x1
    *..           - 1 -         H1H
    ...           - - -         HHH
    0 0
    a contest     a puzzle      a .mine file
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..faults import Doubt, Fault, check_claimed_size, quote
from . import claims, dialects, spaces
from .alphabets import Alphabet
from .claims import TOTALS, Claim
from .decoding import filled, split_lines
from .dialects import OPENING
from .edges import DRAWN
from .readers import Sheet, read_sheets
from .titles import check_titles, is_prose, leading_titles

BOUNDARY = re.compile(r"(?im)^[ \t]*+(?:(?:```|~~~)[\w-]*+|(?:field|case) #?[0-9]++:)[ \t]*+$")

_N, _GAP = "([0-9]{1,30})", r"""[ \t,;"]"""
MINE_HEADER = re.compile(rf"(?im)^{_GAP}*+{_N} ?[x×] ?{_N} ?[x×] ?{_N}{_GAP}*+$")  # cols first
_PUZZLE_HEADER = re.compile(rf"{_GAP}*+{_N}{_GAP}++{_N}{_GAP}++{_N}{_GAP}*+")  # rows, cols, mines
_CONTEST_HEADER = re.compile(rf"\s*+{_N}[ \t]++{_N}\s*+")  # rows, cols; and 0 0 after the last
_BARE_NUMBERS = re.compile(rf"{_GAP}*+(?:{_N}{_GAP}*+){{1,3}}")
MOST_HEADER_LINES = 3


class Section(NamedTuple):
    """The lines of one grid, the titles above it, and what its header states."""

    span: range
    titles: list[int]
    stated: tuple[Claim, ...] = ()


def read(
    text: str, alphabet: Alphabet, *, is_position: bool = False, is_one: bool = False
) -> Iterator[Sheet]:
    """If the caller takes just one grid, that needs no closing "0 0"."""
    lines = split_lines(text)
    for part in _between_boundaries(lines, alphabet, is_position):
        if is_position and (headed := _under_position_header(lines, part, alphabet)):
            sections: Iterable[Section] = [headed]
        elif _is_contest(lines, part.span, alphabet):
            sections = _contest(lines, part, is_one or is_position)
        else:
            sections = [part]
        for section in sections:
            yield from _read_section(lines, section, alphabet, is_position)


def _read_section(
    lines: list[str], section: Section, alphabet: Alphabet, is_position: bool
) -> Iterator[Sheet]:
    span, titles, stated = section
    dialect = dialects.sniff(lines, titles, span, alphabet)
    edges = dialect.edges
    if edges.labels:
        titles = [title for title in titles if title < edges.labels.line]
        stated += (Claim("cols", edges.labels.columns, edges.labels.line + 1),)
    all_claims = claims.distinct(stated + _claims_in(lines, titles))
    for index, sheet in enumerate(read_sheets(lines, dialect)):
        if index == 0 and sheet.rows and not stated:  # then nothing shows where the grid begins
            _check_top(lines, sheet)
            check_titles(lines, titles, sheet, dialect, alphabet)
        if is_position and dialect.drops_spaces:
            texts = edges.distinct_rows(lines)
            spaces.check_are_gaps(texts, edges, alphabet, is_table=dialect.kind == "table")
        yield sheet._replace(claims=sheet.claims + all_claims)


def _claims_in(lines: list[str], titles: list[int]) -> tuple[Claim, ...]:
    stated = (claim for title in titles for claim in claims.in_title(lines[title], title + 1))
    return claims.distinct(stated)


def _check_top(lines: list[str], sheet: Sheet) -> None:
    """If bare numbers stand over a sound grid, blame those, and do not call the grid ragged."""
    width = len(sheet.rows[-1])
    misfits = [
        line for line, row in zip(sheet.lines, sheet.rows, strict=False) if len(row) != width
    ]
    if not 0 < len(misfits) <= MOST_HEADER_LINES or misfits != list(sheet.lines[: len(misfits)]):
        return
    is_grid_sure = len(sheet.rows[0]) < width or len(sheet.rows) > len(misfits) + 1
    if is_grid_sure and all(_BARE_NUMBERS.fullmatch(lines[line]) for line in misfits):
        cause = "these numbers may be a header; name each, as in 'rows: 9' or 'mines: 10'"
        raise Fault(f"{cause}, for as a row they are not as wide as the others", misfits[0] + 1, 1)


def _between_boundaries(
    lines: list[str], alphabet: Alphabet, is_position: bool
) -> Iterator[Section]:
    """The parts of a text that hold more than prose. Prose alone is the title of what follows."""
    begins_a_format = partial(_begins_a_format, is_position=is_position)
    boundaries = [index for index, line in enumerate(lines) if BOUNDARY.match(line)]
    starts = [0, *(boundary + 1 for boundary in boundaries)]
    titles: list[int] = []
    has_grid = False
    for start, stop in zip(starts, [*boundaries, len(lines)], strict=True):
        titles += leading_titles(lines, range(start, stop), alphabet, begins_a_format)
        span = range(max(start, titles[-1] + 1) if titles else start, stop)
        if _may_hold_cells(lines, span):
            yield Section(span, titles)
            titles, has_grid = [], True
    if titles:
        cause = f"{quote(lines[titles[0]])} is not {alphabet.expected}"
        raise Fault(f"there is no board here: {cause}", titles[0] + 1, 1)
    if not has_grid:
        raise Fault("there is no board here")


def _begins_a_format(line: str, is_position: bool) -> bool:
    has_size = _CONTEST_HEADER.fullmatch(line) or (is_position and _position_header(line))
    return bool(has_size or OPENING.match(line))


def _may_hold_cells(lines: list[str], span: range) -> bool:
    """With nothing written, it takes two rows of spaces to be a board."""
    return bool(filled(lines, span)) or sum(len(lines[index]) > 1 for index in span) >= 2


# A position under its header.


def _position_header(line: str) -> re.Match[str] | None:
    return MINE_HEADER.match(line) or _PUZZLE_HEADER.fullmatch(line)


def _under_position_header(lines: list[str], part: Section, alphabet: Alphabet) -> Section | None:
    """The position, if its first line is a puzzle's header or a .mine file's, and not a row."""
    top, *below = filled(lines, part.span, " \t\f,;") or [part.span.start]
    header = _position_header(lines[top])
    if not header:
        return None
    first_row = lines[below[0]] if below else None
    if header.re is MINE_HEADER:
        cols, rows, mines = map(int, header.groups())
        words = list(lines[top].strip())
        is_as_wide = first_row is None or len(first_row.strip()) == len(words)
    else:
        rows, cols, mines = map(int, header.groups())
        words = list(header.groups())
        if first_row is None or not _could_be_a_size(rows, cols, mines, alphabet):
            return None
        is_as_wide = len(re.findall(r"""[^\s,;"]+""", first_row)) == len(words)

    in_titles = _claims_in(lines, part.titles)
    if is_as_wide and alphabet.knows(words):  # so it could be a row
        has_total = any(claim.kind in TOTALS for claim in in_titles)
        if (rows, cols) == (len(below), len(words)) and not has_total:
            raise Doubt("this may be a header or a row; put 'mines: N' above the rows", top + 1, 1)
        return None
    check_claimed_size(rows, cols, top + 1)
    while below and _is_signature(lines[below[-1]], alphabet):
        below.pop()
    stated = (*_size_claims(rows, cols, top), Claim("mines", mines, top + 1))
    return Section(range(top + 1, max(below, default=top) + 1), [], stated + in_titles)


def _could_be_a_size(rows: int, cols: int, mines: int, alphabet: Alphabet) -> bool:
    """Not if the numbers label three columns. And where blanks are cells, any row may be three."""
    return 0 not in (rows, cols) and (rows, cols, mines) != (1, 2, 3) and not alphabet.knows(" ")


def _is_signature(line: str, alphabet: Alphabet) -> bool:
    """A program may sign its file, below the rows."""
    return is_prose(line, alphabet) and not MINE_HEADER.match(line)


def _size_claims(rows: int, cols: int, header: int) -> tuple[Claim, Claim]:
    return Claim("rows", rows, header + 1), Claim("cols", cols, header + 1)


# A contest's boards, each under "rows cols".


def _is_contest(lines: list[str], span: range, alphabet: Alphabet) -> bool:
    written = filled(lines, span)
    size = _contest_size(lines[written[0]]) if len(written) > 1 else None
    if size is None or 0 in size:
        return False
    is_closed = lines[written[-1]].split() == ["0", "0"]
    is_over_two_columns = len(lines[written[1]].split(maxsplit=2)) == 2
    if size != (1, 2) and not is_over_two_columns:
        return is_closed or not alphabet.knows(" ")
    # It might label two columns, or be a row, whose two cells would then show the same.
    has_second_header = len(written) > 3 and _contest_size(lines[written[3]]) is not None
    if size == (2, 2) and is_closed and has_second_header:
        raise Doubt("this may be a 'rows cols' header or a row; use commas", written[0] + 1, 1)
    return is_closed and size not in ((1, 1), (2, 2))


def _contest_size(line: str) -> tuple[int, int] | None:
    header = _CONTEST_HEADER.fullmatch(line)
    return (int(header[1]), int(header[2])) if header else None


def _contest(lines: list[str], part: Section, is_one: bool) -> Iterator[Section]:
    in_titles = _claims_in(lines, part.titles)
    boards, last_row = 0, part.span.start - 1
    while (header := _next_written(lines, last_row + 1, part.span.stop)) is not None:
        size = _contest_size(lines[header])
        if size is None:
            cause = f"expected 'rows cols' or '0 0', not {quote(lines[header])}"
            raise Fault(
                f"{cause}; has the board above more rows than its header says?", header + 1, 1
            )
        if size == (0, 0):
            if (extra := _next_written(lines, header + 1, part.span.stop)) is not None:
                raise Fault("there is more text after the closing '0 0'", extra + 1, 1)
            return
        check_claimed_size(*size, header + 1)
        last_row = _last_line_of_board(lines, header, part.span.stop, *size)
        yield Section(range(header + 1, last_row + 1), [], _size_claims(*size, header) + in_titles)
        boards += 1
    if boards > 1 or not is_one:
        raise Fault("the file ends without '0 0'; was it cut off?", last_row + 1)


def _next_written(lines: list[str], start: int, stop: int) -> int | None:
    return next((index for index in range(start, stop) if lines[index].strip()), None)


def _last_line_of_board(lines: list[str], header: int, stop: int, rows: int, cols: int) -> int:
    """The last of the `rows` rows under a header or, if they have a frame, its bottom."""
    top = _next_written(lines, header + 1, stop)
    is_framed = top is not None and _is_frame_rule(lines[top]) and _has_bar(lines, top + 1, stop)

    def is_row(line: str) -> bool:
        if is_framed and _is_frame_rule(line):
            return False
        return bool(line.strip()) or len(line) == cols  # a row may be all spaces

    below = (index for index in range(header + 1, stop) if is_row(lines[index]))
    taken = list(islice(below, rows))
    if cols != 2:  # then a line of two numbers is the next header, which has come too soon
        taken = [index for index in taken if not _contest_size(lines[index])]
    if len(taken) < rows:
        raise Fault(f"the header says {rows} rows, but {len(taken)} follow", header + 1, 1)
    bottom = _next_written(lines, taken[-1] + 1, stop) if is_framed else None
    if bottom is None:
        return taken[-1]
    if "|" in lines[bottom] and not _is_frame_rule(lines[bottom]):
        raise Fault(f"the header says {rows} rows, but the frame holds more", bottom + 1, 1)
    return bottom if _is_frame_rule(lines[bottom]) else taken[-1]


def _is_frame_rule(line: str) -> bool:
    return "+" in line and DRAWN.fullmatch(line) is not None


def _has_bar(lines: list[str], start: int, stop: int) -> bool:
    index = _next_written(lines, start, stop)
    return index is not None and "|" in lines[index]
