"""Write a command's result to standard output, or to a file."""

import json
import os
import sys
from pathlib import Path
from typing import Any, TypeAlias

from ..base.atomic import write_atomically
from ..base.cells import Array
from ..errors import FormatError
from ..formats.text import to_text
from ..formats.writing import save

Figures: TypeAlias = dict[str, Any]

# The terminal's own palette, so that the colours suit its theme.
_STYLES = dict(zip("12345678", (94, 32, 91, 34, 31, 36, 35, 90), strict=True))
_STYLES |= {"*": 1, "_": 2, "X": 2, "O": 94}
_COLOURED = str.maketrans({cell: f"\x1b[{style}m{cell}\x1b[0m" for cell, style in _STYLES.items()})


def board(cells: Array, path: str) -> None:
    if path == "-":
        _print_cells(to_text(cells))
    else:
        save(path, cells)


def grid(cells: Array, path: str) -> None:
    text = to_text(cells)
    if path == "-":
        _print_cells(text)
        return
    suffix = Path(path).suffix.lower()
    if suffix == ".json":
        text = json.dumps(text.split())
    elif suffix == ".csv":
        text = "\n".join(map(",".join, text.split()))
    elif suffix not in ("", ".txt"):
        raise FormatError(f"{path}: cannot write a grid as {suffix}; expected .txt, .csv or .json")
    write_atomically(path, f"{text}\n".encode())


def figures(records: list[Figures], path: str, *, as_json: bool) -> None:
    if as_json or path.lower().endswith(".json"):
        text = json.dumps(records[0] if len(records) == 1 else records)
    else:
        text = "\n\n".join(
            "\n".join(f"{name:9}{_plain(value)}" for name, value in record.items())
            for record in records
        )
    if path == "-":
        print(text)
    else:
        write_atomically(path, f"{text}\n".encode())


def _plain(value: Any) -> str:
    if not isinstance(value, dict):
        return f"{value:.6g}" if isinstance(value, float) else str(value)
    return "  ".join(f"{name} {x:.6g}" for name, x in value.items() if isinstance(x, float))


def _print_cells(text: str) -> None:
    wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    print(text.translate(_COLOURED) if wants_colour and sys.stdout.isatty() else text, flush=True)
