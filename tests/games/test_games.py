import copy
import itertools
import pickle

import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import assert_same, drawn, peak_bytes, stopped_at


def game_on(picture):
    return ms.Game.from_mines(drawn(picture))


def seen(game):
    return " ".join(ms.to_text(game.view).split())


def test_mines_are_laid_at_the_first_reveal_and_go_with_its_undo():
    game = ms.Game("expert", rule="zero", rng=3)
    game.flag(0, 0)
    assert game.reveal(0, 0) == 0
    assert not game.board.any()
    assert game.reveal(8, 8) >= 9
    mines = ms.random_mines("expert", first_click=(8, 8), rule="zero", rng=3)
    assert_same(game.board, ms.reveal(mines, 8, 8))
    assert game.undo()
    assert not game.board.any()
    assert (game.undo(), game.undo(), game.mines_left) == (True, False, 99)


def test_a_loss_shows_the_mines_keeps_the_flags_and_freezes_the_game():
    game = game_on("*.*.*.")
    game.flag(0, 4)
    game.flag(0, 5)
    assert (game.reveal(0, 0), game.status, seen(game)) == (0, ms.Status.LOST, "!.*.FF")
    game.flag(0, 1)
    assert (game.reveal(0, 1), seen(game)) == (0, "!.*.FF")
    assert_same(game.board, drawn("*.*.*."))
    game.undo()
    assert (game.status, seen(game)) == (ms.Status.PLAYING, "....FF")


def test_an_opening_clears_wrong_flags_and_a_win_needs_none():
    game = game_on("....*")
    game.flag(0, 1)
    game.flag(0, 3)
    assert game.mines_left == -1
    assert (game.reveal(0, 0), seen(game), game.mines_left) == (4, "___1.", 1)
    assert game.status is ms.Status.WON


def test_a_chord_needs_its_flags_and_loses_on_wrong_ones():
    game = game_on("*... .1.. ...*")
    assert game.chord(1, 1) == 0
    game.flag(0, 0)
    assert (game.chord(1, 1), seen(game)) == (10 - 1, "F1__ 1111 __1.")
    game.undo()
    game.undo()
    game.flag(1, 0)
    assert game.chord(1, 1) == 9
    assert (game.status, seen(game)) == (ms.Status.LOST, "!1__ 1111 __1*")


def test_a_position_must_agree_with_its_mines():
    assert game_on("_1*1").status is ms.Status.WON
    with pytest.raises(ms.BoardError, match=r"2 at \(0, 1\); but the mines around .* number 1"):
        game_on(".2*")
    with pytest.raises(ms.BoardError, match=r"-2 at \(0, 1\) of board 1"):
        ms.GameBatch.from_mines([drawn("..*"), drawn("._*")])
    with pytest.raises(ms.BoardError, match="expected one board"):
        ms.Game.from_mines(np.zeros((2, 2, 2)))
    with pytest.raises(ms.BoardError, match=r"expected \(games, rows, cols\)"):
        ms.GameBatch.from_mines(np.zeros((2, 2)))


@pytest.mark.parametrize("make", [ms.Game, lambda level, **kw: ms.GameBatch(level, 2, **kw)])
def test_a_refused_move_changes_nothing(make):
    game, untouched = (make((3, 3, 2), rule="zero", rng=0) for _ in range(2))
    for error, move in [
        (ms.ClickError, lambda: game.reveal(-1, 0)),
        (ms.ClickError, lambda: game.flag(0, 3)),
        (TypeError, lambda: game.chord(0.5, 0)),
        (TypeError, lambda: game.reveal_cells(np.eye(3))),
        (ms.BoardError, lambda: game.reveal_cells(np.eye(4, dtype=bool))),
        (ms.BoardError, lambda: game.reveal(1, 1)),  # no room for the mines
    ]:
        with pytest.raises(error):
            move()
    game.reveal(0, 0)
    untouched.reveal(0, 0)
    assert_same(game.board, untouched.board)
    with pytest.raises(ms.BoardError, match="do not fit"):
        make((3, 3, 9))


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_plays_the_same_game_by_itself(clone):
    game = ms.Game("expert", rng=1)
    before = clone(game)
    game.reveal(3, 3)
    assert not before.view.any()
    before.reveal(3, 3)
    assert_same(before.board, game.board)
    after = clone(game)
    assert after.undo()
    assert not after.view.any()
    assert_same(game.view, before.view)
    assert game.undo()


def test_a_copied_batch_is_independent_and_knows_its_level():
    batch = ms.GameBatch("beginner", 3, rng=1)
    twin = copy.copy(batch)
    twin.reveal(0, 0)
    assert not batch.view.any()
    batch.reveal(0, 0)
    assert_same(batch.board, twin.board)
    assert batch.level == (9, 9, 10)
    assert ms.GameBatch.from_mines([drawn("*.."), drawn("**.")]).level == (1, 3, 2)


