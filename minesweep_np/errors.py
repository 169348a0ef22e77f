"""The errors that bad input raises."""


class MinesweepError(Exception):
    """The base of every error that is particular to this library.

    Examples
    --------
    >>> try:
    ...     ms.reveal([[0, -1]], 0, 1)
    ... except ms.MinesweepError as error:
    ...     print(error)
    the click at (0, 1) is on a mine; reveal shows only safe cells
    """


class BoardError(MinesweepError, ValueError):
    """An array is not a board, or a level is impossible.

    Examples
    --------
    >>> ms.reveal([0, -1], 0, 0)
    Traceback (most recent call last):
    minesweep_np.errors.BoardError: board has shape (2,); expected (rows, cols), or ...
    """


class ClickError(MinesweepError, IndexError):
    """A click is off the board. Negative indices never wrap.

    Examples
    --------
    >>> ms.reveal([[0, -1]], 0, -1)
    Traceback (most recent call last):
    minesweep_np.errors.ClickError: the click at (0, -1) is off the 1×2 board; ...
    """


class MineError(MinesweepError, ValueError):
    """`reveal` was asked to show a mine. To lose by such a click instead, play a `Game`.

    Examples
    --------
    >>> ms.reveal([[0, -1]], 0, 1)
    Traceback (most recent call last):
    minesweep_np.errors.MineError: the click at (0, 1) is on a mine; reveal shows only safe cells
    """


class FormatError(MinesweepError, ValueError):
    """A file cannot be read as a board, or its format cannot hold one.

    Examples
    --------
    >>> ms.parse("")
    Traceback (most recent call last):
    minesweep_np.errors.FormatError: ...
    """


class ContradictionError(BoardError):
    """No layout of mines agrees with a view and its total.

    Examples
    --------
    >>> ms.mine_probabilities([[2, 0]], 1)
    Traceback (most recent call last):
    minesweep_np.errors.ContradictionError: ...
    """


class LimitError(MinesweepError):
    """An exact answer, or a board that needs no guess, would take too much work.

    Examples
    --------
    >>> ms.win_chances(np.zeros((16, 30), int), 99)
    Traceback (most recent call last):
    minesweep_np.errors.LimitError: ...
    """
