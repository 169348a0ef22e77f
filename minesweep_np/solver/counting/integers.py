"""Count a position's layouts by sweeping along its groups of cells.

A *clue* is a number's unknown neighbours, and how many mines it still needs among them. Cells in
the same clues are interchangeable, so they form a *group*, and only its number of mines matters.

    a 1 b 1 c      after a     needs (1, 1), 0 mines used  or  needs (0, 1), 1 used
                   after b     needs (0, 0), 1 used        or  needs (0, 1), 1 used
                   after c     needs (0, 0), 1 used        or  needs (0, 0), 2 used

Sweep along the groups, placing mines in each. All that the rest of the sweep needs to know is a
*state*: what each clue still needs, and how many mines are used. Layouts that reach one state are
counted together, so the work grows with the states and not with the layouts. Sweeping back counts
the ways to finish from each state, and an edge lies on (ways to reach it) × (ways to finish).

Groups that no chain of clues links are separate *components*, which share only the total.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np

from ...base.aliases import Cell, Cells, Floats, Indices
from ...bitplanes.digits import Compass
from .. import rules
from ..knowledge import CODE_TABLE, MINES, PLANES, POSSIBLE, Knowledge
from .odds import ALMOST_0, ALMOST_1, Odds

# A state is one integer: a field for each clue's need, and above them the mines used.
FIELD = 4
FEW_GROUPS = 6  # in a component of no more, the order does not matter
WAYS = [[(placed, comb(size, placed)) for placed in range(size + 1)] for size in range(9)]
Group: TypeAlias = int  # a 1 in the field of each of its clues, which is what a mine there takes
Counts: TypeAlias = dict[int, int]  # layouts, by state or by the mines that they use
Edge: TypeAlias = tuple[int, int, int, int]  # a state, the next, the mines placed, and the ways


class Answer(NamedTuple):
    layouts: int
    mines: dict[Group, int]
    """Summed over all the layouts. Group 0, which is in no clue, is the *interior*."""


class GiveUp(Exception):
    """There are too many states, or a clue cannot be met."""


def count_layouts(
    sizes: dict[Group, int], needs: int, total: int | None, most_states: int
) -> Answer:
    """Count the layouts of `total` mines, or of any number, on groups of the given `sizes`."""
    interior = sizes[0]
    sweeps = sweep_components(sizes, needs, most_states)

    # The same forward and backward count, with a component for a step and the mines for a state.
    reaching = [{0: 1}]
    for sweep in sweeps:
        reaching.append(_convolve(reaching[-1], sweep.counts))
    frontier = reaching[-1]  # the layouts of all the components together
    if total is None:
        finishing = dict.fromkeys(frontier, 2**interior)
        interior_mines = interior * sum(frontier.values()) * 2**interior // 2  # half of its cells
    else:
        finishing = {
            used: comb(interior, total - used) if used <= total else 0 for used in frontier
        }
        interior_mines = sum(
            (total - used) * ways * finishing[used] for used, ways in frontier.items()
        )

    mines = {0: interior_mines}
    for sweep, before in zip(sweeps[::-1], reaching[-2::-1], strict=True):
        around, earlier = dict.fromkeys(sweep.counts, 0), dict.fromkeys(before, 0)
        for used, ways in before.items():
            for own, own_ways in sweep.counts.items():
                around[own] += ways * finishing[used + own]
                earlier[used] += own_ways * finishing[used + own]
        mines |= sweep.mines(around)
        finishing = earlier
    return Answer(finishing[0], mines)


def sweep_components(sizes: dict[Group, int], needs: int, most_states: int) -> list["Sweep"]:
    most_states -= len(sizes) ** 2 // 10  # ordering and joining many groups costs as much
    if most_states < 0:
        raise GiveUp
    sweeps = []
    for groups in _components([group for group in sizes if group]):
        sweep = Sweep(groups, sizes, needs, most_states)
        sweeps.append(sweep)
        most_states -= sweep.states
    return sweeps


class Sweep:
    """One component's `counts` by mines used, and the edges that led to them."""

    def __init__(
        self, groups: list[Group], sizes: dict[Group, int], needs: int, most_states: int
    ) -> None:
        clues = 0  # a 1 in the field of each of the component's clues
        room = 0  # in each field, the cells that its clue has left
        for group in groups:
            clues |= group
            room += sizes[group] * group
        signs = clues << (FIELD - 1)  # a field that goes below zero sets its top bit
        self.shift = signs.bit_length()  # where the mines used begin

        own_fields = signs - clues
        reached = {needs & own_fields: 1}
        self.states = 0
        self.steps: list[tuple[Group, Counts, list[Edge]]] = []
        for group in groups:
            size = sizes[group]
            per_mine = (1 << self.shift) - group  # one more is used, and each clue needs one fewer
            room -= size * group
            edges: list[Edge] = []
            following: Counts = {}
            for state, layouts in reached.items():
                after = state
                for placed, ways in WAYS[size]:
                    if after & signs:  # more mines than a clue needs
                        break
                    if not (room - after) & signs:  # no need is beyond its room
                        following[after] = following.get(after, 0) + layouts * ways
                        edges.append((state, after, placed, ways))
                    after += per_mine
            self.steps.append((group, reached, edges))
            reached = following
            self.states += len(reached)
            if not reached or self.states > most_states:
                raise GiveUp
        self.counts = {state >> self.shift: layouts for state, layouts in reached.items()}

    def mines(self, around: Counts) -> dict[Group, int]:
        """`around` counts the layouts of everything else, by the mines that this one uses."""
        mines = {}
        finishing = {used << self.shift: layouts for used, layouts in around.items()}
        for group, reached, edges in reversed(self.steps):
            earlier: Counts = {}
            total = 0
            for state, after, placed, ways in edges:
                if after in finishing:
                    onward = ways * finishing[after]
                    earlier[state] = earlier.get(state, 0) + onward
                    if placed:
                        total += placed * reached[state] * onward
            mines[group] = total
            finishing = earlier
        return mines


