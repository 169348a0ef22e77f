"""Local shapes that no further number can resolve, found on bit planes.

    * . . *       One of the two cells is a mine, and every cell that could tell them apart is a
    * 3 3 *       mine too. No play elsewhere will help: it is a coin flip.

Finding such shapes takes a few operations for a whole stack. It shows that a board needs a guess
before anyone plays it, which guess may as well be taken now, and which would tell nothing.

As in `rules`, ``compass.west(cells)`` moves every cell west. So, read at a cell, it is what `cells`
holds to the east of it.
"""

from ..bitplanes.digits import Bits, Compass
from ..bitplanes.planes import Plane, invert
from .knowledge import Knowledge
from .rules import clues_of


def swappable(mines: Plane, click: Plane, cols: int) -> Plane:
    """Some cells of each shape whose mines could swap places without changing any other number.

    *     *      *     *     Only the cells marked * could tell a from b. If they are
    * a b *        a b       all mines, or off the board, the game needs a guess there,
    *     *        b a       unless it was the first click.
                 *     *
    """
    compass = Compass.for_planes(mines)
    north, south, west, east = compass
    safe = invert(mines.copy(), cols)
    unclicked = safe & ~click

    def diagonals(falling: Plane, rising: Plane) -> Plane:
        """The top left cells of the 2×2 squares that have these on their two diagonals."""
        corners: Plane = falling & north(west(falling)) & north(rising) & west(rising)
        return corners

    swaps = diagonals(mines, unclicked) | diagonals(unclicked, mines)
    safe_at_either_end = east(safe) | west(west(safe))
    swaps &= ~(south(safe_at_either_end) | north(north(safe_at_either_end)))
    for turn in compass.turns():
        swaps |= mines & turn.west(unclicked) & ~_beyond_pair(safe, turn)
    return swaps


def coin_flips(known: Knowledge, flags: Bits = 0) -> Plane:
    """One cell of each unknown pair that holds at most one mine, and that no number can split.

    Such a cell is safe, or is a risk that must be taken some time. Taken now, it shows a number.
    It is the first of the two, unless that has one of the `flags`.
    """
    compass = known.compass
    unknown, numbers, (ones, twos, fours), _ = clues_of(known)
    needs_one = numbers & ones & ~(twos | fours)
    not_mines = invert(known.mines.copy(), known.cols)
    along_rows, _, along_columns, _ = compass.turns()
    flips: Plane = unknown & 0
    for turn in along_rows, along_columns:
        beside_a_one = turn.column(needs_one)
        firsts = unknown & turn.west(unknown) & (beside_a_one | turn.west(beside_a_one))
        firsts &= ~_beyond_pair(not_mines, turn)
        flagged = firsts & flags
        flips |= (firsts ^ flagged) | turn.east(flagged)
    return flips


def dead_cells(known: Knowledge) -> Plane:
    """Unknown cells whose number is known already, so that clicking them tells nothing more.

    These are the plain cases: a cell has no unknown neighbour, or the unknown cells in its square
    are just those of a number beside it.
    """
    compass, unknown = known.compass, known.unknown
    north, south, west, east = compass
    shown = known.shown
    # The middles of the rows, and the columns, of three cells that hold any unknown cell.
    in_row = unknown | west(unknown) | east(unknown)
    in_column = compass.column(unknown)

    dead: Plane = ~(north(in_row) | south(in_row) | west(in_column) | east(in_column))
    # A number at its side: neither has an unknown cell in the line of three that it alone touches.
    for turn, in_line in zip(compass.turns(), (in_column, in_column, in_row, in_row), strict=True):
        dead |= turn.west(shown & ~turn.west(in_line)) & ~turn.east(in_line)
    # A number at its corner: each alone touches a row of three and a column of three.
    for up, down in (north, south), (south, north):
        for left, right in (west, east), (east, west):
            has_none_of_its_own = shown & ~(up(in_row) | left(in_column))
            dead |= up(left(has_none_of_its_own)) & ~(down(in_row) | right(in_column))
    return unknown & dead


def _beyond_pair(cells: Plane, compass: Compass) -> Plane:
    """Where a cell and the one east of it have any of `cells` beside only one of the two."""
    column = compass.column(cells)
    beyond: Plane = compass.east(column) | compass.west(compass.west(column))
    return beyond
