import numpy as np
import pytest

sb3_contrib = pytest.importorskip("sb3_contrib", reason="needs the sb3 extra, and so PyTorch")

from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor  # noqa: E402

from minesweep_np.env import MinesweeperEnv  # noqa: E402
from minesweep_np.env.sb3 import MinesweeperVecEnv  # noqa: E402


def test_an_ended_game_restarts_at_once_and_reports_its_end():
    envs = MinesweeperVecEnv(2, (1, 4, 1), max_episode_steps=2)
    envs.set_options({"mines": [[0, 0, -1, 0]]})
    envs.reset()
    observations, rewards, ended, infos = envs.step(np.array([2, 0]))
    assert observations[:, 0].tolist() == [[9, 9, 9, 9], [0, 1, 9, 9]]
    assert (rewards.tolist(), ended.tolist()) == (pytest.approx([-1, 2 / 3]), [True, False])
    assert infos[0]["terminal_observation"].tolist() == [[9, 9, 10, 9]]
    assert envs.env_method("action_masks", indices=1)[0].tolist() == [False, False, True, True]
    assert envs.step(np.array([0, 0]))[3][1]["TimeLimit.truncated"]


def both(**options):
    level = 1, 4, 1
    dummy = DummyVecEnv([lambda: MinesweeperEnv(level, **options)] * 3)
    return MinesweeperVecEnv(3, level, **options), dummy


def test_it_answers_as_a_dummy_vec_env_does():
    def story(envs):
        envs.set_options([{"mines": [[0, 0, 1, 0]]}, {"mines": [[0, 1, -1, 0]]}, {}])
        yield envs.reset(), envs.reset_infos, envs.metadata
        yield envs.env_method("reset", indices=2, options={"mines": [[0, 0, 0, 1]]})
        yield envs.step(np.array([0, 2, 2])), envs.reset_infos, envs.get_images()
        yield [
            envs.get_attr(name, [2, 0]) for name in ("action_space", "observation_space", "view")
        ]
        yield envs.get_attr("action_masks")[2](), envs.env_method("action_masks", indices=[0])
        envs.set_attr("tag", 1)
        envs.set_attr("tag", 2, indices=1)
        yield envs.get_attr("tag"), envs.has_attr("nothing")

    for ours, theirs in zip(*map(story, both(render_mode="rgb_array")), strict=True):
        np.testing.assert_equal(ours, theirs)


def test_an_attribute_of_one_game_is_missing_from_the_others():
    for envs in both():
        envs.set_attr("tag", 1, indices=1)
        assert envs.get_attr("tag", 1) == [1]
        with pytest.raises(AttributeError):
            envs.get_attr("tag")


def test_a_list_of_options_has_one_for_each_game():
    envs, _ = both()
    envs.set_options([{}, {}])
    with pytest.raises(ValueError, match="2 items; expected 3"):
        envs.reset()


def test_text_is_no_image():
    for envs in both(render_mode="ansi"):
        envs.reset()
        with pytest.warns(UserWarning, match="rgb_array"):
            assert envs.get_images() == [None] * 3


def test_maskable_ppo_trains_and_wastes_no_click():
    envs = VecMonitor(MinesweeperVecEnv(32, (4, 4, 2), rewards={"wasted": -1000}))
    model = sb3_contrib.MaskablePPO("MlpPolicy", envs, n_steps=16, seed=0).learn(2048)
    returns = [episode["r"] for episode in model.ep_info_buffer]
    assert len(returns) == 100
    assert min(returns) >= -1


def test_reset_infos_keep_no_batch_alive_and_a_level_is_set_as_the_guide_says():
    envs = MinesweeperVecEnv(8, (1, 4, 1))
    envs.env_method("set_wrapper_attr", "level", (1, 4, 3))
    envs.reset()
    assert all(info["action_mask"].base is None for info in envs.reset_infos)
    assert envs.step(np.zeros(8, int))[2].all()
    assert all(info["action_mask"].base is None for info in envs.reset_infos)
