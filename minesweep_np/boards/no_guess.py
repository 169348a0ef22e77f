"""Boards that need no guess. Lay some, keep those that pass, and lay more for the rest.

Plain rejection leaves every solvable layout as likely as any other, but dense ones are too rare for
it. The graded rules `repair` their boards first, and reject only those that come out too easy.

How many boards each round tries decides the boards that a seed gives. Tests pin them.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..base.aliases import Indices, Mask
from ..base.cells import RING_OFFSETS, starts_of
from ..base.chunks import ALONE
from ..bitplanes.digits import Compass
from ..bitplanes.planes import Plane, count_cells, from_mask, locate, set_columns, unpack, word_bits
from ..errors import LimitError
from ..solver import rules
from ..solver.knowledge import MINES, NUMBER, POSSIBLE, SPEAKS, Knowledge
from ..solver.playing import play_without_guessing
from ..solver.reasons.grading import advance, step_by_counting
from ..solver.reasons.logic import Logic
from .levels import Level

ROUND_CELLS = 1 << 23
FIRST_TRIES = 6  # for each board, until the share that passes is known; about right for Expert
# The failures in a row that end the search: this many cells' worth, within these bounds.
MOST_CELLS, LEAST_FAILURES, MOST_FAILURES = 50_000_000, 20, 200_000

GRADES = {"no_guess_easy": Logic.ONE, "no_guess_medium": Logic.TWO, "no_guess_hard": Logic.MANY}
HARD_TRIES = 40  # as FIRST_TRIES
# Graded rounds start small, so that a hopeless request fails soon, and grow by this factor.
FIRST_CELLS, GROWTH = 4000, 128
# The work without a board that ends the search, in cells played; and how many tries more.
MOST_WORK, MORE_TRIES = 30_000_000, 40
LONGEST_SIDE = 4096  # a repair takes a round for every few cells of it, each over the whole board
CROWDED = 0.25  # above this density, a request fails for too many mines and not too few

Lay: TypeAlias = Callable[[Mask, Indices, Indices], None]


class Queue:
    """Flat boards that wait for their mines. Those with one click share their tries."""

    def __init__(self, boards: Mask, clicks: Indices, level: Level, lay: Lay) -> None:
        self.boards, self.clicks, self.level, self.lay = boards, clicks, level, lay
        self.waiting = clicks.argsort(kind="stable")

    def wanted(self) -> int:
        """With some to spare, since a further round costs more than they do."""
        return len(self.waiting) + len(self.waiting) // 8

    def draw(self, count: int) -> tuple[Mask, tuple[Indices, Indices]]:
        """New boards and their clicks, shared evenly among those that wait."""
        self.offered = self.clicks[self.waiting[np.arange(count) * len(self.waiting) // count]]
        mines = np.zeros((count, *self.level[:2]), bool)
        rows, cols = np.divmod(self.offered, self.level.cols)
        self.lay(mines.reshape(count, -1), rows, cols)
        return mines, (rows, cols)

    def hand_out(self, mines: Mask, is_good: Mask) -> int:
        """Give the good ones of the last draw to those that wait, and count them."""
        # Both lists are in order of their clicks: the i-th to wait on a click gets its i-th board.
        offered, wanted = self.offered[is_good], self.clicks[self.waiting]
        match = offered.searchsorted(wanted) + np.arange(len(wanted)) - wanted.searchsorted(wanted)
        served = match < offered.searchsorted(wanted, "right")
        self.boards[self.waiting[served]] = mines.reshape(len(mines), -1)[is_good][match[served]]
        self.waiting = self.waiting[~served]
        return len(offered)


def lay_solvable(queue: Queue) -> None:
    rows, cols, total = queue.level
    patience = min(max(MOST_CELLS // (rows * cols), LEAST_FAILURES), MOST_FAILURES)
    tried, passed, failures = FIRST_TRIES, 1, 0
    while len(queue.waiting):
        if failures >= patience:
            raise LimitError(
                f"{failures:,} boards in a row of {rows}×{cols} with {total} "
                "mines all needed a guess; use fewer mines, or a rule that repairs its boards: "
                + ", ".join(map(repr, GRADES))
            )
        count = min(queue.wanted() * -(-tried // passed), max(ROUND_CELLS // (rows * cols), 1))
        mines, clicks = queue.draw(count)
        good = queue.hand_out(mines, play_without_guessing(mines, *clicks).won)
        tried, passed, failures = tried + count, passed + good, 0 if good else failures + count
        if not good:
            tried *= 2  # these clicks may be harder than those already served


def lay_graded(queue: Queue, rule: str, rng: np.random.Generator) -> None:
    """Repaired boards, whose grade is just that of `rule`."""
    (rows, cols, total), logic = queue.level, GRADES[rule]
    if (side := max(rows, cols)) > LONGEST_SIDE:
        raise LimitError(f"rule {rule!r} takes sides up to {LONGEST_SIDE:,}, not {side:,}")
    tries_each = HARD_TRIES if logic == Logic.MANY else 1
    most, tried, passed, wasted = FIRST_CELLS * tries_each, tries_each, 1, 0
    while len(queue.waiting):
        patience = MOST_WORK + MORE_TRIES * tries_each * rows * cols - wasted
        if patience <= 0 or (logic > Logic.ONE and not total):
            raise LimitError(_advice(queue.level, rule))
        count = min(queue.wanted() * tried // passed, max(most // (rows * cols), 1))
        mines, clicks = queue.draw(count)
        is_good, work = repair(mines, clicks, logic, rng)
        if logic == Logic.TWO:
            known = Knowledge.after_click(mines, *clicks)
            advance(known, Logic.ONE)
            is_good &= count_cells(known.planes[POSSIBLE]) > total
        good = queue.hand_out(mines, is_good)
        tried, passed, wasted = tried + count, passed + good, 0 if good else wasted + work
        most = min(most * GROWTH, ROUND_CELLS)
        if wasted:  # no round may cost much more than the patience that is left
            most = min(most, patience * mines.size // work // 2)


def _advice(level: Level, rule: str) -> str:
    if level.mines > CROWDED * level.rows * level.cols:
        change = "fewer mines, or a larger board"
    else:
        change = "more mines, a wider and taller board, or another rule"
    return (
        f"found no {rule!r} board of {level.rows}×{level.cols} with {level.mines} mines; "
        f"use {change}"
    )


# Make random boards solvable: play them, and `mend` them wherever the play is stuck.
#
# A move can spoil an earlier step, so a board is done only when it has been played from the start
# without one.
#
# A hard step would seldom survive the moves around it. So a hard board starts as one whose first
# stuck position happens to have such a step, and the moves spare all that this position rests on.

MOST_ROUNDS = 400  # and one more for each cell of the longer side
ROUNDS_A_CHECK = 100
# In cells played: what a round's calls cost, and what a board does however small it is.
WORK_A_ROUND, WORK_A_BOARD = 20_000, 100
STRAGGLERS = 2  # a round does not wait for one board in this many

# Numbers side by side are enough to go on with, and far quicker than all pairs.
RULES = {
    Logic.ONE: rules.ONE_NUMBER,
    Logic.TWO: rules.SIDE_BY_SIDE,
    Logic.MANY: rules.SIDE_BY_SIDE,
}


def repair(
    mines: Mask, clicks: tuple[Indices, Indices], logic: Logic, rng: np.random.Generator
) -> tuple[Mask, int]:
    """Mend a stack in place. Return which boards `logic` now clears, and the work, in cells."""
    stack = _Repair(mines, clicks, logic)
    rounds, cost = MOST_ROUNDS + max(mines.shape[1:]), WORK_A_BOARD + mines[0].size
    work = WORK_A_ROUND + len(mines) * cost
    for played in range(1, rounds + 1):
        if not stack.keep_going():
            break
        work += WORK_A_ROUND + len(stack.boards) * cost
        stuck, cleared = stack.play()
        if len(stuck):
            stack.mend(stuck, rng)
        stack.finish_or_restart(cleared)
        if played % ROUNDS_A_CHECK == 0:  # a front clears at most as the square of the time
            stack.give_up_below((played / rounds) ** 2)
    mines[...] = stack.known.to_mask(stack.mines)
    return stack.is_done, work


class _Repair:
    """`known` has just the `boards` still in play; the other attributes have them all."""

    def __init__(self, mines: Mask, clicks: tuple[Indices, Indices], logic: Logic) -> None:
        self.rules, self.total = RULES[logic], np.count_nonzero(mines[0])
        self.mines, self.boards = from_mask(mines, ALONE), np.arange(len(mines))
        self.known = known = Knowledge.after_click(mines, *clicks)
        clicked = known.planes[SPEAKS] ^ known.planes[POSSIBLE]
        self.start = Compass.for_planes(clicked).square(clicked)
        self.is_going, self.spared = np.ones(len(mines), bool), np.zeros_like(clicked)
        if logic == Logic.MANY:
            self.is_going, self.spared = _take_hard_step(known)
        self.known_at_first = known.planes[:SPEAKS].copy()
        self.is_done, self.is_moved, self.was_cleared = np.zeros((3, len(mines)), bool)

    def keep_going(self) -> bool:
        going = np.flatnonzero(self.is_going[self.boards])
        self.known, self.boards = self.known.take(going), self.boards[going]
        return len(going) > 0

    def play(self) -> tuple[Indices, Indices]:
        """The places in `known` of the boards that are then stuck, and of those cleared."""
        busy = rules.settle(self.known, self.rules, stragglers=len(self.boards) // STRAGGLERS)
        is_cleared = count_cells(self.known.planes[POSSIBLE]) == self.total
        is_stuck = ~is_cleared
        is_stuck[busy] = False
        return is_stuck.nonzero()[0], is_cleared.nonzero()[0]

    def mend(self, stuck: Indices, rng: np.random.Generator) -> None:
        """A board is given up if a cell that it had to spare has changed."""
        known, boards = self.known.take(stuck), self.boards[stuck]
        mines, start, spared = (
            all_.take(boards, 1) for all_ in (self.mines, self.start, self.spared)
        )
        moved = mend(mines, known, start, spared, rng)
        changes: Plane = moved ^ mines
        is_spoilt = count_cells(changes & (spared | start)) > 0
        self.is_going[boards] = ~is_spoilt & (count_cells(moved) == self.total)
        self.mines[:, boards], self.is_moved[boards] = moved, True
        self.known.planes[:, :, stuck] = known.planes

    def finish_or_restart(self, cleared: Indices) -> None:
        boards = self.boards[cleared]
        was_moved = self.is_moved[boards]
        self.is_done[boards], self.is_going[boards] = ~was_moved, was_moved
        self.is_moved[boards], self.was_cleared[boards] = False, True
        self.known.planes[:SPEAKS, :, cleared] = self.known_at_first[:, :, boards]

    def give_up_below(self, share: float) -> None:
        """Give up the boards of which play has never settled that share."""
        _, rows, cols = self.known.shape
        is_behind = count_cells(self.known.unknown) > (1 - share) * rows * cols
        self.is_going[self.boards] &= ~is_behind | self.was_cleared[self.boards]


def _take_hard_step(known: Knowledge) -> tuple[Mask, Plane]:
    """Play until two numbers stall, then count. Return who is freed, and the cells that it took."""
    rules.settle(known, rules.TWO_NUMBERS)
    grounds = Compass.for_planes(known.planes).square(
        known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    )
    is_freed, _ = step_by_counting(known)
    return is_freed, grounds


# Move mines where play is stuck, so that it can go on.
#
# At a stuck number, its unknown neighbours all become mines or all become safe, so that the number
# settles them. The mines come from, or go to, cells that no number has seen yet. Where known mines
# wall the unknown cells in, one of those moves.
#
# It all stays on bit planes and lists of cells, so that a round on a large board costs little more
# than its moves. How it draws decides the boards that a seed gives, so no choice rests on how a
# sort breaks a tie.

TILE = 10  # a round mends one spot in each such square. Closer spots would clump the mines more


def mend(
    mines: Plane, known: Knowledge, start: Plane, spared: Plane, rng: np.random.Generator
) -> Plane:
    """The mines after one round of moves. `known` is brought up to date with them.

    The cells of `start` stay clear, and the `spared` ones change only if nothing else can.
    """
    go, unknown = Compass.for_planes(start), known.unknown
    beside_unknown, shown = go.square(unknown), known.planes[SPEAKS] & ~known.planes[POSSIBLE]
    beside_shown, numbers = go.square(shown), shown & beside_unknown
    choices = numbers & ~go.square(spared & unknown)
    for last_resort in numbers, known.planes[MINES] & beside_unknown & beside_shown:
        choices |= last_resort * (count_cells(choices) == 0)[:, None]

    spots = _one_a_tile(choices, known, rng)
    is_wall = _holds(mines, spots)
    filled, emptied = _fill_or_empty(mines, known, spots[:, ~is_wall], rng)
    emptied |= _plane_of(spots[:, is_wall], mines)
    moved = mines & ~emptied | filled

    # The best cells to take a mine from, or to give one to, are those that nothing rests on.
    movable = known.planes[SPEAKS] & ~start
    free = movable & ~(filled | emptied | spared)
    for cells in free & unknown & ~beside_shown, free & unknown, free, movable:
        if (surplus := count_cells(moved) - count_cells(mines)).any():
            flippable = cells & np.where((surplus > 0)[:, None], moved, ~moved)
            moved ^= _some_of(flippable, abs(surplus), rng)

    known.planes[MINES] &= moved
    known.planes[POSSIBLE] |= moved
    known.planes[NUMBER:] = go.count_square(moved)
    return moved


def _one_a_tile(cells: Plane, known: Knowledge, rng: np.random.Generator) -> Indices:
    """The rows, boards and columns of one random cell from each tile that has any."""
    boards, rows, cols = known.shape
    shuffled = rng.permutation(set_columns(cells.ravel()))
    row, board, col = places = np.array(np.unravel_index(shuffled, (rows, boards, known.width)))
    down, across = -(-rows // TILE), -(-cols // TILE)
    tile = (board * down + row * down // rows) * across + col * across // cols
    chosen: Indices = places[:, np.unique(tile, return_index=True)[1]]
    return chosen


def _fill_or_empty(
    mines: Plane, known: Knowledge, numbers: Indices, rng: np.random.Generator
) -> tuple[Plane, Plane]:
    """Each number's unknown neighbours go one way, mostly that of most of them."""
    _, rows, cols = known.shape
    row, board, col = numbers[:, :, None]
    row, col = row + RING_OFFSETS[0], col + RING_OFFSETS[1]
    near = np.array([row % rows, board.repeat(8, axis=1), col % cols])
    is_open = _holds(known.unknown, near) & (near[0] == row) & (near[2] == col)
    is_mine = _holds(mines, near)
    full, clear = ((is_open & some).sum(axis=1) ** 2 for some in (is_mine, ~is_mine))
    fills = (rng.random(len(board)) * (full + clear) < full)[:, None]
    return _plane_of(near[:, is_open & fills], mines), _plane_of(near[:, is_open & ~fills], mines)


