"""Random moves on a batch, on single games and on a plain-Python model: all three must agree."""

import copy

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import minesweep_np as ms
from minesweep_np.kernels import packed
from tests.helpers import random_clicks, solved

GAMES = 12
seeds = st.integers(0, 2**32)


class Model:
    def __init__(self, board):
        self.cells = list(np.ndindex(board.shape))
        self.mines = {cell for cell in self.cells if board[cell] == ms.MINE}
        self.shown = {cell for cell in self.cells if board[cell] not in (ms.MINE, ms.HIDDEN)}
        self.flags, self.hit = set(), set()

    def near(self, cell):
        return {o for o in self.cells if max(abs(o[0] - cell[0]), abs(o[1] - cell[1])) == 1}

    def count(self, cell):
        return len(self.near(cell) & self.mines)

    def status(self):
        if self.hit:
            return ms.Status.LOST
        return ms.Status(len(self.shown) + len(self.mines) == len(self.cells))

    def click(self, cells):
        if self.status():
            return 0
        cells = cells - self.flags - self.shown
        self.hit, todo, reached = cells & self.mines, cells - self.mines, set()
        while todo:
            reached.add(cell := todo.pop())
            if not self.count(cell):
                todo |= self.near(cell) - reached
        opened = len(reached - self.shown)
        self.shown |= reached
        self.flags -= reached
        return opened

    def reveal(self, *cell):
        return self.click({cell})

    def reveal_cells(self, mask):
        return self.click({cell for cell in self.cells if mask[cell]})

    def chord(self, *cell):
        ready = cell in self.shown and 0 < self.count(cell) == len(self.near(cell) & self.flags)
        return self.click(self.near(cell)) if ready else 0

    def flag(self, *cell):
        if not self.status() and cell not in self.shown:
            self.flags ^= {cell}

    def look(self, cell):
        if cell in self.shown:
            return self.count(cell) or ms.BLANK
        if cell in self.flags:
            return ms.FLAG
        if cell in self.hit:
            return ms.EXPLODED
        return ms.MINE if self.hit and cell in self.mines else ms.HIDDEN


class ThreeWays(RuleBasedStateMachine):
    @initialize(seed=seeds, rows=st.integers(1, 6), cols=st.integers(1, 9))
    def deal(self, seed, rows, cols):
        rng = np.random.default_rng(seed)
        self.boards, _, _ = random_clicks(rng, (GAMES, rows, cols), 0.2, shown=seed % 2 * 0.4)
        self.batch = ms.GameBatch.from_mines(self.boards)
        self.games = [ms.Game.from_mines(board) for board in self.boards]
        self.models = [Model(board) for board in self.boards]

    def play(self, move, arguments, where):
        together = getattr(self.batch, move)(*arguments, where=where)
        for index in range(GAMES):
            own, opened = [argument[index] for argument in arguments], 0
            if where[index]:
                game, view = self.games[index], self.games[index].view
                opened = getattr(self.models[index], move)(*own)
                assert getattr(game, move)(*own) == opened
                if (game.view != view).any():
                    twin = copy.copy(game)
                    assert twin.undo()
                    assert (twin.view == view).all()
                    assert twin.status is ms.Status.PLAYING
            assert move == "flag" or together[index] == opened

    def aim(self, rng, preferred):
        scores = rng.random(self.boards.shape) + 0.9 * preferred
        return np.divmod(scores.reshape(GAMES, -1).argmax(axis=1), self.boards.shape[2])

    @rule(seed=seeds, move=st.sampled_from(["reveal", "flag", "flag", "chord"]))
    def click(self, seed, move):
        rng, mines = np.random.default_rng(seed), self.boards == ms.MINE
        numbers = (self.batch.view > 0) & (ms.count_adjacent(self.batch.view == ms.FLAG) > 0)
        preferred = {"reveal": ~mines, "flag": mines & (seed % 3 > 0), "chord": numbers}[move]
        self.play(move, self.aim(rng, preferred), rng.random(GAMES) < 0.85)

    @rule(seed=seeds)
    def click_many(self, seed):
        rng = np.random.default_rng(seed)
        mask = rng.random(self.boards.shape) < np.where(self.boards == ms.MINE, 0.03, 0.12)
        self.play("reveal_cells", [mask], rng.random(GAMES) < 0.85)

    @rule(seed=seeds)
    def replay(self, seed):
        where = np.random.default_rng(seed).random(GAMES) < 0.2 + 0.7 * (self.batch.status > 0)
        self.batch.reset(where=where)
        for index in where.nonzero()[0]:
            while self.games[index].undo():
                pass
            self.models[index] = Model(self.boards[index])

    @invariant()
    def all_agree(self):
        batch, solution = self.batch, solved(self.boards == ms.MINE)
        views, boards, statuses, lefts = batch.view, batch.board, batch.status, batch.mines_left
        for i, (game, model) in enumerate(zip(self.games, self.models, strict=True)):
            view = [model.look(cell) for cell in model.cells]
            board = [solution[i][c] * (c in model.shown or c in model.mines) for c in model.cells]
            assert views[i].ravel().tolist() == game.view.ravel().tolist() == view
            assert boards[i].ravel().tolist() == game.board.ravel().tolist() == board
            assert statuses[i] == game.status == model.status()
            assert lefts[i] == game.mines_left == len(model.mines) - len(model.flags)


TestThreeWays = ThreeWays.TestCase
TestThreeWays.settings = settings(max_examples=30, stateful_step_count=25)


class KeepingModel(Model):
    """An opening spreads over hidden cells alone, and a zero can be chorded."""

    def click(self, cells):
        if self.status():
            return 0
        before = len(self.shown)
        cells = cells - self.flags - self.shown
        self.hit, todo = cells & self.mines, cells - self.mines
        while todo:
            self.shown.add(cell := todo.pop())
            if not self.count(cell):
                todo |= self.near(cell) - self.shown - self.flags
        return len(self.shown) - before

    def chord(self, *cell):
        ready = cell in self.shown and self.count(cell) == len(self.near(cell) & self.flags)
        return self.click(self.near(cell)) if ready else 0


@pytest.mark.parametrize("small_cells", [0, 2048], ids=["labelled", "flooded"])
def test_a_game_that_keeps_flags_agrees_with_its_model(small_cells, rng, monkeypatch):
    monkeypatch.setattr(packed, "SMALL_CELLS", small_cells)
    for _ in range(60):
        board = -(rng.random((rng.integers(1, 5), 12)) < 0.06).astype(np.int8)
        game, model = ms.Game.from_mines(board, keep_flags=True), KeepingModel(board)
        for move in ["flag"] * 12 + [*rng.choice(["flag", "flag", "reveal", "chord"], 40)]:
            cell = model.cells[rng.integers(board.size)]
            assert getattr(game, move)(*cell) == getattr(model, move)(*cell)
            assert game.view.ravel().tolist() == [model.look(cell) for cell in model.cells]
            assert game.status == model.status()
