"""The packed method, and what stands on it, against other libraries. Results are checked too."""

import itertools
import subprocess
import sys
from functools import cache, partial

import gymnasium
import ms_toollib
import numpy as np
import pytest
from popgym.envs.minesweeper import MineSweeperHard

import minesweep_np as ms

from . import peers, workloads
from .table import Lap

OURS = "minesweep_np"
packed = partial(ms.reveal, method="packed")
packed_capture = partial(ms.capture_surrounded, method="packed")
FLOODS = {"OpenCV": peers.opencv_reveal, "cc3d": peers.cc3d_reveal, "Numba": peers.numba_reveal}
FILLS = {"OpenCV": peers.opencv_capture, "fill_voids": peers.fill_voids_capture}


def reveal_race(make, *size, ours=packed, rivals=FLOODS):
    return partial(make, *size), ms.reveal, {OURS: ours, **rivals}


def mask_race(shape, density, reference, ours, rivals):
    return lambda: [workloads.random_mask(shape, density)], reference, {OURS: ours, **rivals}


ON_TWO_THREADS = {"ours": partial(packed, workers=2), "rivals": {"one worker": packed}}
RACES = {
    **{
        f"reveal {side}², {density:.0%} mines": reveal_race(workloads.square_board, side, density)
        for side, density in [
            *itertools.product([316, 1024, 4096], [0.01, 0.05, 0.09]),
            (2048, 0),
            (1024, 0.21),
        ]
    },
    "reveal a 1025² serpentine": reveal_race(
        workloads.serpentine, 1025, rivals=FLOODS | {"ndimage": ms.reveal}
    ),
    "reveal one Expert board": reveal_race(workloads.expert_board),
    **{
        f"reveal {size:,} {level.title()} boards": reveal_race(
            workloads.level_stack, level, size, rivals={"Numba": peers.numba_reveal_stack}
        )
        for level, size in [("beginner", 65536), ("intermediate", 32768), ("expert", 16384)]
    },
    "reveal 168 boards of 316², 21% mines": reveal_race(
        workloads.crowded_stack, 316, 0.21, rivals={"Numba": peers.numba_reveal_stack}
    ),
    "reveal 4096², 5%, two workers": reveal_race(
        workloads.square_board, 4096, 0.05, **ON_TWO_THREADS
    ),
    "reveal 16,384 Expert boards, two workers": reveal_race(
        workloads.level_stack, "expert", 16384, **ON_TWO_THREADS
    ),
    **{
        f"reveal {name}": reveal_race(make, shape, rivals={"ndimage": ms.reveal})
        for name, make, shape in [
            ("an empty 1×10⁷", workloads.empty_line, (1, 10**7)),
            ("an empty 10⁷×1", workloads.empty_line, (10**7, 1)),
            ("10⁶ boards of 3×3", workloads.corner_click, (10**6, 3, 3)),
            ("2,000 boards of 4×1000", workloads.corner_click, (2000, 4, 1000)),
        ]
    },
    "count 2048²": mask_race(
        (2048, 2048),
        0.2,
        ms.count_adjacent,
        partial(ms.count_adjacent, method="packed"),
        {"OpenCV": peers.opencv_count},
    ),
    "count one Expert board": mask_race(
        (16, 30),
        0.2,
        ms.count_adjacent,
        partial(ms.count_adjacent, method="packed"),
        {"OpenCV": peers.opencv_count},
    ),
    "label 1024², 5% mines": mask_race(
        (1024, 1024),
        0.05,
        lambda mines: ms.label_openings(mines).count,
        lambda mines: ms.label_openings(mines, method="packed").count,
        {"OpenCV": peers.opencv_labels},
    ),
    "capture 64²": mask_race((64, 64), 0.38, ms.capture_surrounded, packed_capture, FILLS),
    "capture 2048²": mask_race((2048, 2048), 0.38, ms.capture_surrounded, packed_capture, FILLS),
    "capture 2048², 60% walls": mask_race(
        (2048, 2048), 0.6, ms.capture_surrounded, packed_capture, FILLS
    ),
    **{
        f"capture smooth shapes, {side}², {share:.0%} walls": (
            partial(workloads.blobs, side, share),
            ms.capture_surrounded,
            {OURS: packed_capture, **FILLS},
        )
        for side, share in itertools.product([512, 2048], [0.3, 0.5, 0.7])
    },
    "capture 16,384 grids of 16×30": mask_race(
        (16384, 16, 30),
        0.45,
        ms.capture_surrounded,
        packed_capture,
        {"ndimage": ms.capture_surrounded},
    ),
}


