"""Threads that share a game get what some order of their calls would give."""

import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import minesweep_np as ms

CALLS = {
    "reveal": lambda game: game.reveal(0, 3),
    "reveal_cells": lambda game: game.reveal_cells(np.array([[False] * 3 + [True] + [False] * 2])),
    "chord": lambda game: game.chord(0, 1),
    "flag": lambda game: game.flag(0, 2),
    "undo": ms.Game.undo,
    "reset": ms.Game.reset,
    "watch": lambda game: game.watch(id),
    "to_dict": ms.Game.to_dict,
    "svg": ms.Game._repr_svg_,
    **{call.__name__: call for call in (copy.copy, copy.deepcopy, pickle.dumps, repr)},
    **{call.__name__: call for call in (ms.hint, ms.review)},
    **{
        name: getattr(ms.Game, name).fget
        for name in ("status", "mines_left", "can_undo", "history", "view", "board")
    },
}


@pytest.mark.parametrize("name", CALLS)
def test_no_call_gets_in_while_a_move_is_under_way(name):
    game = ms.Game.from_mines([[0, 0, -1, 0, -1, 0]])
    other = threading.Thread(target=CALLS[name], args=[game])
    was_waiting = []

    def let_the_other_try(game):
        if not was_waiting and threading.current_thread() is not other:
            other.start()
            other.join(0.03)
            was_waiting.append(other.is_alive())

    game.watch(let_the_other_try)
    game.reveal(0, 0)
    other.join()
    assert was_waiting == [True]


def test_a_double_click_on_two_threads_opens_each_cell_once():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as pool:
            for seed in range(50):
                game = ms.Game("expert", rule="zero", rng=seed)
                opened = sum(pool.map(game.reveal, [4, 4], [4, 4]))
                assert opened == np.count_nonzero(game.view)
                assert len(ms.Game.from_dict(game.to_dict()).history) == 1
    finally:
        sys.setswitchinterval(interval)
