import io
import os
import stat
import zipfile
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minesweep_np as ms
from minesweep_np.formats.parsing import decoding
from tests.formats.parsing.test_dialects import CASES
from tests.helpers import assert_same, drawn, every_mask, peak_bytes, random_clicks, solved

BOARD = drawn("_1* _1.")
SUFFIXES = ["", ".txt", ".csv", ".json", ".npy", ".mbf"]
# What the first release writes. Every later one must read these.
SAVED = {
    "a.txt": (BOARD, b"_1*\n_1.\n"),
    "a.csv": (BOARD, b"-2,1,-1\n-2,1,0\n"),
    "a.json": (BOARD, b"[[-2, 1, -1],\n [-2, 1, 0]]\n"),
    "a.mbf": (drawn("..* ..."), bytes([3, 2, 0, 1, 2, 0])),
    "stack.txt": (drawn("*. ..").reshape(2, 1, 2), b"1 2\n*.\n1 2\n..\n0 0\n"),
}


def npy(array, saver=np.save):
    saver(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def npy_header(shape):
    header = {"descr": "|i1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(buffer := io.BytesIO(), header)
    return buffer.getvalue()


def zipped(name, data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize("name", SAVED)
def test_saved_files_keep_their_form(name, tmp_path):
    board, data = SAVED[name]
    ms.save(tmp_path / name, board)
    assert (tmp_path / name).read_bytes() == data
    assert_same(np.reshape(ms.load_all(io.BytesIO(data)), board.shape), board)


@settings(max_examples=200)
@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 2**32), st.sampled_from(SUFFIXES))
def test_a_saved_board_reads_back_equal(tmp_path_factory, rows, cols, seed, suffix):
    rng = np.random.default_rng(seed)
    shown = 0 if suffix == ".mbf" else rng.choice([0, 0.5, 1])
    board, _, _ = random_clicks(rng, (rows, cols), rng.random() ** 2, shown)
    path = tmp_path_factory.getbasetemp() / f"board{suffix}"
    ms.save(path, board)
    assert_same(ms.load(path), board)
    assert_same(ms.load(io.BytesIO(path.read_bytes())), board)


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1), (1, 4), (4, 1), (2, 2)])
def test_every_tiny_position_survives_text_and_tables(shape):
    for mines in every_mask(*shape):
        for shown in every_mask(*shape):
            board = solved(mines) * (mines | shown)
            assert_same(ms.parse(ms.to_text(board)), board)
            assert_same(ms.parse("\n".join(",".join(map(str, row)) for row in board)), board)


@pytest.mark.parametrize("suffix", [".txt", ".json", ".npy"])
def test_a_stack_reads_back_with_load_all(suffix, tmp_path, rng):
    stack, _, _ = random_clicks(rng, (5, 3, 2), 0.3, 0.5)
    ms.save(path := tmp_path / f"stack{suffix}", stack)
    assert_same(np.array(ms.load_all(path)), stack)
    with pytest.raises(ms.FormatError, match=r"5 boards.*load_all"):
        ms.load(path)


def test_format_overrides_the_suffix(tmp_path):
    ms.save(path := tmp_path / "a.mbf", BOARD, format="csv")
    assert_same(ms.load(path, format="csv"), BOARD)
    with pytest.raises(ValueError, match="format is 'xls'"):
        ms.load(path, format="xls")


@pytest.mark.parametrize(
    "data",
    [
        npy(BOARD.astype(">i8")),
        npy(np.asfortranarray(BOARD, float)),
        npy(BOARD, np.savez_compressed),
    ],
)
def test_numpy_files_give_a_writable_int8_board(data):
    board = ms.load(io.BytesIO(data))
    assert_same(board, BOARD)
    assert board.flags.writeable