@pytest.fixture(scope="module", params=range(1, 7), ids="lap {}".format, autouse=True)
def lap():
    """Run everything six times over, so that no slow spell of the machine decides a ratio."""


@cache
def prepared(group):
    make, reference, _ = RACES[group]
    arguments = make()
    return arguments, reference(*arguments)


def entrants():
    """Where anyone may use threads, as OpenCV does, the whole race is by the wall clock."""
    for group, (_, _, contenders) in RACES.items():
        marks = [pytest.mark.wall_clock] if contenders.keys() & {"OpenCV", "one worker"} else []
        yield from (pytest.param(group, who, marks=marks) for who in contenders)


@pytest.mark.parametrize(("group", "who"), list(entrants()))
def test_kernel(measure, group, who):
    arguments, expected = prepared(group)
    call = partial(RACES[group][2][who], *arguments)
    assert np.array_equal(call(), expected)
    measure(group, who, call, baseline=who != OURS)


against_toollib = pytest.mark.parametrize("ours", [True, False], ids=[OURS, "ms_toollib"])


@pytest.fixture
def versus(measure, ours):
    def versus(group, our_call, their_call, units=1):
        who, call = (OURS, our_call) if ours else ("ms_toollib", their_call)
        return measure(group, who, call, baseline=not ours, units=units)

    return versus


@against_toollib
def test_one_click(versus, ours):
    board, row, col = workloads.expert_board()
    hidden = np.full(board.shape, 10).tolist()
    theirs = partial(
        ms_toollib.refresh_board, peers.as_toollib_board(board < 0), hidden, [(row, col)]
    )
    found = np.array(
        versus("reveal one Expert board, from Python", partial(packed, board, row, col), theirs)
    )
    if not ours:
        found = np.select([found == 10, found == 0], [board, ms.BLANK], found)
    np.testing.assert_array_equal(found, ms.reveal(board, row, col))


@against_toollib
def test_laying(versus, ours):
    n = 8192
    found = versus(
        "lay Expert boards, per board",
        partial(ms.random_mines, "expert", size=n, first_click=(0, 0)),
        lambda: [ms_toollib.laymine(16, 30, 99, 0, 0) for _ in range(n)],
        n,
    )
    mines = found if ours else np.equal(found, ms.MINE)
    assert (mines.sum(axis=(1, 2)) == 99).all()
    assert not mines[:, 0, 0].any()


@against_toollib
def test_3bv(versus):
    n = 8192
    mines = ms.random_mines("expert", size=n, rng=0)
    boards = peers.as_toollib_board(mines)

    def theirs():
        return list(map(ms_toollib.cal_bbbv, boards))

    group = "3BV of Expert boards, per board"
    found = versus(group, lambda: ms.board_stats(mines).bbbv, theirs, n)
    assert list(found) == theirs() == ms.board_stats(mines).bbbv.tolist()


@against_toollib
def test_laying_one_board(versus, ours):
    lay = partial(ms.random_mines, "expert", first_click=(8, 15), rng=np.random.default_rng(0))
    found = versus("lay one Expert board", lay, partial(ms_toollib.laymine, 16, 30, 99, 8, 15))
    assert np.count_nonzero(found if ours else np.equal(found, ms.MINE)) == 99


@against_toollib
def test_3bv_of_one_board(versus):
    mines = ms.random_mines("expert", size=100, rng=0)
    boards = peers.as_toollib_board(mines)
    found = versus(
        "3BV of one Expert board",
        lambda: [ms.board_stats(one).bbbv for one in mines],
        lambda: list(map(ms_toollib.cal_bbbv, boards)),
        len(mines),
    )
    assert found == ms.board_stats(mines).bbbv.tolist()


