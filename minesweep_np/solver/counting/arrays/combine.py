"""Step 6: join each board's components, which share only its total.

The example has one component, 4 cells of interior, and 3 mines:

    mines that the component uses     1          2
    its layouts                       2          9
    ways to put the rest inside       6          4
    layouts of the board              12         36        48 in all
    chance                            0.25       0.75      which the sweep takes back

With more components, a `tree` first convolves them into one, and then hands the third row back down
to each: the weight of everything outside it. The counts are `weights` throughout.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....base.aliases import Floats, Indices, Mask
from .budget import Budget, OverBudget
from .tree import Ragged, Tree, to_leaves
from .weights import LogCounts, binomials, find_tilt, floored, normalise

UNTILTED_CELLS = 490  # no layout of this many has a share below the floor
LEAST_EVIDENCE = 1e-120  # below this, the floor could show in an answer


class Leftovers(NamedTuple):
    """What the local rules have left of each board."""

    unknown: Indices
    """How many cells."""
    interior: Indices
    """How many of those touch no number."""
    mines: Indices


class Whole(NamedTuple):
    """What joining finds."""

    posterior: Floats
    """For each of the counts, the chance that its component uses that many mines."""
    interior: tuple[Floats, Floats]
    """For each board, the mines and the safe cells that are expected in its interior."""
    layouts: Floats
    """For each board, the logarithm of its number of layouts."""

    @classmethod
    def without_total(cls, counts: LogCounts, boards: int) -> Whole:
        """Then every count is possible, and only that matters."""
        half = np.full(boards, 0.5)
        return cls(np.ones(len(counts.used)), (half, half), np.zeros(boards))


class Usage(NamedTuple):
    """The board of each component, and the fewest and the most mines that it can use."""

    board: Indices
    fewest: Indices
    most: Indices

    @classmethod
    def of(cls, counts: LogCounts, board: Indices) -> Usage:
        fewest = np.full(len(board), counts.used.max(initial=0))
        most = np.zeros(len(board), np.intp)
        np.minimum.at(fewest, counts.component, counts.used)
        np.maximum.at(most, counts.component, counts.used)
        return cls(board, fewest, most)

    def by_board(self, boards: int) -> tuple[Indices, Indices]:
        """The fewest and the most that all of each board's components can use."""
        fewest = np.bincount(self.board, self.fewest, boards).astype(np.intp)
        most = np.bincount(self.board, self.most, boards).astype(np.intp)
        return fewest, most


def join(counts: LogCounts, usage: Usage, left: Leftovers, budget: Budget) -> Whole:
    board, boards = usage.board, len(left.mines)

    # Count only the mines beyond each component's fewest. One with a single count then drops out.
    counts = counts._replace(used=counts.used - usage.fewest[counts.component])
    mines = left.mines - usage.by_board(boards)[0]
    choices = usage.most - usage.fewest + 1
    varies = (choices > 1)[counts.component]
    varying = counts.where(varies)

    # Turn the counts into weights.
    is_large = left.unknown > UNTILTED_CELLS
    tilt = find_tilt(varying, board, left.interior, mines, is_large)
    weights, log_scales = normalise(counts, tilt[board])

    # Go up the tree, let the interior take the rest of the mines, and come down again.
    leaves, places = to_leaves(varying, weights[varies], choices, board, boards)
    tree = Tree(leaves, boards, budget)
    meeting = _meet_interior(tree.roots, left.interior, mines, tilt)
    _check_precision(meeting.evidence, is_large)
    joint = weights[varies] * tree.outside_leaves(meeting.outside)[places]

    # Turn the weights into chances, and into numbers of layouts.
    is_possible = meeting.evidence > 0
    divisor = np.where(is_possible, meeting.evidence, 1)
    posterior = np.ones(len(varies))
    posterior[varies] = floored(joint / divisor[board[varying.component]])
    log_scale = np.bincount(board, log_scales, boards) + left.interior * np.logaddexp(0, tilt)
    log_layouts = np.log(divisor) + (log_scale - mines * tilt)
    return Whole(posterior, meeting.interior, np.where(is_possible, log_layouts, -np.inf))


class _Meeting(NamedTuple):
    evidence: Floats
    """For each board, the weight of all its layouts."""
    outside: Floats
    """For each entry of the roots, the weight of putting the other mines in the interior."""
    interior: tuple[Floats, Floats]
    """As in `Whole`."""


def _meet_interior(roots: Ragged, cells: Indices, mines: Indices, tilt: Floats) -> _Meeting:
    """In a table with a row for each board, and a column for each entry of its root."""
    is_entry = np.arange(roots.length.max()) < roots.length[:, None]
    inside = mines[:, None] - np.arange(is_entry.shape[1])
    outside = binomials(cells, inside, tilt)[is_entry]
    joint = np.zeros(inside.shape)
    joint[is_entry] = roots.values * outside
    expected_mines = (joint * inside).sum(axis=1)
    expected_safe = (joint * (cells[:, None] - inside)).sum(axis=1)
    return _Meeting(joint.sum(axis=1), outside, (expected_mines, expected_safe))


def _check_precision(evidence: Floats, is_large: Mask) -> None:
    is_imprecise = is_large & (evidence > 0) & (evidence < LEAST_EVIDENCE)
    if is_imprecise.any():
        raise OverBudget(int(is_imprecise.argmax()))