def _some_of(cells: Plane, wanted: Indices, rng: np.random.Generator) -> Plane:
    """So many of each board's cells, or all: one at random from each equal share of them."""
    by_board, have = cells.swapaxes(0, 1).ravel(), count_cells(cells)
    counts = np.minimum(wanted, have)
    board = np.arange(len(counts)).repeat(counts)
    share = np.arange(len(board)) - starts_of(counts)[board]
    low, high = ((share + end) * have[board] // counts[board] for end in (0, 1))
    rank = starts_of(have)[board] + rng.integers(low, high)

    in_word = np.bitwise_count(by_board).astype(np.intp)
    word = (ends := in_word.cumsum()).searchsorted(rank, "right")
    passed = unpack(by_board[word]).reshape(-1, word_bits(cells)).cumsum(axis=1)
    bit = (passed > (rank - ends[word] + in_word[word])[:, None]).argmax(axis=1)
    _, row, place = np.unravel_index(word, (len(have), len(cells), cells.shape[2]))
    return _plane_of(np.array([row, board, place * word_bits(cells) + bit]), cells)


def _holds(plane: Plane, places: Indices) -> Mask:
    word, bit = locate(places[2], plane)
    is_set: Mask = plane[places[0], places[1], word] & bit != 0
    return is_set


def _plane_of(places: Indices, like: Plane) -> Plane:
    plane, (word, bit) = np.zeros_like(like), locate(places[2], like)
    np.bitwise_or.at(plane.ravel(), np.ravel_multi_index((*places[:2], word), like.shape), bit)
    return plane