@pytest.mark.parametrize("make", [ms.Game, lambda level, **kw: ms.GameBatch(level, 2, **kw)])
def test_ctrl_c_anywhere_in_a_move_leaves_it_undone_or_whole(make):
    finished, stops = make((5, 6, 2), rule="zero", rng=3), 0
    finished.reveal(0, 0)
    for line in itertools.count():
        game = make((5, 6, 2), rule="zero", rng=3)
        if not stopped_at(line, lambda game=game: game.reveal(0, 0)):
            break
        stops += not game.board.any()
        game.reveal(0, 0)
        assert_same(game.board, finished.board)
        game.reveal_cells(game.board == ms.HIDDEN)
        assert np.all(game.status == ms.Status.WON)
    assert stops > 100


def test_watchers_hear_of_moves_undos_and_resets():
    game, heard = game_on("..*."), []
    unwatch = game.watch(lambda game: heard.append((seen(game), game.can_undo)))
    game.reveal(0, 0)
    game.reveal(0, 0)
    game.flag(0, 2)
    game.undo()
    game.reset()
    unwatch()
    game.reveal(0, 3)
    assert heard == [("_1..", True), ("_1F.", True), ("_1..", True), ("....", False)]


def test_a_watchers_error_takes_the_move_back():
    game = game_on("..*.")
    game.watch(lambda game: 1 / (not game.can_undo))
    with pytest.raises(ZeroDivisionError):
        game.reveal(0, 0)
    assert (seen(game), game.can_undo) == ("....", False)


def test_a_view_is_a_read_only_snapshot():
    for game in game_on("..*"), ms.GameBatch.from_mines([drawn("..*")]):
        view = game.view
        game.reveal(0, 0)
        assert not view.any()
        assert not view.flags.writeable


def test_a_click_and_its_undo_take_no_memory_the_size_of_the_board():
    mines = np.ones((1000, 1000), bool)
    mines[np.abs(np.subtract(*np.indices(mines.shape))) <= 2] = False  # a thin, long opening
    game = ms.Game.from_mines(mines)
    assert peak_bytes(lambda: (game.reveal(500, 500), game.undo())) < mines.size / 5
    assert game.reveal(500, 500) == (~mines).sum()


def test_a_batch_deals_anew_and_only_where_asked():
    games = ms.GameBatch("expert", 3, rng=0)
    games.reveal([0, 1, 2], 0)
    first = games.board
    games.reset(where=[True, False, False])
    assert games.board.any(axis=(1, 2)).tolist() == [False, True, True]
    assert games.reveal([0, 1, 2], 0)[1:].tolist() == [0, 0]
    assert (games.board != first).any(axis=(1, 2)).tolist() == [True, False, False]
    with pytest.raises(TypeError, match="where has dtype"):
        games.reset(where=[0, 1, 2])


def test_a_batch_keeps_each_games_first_click_clear(rng):
    games = ms.GameBatch("expert", 500, rule="zero", rng=rng)
    clicks = np.zeros((500, 16, 30), bool)
    clicks[np.arange(500), rng.integers(16, size=500), rng.integers(30, size=500)] = True
    games.reveal_cells(clicks)
    assert (games.view[clicks] == ms.BLANK).all()
    assert ((games.board == ms.MINE).sum(axis=(1, 2)) == 99).all()


def test_an_empty_batch():
    games = ms.GameBatch("beginner", 0)
    assert games.reveal(0, 0).shape == games.chord(0, 0).shape == games.status.shape == (0,)


def test_games_draw_their_view():
    game = game_on("..*.")
    game.flag(0, 3)
    assert str(ms.show(game)) == "...F"
    assert "1x4, playing, mines left: 0" in game._repr_svg_()
    assert "2 playing, 0 won, 0 lost" in ms.GameBatch("beginner", 2)._repr_svg_()


def test_a_batch_takes_a_mask_in_any_layout(rng):
    mines = ms.random_mines("beginner", size=5, rng=rng)
    games, clicks = ms.GameBatch.from_mines(mines), ~mines & (rng.random(mines.shape) < 0.1)
    games.reveal_cells(np.asfortranarray(clicks))
    assert_same(games.board, ms.reveal_cells(mines, clicks))


@pytest.mark.parametrize(
    "clone",
    [copy.copy, lambda g: pickle.loads(pickle.dumps(g)), lambda g: ms.Game.from_dict(g.to_dict())],
)
def test_after_an_undo_any_first_click_is_safe_and_the_same_one_lays_the_same(clone):
    game = ms.Game((4, 4, 14), rng=1)
    game.flag(3, 3), game.flag(3, 3), game.reveal(0, 0)
    first = game.board
    for cell in np.ndindex(4, 4):
        game = clone(game)
        game.undo(), game.reveal(*cell)
        assert game.status is ms.Status.PLAYING
    while game.undo():
        pass
    game.reveal(0, 0)
    assert_same(game.board, first)


