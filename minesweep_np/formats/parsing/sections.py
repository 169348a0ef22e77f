"""Part a text into its grids, at fences and headers, and read each in its own dialect."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ..faults import Doubt, Fault, check_claimed_size, quote
from . import claims, dialects
from .alphabets import Alphabet
from .claims import TOTALS, Claim
from .decoding import filled, split_lines
from .dialects import DRAWN, OPENING, Dialect
from .readers import Sheet, read_sheets

# A Markdown fence or a heading such as "Field #2:" ends a grid. A blank line does not.
BOUNDARY = re.compile(r"(?im)^[ \t]*+(?:(?:```|~~~)[\w-]*+|(?:field|case) #?[0-9]++:)[ \t]*+$")
_N, _GAP = "([0-9]{1,30})", r"""[ \t,;"]"""
# Cols, rows and mines.
MINE_HEADER = re.compile(rf"(?im)^{_GAP}*+{_N} ?[x×] ?{_N} ?[x×] ?{_N}{_GAP}*+$")
_PUZZLE_HEADER = re.compile(rf"{_GAP}*+{_N}{_GAP}++{_N}{_GAP}++{_N}{_GAP}*+")  # rows, cols, mines
_BARE = re.compile(rf"{_GAP}*+(?:{_N}{_GAP}*+){{1,3}}")
_CONTEST_HEADER = re.compile(rf"\s*+{_N}[ \t]++{_N}\s*+")  # rows, cols; and 0 0 after the last


class Section(NamedTuple):
    span: range
    titles: list[int]
    header: tuple[Claim, ...] = ()


def read(
    text: str, alphabet: Alphabet, *, is_position: bool = False, is_one: bool = False
) -> Iterator[Sheet]:
    """If the caller takes just one grid, that needs no closing "0 0"."""
    lines = split_lines(text)
    for span, titles, stated in _sections(lines, alphabet, is_position, is_one or is_position):
        dialect = dialects.sniff(lines, titles, span, alphabet)
        if labels := dialect.edges.labels:
            titles = [title for title in titles if title < labels.line]
            stated += (Claim("cols", labels.columns, labels.line + 1),)
        shared = claims.distinct(stated + _claims_in(lines, titles))
        for number, sheet in enumerate(read_sheets(lines, dialect)):
            if sheet.rows and not (number or stated):
                _check_top(lines, sheet)
                check_titles(lines, titles, sheet, dialect, alphabet)
            if is_position:
                dialects.check_spaces(lines, dialect, alphabet)
            yield sheet._replace(claims=sheet.claims + shared)


def _claims_in(lines: list[str], titles: list[int]) -> tuple[Claim, ...]:
    return claims.distinct(claim for at in titles for claim in claims.in_title(lines[at], at + 1))


def _check_top(lines: list[str], sheet: Sheet) -> None:
    """Bare numbers over a sound grid are at fault themselves; its rows are not ragged."""
    top, width = len(sheet.rows[0]), len(sheet.rows[-1])
    odd = [at for at, row in zip(sheet.lines, sheet.rows, strict=False) if len(row) != width]
    is_header = odd == [*sheet.lines[: len(odd)]] and all(_BARE.fullmatch(lines[at]) for at in odd)
    if 0 < len(odd) <= 3 and is_header and (top < width or len(sheet.rows) > len(odd) + 1):
        cause = "these numbers may be a header; name each, as in 'rows: 9' or 'mines: 10'"
        raise Fault(f"{cause}, for as a row they are not as wide as the others", odd[0] + 1, 1)


def _sections(
    lines: list[str], alphabet: Alphabet, is_position: bool, is_one: bool
) -> Iterator[Section]:
    def begins_a_format(line: str) -> object:
        has_size = _CONTEST_HEADER.fullmatch(line) or (is_position and _any_position_header(line))
        return has_size or OPENING.match(line)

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
        elif _is_contest(lines, span, alphabet):
            yield from _contest(lines, section, is_one)
        else:
            yield section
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
    titled = _claims_in(lines, section.titles)
    rows, cols, mines = numbers = tuple(map(int, header.groups()))
    if header.re is MINE_HEADER:
        rows, cols, words = cols, rows, [*lines[at].strip()]
        is_as_wide = bool(below) and len(lines[below[0]].strip()) == len(words)
    elif not (below and rows and cols) or numbers == (1, 2, 3) or alphabet.knows(" "):
        return None  # those label columns; and where blanks are cells, it may be any row
    else:
        words = [*header.groups()]
        is_as_wide = len(re.findall(r"""[^\s,;"]+""", lines[below[0]])) == len(words)
    if alphabet.knows(words) and (is_as_wide or not below):
        if (rows, cols) == (len(below), len(words)) and not any(c.kind in TOTALS for c in titled):
            raise Doubt("this may be a header or a row; put 'mines: N' above the rows", at + 1, 1)
        return None
    check_claimed_size(rows, cols, at + 1)
    while below and is_prose(last := lines[below[-1]], alphabet) and not MINE_HEADER.match(last):
        below.pop()  # a program may sign its file
    stated = Claim("rows", rows, at + 1), Claim("cols", cols, at + 1), Claim("mines", mines, at + 1)
    return Section(range(at + 1, max(below, default=at) + 1), [], stated + titled)


def _is_contest(lines: list[str], span: range, alphabet: Alphabet) -> bool:
    marked = filled(lines, span)
    header = _CONTEST_HEADER.fullmatch(lines[marked[0]]) if len(marked) > 1 else None
    if not header or 0 in (size := tuple(map(int, header.groups()))):
        return False
    is_closed = lines[marked[-1]].split() == ["0", "0"]
    if size != (1, 2) and len(lines[marked[1]].split(maxsplit=2)) != 2:
        return is_closed or not alphabet.knows(" ")
    # It might label two columns, or be a row, whose two cells would then show the same.
    has_next = any(_CONTEST_HEADER.fullmatch(lines[at]) for at in marked[3:4])
    if size == (2, 2) and is_closed and has_next:
        raise Doubt("this may be a 'rows cols' header or a row; use commas", marked[0] + 1, 1)
    return is_closed and size not in ((1, 1), (2, 2))


def _contest(lines: list[str], section: Section, is_one: bool) -> Iterator[Section]:
    remaining, boards, titled = iter(section.span), 0, _claims_in(lines, section.titles)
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
        yield Section(range(at + 1, found[-1] + 1), [], stated + titled)
        boards += 1
    if boards > 1 or not is_one:
        raise Fault("the file ends without '0 0'; was it cut off?", found[-1] + 1)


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
        underlines = titles[-1:] == [index - 1] and line == "-" * len(lines[index - 1])
        is_drawn = DRAWN.fullmatch(line) and not (underlines or line == "=" * len(line))
        if not line.strip(SEPARATORS) or (is_drawn and not alphabet.knows(line.split())):
            continue  # it may be the frame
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
        if dialect.edges.is_framed and "|" not in line:
            continue
        if any(_rows_within(line, sheet, separator, alphabet)):
            cause = "holds a row of cells beside other text; put the row on a line of its own"
            raise Fault(f"{quote(line)} {cause}, or reword the title", index + 1, 1)
        below = lines[index + 1].strip(padding)[:3]
        is_set_off |= below in ("", "```") and index + 1 != sheet.lines[0]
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
    words += " " * line.count(" ") * alphabet.knows(" ")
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