def _components(groups: list[Group]) -> Iterator[list[Group]]:
    """Each component's groups from one end to the other, so that few clues are open at once."""
    while groups:
        linked, groups = _breadth_first(groups)
        if len(linked) > FEW_GROUPS:  # the last group that a search finds is at one end
            linked, _ = _breadth_first(linked[::-1])
        yield linked


def _breadth_first(groups: list[Group]) -> tuple[list[Group], list[Group]]:
    """The groups that are linked to the first, nearest first; and the others."""
    linked, clues = [], groups[0]
    while layer := [group for group in groups if group & clues]:
        groups = [group for group in groups if not group & clues]
        linked += layer
        for group in layer:
            clues |= group
    return linked, groups


def _convolve(first: Counts, second: Counts) -> Counts:
    both: Counts = defaultdict(int)
    for used, ways in first.items():
        for more, more_ways in second.items():
            both[used + more] += ways * more_ways
    return both


# Count small boards one by one, on Python integers, which have none of NumPy's cost for a call.

MOST_BITS = 1 << 12  # over all the boards that are counted this way
MOST_STATES = 5000  # about as long as the arrays' cost for their calls
MOST_STATES_OF_CLUES = 200_000  # for callers that have no arrays to turn to

# For each plane, a table from a cell's code to its binary digit.
_DIGITS = [bytes(b"01"[code >> plane & 1] for code in range(256)) for plane in range(PLANES)]


class BoardOdds(NamedTuple):
    """As in `Odds`, with cells as positions in the planes."""

    cells: list[int]
    chances: list[float]
    interior: float
    has_interior: bool
    layouts: float


