"""Contest files: a line `rows cols` before each board, and `0 0` after the last."""

import re
from collections.abc import Iterator

from ..faults import Fault, check_claimed_size, quote
from . import characters, grids
from .sheets import Sheet
from .titles import Page

HEADER = re.compile(r"\s*+([0-9]{1,30})[ \t]++([0-9]{1,30})\s*+")


def begins_at(page: Page, index: int) -> bool:
    header = HEADER.fullmatch(page.lines[index])
    return header is not None and min(map(int, header.groups())) > 0


def read(page: Page, start: int) -> Iterator[Sheet]:
    end, last_line = len(page.lines), start
    while (start := _next_filled(page, start)) < end:
        if not (header := HEADER.fullmatch(page.lines[start])):
            cause = f"expected 'rows cols' or '0 0', not {quote(page.lines[start])}"
            raise Fault(
                f"{cause}; has the board above more rows than its header says?", start + 1, 1
            )
        rows, cols = map(int, header.groups())
        if rows == cols == 0:
            if (extra := _next_filled(page, start + 1)) < end:
                raise Fault("there is more text after the closing '0 0'", extra + 1, 1)
            return
        check_claimed_size(rows, cols, start + 1)
        span = _rows_below(page, start, rows, cols)
        if page.filled(span):
            sheet = grids.read(page, [], span, sized=True)
        else:
            sheet = characters.read_with_spaces(page, [], span)
        if sheet.codes.shape != (rows, cols):
            sheet = sheet.without_margins()
        if (shape := sheet.codes.shape) != (rows, cols):
            cause = f"the header says {rows}×{cols}, but the grid below is {shape[0]}×{shape[1]}"
            raise Fault(cause, start + 1, 1)
        yield sheet
        start = last_line = span.stop
    raise Fault("the file ends without '0 0'; was it cut off?", last_line)


def _rows_below(page: Page, header: int, rows: int, cols: int) -> range:
    found = 0
    for index in range(header + 1, len(page.lines)):
        line = page.lines[index]
        if cols != 2 and HEADER.fullmatch(line):
            break
        found += bool(line.strip()) or len(line) == cols
        if found == rows:
            return range(header + 1, index + 1)
    raise Fault(f"the header says {rows} rows, but {found} follow", header + 1, 1)


def _next_filled(page: Page, start: int) -> int:
    indices = range(start, len(page.lines))
    return next((index for index in indices if page.lines[index].strip()), len(page.lines))
