"""Every number in a sentence is true of the board, and of what its own proof has marked so far."""

import re
from collections import Counter

import numpy as np
import pytest

import minesweep_np as ms
from tests.solver.positions import scattered

NUMBER = r"[Tt]he (?P<shows>\d) at \((?P<row>\d+), (?P<col>\d+)\)"
ITS_MINES = r"its (?P<some>last )?(?:(?P<need>\d) )?mines?"
NEEDS = r"needs (?P<need>\d) (?P<some>more )?mines?"
# The groups: the mines that it still needs or `has`, whether it has `some`, and the `room` left.
CLAIMS = [
    re.compile(f"{NUMBER} {claim}")
    for claim in (
        rf"{NEEDS} and has (?:only )?(?P<room>\d|one|no) cells? left",
        rf"has only (?P<room>\d) cells? left for {ITS_MINES}",
        rf"has {ITS_MINES} among",
        rf"{NEEDS} and can share",
        r"must put (?P<need>\d) mines?",
        r"has (?P<has>\d) mines? beside it",
        r"(?P<full>already has|has all) its",
    )
]
WORDS = {"no": 0, "one": 1, None: 1}


def audit(view, steps, met):
    """`view` has KNOWN for a mine that needs no proof. Here a cell proved safe becomes BLANK."""
    view = np.where(view == ms.FLAG, ms.HIDDEN, view)
    for step in steps:
        supposed = view.copy()
        for part in step.links or [step]:
            for claim in CLAIMS:
                for found in claim.finditer(str(part)):
                    check_claim(supposed, found)
                    met[claim] += 1
            settle(supposed, part)
        settle(view, step)


def settle(view, step):
    for cell in step.safe + step.mines:
        view[cell] = ms.KNOWN if cell in step.mines else ms.BLANK


def check_claim(view, found):
    said = found.groupdict()
    row, col, shows = (int(said[name]) for name in ("row", "col", "shows"))
    square = view[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
    has, room = np.count_nonzero(square == ms.KNOWN), np.count_nonzero(square == ms.HIDDEN)
    truth = {"need": shows - has, "has": has, "room": room}
    assert view[row, col] == shows
    for name in truth.keys() & said.keys():
        assert int(WORDS.get(said[name], said[name])) == truth[name], found.string
    if "some" in said:
        assert bool(said["some"]) == bool(has), found.string
    if "full" in said:
        assert has == shows, found.string


def test_in_the_proofs_of_scattered_positions(rng):
    met = Counter()
    for _ in range(400):
        mines, view = scattered(rng, (6, 8), 0.27, 0.45)
        audit(view, steps := ms.explain(view, mines.sum()), met)
        audit(view, ms.hint(view, mines.sum()).reasons, met)
        for step in steps[-1:]:
            audit(view, ms.explain(view, mines.sum(), cell=(step.safe + step.mines)[0]), met)
    assert len(met) == len(CLAIMS)


@pytest.mark.parametrize(
    ("level", "seeds"), [("beginner", range(1750, 1800)), ("intermediate", range(1388, 1394))]
)
def test_in_games_that_are_played_by_hints(level, seeds):
    met = Counter()
    for seed in seeds:
        game = ms.Game(level, rule="no_guess_hard", rng=seed)
        while game.status is ms.Status.PLAYING:
            audit(game.view, (hint := ms.hint(game)).reasons, met)
            game.reveal(*hint.cell)
    assert met.total() > 100


def test_a_review_proves_every_flag_that_it_calls_wrong(rng):
    met, several = Counter(), 0
    for seed in range(40):
        game = ms.Game("intermediate", rule="zero", rng=seed)
        game.reveal(4, 4)
        safe = ms.deduce(game.view, 40).safe
        flags = [*map(tuple, rng.permutation(np.argwhere(safe))[:3].tolist())]
        for flag in flags:
            game.flag(*flag)
        game.reveal(*np.argwhere(game.board == ms.MINE)[0])
        guess = ms.review(game)[-1]
        assert set(guess.wrong_flags) == set(flags)
        assert set(flags) <= {cell for step in guess.flag_reasons for cell in step.safe}
        assert all(str(step) in str(guess) for step in guess.flag_reasons)
        assert len(guess.to_dict()["flag_reasons"]) == len(guess.flag_reasons)
        audit(guess.view, guess.flag_reasons, met)
        several += len(flags) > 1
    assert several > 20
