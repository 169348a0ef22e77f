"""Count a position's layouts by sweeping along its groups of cells.

A *clue* is a number's unknown neighbours, and how many mines it still needs among them. Cells in
the same clues are interchangeable, so they form a *group*, and only its number of mines matters.

Sweep along the groups, placing mines in each. All that the rest of the sweep needs to know is a
*state*: what each clue still needs, and how many mines are used. Layouts that reach one state are
counted together, so the work grows with the states and not with the layouts. Sweeping back counts
the ways to finish from each state, and an edge lies on (ways to reach it) × (ways to finish).

Groups that no chain of clues links are separate *components*, which share only the total.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import comb
from typing import NamedTuple, TypeAlias

# A state is one integer: a field for each clue's need, and above them the mines used.
FIELD = 4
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
    interior, sweeps = sizes[0], sweep_components(sizes, needs, most_states)

    # The same forward and backward count, with a component for a step and the mines for a state.
    reaching = [{0: 1}]
    for sweep in sweeps:
        reaching.append(_convolve(reaching[-1], sweep.counts))
    if total is None:
        finishing = dict.fromkeys(reaching[-1], 2**interior)
        within = interior * sum(reaching[-1].values()) * 2**interior // 2  # half are mines
    else:
        finishing = {k: comb(interior, total - k) if k <= total else 0 for k in reaching[-1]}
        within = sum((total - k) * ways * finishing[k] for k, ways in reaching[-1].items())

    mines = {0: within}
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
        sweeps.append(sweep := Sweep(groups, sizes, needs, most_states))
        most_states -= sweep.states
    return sweeps


class Sweep:
    """One component's `counts` by mines used, and the edges that led to them."""

    def __init__(
        self, groups: list[Group], sizes: dict[Group, int], needs: int, most_states: int
    ) -> None:
        clues = room = 0  # room is the cells that each clue has left
        for group in groups:
            clues, room = clues | group, room + sizes[group] * group
        signs = clues << FIELD - 1  # a field that goes below zero sets its top bit
        self.shift = signs.bit_length()

        reached, self.states = {needs & signs - clues: 1}, 0
        self.steps: list[tuple[Group, Counts, list[Edge]]] = []
        for group in groups:
            size, per_mine = sizes[group], (1 << self.shift) - group
            room -= size * group
            edges: list[Edge] = []
            following: Counts = {}
            for state, layouts in reached.items():
                after = state
                for placed, ways in WAYS[size]:
                    if after & signs:  # more mines than a clue needs
                        break
                    if not room - after & signs:  # no need is beyond its room
                        following[after] = following.get(after, 0) + layouts * ways
                        edges.append((state, after, placed, ways))
                    after += per_mine
            self.steps.append((group, reached, edges))
            reached, self.states = following, self.states + len(following)
            if not reached or self.states > most_states:
                raise GiveUp
        self.counts = {state >> self.shift: layouts for state, layouts in reached.items()}

    def mines(self, around: Counts) -> dict[Group, int]:
        """`around` counts the layouts of everything else, by the mines that this one uses."""
        mines, finishing = {}, {used << self.shift: layouts for used, layouts in around.items()}
        for group, reached, edges in reversed(self.steps):
            earlier: Counts = {}
            total = 0
            for state, after, placed, ways in edges:
                if after in finishing:
                    onward = ways * finishing[after]
                    earlier[state] = earlier.get(state, 0) + onward
                    if placed:
                        total += placed * reached[state] * onward
            mines[group], finishing = total, earlier
        return mines


def _components(groups: list[Group]) -> Iterator[list[Group]]:
    """Each component's groups from one end to the other, so that few clues are open at once."""
    while groups:
        linked, groups = _breadth_first(groups)
        yield _breadth_first(linked[::-1])[0] if len(linked) > 6 else linked


def _breadth_first(groups: list[Group]) -> tuple[list[Group], list[Group]]:
    """The groups that are linked to the first, nearest first; and the others."""
    linked, clues = [], groups[0]
    while layer := [group for group in groups if group & clues]:
        groups = [group for group in groups if not group & clues]
        linked += layer
        for group in layer:
            clues |= group
    return linked, groups


def _convolve(one: Counts, other: Counts) -> Counts:
    both: Counts = defaultdict(int)
    for used, ways in one.items():
        for more, more_ways in other.items():
            both[used + more] += ways * more_ways
    return both
