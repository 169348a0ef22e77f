"""Tell a title from a grid's first row. A line is a title only if it could not be a row."""

import re
from collections.abc import Callable, Iterator

from ..faults import Fault, quote
from . import claims
from .alphabets import Alphabet
from .dialects import Dialect
from .edges import is_rule
from .sheets import Sheet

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
