"""From bytes as people save them to lines of plain text."""

import io
import json
import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence

from ..faults import Fault

MOST_TEXT_BYTES = 256 * 2**20
NOT_TEXT = (
    "this is binary data of no known format, or text that was cut off; a replay needs its suffix"
)

# What people and word processors put in the place of ASCII. U+DCxx is a Windows code page's byte.
_LOOKALIKES = {
    "-": "\u2212\u2010\u2011\u2013\u2014\udc96\udc97",
    "'": "\u2018\u2019\udc91\udc92",
    '"': "\u201c\u201d\udc93\udc94",
    ".": "\u00b7\u2219\u22c5\udcb7",
    "...": "\udc85",
    " ": "\udca0",
    "": "\ufeff\u200b\ufe0f",
    "|": "│┃║",
    "=": "─━═",
    "\n": "\u2028\u2029",
}
_PLAIN = {fancy: plain for plain, characters in _LOOKALIKES.items() for fancy in characters}
_PLAIN = dict.fromkeys(map(chr, range(0x250C, 0x2571)), "+") | _PLAIN  # corners of drawn boxes


def check_text_size(size: int) -> None:
    if size > MOST_TEXT_BYTES:
        raise Fault("the text is over 256 MiB; keep boards this large as .npy")


def check_text(text: object) -> str:
    """A caller's string, as `decode` gives a file's bytes."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    check_text_size(len(text))
    return normalise(text)


def decode(data: bytes) -> str:
    try:
        return normalise(data.decode(json.detect_encoding(data), "surrogateescape"))
    except UnicodeDecodeError:
        raise Fault(NOT_TEXT) from None


def normalise(text: str) -> str:
    if "\r" in text:  # Python's csv on Windows can end a line with two returns
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    if not text.isascii():  # a character at a time, since NFKC on a whole text is quadratic
        text = text.translate({ord(character): _plain(character) for character in set(text)})
    return text.removesuffix("\x1a")  # DOS's end of file


def split_lines(text: str) -> list[str]:
    """Equal lines share one string, so that a tall, narrow text takes little memory."""
    distinct: dict[str, str] = {}
    lines = (line.removesuffix("\n") for line in io.StringIO(text + "\n", newline="\n"))
    return [distinct.setdefault(line, line) for line in lines]


def filled(lines: list[str], among: Iterable[int], blank: str | None = None) -> Sequence[int]:
    """The indices of the lines that are more than white space, or than the `blank` characters."""
    return array("i", (index for index in among if lines[index].strip(blank)))


def _plain(character: str) -> str:
    plain = _PLAIN.get(character, unicodedata.normalize("NFKC", character))  # such as wide digits
    return plain if plain.isascii() else character
