import pickle
from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.solver import reference
from minesweep_np.solver.counting import integers
from minesweep_np.solver.reasons import prover
from tests.helpers import drawn
from tests.solver.positions import lattice, scattered, stuck

ONE, TWO, MANY, TOTAL, _ = ms.Logic


def view_of(text):
    return ms.parse_position(text.replace(" ", "\n")).view


def proves(view, total, step, numbers):
    """Whether the layouts of just these numbers agree with the step. `view` has earlier steps."""
    hidden = np.argwhere(view == ms.HIDDEN)
    layouts = np.repeat((view == ms.MINE)[None], 2 ** len(hidden), axis=0)
    layouts[:, *hidden.T] = np.arange(len(layouts))[:, None] >> np.arange(len(hidden)) & 1
    fits = layouts.sum(axis=(1, 2)) == total if step.logic == TOTAL else True
    counts = ms.count_adjacent(layouts, method="packed")
    for cell in numbers:
        fits &= counts[:, *cell] == max(view[cell], 0)
    layouts = layouts[fits] if np.ndim(fits) else layouts
    return all(layouts[:, *c].all() for c in step.mines) and not any(
        layouts[:, *c].any() for c in step.safe
    )


def follow(view, total, steps):
    view = view.copy()
    for step in steps:
        assert all(view[cell] == ms.HIDDEN for cell in step.safe + step.mines)
        assert proves(view, total, step, step.numbers)
        if step.logic != TOTAL:
            assert step.logic == min(len(step.numbers), MANY)
            assert not any(proves(view, total, step, {*step.numbers} - {n}) for n in step.numbers)
        for cell in step.safe + step.mines:
            view[cell] = ms.MINE if cell in step.mines else ms.FLAG  # a flag stands for safe here
    return view


def test_steps_are_sound_and_lean_and_settle_what_is_certain(rng):
    met = set()
    for _ in range(250):
        mines, view = scattered(rng, (3, 6), 0.33, 0.5)
        if (view == ms.HIDDEN).sum() > 13:
            continue
        steps = ms.explain(view, total := mines.sum())
        after, chances = follow(view, total, steps), reference.mine_probabilities(view, total)
        assert ((after == ms.MINE) == (chances == 1)).all()
        assert ((after == ms.FLAG) == (chances == 0) & (view == ms.HIDDEN)).all()
        for cell in [step.safe[0] for step in steps if step.safe][-1:]:
            some = ms.explain(view, total, cell=cell)
            follow(view, total, some)
            assert cell in some[-1].safe
        assert all(step.safe or step.mines for step in steps)
        met |= {step.logic for step in steps}
    assert met == {ONE, TWO, MANY, TOTAL}


@pytest.mark.parametrize(
    ("text", "total", "sentence"),
    [
        ("_.", None, "The blank at (0, 0) has no mine beside it, so (0, 1) is safe."),
        (
            "1.",
            None,
            "The 1 at (0, 0) needs 1 mine and has only one cell left for it, so (0, 1) is a mine.",
        ),
        ("1.1.", None, "The 1 at (0, 2) already has its mine, at (0, 1), so (0, 3) is safe."),
        ("... ._. ...", None, "so (0, 0), (0, 1), (0, 2) and 5 other cells are safe."),
        ("... 11.", None, "and that is all the second needs, so (0, 2) and (1, 2) are safe."),
        ("... 13.", None, "but the second needs 2 more, so (0, 2) and (1, 2) are mines."),
        (
            ".... .14. ....",
            None,
            "The 4 at (1, 2) needs 4 mines and can share only 1 with the 1 at",
        ),
        (
            ".2.1 1...",
            None,
            "Suppose (1, 3) is a mine. Then the 1 at (0, 3) has all its mines, so (0, 2) and "
            "(1, 2) are safe. Then the 2 at (0, 1) has only 2 cells left for its 2 mines, so "
            "(0, 0) and (1, 1) are mines. But then the 1 at (1, 0) has 2 mines beside it. "
            "So (1, 3) is safe.",
        ),
        ("12.. ...2", None, "needs 1 mine and has no cell left. So (0, 3) is a mine."),
        ("1..", 1, "No mine is left to find, so (0, 2) is safe."),
        ("1..", 2, "One mine is left, and only as many cells, so (0, 2) is a mine."),
        (
            ".1..",
            1,
            "One mine is left, and the 1 at (0, 1) needs 1, so no other cell has one: (0, 3)",
        ),
        (".1..", 2, "needs 1. That leaves 1 for 1 other cell, so (0, 3) is a mine."),
    ],
)
def test_sentences(text, total, sentence):
    assert sentence in str(ms.explain(view_of(text), total)[-1])


