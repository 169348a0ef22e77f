"""Connected components of a graph, by contraction.

Each node hooks onto its lowest neighbour, and each resulting tree becomes one node of a smaller
graph. A node with an edge merges within two such rounds, so there are O(log n) of them.
"""

import numpy as np

from ...base.cells import Indices, gather


def components(nodes: int, low: Indices, high: Indices) -> tuple[int, Indices]:
    """Count the components, and number them in the order of their first nodes.

    Edge i joins `low[i]` to `high[i]`, the larger of the two.
    """
    if not len(low):
        return nodes, np.arange(nodes)
    trees, tree = _hook_into_trees(nodes, low, high)
    count, component = components(trees, *_edges_between(gather(tree, low), gather(tree, high)))
    return count, gather(component, tree)


def _edges_between(one: Indices, other: Indices) -> tuple[Indices, Indices]:
    crossing = (one != other).nonzero()[0]
    one, other = gather(one, crossing), gather(other, crossing)
    return np.minimum(one, other), np.maximum(one, other)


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
