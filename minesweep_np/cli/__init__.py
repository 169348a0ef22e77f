"""The `minesweep` command: its arguments, its help and its exit status."""

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeAlias

from .. import __version__
from ..base.cells import BLANK, FLAG, HIDDEN, KNOWN, MINE
from ..boards.generation import CLEAR_SIDE
from ..operations import KERNELS
from ..solver.guessing import STRATEGIES
from . import commands, output

CELLS = {"hidden": HIDDEN, "blank": BLANK, "flag": FLAG, "known": KNOWN, "mine": MINE}
EXAMPLES = """\
minesweep new expert --first-click 8 15 --rule zero | minesweep reveal - 8 15
minesweep count board.csv -o solved.txt
minesweep stats board.mbf --json
minesweep survey expert -n 1000000 --workers -1"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. A user's mistake is one line on stderr and a non-zero status."""
    args = make_parser().parse_args(argv)
    try:
        return args.run(args) or 0
    except BrokenPipeError:  # as after `| head`
        return 128 + 13  # what a shell reports for SIGPIPE
    except KeyboardInterrupt:
        return 128 + 2  # and for SIGINT
    except output.MISTAKES as error:
        output.complain(error)
        return 1


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {output.one_line(message)} (see --help)\n")


Subparsers: TypeAlias = "argparse._SubParsersAction[Parser]"


def make_parser() -> Parser:
    parser = Parser(
        prog="minesweep",
        description="Count, reveal and capture on Minesweeper boards.\n"
        "It prints * for a mine, . for hidden and _ for blank. Rows and columns count from 0.",
        epilog=_examples(EXAMPLES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    for add_command in _COMMANDS:
        add_command(subparsers)
    return parser


def _add_reveal(subparsers: Subparsers) -> None:
    examples = "minesweep reveal board.txt 2 0\necho '..*' | minesweep reveal - 0 0"
    parser = _command(subparsers, commands.reveal, examples)
    _take_symbols(parser)
    _take_file(parser)
    parser.add_argument("row", metavar="ROW", type=int)
    parser.add_argument("col", metavar="COL", type=int)
    parser.add_argument(
        "--time", action="store_true", help="also time the three methods, on stderr"
    )
    _take_method(parser)


def _add_count(subparsers: Subparsers) -> None:
    parser = _command(subparsers, commands.count, "minesweep count board.csv")
    _take_symbols(parser)
    _take_file(parser)
    _take_method(parser)


def _add_capture(subparsers: Subparsers) -> None:
    examples = (
        "printf 'XXX\\nXOX\\nXXO\\n' | minesweep capture -\nminesweep capture mask.npy -o full.npy"
    )
    parser = _command(subparsers, commands.capture, examples)
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a table of X and O or of 0 and 1, a mask as .npy, or - for standard input",
    )
    parser.add_argument("--connectivity", type=int, choices=(4, 8), default=4)
    _take_method(parser)


def _add_stats(subparsers: Subparsers) -> None:
    parser = _command(subparsers, commands.stats, "minesweep stats replay.rawvf --json")
    _take_symbols(parser)
    _take_file(parser)
    _take_json(parser)


def _add_new(subparsers: Subparsers) -> None:
    examples = "minesweep new beginner --seed 1\nminesweep new 8 8 10 -o board.mbf"
    _take_level(_command(subparsers, commands.new, examples))


def _add_survey(subparsers: Subparsers) -> None:
    example = "minesweep survey expert -n 1000000 --seed 1 --json"
    parser = _command(subparsers, commands.survey, example)
    _take_level(parser)
    _take_many_boards(parser, default=100_000)
    _take_json(parser)


def _add_win_rate(subparsers: Subparsers) -> None:
    example = "minesweep win-rate expert --strategy safest -n 100000"
    parser = _command(subparsers, commands.win_rate, example)
    _take_level(parser)
    parser.set_defaults(first_click=(0, 0))
    _take_many_boards(parser, default=10_000)
    parser.add_argument("--strategy", choices=STRATEGIES, default="lookahead", help="how to guess")
    _take_json(parser)


def _add_hint(subparsers: Subparsers) -> None:
    examples = (
        "minesweep hint game.mine\n"
        "echo '?1??' | minesweep hint - --total 1\n"
        "minesweep new beginner --first-click 4 4 | minesweep reveal - 4 4 | minesweep hint -"
    )
    parser = _command(subparsers, commands.hint, examples)
    parser.add_argument(
        "file", metavar="FILE", help="a position or a board, or - for standard input"
    )
    parser.add_argument(
        "--total", type=int, metavar="N", help="the mines, if the file does not say"
    )
    _take_symbols(parser)
    _take_json(parser)


def _add_review(subparsers: Subparsers) -> None:
    examples = "minesweep review game.avf\nminesweep review --summary replays/"
    parser = _command(subparsers, commands.review, examples)
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a replay, a game's to_dict() as JSON, or -"
    )
    parser.add_argument(
        "--summary", action="store_true", help="print a row for each game, of files and folders"
    )
    parser.set_defaults(parser=parser)
    _take_json(parser)


_COMMANDS = (
    _add_reveal,
    _add_count,
    _add_capture,
    _add_stats,
    _add_new,
    _add_survey,
    _add_win_rate,
    _add_hint,
    _add_review,
)


def _command(
    subparsers: Subparsers, run: Callable[[argparse.Namespace], int | None], examples: str
) -> Parser:
    """A command with the name and the help of the function that runs it."""
    parser = subparsers.add_parser(
        run.__name__.replace("_", "-"),
        help=run.__doc__,
        description=run.__doc__,
        epilog=_examples(examples),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="PATH",
        help="write here; a board takes the format that the suffix names",
    )
    return parser


def _take_file(parser: Parser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a file in any known format, or - for standard input"
    )


def _take_symbols(parser: Parser) -> None:
    parser.add_argument(
        "--symbols",
        type=symbols,
        metavar="S=CELL,...",
        help=f"what the file's symbols are, as in '?=hidden,.=blank': {', '.join(CELLS)}",
    )


def _take_method(parser: Parser) -> None:
    parser.add_argument("--method", choices=KERNELS, default="ndimage")


def _take_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _take_level(parser: Parser) -> None:
    parser.add_argument(
        "level",
        metavar="LEVEL",
        nargs="+",
        help="beginner, intermediate, expert, or ROWS COLS MINES",
    )
    parser.add_argument("--first-click", nargs=2, type=int, metavar=("ROW", "COL"))
    parser.add_argument(
        "--rule", choices=CLEAR_SIDE, default="safe", help="what the first click keeps clear"
    )
    parser.add_argument("--seed", type=seed, help="for the same boards every time")


def _take_many_boards(parser: Parser, default: int) -> None:
    parser.add_argument(
        "-n", type=int, default=default, help="how many boards (default: %(default)s)"
    )
    parser.add_argument("--workers", type=int, default=1, help="threads; -1 for all cores")


def seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number from 0, not {text!r}")
    return int(text)


def symbols(text: str) -> dict[str, int]:
    pairs = [pair.rpartition("=") for pair in text.split(",")]
    if not all(equals and name.strip().lower() in CELLS for _, equals, name in pairs):
        raise argparse.ArgumentTypeError(
            f"expected S=CELL,... with {', '.join(CELLS)}, not {text!r}"
        )
    return {symbol: CELLS[name.strip().lower()] for symbol, _, name in pairs}


def _examples(lines: str) -> str:
    return "examples:\n  " + lines.replace("\n", "\n  ")