@against_toollib
def test_a_new_game(versus, ours):
    """ms_toollib lays its mines and makes the click, but keeps no game that could be undone."""
    rng, hidden = np.random.default_rng(0), np.full((16, 30), 10).tolist()
    found = versus(
        "a new Expert game's first click",
        lambda: ms.Game("expert", rng=rng).reveal(8, 15),
        lambda: ms_toollib.refresh_board(ms_toollib.laymine(16, 30, 99, 8, 15), hidden, [(8, 15)]),
    )
    assert found >= 1 if ours else 0 <= found[8][15] <= 8


@pytest.mark.wall_clock
@against_toollib
def test_survey(versus):
    """Only the number of boards is checked: ms_toollib's sampler has a different mean."""
    n = 200_000
    histogram = versus(
        "survey Expert on all cores, per board",
        lambda: ms.survey("expert", n, first_click=(0, 0), workers=-1, progress=False).bbbv,
        partial(ms_toollib.sample_bbbvs_exp, 0, 0, n),
        n,
    )
    assert sum(histogram) == n


@against_toollib
@pytest.mark.parametrize("how", ["in a stack", "alone"])
def test_probabilities(measure, ours, how):
    views = workloads.stuck_views(4096)[: None if ours and how == "in a stack" else 200]
    lists = peers.as_toollib_view(views[:200])
    if not ours:
        call = partial(peers.toollib_probabilities, lists, 99)
    elif how == "alone":

        def call():
            return [ms.mine_probabilities(view, 99) for view in views]

    else:
        call = partial(ms.mine_probabilities, views, 99)
    group, who = f"probabilities of an Expert position, {how}", OURS if ours else "ms_toollib"
    found = measure(group, who, call, baseline=not ours, units=len(views))
    np.testing.assert_allclose(found[:200], ms.mine_probabilities(views[:200], 99), atol=1e-9)


GRADE, EXPLAIN, TURN = (
    "grade an Expert board, in a stack",
    "explain an Expert position",
    "a turn with its odds, in a stack",
)
OPENED = ms.random_mines("expert", size=1024, first_click=(8, 15), rule="zero", rng=0), 8, 15


@pytest.mark.parametrize("group", [GRADE, EXPLAIN, TURN])
def test_the_yardstick_for_reasons(measure, group):
    """ms_toollib does none of these, so each is set against its probabilities of one position."""
    views = workloads.stuck_views(4096)[:100]
    theirs = partial(peers.toollib_probabilities, peers.as_toollib_view(views), 99)
    found = measure(group, "ms_toollib's probabilities", theirs, baseline=True, units=len(views))
    np.testing.assert_allclose(found, ms.mine_probabilities(views, 99), atol=1e-9)


def test_grade(measure):
    grades = measure(GRADE, OURS, partial(ms.grade, *OPENED), units=len(OPENED[0]))
    assert np.array_equal(grades < ms.Logic.GUESS, ms.is_solvable(*OPENED))


def test_explain(measure):
    views = workloads.stuck_views(4096)[:100]
    proofs = measure(EXPLAIN, OURS, lambda: [ms.explain(view, 99) for view in views], units=100)
    settled = [sum(len(reason.mines) for reason in proof) for proof in proofs]
    assert settled == ms.deduce(views, 99).mines.sum(axis=(1, 2)).tolist()


def test_turns(measure):
    def count_turns():
        return sum(len(turn.games) for turn in ms.autoplay_steps(*OPENED, strategy="safest"))

    turns = measure(TURN, OURS, count_turns, units=count_turns())
    assert turns > ms.autoplay(*OPENED, strategy="safest").guesses.sum()


@against_toollib
def test_no_guess_boards(measure, ours):
    n = 2000 if ours else 60

    def theirs():
        return np.equal([ms_toollib.laymine_solvable(16, 30, 99, 8, 15)[0] for _ in range(n)], -1)

    lay = partial(ms.random_mines, "expert", size=n, first_click=(8, 15), rule="no_guess")
    group, who = "lay no_guess, 99 mines, in a stack", OURS if ours else "ms_toollib"
    mines = measure(group, who, lay if ours else theirs, baseline=not ours, units=n)
    assert ms.is_solvable(mines, 8, 15).all()


