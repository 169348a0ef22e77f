"""Read boards and positions, in the format that a file's suffix and content tell."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, SupportsIndex

from ..base.aliases import Cells
from ..base.cells import BLANK, KNOWN, MINE, as_stack
from ..base.inputs.options import check_choice, check_integer
from ..views import Position, Symbols, check_symbols
from . import mbf, npy, replays
from .faults import Fault, check_total, in_file
from .parsing import sections
from .parsing.alphabets import (
    BOARD,
    MINE_FILE,
    POSITION,
    USUAL_IN_POSITIONS,
    USUAL_ON_BOARDS,
    Alphabet,
    of_symbols,
)
from .parsing.decoding import NOT_TEXT, check_text, decode, split_lines
from .parsing.dialects import OPENING
from .parsing.meanings import to_board, to_total, to_view
from .parsing.titles import JUDGED_CHARACTERS, leading_titles
from .replays import rawvf, rmv
from .replays.events import Replay
from .sources import Source, bytes_left, name_of, opened, read_whole

RMV_START = rmv.MAGIC + b"\0"  # with the high byte of its version, which no text has
# Content decides between the text formats. These have to be known for a damaged file to say so.
SUFFIXES = {f".{name}": name for name in ("npy", "npz", "mbf", *replays.FORMATS)}
FORMATS = "text", "csv", "json", *SUFFIXES.values()
GAME_FORMATS = "json", *replays.FORMATS
SUFFIXES[".abf"] = "mbf"
# A board in a list takes over a hundred bytes, and compression can pack a thousand into one.
MOST_BOARDS_BEYOND_BYTES = 1 << 20


def load(source: Source, *, format: str | None = None, symbols: Symbols | None = None) -> Cells:
    """Read the one board in a file.

    Parameters
    ----------
    source : path, or file object in text or binary mode
    format : {"text", "csv", "json", "npy", "npz", "mbf", "rawvf", "avf", "rmv", "evf"}, optional
        By default it is told from the file's suffix and content.
    symbols : mapping, optional
        For other text, the cell that each symbol stands for, as in ``{"#": MINE, "-": HIDDEN}``.
        Unless they are named, 1 to 8 are counts and 0 is a revealed zero. A cell that is left out
        keeps its usual character, and any other symbol is refused.

    Returns
    -------
    ndarray of int8
        A table of only 0 and 1 is read as a mine mask.

    Raises
    ------
    FormatError
        With the file, line, column and cause, if it is not exactly one sound board.

    See Also
    --------
    load_all : Every board in a file.
    load_position : What a player sees, with flags and a total.
    load_game : The moves of a replay too.

    Examples
    --------
    >>> import io
    >>> ms.load(io.StringIO("0,0,1\\n0,0,0"))
    array([[ 0,  0, -1],
           [ 0,  0,  0]], dtype=int8)
    """
    with in_file(name_of(source)), opened(source) as file:
        stacks = _read(file, _format_of(source, format), _alphabet_of_boards(symbols), is_one=True)
        return _only(stacks)


def load_all(
    source: Source, *, format: str | None = None, symbols: Symbols | None = None
) -> list[Cells]:
    """Read every board in a file.

    Parameters
    ----------
    source, format, symbols
        As in `load`, whose errors this raises.

    Returns
    -------
    list of ndarray of int8
        The boards may differ in shape.

    Notes
    -----
    A compressed file is refused if it has 2**20 more boards than bytes: use `numpy.load` for that.

    Examples
    --------
    >>> import io
    >>> ms.load_all(io.StringIO("1 2\\n*.\\n1 3\\n..*\\n0 0"))
    [array([[-1,  0]], dtype=int8), array([[ 0,  0, -1]], dtype=int8)]
    """
    with in_file(name_of(source)), opened(source) as file:
        most = bytes_left(file) + MOST_BOARDS_BEYOND_BYTES
        stacks = _read(file, _format_of(source, format), _alphabet_of_boards(symbols), is_one=False)
        if (count := _count(stacks)) > most:
            raise Fault(f"{count:,} boards are too many for a list; open the file with numpy.load")
        return [board for stack in stacks for board in as_stack(stack)]


def parse(text: str, *, symbols: Symbols | None = None) -> Cells:
    """Read the one board in a string.

    Parameters
    ----------
    text : str
        In any of the text forms: characters, a table, JSON, or a printed list or array.
    symbols : mapping, optional
        As in `load`, whose errors this raises.

    Returns
    -------
    ndarray of int8

    Examples
    --------
    >>> ms.parse('''
    ...     _1*
    ...     _1.
    ... ''')
    array([[-2,  1, -1],
           [-2,  1,  0]], dtype=int8)
    """
    with in_file("<text>"):
        return _only(_read_text(check_text(text), None, _alphabet_of_boards(symbols), is_one=True))


def load_position(
    source: Source, *, total: SupportsIndex | None = None, symbols: Symbols | None = None
) -> Position:
    """Read a position, which is what a player sees and the total of mines, from a file.

    Parameters
    ----------
    source : path, or file object in text or binary mode
    total, symbols
        As in `parse_position`, whose errors this raises.

    Returns
    -------
    Position

    Examples
    --------
    >>> import io
    >>> ms.load_position(io.StringIO("3x1x1\\nH1H"))
    Position(view=array([[0, 1, 0]], dtype=int8), total=1)
    """
    with in_file(name_of(source)), opened(source) as file:
        data = read_whole(file)
        refuse_a_replay(source, data)
        return _read_position(decode(data), total, symbols)


def parse_position(
    text: str, *, total: SupportsIndex | None = None, symbols: Symbols | None = None
) -> Position:
    """Read a position: a `.mine` file's text, or a bare grid in any of the text forms.

    Parameters
    ----------
    text : str
        In a bare grid one of ``.``, ``?``, ``H`` and ``-`` is hidden, ``_`` or ``0`` a revealed
        zero, ``F`` a flag and ``K`` a known mine.
    total : int, optional
        It must agree with the text's. The result has None if neither gives it.
    symbols : mapping, optional
        The cell that each symbol stands for, in the place of those. 0 to 8 are revealed counts
        unless they are named. A cell that is left out keeps the character that `to_text` gives it,
        and anything else is refused.

    Returns
    -------
    Position

    Raises
    ------
    FormatError
        If the text is no position, or reads two ways. A view cannot be checked against its mines,
        so two symbols for hidden, no hidden cell, or a space that might be a cell, are refused.

    Examples
    --------
    >>> ms.parse_position("0 1 ? F", total=1)
    Position(view=array([[-2,  1,  0, -3]], dtype=int8), total=1)
    >>> ms.parse_position(". 1 ?", symbols={"?": 0, ".": -2}).view  # HIDDEN and BLANK
    array([[-2,  1,  0]], dtype=int8)
    """
    with in_file("<text>"):
        return _read_position(check_text(text), total, symbols)


def is_replay(name: str, data: bytes) -> bool:
    """Whether a file is a replay, read here or not, by its suffix or by the start of its data."""
    suffix = Path(name).suffix.lower()
    if suffix in replays.NOT_READ or SUFFIXES.get(suffix) in replays.FORMATS:
        return True
    start = data[: rawvf.SNIFFED_CHARACTERS].decode(json.detect_encoding(data), "replace")
    is_rawvf = rawvf.is_rawvf(start) and re.search(r"(?i)board:\s++[*0]++\s", start)
    return data.startswith(RMV_START) or bool(is_rawvf)


def refuse_a_replay(source: Source, data: bytes) -> None:
    if is_replay(name_of(source), data):
        _format_of(source, None)  # which says so if the format is not read at all
        raise Fault(
            "this is a replay, not a position; judge its moves with `minesweep review`, "
            "or open it with load_game"
        )


def _format_of(source: Source, format: str | None) -> str | None:
    if format is None:
        suffix = Path(name_of(source)).suffix.lower()
        if suffix in replays.NOT_READ:
            raise Fault(replays.NOT_READ[suffix])
        return SUFFIXES.get(suffix)
    return check_choice(format, FORMATS, "format")


def _alphabet_of_boards(symbols: Symbols | None) -> Alphabet:
    if symbols is None:
        return BOARD
    cells = check_symbols(symbols)
    if min(cells.values(), default=BLANK) < BLANK:
        raise ValueError("symbols names a cell that only a view has; see load_position")
    return of_symbols(cells, USUAL_ON_BOARDS)


def _read(file: IO[bytes], format: str | None, alphabet: Alphabet, *, is_one: bool) -> list[Cells]:
    """Boards or, from NumPy's files, stacks of them."""
    magic = npy.peek_magic(file)
    if alphabet is not BOARD:
        if format in SUFFIXES.values() or magic.startswith((*npy.ZIP_MAGIC, npy.NPY_MAGIC)):
            raise Fault("symbols are for text, and this format has its own")
        stacks = _read_text(decode(read_whole(file)), format, alphabet, is_one=is_one)
    elif format in (None, "npy", "npz") and magic.startswith(npy.ZIP_MAGIC):
        stacks = npy.read_archive(file, npy.to_boards)
    elif format in ("npy", "npz") or (format is None and magic == npy.NPY_MAGIC):
        stacks = [npy.read(file, bytes_left(file), npy.to_boards)]
    elif format in replays.BINARY_READERS or (format is None and magic.startswith(RMV_START)):
        stacks = [replays.read_binary(read_whole(file), format or "rmv").board]
    else:
        stacks = _read_bytes(read_whole(file), format, is_one=is_one)
    if not stacks:
        raise Fault("there is no board here")
    return stacks


