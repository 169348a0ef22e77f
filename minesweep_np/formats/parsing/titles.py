"""Tell a title from a grid's first row. A line is a title only if it could not be a row.

    Beginner game       a title
    *..                 a row
    *#.                 a row with a slip, which must be refused and not skipped

`leading_titles` picks out the lines that look like prose. Once the grid below has been read,
`check_titles` refuses any of them that could still be a row of it, or hold one.
"""

import re
from collections.abc import Callable

from ..faults import Fault, quote
from . import claims
from .alphabets import Alphabet
from .dialects import Dialect
from .edges import DRAWN
from .readers import Sheet

SEPARATORS = " \t\f,;|\"'"
JUDGED_CHARACTERS = 2000

_LETTERS = re.compile(r"(?:[^\W\d_]|[\udc80-\udcff])++")  # those of a Windows code page too
_WORDS = re.compile(r"""[^\s,;:=|"'()[\]]+""")


def leading_titles(
    lines: list[str], span: range, alphabet: Alphabet, begins_a_format: Callable[[str], bool]
) -> list[int]:
    """The lines at the top that are prose, underline it, or are mostly not symbols."""
    titles: list[int] = []
    for index in span:
        line = lines[index][:JUDGED_CHARACTERS]
        if begins_a_format(line):
            break
        is_underline = titles[-1:] == [index - 1] and line == "-" * len(lines[index - 1])
        if not line.strip(SEPARATORS) or (not is_underline and _may_be_a_frame(line, alphabet)):
            continue
        if not (is_underline or is_prose(line, alphabet) or _is_mostly_unknown(line, alphabet)):
            break
        titles.append(index)
    return titles


def _may_be_a_frame(line: str, alphabet: Alphabet) -> bool:
    is_banner = line == "=" * len(line)
    return bool(DRAWN.fullmatch(line)) and not is_banner and not alphabet.knows(line.split())


def is_prose(line: str, alphabet: Alphabet) -> bool:
    """Whether a line is a size, such as 9x9, or has a word."""
    text = line.strip(SEPARATORS)
    if claims.SIZE.fullmatch(text):
        return not alphabet.knows(text.replace(" ", ""))
    words = set(re.split(f"[{SEPARATORS}]", line[:JUDGED_CHARACTERS]))
    others = " ".join(word for word in words if not alphabet.knows([word]))  # :one: may be a cell
    return any(_is_word(run, alphabet) for run in _LETTERS.findall(others))


def _is_word(letters: str, alphabet: Alphabet) -> bool:
    """A word has varied letters, and more of them are unknown than one slip would explain."""
    least_variety = 3 if letters.isascii() else 2
    if len(set(letters.lower())) < least_variety:
        return False
    unknown = sum(not alphabet.knows(letter) for letter in letters)
    return unknown > 1 and not alphabet.knows([letters])


def _is_mostly_unknown(line: str, alphabet: Alphabet) -> bool:
    words = [word for word in re.split(f"[{SEPARATORS}]", line) if word]
    if alphabet.knows(" "):
        words += [" "] * line.count(" ")
    known = sum(_known_characters(word, alphabet) for word in words)
    return 2 * known < sum(map(len, words))


def _known_characters(word: str, alphabet: Alphabet) -> int:
    return len(word) if alphabet.knows([word]) else sum(map(alphabet.knows, word))


def check_titles(
    lines: list[str], titles: list[int], sheet: Sheet, dialect: Dialect, alphabet: Alphabet
) -> None:
    """Refuse a title that might be, or hold, a row of the sheet."""
    padding = " \t" if dialect.keeps_blanks else " \t" + dialect.separator
    is_set_off = dialect.kind == "brackets"  # or by a blank line, somewhere below the title
    for index in reversed(titles):
        title = lines[index]
        if dialect.edges.is_framed and "|" not in title:
            continue
        if _holds_a_row(claims.without_claims(title), sheet, dialect.separator, alphabet):
            cause = "holds a row of cells beside other text; put the row on a line of its own"
            raise Fault(f"{quote(title)} {cause}, or reword the title", index + 1, 1)
        is_above_a_gap = lines[index + 1].strip(padding)[:3] in ("", "```")
        is_set_off |= is_above_a_gap and index + 1 != sheet.lines[0]
        words = title.strip(padding).split(dialect.separator.strip(" ") or None)
        if not is_set_off and _is_like_a_row(title, words, sheet, dialect.separator, alphabet):
            cause = f"{quote(title)} may be a row, but its cells are not {alphabet.expected}"
            raise Fault(f"{cause}; if it is a title, put a blank line after it", index + 1, 1)


def _is_like_a_row(
    title: str, words: list[str], sheet: Sheet, separator: str, alphabet: Alphabet
) -> bool:
    width = len(sheet.rows[0])
    if is_prose(title, alphabet) or not title.strip(" -="):
        own_width = len(words) if separator else len(title.strip())
        return own_width == width and not title.startswith("# ")
    # It may be a row in other symbols, and then of any length.
    has_the_shape = max(map(len, words)) == 1 if separator else len(words) == 1
    return has_the_shape or len(words) == width


def _holds_a_row(title: str, sheet: Sheet, separator: str, alphabet: Alphabet) -> bool:
    fields = title.split(separator.strip(" ") or None) if separator else list(title)
    width = len(sheet.rows[0])
    return (
        _has_words_that_are_a_row(title, sheet, alphabet)
        or _is_a_row_with_slips(fields, width, alphabet)
        or _is_mines_and_blanks(fields[:width], width, alphabet)
        or _is_mines_and_blanks(fields[-width:], width, alphabet)
    )


def _has_words_that_are_a_row(title: str, sheet: Sheet, alphabet: Alphabet) -> bool:
    """One word, as in "board: *..", or the first or the last few, as in "board: * . ."."""
    width, words = len(sheet.rows[0]), _WORDS.findall(title)
    stretches = [list(word) for word in words if len(words) > 1 or word != title.strip()]
    stretches += [words[:width], words[-width:]]
    for cells in stretches:
        if len(cells) != width or not alphabet.knows(cells):
            continue
        if not "".join(cells).isdecimal() or _are_digits_cells(cells, title, sheet.symbols):
            return True
    return False


def _are_digits_cells(digits: list[str], title: str, used_symbols: list[str]) -> bool:
    """Not those of "Board 2024": no corner shows over 3, and a row would lead or be labelled."""
    fit_the_corners = max(digits[0], digits[-1]) <= "3"
    is_set_apart = re.search(rf"(^|[:=[(])\W*+{re.escape(digits[0])}", title)
    return fit_the_corners and bool(is_set_apart or set(digits) <= set(used_symbols))


def _is_a_row_with_slips(fields: list[str], width: int, alphabet: Alphabet) -> bool:
    """Whether it is as wide as a row, and over two thirds of it are cells."""
    known = sum(alphabet.knows([field.strip()]) for field in fields)
    return len(fields) == width and 3 * known > 2 * width


def _is_mines_and_blanks(fields: list[str], width: int, alphabet: Alphabet) -> bool:
    """Beside a mine, blanks may be cells."""
    marks = [field.strip() for field in fields if field.strip()]
    return len(fields) == width and "*" in marks and alphabet.knows(marks)
