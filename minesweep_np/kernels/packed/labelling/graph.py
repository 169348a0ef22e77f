"""Connected components of a graph, by contraction.

Each node hooks onto its lowest neighbour, and each resulting tree becomes one node of a smaller
graph. A node with an edge merges within two such rounds, so there are O(log n) of them.
"""

import numpy as np

from ....base.cells import Indices


def components(nodes: int, low: Indices, high: Indices) -> tuple[int, Indices]:
    """Count the components, and number them in the order of their first nodes.

    Edge i joins `low[i]` to `high[i]`, the larger of the two.
    """
    if not len(low):
        return nodes, np.arange(nodes)
    trees, tree = _hook_into_trees(nodes, low, high)
    one, other = tree.take(low), tree.take(high)
    crossing = (one != other).nonzero()[0]
    one, other = one.take(crossing), other.take(crossing)
    count, component = components(trees, np.minimum(one, other), np.maximum(one, other))
    return count, component.take(tree)


def _hook_into_trees(nodes: int, low: Indices, high: Indices) -> tuple[int, Indices]:
    """The number of trees, and each node's tree."""
    parent, number = np.arange(nodes), np.arange(nodes)
    np.minimum.at(parent, high, low)
    roots = (parent == number).nonzero()[0]
    while True:  # each jump halves every path to a root
        grandparent = parent.take(parent)
        grandparent = grandparent.take(grandparent)
        parent = grandparent.take(grandparent)
        if not np.count_nonzero(parent != grandparent):
            break
    number[roots] = np.arange(len(roots))
    return len(roots), number.take(parent)
