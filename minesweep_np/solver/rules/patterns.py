"""Local shapes that no further number can resolve, found on bit planes."""

from ...bitplanes import Compass, Plane, invert
from ..knowledge import MINES, POSSIBLE, SPEAKS, Knowledge
from .local import clues


def swappable(mines: Plane, click: Plane, cols: int) -> Plane:
    """Some cells of each shape whose mines could swap places without changing any other number.

    *     *      *     *     Only the cells marked * could tell a from b. If they are
    * a b *        a b       all mines, or off the board, the game needs a guess there,
    *     *        b a       unless it was the first click.
                 *     *
    """
    go, safe = Compass.for_planes(mines), invert(mines.copy(), cols)
    free = safe & ~click
    found: Plane = go.north(go.west(mines)) & mines & go.north(free) & go.west(free)
    found |= go.north(go.west(free)) & free & go.north(mines) & go.west(mines)
    sides = go.east(safe) | go.west(go.west(safe))
    found &= ~(go.south(sides) | go.north(go.north(sides)))
    for turn in go.turns():
        found |= mines & turn.west(free) & ~_beyond_pair(safe, turn)
    return found


def coin_flips(known: Knowledge) -> Plane:
    """One cell of each unknown pair that holds at most one mine, and that no number can split.

    Such a cell is safe, or is a risk that must be taken some time. Taken now, it shows a number.
    """
    go = Compass.for_planes(known.planes)
    unknown, numbers, (ones, twos, fours), _ = clues(known.planes, go)
    needs_one = numbers & ones & ~(twos | fours)
    not_mines = invert(known.planes[MINES].copy(), known.cols)
    found: Plane = unknown & 0
    for turn in go.turns()[::2]:
        beside = turn.column(needs_one)
        found |= (
            unknown
            & turn.west(unknown)
            & (beside | turn.west(beside))
            & ~_beyond_pair(not_mines, turn)
        )
    return found


def dead_cells(known: Knowledge) -> Plane:
    """Unknown cells whose number is known already, so that clicking them tells nothing more.

    These are the plain cases: the unknown cells in the cell's square are just those of a number
    beside it, or there is no other.
    """
    go, unknown = Compass.for_planes(known.planes), known.unknown
    readable = known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    across, down = unknown | go.west(unknown) | go.east(unknown), go.column(unknown)
    dead: Plane = ~(go.north(across) | go.south(across) | go.west(down) | go.east(down))
    for turn, line in zip(go.turns(), (down, down, across, across), strict=True):
        dead |= turn.west(readable & ~turn.west(line)) & ~turn.east(line)
    for up, back in (go.north, go.south), (go.south, go.north):
        for side, other in (go.west, go.east), (go.east, go.west):
            dead |= up(side(readable & ~(up(across) | side(down)))) & ~(back(across) | other(down))
    return unknown & dead


def _beyond_pair(cells: Plane, go: Compass) -> Plane:
    """Where a cell and the one east of it have any of `cells` beside only one of the two."""
    column = go.column(cells)
    beyond: Plane = go.east(column) | go.west(go.west(column))
    return beyond
