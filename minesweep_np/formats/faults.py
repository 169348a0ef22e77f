"""What a reader or writer raises. It knows the place; `in_file` adds the file's name."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager

from ..base.aliases import Cells
from ..base.cells import MAX_CELLS
from ..base.terminal import printable
from ..errors import FormatError


class DoubtError(FormatError):
    """The text reads two ways, so no other reader may have a try at it."""


class Fault(Exception):
    error = FormatError

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.column = cause, line, column


class Doubt(Fault):
    error = DoubtError

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(f"ambiguous: {cause}", line, column)


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Turn a `Fault` into a `FormatError` that names the file."""
    try:
        yield
    except Fault as fault:
        line = f", line {fault.line}" if fault.line else ""
        column = f", column {fault.column}" if fault.column else ""
        raise fault.error(f"{printable(name)}{line}{column}: {fault.cause}") from None


def quote(text: str) -> str:
    return reprlib.repr(text[:100].strip() or text[:100])


def check_claimed_size(rows: int, cols: int, line: int | None = None) -> None:
    if rows * cols > MAX_CELLS:
        raise Fault(f"the header claims {rows}×{cols} cells; a board has at most 2**30", line)
    if rows < 1 or cols < 1:
        raise Fault(f"the header claims {rows}×{cols} cells; expected at least one", line)


def check_total(total: int, view: Cells) -> None:
    if not 0 <= total <= view.size:
        raise Fault(f"the total is {total}; {len(view)}×{view.shape[1]} holds 0 to {view.size}")
