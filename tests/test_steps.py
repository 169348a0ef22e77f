import numpy as np
import pytest

import minesweep_np as ms
from tests.helpers import assert_same, drawn


def test_labels_count_from_one_in_reading_order(method):
    labels, count = ms.label_openings(drawn("..*.. ..... *.... ....."), method=method)
    assert_same(labels, drawn("10002 00002 00222 00222").astype(np.int32))
    assert (count, type(count)) == (2, int)


@pytest.mark.parametrize("workers", [1, 2])
def test_labels_start_again_on_each_board(workers, rng, monkeypatch):
    monkeypatch.setattr("minesweep_np.kernels.ndimage.CHUNK_CELLS", 500)
    mines = rng.random((3, 7, 9, 11)) < rng.choice([0, 0.15, 1], (3, 7, 1, 1))
    labels, counts = ms.label_openings(mines, workers=workers)
    assert_same(counts, ms.board_stats(mines).openings)
    for index in np.ndindex(3, 7):
        assert_same(labels[index], ms.label_openings(mines[index])[0])


def test_an_empty_board_has_no_openings():
    assert ms.label_openings(np.zeros((2, 0, 3)))[1].tolist() == [0, 0]