def count_each(known: Knowledge, totals: Indices | None) -> Odds:
    """The odds of boards that the local rules have seen. Raises `GiveUp`."""
    boards, rows, cols = known.shape
    width = known.width
    counted = [
        _count_board(known.alone(board).to_integers(), width, total)
        for board, total in enumerate([None] * boards if totals is None else totals.tolist())
    ]
    cells = [
        (board * rows + bit // width) * cols + bit % width
        for board, odds in enumerate(counted)
        for bit in odds.cells
    ]
    return Odds.uncounted(boards)._replace(
        cells=np.array(cells, np.intp),
        chances=np.array([chance for odds in counted for chance in odds.chances]),
        interior=np.array([odds.interior for odds in counted]),
        has_interior=np.array([odds.has_interior for odds in counted]),
        layouts=np.array([odds.layouts for odds in counted]),
    )


def probabilities(view: Cells, total: int) -> Floats:
    """Straight from a view to its chances. Raises `GiveUp`."""
    rows, cols = view.shape
    width, size = cols + 1, rows * (cols + 1)
    codes = view.tobytes().translate(CODE_TABLE)
    # Spell each plane out in binary digits, the last cell first, with a spare between the rows.
    lines = [codes[start : start + cols] for start in range(0, len(codes), cols)]
    backwards = b"\0".join(lines)[::-1]
    planes = [int(backwards.translate(digits), 2) for digits in _DIGITS]
    planes[:2] = rules.glance_at_integers(planes, width)
    odds = _count_board(planes, width, total)

    # Unpack two planes in one call. Their sum is 0 if safe, 1 if unknown, and 2 for a mine.
    both = (planes[MINES] | planes[POSSIBLE] << size).to_bytes(size // 4 + 1, "little")
    marks = np.unpackbits(np.frombuffer(both, np.uint8), count=2 * size, bitorder="little")
    chances = np.array([0, odds.interior, 1]).take(marks[:size] + marks[size:])
    chances.put(odds.cells, odds.chances)
    return chances.reshape(rows, width)[:, :cols].copy()


def _count_board(planes: list[int], width: int, total: int | None) -> BoardOdds:
    group_of, sizes, needs = _find_groups(planes, width)
    left = None if total is None else total - planes[MINES].bit_count()
    layouts, mines = count_layouts(sizes, needs, left, MOST_STATES)
    if not layouts:
        raise GiveUp
    chance = {group: _share(mines[group], size * layouts) for group, size in sizes.items()}
    chances = [chance[group] for group in group_of.values()]
    return BoardOdds(list(group_of), chances, chance[0], sizes[0] > 0, math.log(layouts))


def _find_groups(planes: list[int], width: int) -> tuple[dict[int, Group], dict[Group, int], int]:
    """`_grouped`, straight from bits: listing the clues first would add a quarter to a count."""
    unknown, numbers, (ones, twos, fours), broken = rules.clues(planes, Compass.for_integers(width))
    if broken:
        raise GiveUp
    square = 0b111 | 0b111 << width | 0b111 << 2 * width
    shifted = unknown << (width + 1)  # so that a cell's square starts at the cell's own position
    group_of: dict[int, Group] = {}
    needs = 0
    unit = 1  # a 1 in the next clue's field
    while numbers:
        place = numbers.bit_length() - 1
        bit = 1 << place
        numbers ^= bit
        need = (1 if ones & bit else 0) + (2 if twos & bit else 0) + (4 if fours & bit else 0)
        needs += unit * need
        for offset in _offsets(shifted >> place & square, width):
            group_of[place + offset] = group_of.get(place + offset, 0) + unit
        unit <<= FIELD
    sizes = {0: unknown.bit_count() - len(group_of)}
    for group in group_of.values():
        sizes[group] = sizes.get(group, 0) + 1
    return group_of, sizes, needs


@lru_cache(maxsize=1024)
def _offsets(square: int, width: int) -> list[int]:
    """The set bits of a 3×3 square, counted from its middle."""
    spots = [row * width + col for row in range(3) for col in range(3)]
    return [spot - width - 1 for spot in spots if square >> spot & 1]


def _share(mines: int, cells: int) -> float:
    """Kept off 0 and 1 unless it is certain."""
    if 0 < mines < cells:
        return min(max(mines / cells, ALMOST_0), ALMOST_1)
    return 1.0 if mines else 0.0


def certain_cells(clues: Iterable[tuple[int, Collection[Cell]]]) -> dict[Cell, bool]:
    """Whether each certain cell is a mine, from each clue's need and cells; none if too hard."""
    group_of, sizes, needs = _grouped(clues)
    try:
        layouts, mines = count_layouts(sizes, needs, None, MOST_STATES_OF_CLUES)
    except GiveUp:
        return {}
    return {
        cell: mines[group] > 0
        for cell, group in group_of.items()
        if mines[group] in (0, sizes[group] * layouts)
    }


def mine_range(clues: Iterable[tuple[int, Collection[Cell]]]) -> tuple[int, int] | None:
    """The fewest and the most mines that the clues' cells can hold; None if that is too hard."""
    _, sizes, needs = _grouped(clues)
    try:
        counts = [sweep.counts for sweep in sweep_components(sizes, needs, MOST_STATES_OF_CLUES)]
    except GiveUp:
        return None
    return sum(map(min, counts)), sum(map(max, counts))


def _grouped(
    clues: Iterable[tuple[int, Collection[Cell]]],
) -> tuple[dict[Cell, Group], dict[Group, int], int]:
    """The group of each cell, the groups' sizes, and the clues' needs."""
    group_of: dict[Cell, Group] = defaultdict(int)
    needs = 0
    for index, (need, cells) in enumerate(clues):
        needs += need << FIELD * index
        for cell in cells:
            group_of[cell] += 1 << FIELD * index
    return group_of, {0: 0, **Counter(group_of.values())}, needs