def test_an_undo_leaves_a_callers_generator_alone(rng):
    game = ms.Game("beginner", rng=rng)
    game.reveal(0, 0)
    first, drawn_after = game.board, rng.random()
    game.undo()
    assert rng.random() != drawn_after
    game.reveal(0, 0)
    assert_same(game.board, first)


def test_history_has_the_moves_that_changed_anything_as_they_were_made():
    game = game_on("*... .... ...*")
    game.reveal(1, 1), game.reveal(1, 1), game.flag(0, 0), game.flag(2, 0), game.undo()
    game.reveal_cells(drawn("1... 11.. ....") == 1), game.chord(1, 1)
    assert game.history == (
        ("reveal", ((1, 1),)),
        ("flag", ((0, 0),)),
        ("reveal_cells", ((0, 0), (1, 0), (1, 1))),
        ("chord", ((1, 1),)),
    )
    assert game.history[-1].action == "chord"


def laid(game, row=4, col=4):
    game.reveal(row, col)
    return (game.board == ms.MINE).tobytes()


def test_a_seed_deals_the_boards_of_random_mines_whatever_is_undone():
    rng, game = np.random.default_rng(1), ms.Game("beginner", rng=1)
    for undos in range(4):
        expected = ms.random_mines("beginner", first_click=(4, 4), rng=rng).tobytes()
        for _ in range(undos):
            assert laid(game) == expected
            game.undo()
        assert undos or laid(game) == expected
        game.reset()


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
@pytest.mark.parametrize("moves", [0, 1])
def test_a_copy_and_its_original_do_not_change_each_others_boards(clone, moves):
    game = ms.Game("beginner", rng=1)
    if moves:
        laid(game)
    twins = [game, clone(game), clone(clone(game))]
    assert len({(one.reset(), laid(one), one.reset(), laid(one)) for one in twins}) == 1


def test_a_shared_generator_deals_no_board_twice(rng):
    one, other = (ms.Game("beginner", rng=rng) for _ in range(2))
    boards = {laid(one), laid(other)}
    one.undo(), laid(one), one.reset(), other.reset()
    assert len(boards | {laid(one), laid(other), laid(ms.Game("beginner", rng=rng))}) == 5


def test_another_first_click_lays_a_board_that_no_other_game_gets():
    for rng in map(np.random.default_rng, range(30)):
        one, other = (ms.Game((6, 6, 9), rule="no_guess", rng=rng) for _ in range(2))
        laid(one, 2, 2)
        boards = {laid(other, 0, 0)}
        one.undo()
        boards.add(laid(one, 0, 0))
        one.reset()
        assert len(boards | {laid(one, 0, 0)}) == 3


def test_a_watcher_that_raises_stops_a_reset():
    laid(game := ms.Game("beginner", rng=1))
    saved = game.to_dict()
    game.watch(lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.reset()
    assert game.to_dict() == saved


def test_history_follows_moves_undos_and_resets_whenever_it_is_read(rng):
    game, moves = ms.Game("expert"), []
    for choice in rng.integers(40, size=600).tolist():
        if choice < 22:
            game.flag(0, choice), moves.append(("flag", ((0, choice),)))
        else:
            game.undo() if choice < 39 else game.reset()
            moves = moves[:-1] if choice < 39 else []
        if rng.random() < 0.3:
            assert game.history == tuple(moves)


def test_a_very_long_game_is_copied_saved_and_freed():
    game = ms.Game("beginner")
    for _ in range(50_001):
        game.flag(0, 0)
    assert len(copy.deepcopy(game).to_dict()["moves"]) == 50_001
    del game


def test_a_watchers_own_moves_are_taken_back_with_the_move_that_it_refuses():
    game = game_on("..*.*.")

    def flag_and_refuse(game):
        if len(game.history) == 1:
            game.flag(0, 2), game.reveal(0, 3)
            raise RuntimeError

    unwatch = game.watch(flag_and_refuse)
    with pytest.raises(RuntimeError):
        game.reveal(0, 0)
    assert (seen(game), game.history, game.mines_left) == (seen(game_on("..*.*.")), (), 2)
    unwatch()
    game.watch(lambda game: len(game.history) == 1 and game.flag(0, 2))
    game.reveal(0, 0)
    assert ms.to_text(ms.Game.from_dict(game.to_dict())) == "_1F..."


class Logged(ms.Game):
    def reveal(self, row, col):
        self.log.append("reveal")
        return super().reveal(row, col)

    def undo(self):
        self.log.append("undo")
        return super().undo()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_subclass_keeps_its_own_attributes(clone):
    game = Logged.from_mines(drawn("..*.*."))
    game.log, game.itself = [], game
    game.reveal(0, 0), game.reveal(0, 3)
    ms.review(game)
    twin = clone(game)
    twin.undo()
    assert (game.log, twin.log) == (["reveal"] * 2, ["reveal", "reveal", "undo"])
    assert twin.itself is twin
