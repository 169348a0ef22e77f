import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import minesweep_np as ms
from minesweep_np.env import SYMBOLS, observe
from minesweep_np.env.vector import MinesweeperVectorEnv
from tests.helpers import assert_same, drawn

ID = "minesweep_np.env:Minesweeper-v1"
MINES = drawn("..*.*.")
LEVEL = (1, 6, 2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"level": (4, 7, 5), "rule": "zero"}])
def test_check_env(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def test_each_step_earns_one_reward():
    env = gymnasium.make(ID, level=LEVEL, rewards={"win": 5})
    env.reset(options={"mines": MINES})
    steps = [env.step(action) for action in (0, 0, 3, 5)]
    assert [step[1:4] for step in steps] == [
        (0.5, False, False),
        (-0.1, False, False),
        (0.25, False, False),
        (5.25, True, False),
    ]
    assert_same(steps[0][0], np.array([[0, 1, 9, 9, 9, 9]], np.int8))
    assert_same(steps[0][4]["action_mask"], np.array([0, 0, 1, 1, 1, 1], np.int8))
    assert [step[4].get("is_success") for step in steps] == [None, None, None, True]
    assert_same(env.unwrapped.action_masks(), MINES.ravel() == ms.MINE)


def test_a_loss_shows_only_the_mine_that_was_hit():
    env = gymnasium.make(ID, level=LEVEL)
    env.reset(options={"mines": (MINES == ms.MINE).astype(int)})
    observation, reward, terminated, _, info = env.step(2)
    assert observation.tolist() == [[9, 9, 10, 9, 9, 9]]
    assert (reward, terminated, info["is_success"]) == (-1.0, True, False)
    assert info["action_mask"].tolist() == [1, 1, 0, 1, 1, 1]


def test_an_episode_is_truncated_after_twice_its_cells():
    env = gymnasium.make(ID, level=LEVEL)
    assert env.spec.max_episode_steps is None
    env.reset(options={"mines": MINES})
    assert [env.step(0)[3] for _ in range(12)] == [False] * 11 + [True]


def test_the_native_vector_env_plays_as_single_ones_do(rng):
    level, size = (3, 4, 2), 40
    boards = ms.random_mines(level, size=size, rng=rng)
    native = gymnasium.make_vec(ID, num_envs=size, level=level)
    singles = [gymnasium.make(ID, level=level) for _ in range(size)]
    native.reset(options={"mines": boards})
    for env, board in zip(singles, boards, strict=True):
        env.reset(options={"mines": board})
    alive, endings = set(range(size)), set()
    while alive:
        actions = np.where(np.arange(size) < 10, 5, rng.integers(12, size=size))
        *together, infos = native.step(actions)
        for index in sorted(alive):
            *alone, info = singles[index].step(actions[index])
            for many, one in zip(together, alone, strict=True):
                assert np.array_equal(many[index], one)
            assert infos["_is_success"][index] == ("is_success" in info)
            for key, value in info.items():
                assert np.array_equal(infos[key][index], value)
            if any(alone[2:]):
                alive.remove(index)
                endings.add(alone[1])
    assert {-1.0, -0.1} < endings
    assert max(endings) > 1


def test_the_step_after_an_end_resets_and_deals_the_level():
    envs = gymnasium.make_vec(ID, num_envs=2, level=(1, 6, 5))
    assert envs.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.NEXT_STEP
    envs.reset(seed=0, options={"mines": MINES})
    envs.step([2, 0])
    observations, rewards, terminated, truncated, _ = envs.step([2, 0])
    assert observations[:, 0].tolist() == [[9] * 6, [0, 1, 9, 9, 9, 9]]
    assert rewards.tolist() == [0, -0.1]
    assert not (terminated | truncated).any()
    assert envs.step([2, 0])[1].tolist() == [2.0, -0.1]  # five mines and a safe first click


def test_a_reset_mask_resets_some():
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, num_envs=2, level=LEVEL))
    envs.reset(options={"mines": MINES})
    envs.step([0, 0])
    observations, _ = envs.reset(options={"reset_mask": np.array([False, True])})
    assert observations[:, 0, 0].tolist() == [0, 9]


def test_recorded_episodes_add_up_and_outputs_are_never_overwritten(rng):
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, num_envs=64, level=(4, 4, 2)))
    envs.reset(seed=0)
    returns, kept, episodes = np.zeros(64), [], 0
    for _ in range(50):
        *arrays, infos = envs.step(rng.integers(16, size=64))
        observations, rewards, terminated, truncated = arrays
        assert observations in envs.observation_space
        assert_same(infos["action_mask"] == 1, envs.unwrapped.action_masks())
        assert infos["_action_mask"].all()
        returns += rewards
        if (ended := terminated | truncated).any():
            assert infos["episode"]["r"][ended] == pytest.approx(returns[ended])
            assert_same(infos["is_success"], rewards > 1)
            returns[ended], episodes = 0, episodes + ended.sum()
        kept += [(array, array.copy()) for array in (*arrays, infos["action_mask"])]
    assert episodes > 200
    for array, snapshot in kept:
        assert_same(array, snapshot)


def test_a_seed_repeats_a_run():
    envs = gymnasium.make_vec(ID, num_envs=16, level="expert")

    def run(seed):
        envs.reset(seed=seed)
        return np.array([envs.step(np.full(16, 40 * step))[0] for step in range(12)])

    assert_same(run(1), run(1))
    assert (run(1) != run(2)).any()


