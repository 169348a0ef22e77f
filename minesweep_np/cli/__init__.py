"""The `minesweep` command."""

import sys
from collections.abc import Sequence

from ..base.terminal import printable
from ..errors import MinesweepError
from .arguments import make_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. A user's mistake is one line on stderr and a non-zero status."""
    args = make_parser().parse_args(argv)
    try:
        args.run(args)
    except BrokenPipeError:  # as after `| head`
        return 141
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (MinesweepError, ValueError, MemoryError) as error:
        return _fail(str(error) or "out of memory")
    return 0


def _fail(message: str) -> int:
    if sys.stderr:
        print("minesweep:", *printable(message).splitlines(), file=sys.stderr)
    return 1
