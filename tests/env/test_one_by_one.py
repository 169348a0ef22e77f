"""Against Gymnasium's own vector of single environments."""

import gymnasium
import numpy as np
import pytest

ENV = "minesweep_np.env:Minesweeper-v1"


@pytest.fixture
def both():
    vectors = [
        gymnasium.make_vec(ENV, 3, mode, level=(1, 4, 1), render_mode="ansi")
        for mode in ("vector_entry_point", "sync")
    ]
    for envs in vectors:
        envs.reset(options={"mines": [[0, 0, -1, 0]]})
        envs.step(np.array([0, 1, 3]))
    return vectors


@pytest.mark.parametrize(
    "name",
    [
        "action_masks",
        "render",
        "view",
        "board",
        "action_space",
        "observation_space",
        "render_mode",
        "reset",
    ],
)
def test_call_and_get_attr(both, name):
    for method in "call", "get_attr":
        ours, theirs = (getattr(envs, method)(name) for envs in both)
        assert type(ours) is type(theirs)
        np.testing.assert_equal(ours, theirs)


def test_set_attr(both):
    for envs in both:
        envs.set_attr("tag", 7)
        assert envs.get_attr("tag") == (7, 7, 7)
        envs.set_attr("tag", [1, 2, 3])
        assert envs.get_attr("tag") == (1, 2, 3)
        with pytest.raises(ValueError, match="3"):
            envs.set_attr("tag", [1, 2])
        with pytest.raises(AttributeError):
            envs.get_attr("nothing")


def test_what_shared_games_cannot_do_is_refused(both):
    envs, _ = both
    for call, cause in [
        (lambda: envs.call("step", 0), "one by one"),
        (lambda: envs.set_attr("board", 0), "cannot be set"),
        (lambda: envs.set_attr("render_mode", ["ansi", "ansi", "rgb_array"]), "share"),
        (lambda: envs.set_attr("reset", 0), "cannot be set"),
        (lambda: envs.set_attr("render_mode", ["ansi", None, None]), "share 'render_mode'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    envs.set_attr("render_mode", "rgb_array")
    assert envs.render()[0].shape == (24, 96, 3)
    envs.set_attr("render_mode", ["ANSI".lower() for _ in range(3)])  # equal, not identical
    assert envs.get_attr("render_mode") == ("ansi",) * 3


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_settings_hold_from_each_games_next_episode(mode):
    envs = gymnasium.make_vec(ENV, 2, mode, level=(5, 5, 12))
    envs.reset(seed=0)
    envs.set_attr("level", [(5, 5, 16), [5, 5, 16]])
    envs.set_attr("rule", "zero")
    envs.set_attr("rewards", {"win": 7, "progress": 3, "cleared": 0})
    envs.reset(options={"reset_mask": np.array([False, True])})
    assert envs.step(np.array([12, 12]))[1].tolist() == [1 / 13, 7]
    assert [(board == -1).sum() for board in envs.get_attr("board")] == [12, 16]
    assert envs.get_attr("level") == ((5, 5, 16),) * 2
    for name, value, cause in ("level", "beginner", "has shape"), ("rule", "kind", "rule is"):
        with pytest.raises(ValueError, match=cause):
            envs.set_attr(name, value)


def test_a_level_is_one_value_and_reaches_an_automatic_restart():
    envs = gymnasium.make_vec(ENV, 3, level=(2, 2, 3))
    envs.reset(seed=0)
    envs.set_attr("level", (2, 2, 1))
    assert [envs.step([0, 0, 0])[2].all() for _ in range(3)] == [True, False, False]
    assert (envs.board == -1).sum() == 3


def test_a_partial_reset_marks_its_games(both):
    ours, theirs = (envs.reset(options={"reset_mask": np.arange(3) == 1}) for envs in both)
    np.testing.assert_equal(ours[0], theirs[0])
    np.testing.assert_equal(ours[1]["_action_mask"], theirs[1]["_action_mask"])
    np.testing.assert_equal(ours[1]["action_mask"], ours[0][:, 0] == 9)


@pytest.mark.parametrize("render_mode", [None, "ansi", "rgb_array"])
def test_closing_and_rendering(render_mode):
    frames = []
    for mode in "vector_entry_point", "sync":
        envs = gymnasium.make_vec(ENV, 2, mode, render_mode=render_mode)
        with pytest.raises(gymnasium.error.ResetNeeded):
            envs.render()
        envs.reset()
        frames.append(envs.render())
        assert (envs.call("close"), envs.closed) == ((None, None), False)
    np.testing.assert_equal(*frames)


def test_the_wrapper_methods_act_on_each_game(both):
    for envs in both:
        envs.call("set_wrapper_attr", "level", (1, 4, 2))
        assert envs.call("get_wrapper_attr", "level") == ((1, 4, 2),) * 3
        assert envs.call("has_wrapper_attr", "view") == (True,) * 3
        assert envs.call("set_wrapper_attr", "tag", 1, force=False) == (False,) * 3
        assert envs.call("has_wrapper_attr", "tag") == (False,) * 3
        envs.reset(), envs.step(np.zeros(3, int))
        assert (np.array(envs.call("board")) == -1).sum() == 6


def test_a_view_is_all_hidden_before_a_reset():
    env = gymnasium.make(ENV)
    assert env.has_wrapper_attr("view")
    assert env.get_wrapper_attr("board").tolist() == [[0] * 9] * 9


def test_a_limit_of_minus_one_is_none():
    envs = gymnasium.make_vec(ENV, 2, max_episode_steps=-1, level="expert")
    envs.reset(seed=1)
    assert not any(envs.step([0, 0])[3].any() for _ in range(5))
    with pytest.raises(ValueError, match="max_episode_steps is -2"):
        gymnasium.make_vec(ENV, 2, max_episode_steps=-2)