@against_toollib
@pytest.mark.parametrize(
    ("total", "grade", "size"),
    [*itertools.product([99, 170], ["easy", "medium", "hard"], [300]), (170, "medium", 1)],
)
def test_graded_boards(measure, ours, total, grade, size):
    """ms_toollib repairs its boards too, but promises no grade."""
    rule, level, n = f"no_guess_{grade}", (16, 30, total), size // (1 + 2 * (grade == "hard"))
    lay = partial(ms.random_mines, level, size=n, first_click=(8, 15), rule=rule)

    def mine():
        return np.concatenate([lay() for _ in range(1 if size > 1 else 10)])

    def theirs():
        return np.equal(
            [ms_toollib.laymine_solvable_adjust(*level, 8, 15)[0] for _ in range(10)], -1
        )

    group = f"lay {rule}, {total} mines, {'in a stack' if size > 1 else 'alone'}"
    who, units = OURS if ours else "ms_toollib", n if ours and size > 1 else 10
    mines = measure(group, who, mine if ours else theirs, baseline=not ours, units=units)
    assert (mines.sum(axis=(1, 2)) == total).all()
    assert not ours or ms.is_solvable(mines, 8, 15).all()


@pytest.mark.parametrize("who", [OURS, "OpenCV", "cc3d"])
@pytest.mark.parametrize("side", [316, 1024])
def test_in_a_fresh_process(benchmark, laps, side, who, tmp_path):
    """A process that has freed no large array pays for new pages more often, as a script does."""
    board, row, col = workloads.square_board(side, 0.05)
    np.save(path := tmp_path / "board.npy", board)
    command = [sys.executable, "-m", "benchmarks.fresh", who, str(path), str(row), str(col)]
    benchmark.group, benchmark.name = f"reveal {side}², 5% mines, in a fresh process", who
    seconds, total = benchmark.pedantic(subprocess.check_output, (command,), rounds=1).split()
    assert int(total) == ms.reveal(board, row, col).sum()
    laps.append(Lap(benchmark.group, who, is_baseline=who != OURS, seconds=float(seconds)))


@pytest.mark.parametrize("side", [2048, 256])
def test_game_clicks(measure, side):
    n = 2000
    mines = workloads.random_mask((side, side), 0.2)
    clicks = np.random.default_rng(0).permutation(np.argwhere(~mines))[:n].tolist()
    game = ms.Game.from_mines(mines)

    def click_and_undo():
        opened = sum(game.reveal(*click) for click in clicks)
        while game.undo():
            pass
        return opened

    who = OURS if side == 2048 else "a 256² game"
    opened = measure(
        "click and undo in a 2048² game", who, click_and_undo, baseline=side == 256, units=n
    )
    assert opened >= n


@pytest.mark.parametrize("ours", [True, False], ids=[OURS, "POPGym"])
@pytest.mark.parametrize("level", [(8, 8, 10), (16, 30, 99)], ids=["8x8", "expert"])
def test_environment_steps(measure, level, ours):
    """POPGym plays a simpler game, with no flood, and only on 8×8."""
    group = f"step 4,096 environments of {level[0]}×{level[1]}, per environment"
    rng = np.random.default_rng(0)
    if ours:
        env = gymnasium.make_vec("minesweep_np.env:Minesweeper-v1", num_envs=4096, level=level)
        actions = rng.integers(level[0] * level[1], size=(32, 4096))
    else:
        env, actions = MineSweeperHard(), rng.integers(8, size=(2000, 2))
    env.reset(seed=0)

    def play():
        endings = 0
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if ours:
                endings += np.count_nonzero(terminated)
            elif terminated or truncated:
                endings += 1
                env.reset()
        return endings

    steps = actions.size if ours else len(actions)
    endings = measure(group, OURS if ours else "POPGym 8×8", play, baseline=not ours, units=steps)
    assert 0.05 < endings / steps < 0.5


@pytest.mark.parametrize("who", [OURS, "POPGym"])
def test_one_environment(measure, who):
    rng, n = np.random.default_rng(0), 2000
    if who == OURS:
        env = gymnasium.make("minesweep_np.env:Minesweeper-v1", level=(8, 8, 10))
        moves = rng.integers(64, size=n)
    else:
        env, moves = MineSweeperHard(), rng.integers(8, size=(n, 2))
    env.reset(seed=0)

    def episodes():
        return sum(any(env.step(move)[2:4]) and bool(env.reset()) for move in moves)

    group = "step one environment of 8×8, with its resets"
    assert n / 30 < measure(group, who, episodes, baseline=who != OURS, units=n) < n / 2