@pytest.mark.parametrize(
    ("text", "total", "words"),
    [
        ("12. 2.. ...", 4, "which share no cell, need 1 + 1 = 2. That leaves 1 for 1 other cell"),
        ("..2 ... 2..", 3, "need at least 3 between them, so no other cell has one"),
        (
            "..2 ... 2..",
            3,
            "If (1, 1) were safe, the 2 at (0, 2) and the 2 at (2, 0) would need at",
        ),
        (".... .11.", 2, "could hold at most 1, so it is safe."),
        ("1.1. ..21 ....", 2, "2 mines are left. Try every way to place them"),
        (
            ".1.. 1.32 ....",
            None,
            "can share only 2 with the 2 at (1, 3), and it has no other cell.",
        ),
        ("..1 .4. 1..", None, "Then the 4 at (1, 1) needs 4 mines and can share only 1 with"),
        (".2. .32 ...", None, "must put 2 mines among the cells that it shares with the 3"),
        ("_..... .113.2 ......", None, "Try every way to give the 1 at (1, 2)"),
    ],
)
def test_a_hard_step_gives_its_sum_or_its_chain(text, total, words):
    steps = ms.explain(drawn(text), total)
    follow(drawn(text), total, steps)
    assert any(words in str(step) for step in steps)


def test_a_number_is_paired_again_after_its_cells_change(rng):
    """Or a step of two numbers would be given as a hard one."""
    for view in stuck((8, 10, 18), 150, 0):
        for step in ms.explain(view):
            assert step.logic == min(len(step.numbers), MANY)
    for _ in range(150):
        for step in ms.explain(scattered(rng, (6, 8), 0.25, 0.45)[1]):
            assert step.logic == min(len(step.numbers), MANY)


def test_a_long_ring_is_followed_and_not_counted_number_by_number():
    view = np.full((103, 103), ms.EXPLODED, np.int8)
    view[1:-1, 1:-1] = view[0, 2] = ms.HIDDEN
    view[2:-2, 2:-2] = ms.EXPLODED
    is_number = (view == ms.HIDDEN) & (np.indices(view.shape).sum(axis=0) % 2 == 1)
    view[is_number] = ms.count_adjacent(view == ms.EXPLODED)[is_number] + 1
    with mock.patch.object(prover, "certain_cells", wraps=prover.certain_cells) as count:
        (step,) = ms.explain(view)
    assert (step.safe, len(step.numbers), count.call_count) == (((0, 2),), 200, 0)
    assert len(str(step)) < 1000


def test_the_total_is_left_out_where_the_numbers_suffice():
    assert [step.logic for step in ms.explain(view_of(".2.1 1..."), 2)] == [MANY]


def test_an_easier_step_comes_first():
    assert [step.logic for step in ms.explain(view_of("...... 11..._"))] == [ONE, TWO]


def test_a_cell_gets_only_the_steps_that_it_needs():
    view = view_of("1.1...._")
    assert [step.numbers for step in ms.explain(view, cell=(0, 3))] == [((0, 0),), ((0, 2),)]
    assert ms.explain(view, cell=(0, 6)) == [(ONE, ((0, 7),), ((0, 6),), ())]
    assert ms.explain(view, cell=(0, 1)) == [(ONE, ((0, 0),), (), ((0, 1),))]
    assert ms.explain(view, cell=(0, 4)) == ms.explain(view, cell=(0, 0)) == []


def test_flags_count_only_if_trusted():
    view = view_of("F1.")
    assert ms.explain(view) == []
    assert ms.explain(view, trust_flags=True)[0].safe == ((0, 2),)


def test_a_step_too_hard_to_shrink_is_still_given(monkeypatch):
    views = stuck("expert", 60, 0)
    views = [view for view in views if MANY in [step.logic for step in ms.explain(view)]]
    monkeypatch.setattr(integers, "MOST_STATES_OF_CLUES", 0)
    assert views
    for view in views:
        found = sum(len(step.safe + step.mines) for step in ms.explain(view))
        assert found == np.sum(ms.deduce(view))


@pytest.mark.parametrize(
    ("view", "options", "error"),
    [
        (drawn("2."), {}, ms.ContradictionError),
        (drawn("1."), {"total": 0}, ms.ContradictionError),
        (drawn("1."), {"total": 1.5}, TypeError),
        (drawn("1."), {"cell": (0, -1)}, ms.ClickError),
        ([drawn("1.")], {}, ms.BoardError),
        (lattice(12, 12)[0], {}, ms.LimitError),
    ],
)
def test_errors(view, options, error):
    with pytest.raises(error):
        ms.explain(view, **options)


def test_a_reason_keeps_its_sentence_in_a_pickle():
    (reason,) = ms.explain(drawn("1."))
    assert str(pickle.loads(pickle.dumps(reason))) == str(reason) != repr(reason)


def test_a_reason_made_by_hand_prints_its_fields():
    assert "numbers=((0, 0),)" in str(ms.Reason(ONE, ((0, 0),), (), ((0, 1),)))
