import errno
import io
import itertools
import json
import re
import shlex
import subprocess
import sys
import time
from unittest import mock

import numpy as np
import pytest

import minesweep_np as ms
from minesweep_np.cli import commands, main
from tests.games.test_playback import WIN, scripted
from tests.replay_writers import avf, rawvf, rmv


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "stdin", "stdout"),
    [
        ("reveal - 2 0", "..*\n...\n...", "_1*\n_11\n___\n"),
        ("reveal - 0 1 --method loop", "[[-1, 0], [0, 0]]", "*1\n..\n"),
        ("count -", "Field #1:\n*.\nField #2:\n.", "1 2\n*1\n1 1\n_\n0 0\n"),
        ("count -", "0,0,1", "_1*\n"),
        ("capture -", "XXX\nXOX\nXXO", "XXX\nXXX\nXXO\n"),
        ("capture - --connectivity 8", "Regions\nx,x,x\nx,o,x\nx,x,o", "XXX\nXOX\nXXO\n"),
        ("capture -", '[["X","X","X"],["X","O","X"],["X","X","X"]]', "XXX\nXXX\nXXX\n"),
        ("capture -", "X X X\r\nX O X\r\nX O X\r\n", "XXX\nXOX\nXOX\n"),
        ("capture -", "111\n101\n110", "1 1 1\n1 1 1\n1 1 0\n"),
        ("capture -", "0,255,0\n255,0,255\n0,255,0", "0 255 0\n255 255 255\n0 255 0\n"),
        ("capture -", "[[true, false], [false, true]]", "1 0\n0 1\n"),
        ("new 2 3 2 --first-click 0 0 --rule zero", "", "..*\n..*\n"),
    ],
)
def test_commands_print_boards(run, line, stdin, stdout):
    assert run(line, stdin) == (0, stdout, "")


def test_a_printed_board_pipes_into_the_next_command(run):
    _, board, _ = run("new expert --seed 1 --first-click 3 3")
    _, played, times = run("reveal - 3 3 --time", board)
    mines = ms.random_mines("expert", first_click=(3, 3), rng=1)
    assert played == ms.to_text(ms.reveal(mines, 3, 3)) + "\n"
    assert re.findall(r"(\w+) +[\d.]+ ms +[\d.]+x", times) == ["ndimage", "packed", "loop"]
    assert times.endswith(" 1.00x the loop\n")
    assert json.loads(run("stats - --json", played)[1])["bbbv"] == ms.board_stats(mines).bbbv


def test_figures(run):
    figures = {"rows": 1, "cols": 6, "mines": 2, "bbbv": 3, "openings": 1, "islands": 2}
    assert json.loads(run("stats - --json", "..*.*.")[1]) == figures
    assert run("stats -", "..*.*.")[1].split() == [str(x) for pair in figures.items() for x in pair]
    assert len(json.loads(run("stats - --json", "1 1\n*\n1 1\n.\n0 0")[1])) == 2
    result = json.loads(run("survey beginner -n 500 --seed 4 --json")[1])
    assert result["bbbv"]["histogram"] == ms.survey("beginner", 500, rng=4).bbbv.tolist()
    assert "bbbv     mean 3  p1 3" in run("survey 2 2 1 -n 1")[1]


def test_no_guess_boards_and_win_rates(run):
    board = ms.parse(run("new expert --rule no_guess --first-click 3 3 --seed 1")[1])
    assert ms.is_solvable(board, 3, 3)
    figures = json.loads(run("win-rate beginner -n 300 --seed 2 --strategy safest --json")[1])
    expected = ms.win_rate("beginner", 300, rng=2, strategy="safest")
    assert (figures["wins"], figures["stderr"]) == (expected.wins, expected.stderr)
    assert "rate     1\n" in run("win-rate 5 5 3 -n 9 --rule no_guess --first-click 1 2")[1]