def test_rendering():
    env = gymnasium.make(ID, level=LEVEL, render_mode="ansi")
    env.reset(options={"mines": drawn("_1*.*.")})
    assert env.render() == "_1...."
    for mode in "ansi", "rgb_array":
        envs = gymnasium.make_vec(ID, num_envs=2, level=LEVEL, render_mode=mode)
        envs.reset(options={"mines": [MINES, MINES[:, ::-1]]})
        first, second = envs.render()
        assert np.array_equal(first, second)  # nothing shows where the mines are
    assert (first.shape, first.dtype) == ((24, 144, 3), np.uint8)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rewards": {"wins": 1}}, "a key of rewards is 'wins'"),
        ({"rewards": {"win": "1"}}, "expected a finite number"),
        ({"level": (3, 3, 1), "rule": "zero"}, "do not fit"),
        ({"level": (2, 2, 4), "rule": "none"}, "no safe cell"),
    ],
)
def test_bad_settings_are_refused(make, options, message):
    with pytest.raises(ValueError, match=message):
        make(ID, **options)


def test_bad_actions_and_boards_are_refused_and_change_nothing():
    envs = gymnasium.make_vec(ID, num_envs=2, level=LEVEL)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    envs.reset(options={"mines": MINES})
    for error, message, call in [
        (ms.ClickError, "action 6 of environment 1", lambda: envs.step([0, 6])),
        (ms.ClickError, "action has shape", lambda: envs.step([0])),
        (TypeError, "must be an integer", lambda: envs.step([0.5, 0])),
        (ms.BoardError, "has shape", lambda: envs.reset(options={"mines": MINES.T})),
        (ms.BoardError, "no safe cell", lambda: envs.reset(options={"mines": drawn("_1*2*1")})),
        (ValueError, "is 'mine'", lambda: envs.reset(options={"mine": MINES})),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert envs.step([0, 2])[1].tolist() == [0.5, -1]


def test_the_core_imports_no_extra_and_the_env_names_its_own():
    code = """
import sys, minesweep_np
print(sorted({"gymnasium", "matplotlib", "tqdm", "anywidget", "dask", "cupy"} & set(sys.modules)))
sys.modules["gymnasium"] = None
import minesweep_np.env
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stdout == "[]\n"
    assert "minesweep_np[gym]" in done.stderr


@pytest.mark.parametrize("mode", gymnasium.vector.AutoresetMode)
def test_each_autoreset_mode_is_gymnasiums_own(mode, rng):
    # With a safe first click on 1×3, these episodes do not depend on where the mine is.
    options = {"num_envs": 4, "max_episode_steps": 3, "level": (1, 3, 1), "rule": "safe"}
    ours = gymnasium.make_vec(ID, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(
        ID, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert ours.metadata["autoreset_mode"] is mode
    ours.reset(seed=0, options={"mines": drawn("*..")})
    theirs.reset(seed=0, options={"mines": drawn("*..")})
    ends = 0
    for step in range(9):
        actions = [1, 1, 2, 0] if step == 0 else [1, 1, 1, 1]
        (*found, infos), (*expected, their_infos) = ours.step(actions), theirs.step(actions)
        for one, other in zip(found, expected, strict=True):
            assert_same(one, other)
        assert_same(infos["action_mask"], their_infos["action_mask"])
        assert ("final_obs" in infos) == ("final_obs" in their_infos)
        if "final_obs" in infos:
            assert str(infos["final_obs"]) == str(their_infos["final_obs"])
            for key, value in their_infos["final_info"].items():
                assert_same(infos["final_info"][key], value)
        ends += (ended := found[2] | found[3]).sum()
        if ended.any() and mode is gymnasium.vector.AutoresetMode.DISABLED:
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            ours.reset(options={"reset_mask": ended})
            theirs.reset(options={"reset_mask": ended})
    assert ends >= 8


@pytest.mark.parametrize("ignored", [-1, 99, None])
def test_a_restarting_games_action_may_be_anything(ignored):
    envs = gymnasium.make_vec(ID, num_envs=2, level=LEVEL)
    envs.reset(options={"mines": MINES})
    envs.step([2, 0])
    assert envs.step([ignored, 3])[1].tolist() == [0, 0.25]


def test_the_solver_and_show_work_on_an_environment():
    for env, action in (
        (gymnasium.make(ID, level=LEVEL), 0),
        (gymnasium.make_vec(ID, level=LEVEL), [0]),
    ):
        env.reset(options={"mines": MINES})
        env.step(action)
        assert ms.mine_probabilities(env.unwrapped.view, 2).flat[2] == 1
        assert str(ms.show(env.unwrapped)).endswith("_1....")
        assert_same(env.unwrapped.board.ravel(), drawn("_1*.*.")[0])


def test_a_win_earns_the_same_however_many_clicks_it_takes():
    env = gymnasium.make(ID, level=(1, 6, 1))
    for clicks in [0], [4, 0]:
        env.reset(options={"mines": drawn(".....*")})
        assert sum(env.step(click)[1] for click in clicks) == pytest.approx(2)


def test_symbols_turn_observations_into_views():
    env = gymnasium.make(ID, level=(1, 4, 1))
    env.reset(options={"mines": drawn("..*.")}), env.step(0)
    assert_same(ms.as_view(env.step(2)[0], symbols=SYMBOLS), drawn("_1!."))


def test_observe_gives_what_the_environments_do():
    envs = MinesweeperVectorEnv(40)
    envs.reset(seed=1), envs.step([40] * 40)
    observations = envs.step([0] * 40)[0]
    assert (observations == 10).any()
    assert np.array_equal(observe(envs.view), observations)
    assert observe([[ms.FLAG, ms.KNOWN, 2]]).tolist() == [[9, 9, 2]]