def _read_bytes(data: bytes, format: str | None, *, is_one: bool) -> list[Cells]:
    if format in (None, "mbf") and mbf.has_its_length(data):
        with suppress(Fault):  # text can have the right length by chance
            return [mbf.read(data)]
    text = ""
    if format == "mbf":
        with suppress(Fault):
            text = _below_titles(decode(data))
        return [mbf.read_hex(text) if mbf.is_hex(text) else mbf.read(data)]
    try:
        text = decode(data)
        return _read_text(text, format, BOARD, is_one=is_one)
    except Fault:
        if data.startswith(replays.MVF_MAGIC):
            raise Fault(replays.NOT_READ[".mvf"]) from None
        if re.search("[\0-\x08]", text):
            raise Fault(NOT_TEXT) from None
        raise


def _read_text(text: str, format: str | None, alphabet: Alphabet, *, is_one: bool) -> list[Cells]:
    is_untold = format is None and alphabet is BOARD
    if format == "rawvf" or (is_untold and rawvf.is_rawvf(text)):
        return [_read_rawvf(text).board]
    if format == "json" and not OPENING.match(sections.BOUNDARY.sub("", text)):
        raise Fault("expected a list of rows, such as [[0, -1], [0, 0]]", 1, 1)
    if is_untold:
        below = _below_titles(text)
        if mbf.is_hex(below) and mbf.is_spaced(below):
            return [mbf.read_hex(below)]
    return [to_board(sheet, alphabet) for sheet in sections.read(text, alphabet, is_one=is_one)]