def test_output_files_take_their_format_from_the_suffix(run, tmp_path):
    assert run("new beginner --seed 2 -o a.mbf") == (0, "", "")
    assert run("count a.mbf -o a.csv") == run("stats a.csv -o a.json") == (0, "", "")
    assert ((ms.load("a.csv") == ms.MINE) == ms.random_mines("beginner", rng=2)).all()
    assert json.loads((tmp_path / "a.json").read_text())["mines"] == 10
    for name, text in {
        "g.txt": "XO\nOX\n",
        "g.csv": "X,O\nO,X\n",
        "g.json": '["XO", "OX"]\n',
    }.items():
        run(f"capture - -o {name}", "XO\nOX")
        assert (tmp_path / name).read_text() == text
        assert run(f"capture {name}")[1] == "XO\nOX\n"


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("", "", "required: COMMAND"),
        ("reveal - 0", "", "required: COL"),
        ("reveal - x 0", "", "invalid int value"),
        ("reveal missing.txt 0 0", "", "missing.txt: No such file"),
        ("reveal . 0 0", "", "minesweep: .: "),
        ("reveal - -1 0", "..*", "off the 1×3 board"),
        ("reveal - 0 2", "..*", "on a mine"),
        ("count -", "..*\n.?.", "line 2, column 2"),
        ("reveal - 0 0", "1 1\n*\n1 1\n.\n0 0", "2 boards"),
        ("count - -o a.npy", "1 1\n*\n1 2\n..\n0 0", "different shapes"),
        ("count a\x1b[31m.txt", "", "a\\x1b[31m.txt"),
        ("hint - --total 2", "?1?", "total is 2"),
        ("hint - --total 2", "_1*.", "--symbols"),
        ("hint -", "EE\nEE", "H or - for hidden"),
        ("hint -", "_2*.", "mines around"),
        ("hint -", "0 1 0\n0 0 0", "ambiguous"),
        ("review -", "..*", "or the JSON of a game"),
        ("review -", "{}", "the version is None"),
        ("count - -o nowhere/a.txt", "..*", "nowhere/a.txt: No such file"),
        ("count - -o a.mbf", "..*", "revealed cells"),
        ("capture -", "XX\nX*", "expected X or O"),
        ("capture -", "", "no board"),
        ("capture - -o a.mbf", "X", "cannot write a grid"),
        ("capture -", "0 1\n1 2", "line 2, column 2: unknown symbol '2'; expected 0 and 1"),
        ("capture -", "0,1,1\n1,,1", "this cell is empty; write its symbol"),
        ("capture -", "0 255\n1 0", "this has both"),
        ("capture -", "1 1\nX\n1 1\nO\n0 0", "2 grids"),
        ("new hard", "", "level is 'hard'"),
        ("new 3 3 10", "", "holds 0 to 9"),
        ("new expert --rule zero", "", "first_click"),
        ("new expert --seed -1", "", "whole number"),
        ("survey expert -n 0", "", "at least one"),
        ("survey expert --workers 0", "", "workers is 0"),
    ],
)
def test_a_mistake_is_one_line_on_stderr(run, line, stdin, message):
    status, stdout, stderr = run(line, stdin)
    is_usage = message in (
        "required: COMMAND",
        "required: COL",
        "invalid int value",
        "whole number",
    )
    assert (status, stdout, stderr.count("\n")) == (2 if is_usage else 1, "", 1)
    assert message in stderr


@pytest.mark.parametrize(
    "command",
    ["", "reveal", "count", "capture", "stats", "new", "survey", "win-rate", "hint", "review"],
)
def test_help_has_examples(run, command):
    assert f"minesweep {command}" in run(f"{command} --help")[1].split("examples:")[1]