def test_numpy_masks():
    for dtype in bool, np.uint8:
        assert_same(ms.load(io.BytesIO(npy(np.eye(2, dtype=dtype)))), drawn("*. .*"))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.npy", npy(np.array([[None]])), "pickle is never read"),
        ("a.npy", npy(BOARD)[:-1], "cut off"),
        ("a.npy", npy(BOARD)[:20], "header is damaged"),
        ("a.npy", npy(BOARD) * 2, "more data"),
        ("a.npy", npy(BOARD[0]), r"shape \(3,\)"),
        ("a.npy", npy([[0, 9]]), r"9 at \(0, 1\)"),
        ("a.npy", npy([[-1, 2]]), "number 1"),
        ("a.npy", npy_header((2**16, 2**16)), r"at most 2\*\*30"),
        ("a.npy", npy_header((2**40, 9, 9)), r"at most 2\*\*30"),
        ("a.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "4294967295 bytes"),
        ("a.npz", npy(BOARD, np.savez)[:-30], "damaged"),
        ("a.npz", zipped("big.npy", npy_header((2**16, 2**16))), r"at most 2\*\*30"),
        ("a.xlsx", zipped("workbook.xml", "<x/>"), "save as CSV"),
        ("a.mbf", bytes([2, 2]), "cut off"),
        ("a.abf", bytes([2, 2, 0, 2, 0, 0]), "claims 2 mines"),
        ("a.mbf", bytes([2, 2, 0, 1, 2, 0]), r"byte 4: the mine at \(0, 2\) is off"),
        ("a.mbf", bytes([2, 2, 0, 2, 1, 1, 1, 1]), "listed twice"),
        ("a.mbf", bytes([0, 2, 0, 0]), "at least one"),
        ("a.dat", bytes(range(200)), "binary data of no known format"),
        ("a.txt", "..*".encode("utf-16")[:-1], "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_binary_file_is_refused(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ms.FormatError, match=f"{name}: .*{cause}"):
        ms.load(tmp_path / name)


def test_the_arrays_of_an_archive_share_one_limit(monkeypatch):
    monkeypatch.setattr("minesweep_np.formats.npy.MAX_CELLS", 2 * BOARD.size)
    np.savez(two := io.BytesIO(), BOARD, BOARD)
    np.savez(three := io.BytesIO(), BOARD, BOARD, BOARD)
    assert len(ms.load_all(io.BytesIO(two.getvalue()))) == 2
    with pytest.raises(ms.FormatError, match=r"'arr_2' .* a file holds at most"):
        ms.load_all(io.BytesIO(three.getvalue()))


def test_a_stack_that_could_not_be_read_back_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr("minesweep_np.formats.npy.MAX_CELLS", BOARD.size)
    with pytest.raises(ms.FormatError, match="a file holds at most"):
        ms.save(tmp_path / "a.npy", [BOARD, BOARD])
    assert not list(tmp_path.iterdir())


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("kept")
    real_open = type(path).open

    def guarded_open(self, mode="r", *args, **options):  # permissions would not stop root
        if self == path and mode[0] != "r":
            raise PermissionError(13, "Permission denied")
        return real_open(self, mode, *args, **options)

    monkeypatch.setattr(type(path), "open", guarded_open)
    with pytest.raises(PermissionError):
        ms.save(path, BOARD)
    assert path.read_text() == "kept"


def test_huge_text_is_refused_before_it_is_read(tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**28 + 1)

    def refused(source):
        with pytest.raises(ms.FormatError, match="over 256 MiB"):
            ms.load(source)

    assert peak_bytes(lambda: refused(tmp_path / "huge.txt")) < 2**20
    monkeypatch.setattr(decoding, "MOST_TEXT_BYTES", 5)
    refused(io.StringIO("......"))


SAMPLES = [text.encode() for text, _ in CASES.values()]
SAMPLES += [npy(BOARD), npy(BOARD, np.savez_compressed), SAVED["a.mbf"][1]]
PIECES = [bytes([byte]) for byte in b"*._01289-,;\t \n\r\"'[](){}:#ex\x00\xff"]


@st.composite
def damaged_samples(draw):
    data = bytearray(draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.sampled_from([0, 1, 1, 5, 999]))] = draw(
            st.sampled_from([b"", *PIECES])
        )
    return bytes(data)


def test_arbitrary_bytes_give_a_sound_board_or_a_format_error():
    outcomes = Counter()

    @settings(max_examples=1500)
    @given(
        st.binary() | st.lists(st.sampled_from(PIECES)).map(b"".join) | damaged_samples(),
        st.sampled_from([None, None, None, "text", "json", "npy", "mbf", "rawvf", "avf", "evf"]),
    )
    def load(data, format):
        try:
            board = ms.load(io.BytesIO(data), format=format)
        except ms.FormatError:
            outcomes["refused"] += 1
            return
        outcomes["read"] += 1
        assert board.dtype == np.int8
        assert_same(ms.Game.from_mines(board).board, board)

    load()
    assert min(outcomes["read"], outcomes["refused"]) > 30


@pytest.mark.parametrize(
    ("name", "board", "error", "cause"),
    [
        ("a.mbf", BOARD, ms.FormatError, "revealed cells"),
        ("a.mbf", np.zeros((256, 1)), ms.FormatError, "sides up to 255"),
        ("a.csv", np.zeros((2, 2, 2)), ms.FormatError, "one board"),
        ("a.txt", np.zeros((0, 2)), ms.FormatError, "no cells"),
        ("a.xlsx", BOARD, ms.FormatError, "cannot write .xlsx"),
        ("a.npy", drawn("*2"), ms.BoardError, "number 1"),
        ("a.txt", drawn("F1"), ms.BoardError, "save_position"),
        ("a.txt", drawn("1."), ms.BoardError, "save_position"),
    ],
)
def test_what_would_not_read_back_is_refused(name, board, error, cause, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(error, match=cause):
        ms.save(tmp_path / name, board)
    assert (tmp_path / name).read_text() == "old"


def test_a_failed_save_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*a\.txt'"):
        ms.save(path, BOARD)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_save_keeps_links_and_modes(tmp_path):
    (target := tmp_path / "a.txt").touch(0o600)
    (link := tmp_path / "link.txt").symlink_to(target)
    ms.save(link, BOARD)
    assert_same(ms.load(target), BOARD)
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_an_archive_of_millions_of_boards_is_not_made_a_list():
    data = npy(np.zeros((2**21, 1, 1), np.int8), np.savez_compressed)

    def refused():
        for load, cause in (ms.load, "2097152 boards here"), (ms.load_all, "too many for a list"):
            with pytest.raises(ms.FormatError, match=cause):
                load(io.BytesIO(data))

    assert peak_bytes(refused) < 10 * 2**21
