"""Part a text into its grids, at fences and headers, and read each in its own dialect."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ..faults import Doubt, Fault, check_claimed_size, quote
from . import brackets, claims, dialects
from .alphabets import Alphabet
from .claims import Claim
from .decoding import filled, split_lines
from .dialects import Dialect, is_rule
from .readers import READERS
from .sheets import Sheet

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


# Tell a title from a grid's first row. A line is a title only if it could not be a row.

SEPARATORS = " \t\f,;|\"'"
JUDGED_CHARACTERS = 2000

_LETTERS = re.compile(r"(?:[^\W\d_]|[\udc80-\udcff])++")
_WORDS = re.compile(r"""[^\s,;:=|"'()[\]]+""")


def leading_titles(
    lines: list[str], span: range, alphabet: Alphabet, begins_a_format: Callable[[str], object]
) -> list[int]:
    """The lines at the top that are prose, underline it, or are mostly not symbols."""
    titles: list[int] = []
    for index in span:
        line = lines[index][:JUDGED_CHARACTERS]
        if begins_a_format(line):
            break
        is_drawn = is_rule(line, alphabet, in_frame="|" in line)
        if not line.strip(SEPARATORS) or (is_drawn and line.strip(" =")):  # perhaps the frame
            continue
        underlines = titles[-1:] == [index - 1] and line == "-" * len(lines[index - 1])
        if not (underlines or is_prose(line, alphabet) or _is_foreign(line, alphabet)):
            break
        titles.append(index)
    return titles


def is_prose(line: str, alphabet: Alphabet) -> bool:
    """Whether it is a size or has a word: varied letters, more of them unknown than a slip."""
    if claims.SIZE.fullmatch(line.strip(SEPARATORS)):
        return not alphabet.knows(line.strip(SEPARATORS).replace(" ", ""))
    return any(
        len(set(run.lower())) >= (3 if run.isascii() else 2)
        and sum(not alphabet.knows(letter) for letter in run) > 1
        and not alphabet.knows([run])
        for run in set(_LETTERS.findall(line[:JUDGED_CHARACTERS]))
    )


def check_titles(
    lines: list[str], titles: list[int], sheet: Sheet, dialect: Dialect, alphabet: Alphabet
) -> None:
    """Refuse a title that might be, or hold, a row of the sheet."""
    separator, is_set_off = dialect.separator, dialect.kind == "brackets"
    padding = " \t" + separator * (not dialect.keeps_blanks)
    for index in reversed(titles):
        line = lines[index]
        if dialect.is_framed and "|" not in line:
            continue
        if any(_rows_within(line, sheet, separator, alphabet)):
            cause = "holds a row of cells beside other text; put the row on a line of its own"
            raise Fault(f"{quote(line)} {cause}, or reword the title", index + 1, 1)
        is_set_off |= (
            lines[index + 1].strip(padding)[:3] in ("", "```") and index + 1 != sheet.lines[0]
        )
        words = line.strip(padding).split(separator.strip(" ") or None)
        if is_prose(line, alphabet) or not line.strip(" -="):
            width = len(words if separator else line.strip())
            is_like_a_row = width == len(sheet.rows[0]) and not line.startswith("# ")
        else:  # in other symbols, and perhaps of another length
            is_like_a_row = len(words) == 1 if not separator else max(map(len, words)) == 1
            is_like_a_row |= len(words) == len(sheet.rows[0])
        if is_like_a_row and not is_set_off:
            cause = f"{quote(line)} may be a row, but its cells are not {alphabet.expected}"
            raise Fault(f"{cause}; if it is a title, put a blank line after it", index + 1, 1)


def _is_foreign(line: str, alphabet: Alphabet) -> bool:
    words = [word for word in re.split(f"[{SEPARATORS}]", line) if word]
    known = sum(len(w) if alphabet.knows([w]) else sum(map(alphabet.knows, w)) for w in words)
    return 2 * known < sum(map(len, words))


def _rows_within(title: str, sheet: Sheet, separator: str, alphabet: Alphabet) -> Iterator[bool]:
    """For the stretches of a title that are as long as a row, whether they could be one."""
    width, words = len(sheet.rows[0]), _WORDS.findall(title := claims.without_claims(title))
    stretches = [list(word) for word in words if len(words) > 1 or word != title.strip()]
    stretches += [words[:width], words[-width:]]
    for cells in stretches:
        if len(cells) == width and alphabet.knows(cells):
            yield not "".join(cells).isdecimal() or _digits_are_cells(cells, title, sheet.symbols)
    fields = title.split(separator.strip(" ") or None) if separator else list(title)
    known = sum(alphabet.knows([field.strip()]) for field in fields)
    yield len(fields) == width and 3 * known > 2 * width  # a row with a bad cell or two
    for cells in fields[:width], fields[-width:]:  # beside a mine, blanks may be cells
        marks = [cell.strip() for cell in cells if cell.strip()]
        yield len(cells) == width and "*" in marks and alphabet.knows(marks)


def _digits_are_cells(digits: list[str], title: str, used: list[str]) -> bool:
    """Not those of "Board 2024": no corner shows over 3, and a row would lead or be labelled."""
    is_apart = re.search(rf"(^|[:=[(])\W*+{re.escape(digits[0])}", title)
    return max(digits[0], digits[-1]) <= "3" and bool(is_apart or set(digits) <= set(used))
