import numpy as np
import pytest

sb3_contrib = pytest.importorskip("sb3_contrib", reason="needs the sb3 extra, and so PyTorch")

from stable_baselines3.common.vec_env import VecMonitor  # noqa: E402

from minesweep_np.env.sb3 import MinesweeperVecEnv  # noqa: E402


def test_an_ended_game_restarts_at_once_and_reports_its_end():
    envs = MinesweeperVecEnv(2, (1, 4, 1), max_episode_steps=2)
    envs.set_options({"mines": [[0, 0, -1, 0]]})
    envs.reset()
    observations, rewards, ended, infos = envs.step(np.array([2, 0]))
    assert observations[:, 0].tolist() == [[9, 9, 9, 9], [0, 1, 9, 9]]
    assert (rewards.tolist(), ended.tolist()) == (pytest.approx([-1, 0.1]), [True, False])
    assert infos[0]["terminal_observation"].tolist() == [[9, 9, 10, 9]]
    assert envs.env_method("action_masks", indices=1)[0].tolist() == [False, False, True, True]
    assert envs.step(np.array([0, 0]))[3][1]["TimeLimit.truncated"]


def test_maskable_ppo_trains_and_wastes_no_click():
    envs = VecMonitor(MinesweeperVecEnv(32, (4, 4, 2), rewards={"wasted": -1000}))
    model = sb3_contrib.MaskablePPO("MlpPolicy", envs, n_steps=16, seed=0).learn(2048)
    returns = [episode["r"] for episode in model.ep_info_buffer]
    assert len(returns) == 100
    assert min(returns) >= -1
