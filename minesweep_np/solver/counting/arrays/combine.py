"""Step 6: join each board's components, which share only its total.

Convolving two components' counts gives those of the pair. A tree of pairs ends in one root a board,
where the interior takes the mines that are left. Going back down the tree gives each component the
weight of everything else.
"""

from typing import NamedTuple

import numpy as np

from ....base.cells import Floats, Indices, starts_of
from .budget import Budget, OverBudget
from .tree import Pairing, Ragged
from .weights import Counts, binomials, find_tilt, floored, normalise

UNTILTED_CELLS = 490  # no layout of this many has a share below the floor
LEAST_EVIDENCE = 1e-120  # below this, the floor could show in an answer


class Whole(NamedTuple):
    posterior: Floats
    """The chance of each of the counts. The rest have an entry a board."""
    interior: tuple[Floats, Floats]
    """Its expected mines and safe cells."""
    layouts: Floats
    fewest: Indices
    most: Indices


def join(
    counts: Counts,
    board: Indices,
    unknown: Indices,
    interior: Indices,
    left: Indices | None,
    budget: Budget,
) -> Whole:
    """`board` is each component's. The others have an entry a board: `left` is its mines."""
    boards, (component, used, _) = len(interior), counts
    low, high = np.full(len(board), used.max(initial=0)), np.zeros(len(board), np.intp)
    np.minimum.at(low, component, used)
    np.maximum.at(high, component, used)
    fewest, most = (np.bincount(board, end, boards).astype(np.intp) for end in (low, high))
    posterior, half = np.ones(len(used)), np.full(boards, 0.5)
    if left is None:
        return Whole(posterior, (half, half), np.zeros(boards), fewest, most + interior)

    # Count only the mines beyond each component's fewest. One with a single count then drops out.
    counts, left = counts._replace(used=used - low[component]), left - fewest
    varies, is_large = (high > low)[component], unknown > UNTILTED_CELLS
    varying = Counts._make(array[varies] for array in counts)
    tilt = find_tilt(varying, board, interior, left, is_large)
    weights, scale = normalise(counts, tilt[board])

    level, entry = _leaves(varying, weights[varies], high - low + 1, board, boards)
    tree = []
    while len(level.board) > boards:
        tree.append(Pairing(level, budget))
        level = tree[-1].forward()
    evidence, outside, shares = _meet_interior(level, interior, left, tilt)
    if (is_lost := is_large & (evidence > 0) & (evidence < LEAST_EVIDENCE)).any():
        raise OverBudget(int(is_lost.argmax()))
    for pairing in reversed(tree):
        outside = pairing.backward(outside)

    divisor = np.where(evidence > 0, evidence, 1)
    joint = weights[varies] * outside[entry]
    posterior[varies] = floored(joint / divisor[board[varying.component]])
    untilt = np.bincount(board, scale, boards) + interior * np.logaddexp(0, tilt) - left * tilt
    layouts = np.where(evidence > 0, np.log(divisor) + untilt, -np.inf)
    return Whole(posterior, shares, layouts, fewest, most + interior)


def _leaves(
    counts: Counts, weights: Floats, length: Indices, board: Indices, boards: int
) -> tuple[Ragged, Indices]:
    """The components' weights as sequences, and where each count is among those."""
    leaves = np.flatnonzero(length > 1)
    bare = np.flatnonzero(np.bincount(board[leaves], minlength=boards) == 0)  # get a lone 1
    owner = np.concatenate((board[leaves], bare))
    lengths = np.concatenate((length[leaves], np.ones_like(bare)))
    order, start = owner.argsort(kind="stable"), np.empty_like(lengths)
    start[order] = starts_of(lengths[order])
    entry = start[(length > 1).cumsum()[counts.component] - 1] + counts.used
    values = np.zeros(lengths.sum())
    values[entry], values[start[len(leaves) :]] = weights, 1
    return Ragged(values, lengths[order], owner[order]), entry


def _meet_interior(
    roots: Ragged, cells: Indices, left: Indices, tilt: Floats
) -> tuple[Floats, Floats, tuple[Floats, Floats]]:
    """Each board's weight; the interior's for each root entry; and its mines and safe cells."""
    is_entry = np.arange(roots.length.max()) < roots.length[:, None]
    mines = left[:, None] - np.arange(is_entry.shape[1])
    outside, joint = binomials(cells, mines, tilt)[is_entry], np.zeros(mines.shape)
    joint[is_entry] = roots.values * outside
    shares = (joint * mines).sum(axis=1), (joint * (cells[:, None] - mines)).sum(axis=1)
    return joint.sum(axis=1), outside, shares