def _read_rawvf(text: str) -> Replay:
    return rawvf.read(split_lines(sections.BOUNDARY.sub("", text)))


def read_game(source: Source, format: str | None) -> Replay | Any:
    """A replay, or else the data of a JSON file."""
    format = _format_of(source, format and check_choice(format, GAME_FORMATS, "format"))
    with opened(source) as file:
        data = read_whole(file)
    if format in replays.BINARY_READERS or (format is None and data.startswith(rmv.MAGIC)):
        return replays.read_binary(data, format or "rmv")
    if format in ("rawvf", None):
        text = decode(data)
        if format or rawvf.is_rawvf(text):
            return _read_rawvf(text)
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        expected = (
            "a replay, with its suffix if it is AVF or EVF, or the JSON of a game's to_dict()"
        )
        raise Fault(f"expected {expected}: {error}") from None


def _read_position(text: str, given: SupportsIndex | None, symbols: Symbols | None) -> Position:
    total = None if given is None else check_integer(given, "total")
    if symbols is not None:
        cells = check_symbols(symbols)
        cells = {symbol: KNOWN if cell == MINE else cell for symbol, cell in cells.items()}
        alphabet = of_symbols(cells, USUAL_IN_POSITIONS)
    else:
        alphabet = MINE_FILE if sections.MINE_HEADER.search(text) else POSITION
    sheet, *others = sections.read(text, alphabet, is_position=True)
    view = to_view(sheet, alphabet)
    if others:
        raise Fault(f"there are {1 + len(others)} positions here; expected one")
    if (total := to_total(sheet, total)) is not None:
        check_total(total, view)
    return Position(view, total)


def _below_titles(text: str) -> str:
    text = sections.BOUNDARY.sub("", text)
    lines = split_lines(text[:JUDGED_CHARACTERS])
    titles = leading_titles(lines, range(len(lines)), BOARD, mbf.is_hex)
    return text.split("\n", max(titles, default=-1) + 1)[-1]


def _count(stacks: list[Cells]) -> int:
    return sum(len(as_stack(stack)) for stack in stacks)


def _only(stacks: list[Cells]) -> Cells:
    if (count := _count(stacks)) != 1:
        raise Fault(f"there are {count} boards here; expected one, or read them with load_all")
    return stacks[0].reshape(stacks[0].shape[-2:])
