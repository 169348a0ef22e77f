"""Find the games in a folder."""

from collections.abc import Iterator
from os.path import isdir, realpath
from pathlib import Path

from ..formats.reading import is_replay
from ..formats.replays.rawvf import SNIFFED_CHARACTERS


def games_in(folder: str, *, but: str) -> list[str]:
    """The replays and JSON files in a folder and below it, except the command's own output.

    Whatever cannot be opened is listed too, so that reading it reports the cause.
    """
    own_output = realpath(but)
    paths = _below(Path(folder), visited=set())
    return [str(path) for path in paths if realpath(path) != own_output and _may_be_a_game(path)]


def _below(folder: Path, visited: set[str]) -> Iterator[Path]:
    """All that is not hidden. Links are followed, but into each folder only once."""
    if realpath(folder) in visited:
        return
    visited.add(realpath(folder))
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError:
        yield folder
        return
    for path in paths:
        if isdir(path):
            yield from _below(path, visited)
        else:
            yield path


def _may_be_a_game(path: Path) -> bool:
    try:
        if path.is_fifo() or path.is_socket() or path.is_char_device():  # these may never answer
            return False
        with path.open("rb") as file:
            start = file.read(SNIFFED_CHARACTERS)
    except OSError:
        return True
    return path.suffix.lower() == ".json" or is_replay(path.name, start)
