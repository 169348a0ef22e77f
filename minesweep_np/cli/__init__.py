"""The `minesweep` command: its arguments, its help and its exit status."""

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn

from .. import __version__
from ..base.cells import BLANK, FLAG, HIDDEN, KNOWN, MINE
from ..base.terminal import printable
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
        return 141
    except KeyboardInterrupt:
        return 130
    except output.MISTAKES as error:
        output.complain(error)
        return 1


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(printable(message).splitlines())} (see --help)\n")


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

    def command(run: Callable[[argparse.Namespace], int | None], example: str) -> Parser:
        subparser = subparsers.add_parser(
            run.__name__.replace("_", "-"),
            help=run.__doc__,
            description=run.__doc__,
            epilog=_examples(example),
            formatter_class=parser.formatter_class,
        )
        subparser.set_defaults(run=run)
        subparser.add_argument(
            "-o",
            "--output",
            default="-",
            metavar="PATH",
            help="write here; a board takes the format that the suffix names",
        )
        return subparser

    reveal = command(
        commands.reveal, "minesweep reveal board.txt 2 0\necho '..*' | minesweep reveal - 0 0"
    )
    count = command(commands.count, "minesweep count board.csv")
    capture = command(commands.capture, "printf 'XXX\\nXOX\\nXXO\\n' | minesweep capture -")
    stats = command(commands.stats, "minesweep stats replay.rawvf --json")
    new = command(
        commands.new, "minesweep new beginner --seed 1\nminesweep new 8 8 10 -o board.mbf"
    )
    survey = command(commands.survey, "minesweep survey expert -n 1000000 --seed 1 --json")
    win_rate = command(commands.win_rate, "minesweep win-rate expert --strategy safest -n 100000")
    hint = command(
        commands.hint,
        "minesweep hint game.mine\necho '?1??' | minesweep hint - --total 1\n"
        "minesweep new beginner --first-click 4 4 | minesweep reveal - 4 4 | minesweep hint -",
    )

    review = command(
        commands.review, "minesweep review game.avf\nminesweep review --summary replays/"
    )
    review.add_argument(
        "files", metavar="FILE", nargs="+", help="a replay, a game's to_dict() as JSON, or -"
    )
    review.add_argument(
        "--summary", action="store_true", help="print a row for each game, of files and folders"
    )
    review.set_defaults(parser=review)
    hint.add_argument("file", metavar="FILE", help="a position or a board, or - for standard input")
    hint.add_argument("--total", type=int, metavar="N", help="the mines, if the file does not say")
    for reader in reveal, count, stats, hint:
        reader.add_argument(
            "--symbols",
            type=symbols,
            metavar="S=CELL,...",
            help=f"what the file's symbols are, as in '?=hidden,.=blank': {', '.join(CELLS)}",
        )
    for reader in reveal, count, capture, stats:
        reader.add_argument(
            "file", metavar="FILE", help="a file in any known format, or - for standard input"
        )
    reveal.add_argument("row", metavar="ROW", type=int)
    reveal.add_argument("col", metavar="COL", type=int)
    reveal.add_argument(
        "--time", action="store_true", help="also time the three methods, on stderr"
    )
    capture.add_argument("--connectivity", type=int, choices=(4, 8), default=4)
    for operation in reveal, count, capture:
        operation.add_argument("--method", choices=KERNELS, default="ndimage")
    for generator in new, survey, win_rate:
        generator.add_argument(
            "level",
            metavar="LEVEL",
            nargs="+",
            help="beginner, intermediate, expert, or ROWS COLS MINES",
        )
        generator.add_argument("--first-click", nargs=2, type=int, metavar=("ROW", "COL"))
        generator.add_argument(
            "--rule", choices=CLEAR_SIDE, default="safe", help="what the first click keeps clear"
        )
        generator.add_argument("--seed", type=seed, help="for the same boards every time")
    for many, boards in (survey, 100_000), (win_rate, 10_000):
        many.add_argument(
            "-n", type=int, default=boards, help="how many boards (default: %(default)s)"
        )
        many.add_argument("--workers", type=int, default=1, help="threads; -1 for all cores")
    win_rate.set_defaults(first_click=(0, 0))
    win_rate.add_argument(
        "--strategy", choices=STRATEGIES, default="lookahead", help="how to guess"
    )
    for figures in stats, survey, win_rate, hint, review:
        figures.add_argument("--json", action="store_true", help="print JSON")
    return parser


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
