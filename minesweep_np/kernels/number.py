"""A click on a number, which never spreads and so needs no pass over the board but a copy."""

from ..base.cells import MINE, Cells, around


def reveal_number(board: Cells, row: int, col: int, out: Cells) -> bool:
    """Reveal into `out` and return True, unless the click is on a zero cell."""
    count = board[around(row, col)].tobytes().count(MINE % 256)
    if count:
        out[...] = board
        out[row, col] = count
    return count > 0
