"""What a reader raises. It knows the place; `load` adds the file's name."""

import reprlib

from ..cells import MAX_CELLS
from ..errors import FormatError


class Fault(Exception):
    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.column = cause, line, column

    def in_file(self, name: str) -> FormatError:
        line = f", line {self.line}" if self.line else ""
        column = f", column {self.column}" if self.column else ""
        return FormatError(f"{name}{line}{column}: {self.cause}")


def quote(text: str) -> str:
    return reprlib.repr(text[:100].strip() or text[:100])


def check_claimed_size(rows: int, cols: int, line: int | None = None) -> None:
    if rows * cols > MAX_CELLS:
        raise Fault(f"the header claims {rows}×{cols} cells; a board has at most 2**30", line)
    if rows < 1 or cols < 1:
        raise Fault(f"the header claims {rows}×{cols} cells; expected at least one", line)