def test_colour_needs_a_terminal_and_respects_no_color(run, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[94m1\x1b[0m" in run("count -", ".*")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    assert run("count -", ".*")[1] == "1*\n"


def test_python_m_stops_quietly_when_its_reader_does():
    command = [sys.executable, "-m", "minesweep_np", "new", "2000", "2000", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(3) == b"..."
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_a_hint(run):
    found = json.loads(run("hint - --json", "4x1x1\nH1HH")[1])
    assert [(step["logic"], step["safe"]) for step in found.pop("reasons")] == [("TOTAL", [[0, 3]])]
    assert found.pop("text").startswith("Click (0, 3).")
    assert found == {"safe": [[0, 3]], "mines": [], "click": [0, 3], "risk": 0, "wrong_flags": []}
    assert run("hint - --total 2", "1??1??")[1].splitlines() == [
        "safe     (0, 5)",
        "mines    (0, 1)",
        "click    (0, 5)",
        "risk     0",
        "reasons  The 1 at (0, 0) needs 1 mine and has only one cell left for it, "
        "so (0, 1) is a mine.",
        "         One mine is left, and the 1 at (0, 3) needs 1, "
        "so no other cell has one: (0, 5) is safe.",
    ]
    assert json.loads(run("hint - --total 1 --json", "?1?")[1])["risk"] == 0.5
    assert run("hint -", "0F?")[1].splitlines()[-1] == "wrong_flags (0, 1)"
    assert "needs --total" in run("hint -", "?1?")[2]


@pytest.mark.parametrize("board", ["*1..", "-1,1,0,0"])
def test_a_hint_on_a_board_cannot_see_its_mines(run, board):
    said, *advice = run("hint -", board)[1].splitlines()
    assert said == "read     a board, as a player sees it"
    assert advice == run("hint - --total 1", "?1??")[1].splitlines()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and its devices")
@pytest.mark.parametrize(
    ("line", "stdout", "stderr"),
    [
        ("echo old > log; NEW -o /dev/stdout >> log; cat log", "old\n...\n", ""),
        (
            "ln -s loop loop; NEW -o loop",
            "",
            "minesweep: loop: Too many levels of symbolic links\n",
        ),
        ("NEW >&-", "", "minesweep: standard output is closed\n"),
        ("NEW -o a.txt >&- && cat a.txt", "...\n", ""),
        ("NEW > /dev/full", "", "minesweep: [Errno 28] No space left on device\n"),
    ],
)
def test_odd_outputs(line, stdout, stderr, tmp_path):
    line = line.replace("NEW", f"{shlex.quote(sys.executable)} -m minesweep_np new 1 3 0")
    done = subprocess.run(
        line, shell=True, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (done.stdout, done.stderr) == (stdout, stderr)


def test_a_closed_pipe_on_windows_is_as_quiet(run, monkeypatch):
    monkeypatch.setattr("builtins.print", mock.Mock(side_effect=OSError(errno.EINVAL, "Invalid")))
    monkeypatch.setattr("os.dup2", mock.Mock())
    monkeypatch.setattr(sys.stdout, "fileno", lambda: 1)
    assert run("new beginner")[::2] == (141, "")


def test_hint_takes_symbols(tmp_path, capsys):
    (path := tmp_path / "a.txt").write_text(". 1 ?\n1 2 ?\n? ? ?\n")
    assert main(["hint", str(path)]) == 1
    assert "symbols" in capsys.readouterr().err
    assert main(["hint", str(path), "--symbols", "?=hidden,.=blank", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["safe"] == [[2, 2]]
    with pytest.raises(SystemExit):
        main(["hint", str(path), "--symbols", "?=unknown"])


def test_a_review(run):
    game = ms.Game.from_mines([[0, 1, -1, 0]])
    assert (
        run("review -", json.dumps(game.to_dict()))[1]
        == "No move that can be judged was a guess.\n"
    )
    game.reveal(0, 2)
    saved = json.dumps(game.to_dict())
    assert run("review -", saved)[1] == f"{ms.review(game)[0]}\n"
    (found,) = json.loads(run("review - --json", saved)[1])
    expected = {"move": 0, "view": [[0, 1, 0, 0]], "cell": [0, 2], "risk": 0.5, "better": [0, 3]}
    assert found.items() >= (expected | {"kind": "needless"}).items()
    assert "(0, 0)" in run("review -", rawvf(scripted("lr11 lr00")).decode())[1]


@pytest.mark.skipif(sys.platform == "win32", reason="its processor time is too coarse")
def test_time_that_the_process_spends_waiting_is_not_counted(run, monkeypatch):
    clock = mock.Mock(side_effect=itertools.count())
    assert commands.race_clock is time.process_time
    monkeypatch.setattr(commands, "race_clock", clock)
    assert run("reveal - 0 0 --time", "..*")[2].count("1000.000 ms") == 3


def test_a_board_in_other_symbols(run):
    assert run("reveal - 0 0 --symbols #=mine,-=hidden", "--#")[1] == "_1*\n"


def test_a_summary_has_a_row_for_each_game_of_a_folder_and_goes_past_a_bad_one(run, tmp_path):
    (tmp_path / "games" / "old").mkdir(parents=True)
    files = {
        "cut.avf": avf(scripted(WIN))[:-9],
        "notes.txt": b"not a game",
        "old/lost.txt": rawvf(scripted("lr03 lr23", "lost")),
        "won\x1b.rmv": rmv(scripted(WIN, "won")),
    }
    for name, data in files.items():
        (tmp_path / "games" / name).write_bytes(data)
    status, stdout, stderr = run("review --summary games missing.evf")
    assert stdout.splitlines() == [
        "file                status  bbbv  moves  forced  needless  blunders",
        "games/old/lost.txt  lost       2      2       0         0         1",
        "games/won\\x1b.rmv   won        2      2       0         0         0",
    ]
    assert (status, [line.split(": ")[1] for line in stderr.splitlines()]) == (
        1,
        ["games/cut.avf", "missing.evf"],
    )
    status, stdout, _ = run("review --summary --json games/old")
    assert (status, [row["blunders"] for row in json.loads(stdout)]) == (0, [1])
    assert "need --summary" in run("review games")[2]


def test_a_summary_skips_what_is_hidden_follows_links_and_names_a_dead_one(run, tmp_path):
    for folder in "games", "games/.ipynb_checkpoints", "elsewhere":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "won.rmv").write_bytes(rmv(scripted(WIN, "won")))
    for link, target in {"linked": "elsewhere", "loop": "games", "gone": "nowhere"}.items():
        (tmp_path / "games" / link).symlink_to(tmp_path / target)
    status, stdout, stderr = run("review --summary --json games")
    assert [row["file"] for row in json.loads(stdout)] == ["games/linked/won.rmv", "games/won.rmv"]
    assert (status, stderr) == (1, "minesweep: games/gone: No such file or directory\n")


def test_a_folder_with_no_replay_is_a_mistake(run):
    assert run("review --summary .") == (1, "", "minesweep: .: there is no replay in this folder\n")


@pytest.mark.parametrize(("name", "write"), [("a.avf", avf), ("b", rmv), ("c.txt", rawvf)])
def test_hint_sends_a_replay_to_review(name, write, run, tmp_path):
    (tmp_path / name).write_bytes(write(scripted(WIN, "won")))
    assert (
        "this is a replay, not a position; judge its moves with `minesweep review`"
        in run(f"hint {name}")[2]
    )


RING = np.pad(np.pad([[False]], 1, constant_values=True), 1)
FILLED = np.pad(np.ones((3, 3), bool), 1)


@pytest.mark.parametrize("wall", [np.True_, np.int64(1), np.float32(1), np.uint8(255)])
def test_capture_keeps_the_type_and_the_values_of_a_mask(run, tmp_path, wall):
    np.save(tmp_path / "mask.npy", [RING * wall] * 2)
    np.savez(tmp_path / "mask.npz", [RING * wall] * 2)
    for name in "mask.npy", "mask.npz":
        assert run(f"capture {name} -o full.npy") == (0, "", "")
        full = np.load(tmp_path / "full.npy")
        np.testing.assert_array_equal(full, np.array([FILLED * wall] * 2), strict=True)
    assert "only as .npy" in run("capture mask.npy -o full.csv")[2]
    assert "only as .npy" in run("capture mask.npy")[2]


def test_capture_writes_masks_that_numpy_and_it_read_back(run, tmp_path):
    np.savetxt(tmp_path / "mask.csv", RING, delimiter=",")  # as 0.000000000000000000e+00
    for name in "full.csv", "full.txt", "full.json":
        run(f"capture mask.csv -o {name}")
        assert run(f"capture {name}")[1] == (tmp_path / "full.csv").read_text().replace(",", " ")
    assert np.array_equal(np.loadtxt(tmp_path / "full.txt"), FILLED)
    run("capture - -o letters.npy", "XO\nOX")
    assert np.load(tmp_path / "letters.npy").tolist() == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("grid", "symbols"),
    [
        ("3 X X\nX X X", "X=hidden"),
        ("0 1 x\n0 1 x", "x=hidden"),
        ("_1X", "X=hidden,_=blank"),
        ("1 F *\n* * *", "*=hidden"),
        ("3 * *\n* * *", "*=hidden"),
    ],
)
def test_hint_asks_whether_a_mines_mark_is_a_hidden_cell(grid, symbols, run):
    status, _, stderr = run("hint -", grid)
    assert (status, f"--symbols '{symbols}'" in stderr) == (1, True)
    assert run(f"hint - --symbols {symbols}", grid)[0] == 0


@pytest.mark.parametrize("board", ["_1*", "0 1 *", "1x.", "x0"])
def test_hint_still_takes_a_board(board, run):
    assert "a board, as a player sees it" in run("hint -", board)[1]


@pytest.mark.parametrize("table", ["0,True,False", "0,True,False\n1,True,True"])
def test_capture_takes_no_index_for_cells(table, run):
    assert "may be an index" in run("capture -", table)[2]
