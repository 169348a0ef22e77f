"""The errors that bad input raises."""


class MinesweepError(Exception):
    """The base of every error that is particular to this library."""


class BoardError(MinesweepError, ValueError):
    """An array is not a board, or a level is impossible."""


class ClickError(MinesweepError, IndexError):
    """A click is off the board. Negative indices never wrap."""


class MineError(MinesweepError, ValueError):
    """`reveal` was asked to show a mine."""


class FormatError(MinesweepError, ValueError):
    """A file cannot be read as a board, or its format cannot hold one."""


class ContradictionError(BoardError):
    """No layout of mines agrees with a view and its total."""


class LimitError(MinesweepError):
    """An exact answer, or a board that needs no guess, would take too much work."""
