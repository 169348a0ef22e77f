"""The `minesweep` command."""

import os
import sys
from collections.abc import Sequence

from ..errors import MinesweepError
from .arguments import make_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. A user's mistake is one line on stderr and a non-zero status."""
    args = make_parser().parse_args(argv)
    try:
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (MinesweepError, ValueError, MemoryError) as error:
        return _fail(str(error) or "out of memory")
    return 0


def _fail(message: str) -> int:
    print("minesweep:", *message.splitlines(), file=sys.stderr)
    return 1
