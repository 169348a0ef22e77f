"""Against Gymnasium's own vector of single environments."""

import gymnasium
import numpy as np
import pytest

ENV = "minesweep_np.env:Minesweeper-v0"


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
