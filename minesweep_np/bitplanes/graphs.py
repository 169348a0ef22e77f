"""The connected components of a graph, by contraction.

Each node hooks onto its lowest neighbour, and each resulting tree becomes one node of a smaller
graph. A node with an edge merges within two such rounds, so there are O(log n) of them.

    edges      0-3, 1-3, 2-4        3 hooks onto 0, and 4 onto 2
    trees      {0 3}, {1}, {2 4}    one edge is left, between the first two
    result     {0 1 3}, {2 4}
"""

import numpy as np

from ..base.aliases import Indices
from ..base.cells import gather


def components(nodes: int, low: Indices, high: Indices) -> tuple[int, Indices]:
    """Count the components, and number them in the order of their first nodes.

    Edge i joins `low[i]` to `high[i]`, the larger of the two.
    """
    if not len(low):
        return nodes, np.arange(nodes)
    trees, tree = _hook_into_trees(nodes, low, high)
    edges = _edges_between(gather(tree, low), gather(tree, high))
    count, component = components(trees, *edges)
    return count, gather(component, tree)


def _edges_between(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """The edges whose ends are in different trees, each with its lower end first."""
    crossing = (starts != ends).nonzero()[0]
    starts, ends = gather(starts, crossing), gather(ends, crossing)
    return np.minimum(starts, ends), np.maximum(starts, ends)


def _hook_into_trees(nodes: int, low: Indices, high: Indices) -> tuple[int, Indices]:
    """The number of trees, and each node's tree."""
    parent, spare = np.arange(nodes), np.arange(nodes)
    np.minimum.at(parent, high, low)
    roots = (parent == spare).nonzero()[0]
    while True:  # each jump halves every path to a root; "clip" is as in `gather`
        for _ in range(2):  # a check costs as much as two jumps
            parent.take(parent, out=spare, mode="clip")
            spare.take(spare, out=parent, mode="clip")
        if not np.count_nonzero(parent != spare):
            break
    spare[roots] = np.arange(len(roots))
    return len(roots), gather(spare, parent)
