"""From bytes as people save them to plain text with plain line ends."""

import codecs
import re
import unicodedata

from ..faults import Fault

MOST_TEXT_BYTES = 256 * 2**20

_MARKS = [  # UTF-32's little-endian mark begins with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
# What word processors and web pages put in the place of ASCII.
_LOOKALIKES = {
    "-": "\u2212\u2010\u2011\u2013\u2014",
    "'": "\u2018\u2019",
    '"': "\u201c\u201d",
    "": "\ufeff\u200b",
    "\n": "\u2028\u2029",
}


def check_text_size(size: int) -> None:
    if size > MOST_TEXT_BYTES:
        raise Fault("the text is over 256 MiB; keep boards this large as .npy")


def decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and 0 in data[:1024]:  # in UTF-16, ASCII has a zero in every other byte
        is_little = data[1:1024:2].count(0) > data[0:1024:2].count(0)
        encoding = "utf-16-le" if is_little else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise Fault("this is not text, or is UTF-16 text that was cut off") from None
        # Cells are ASCII in every Windows code page, so any one of them reads the board.
        return data.decode("cp1252", errors="replace")


def normalise(text: str) -> str:
    if "\r" in text:  # Python's csv on Windows can end a line with two returns
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    if "```" in text:  # pasted from Markdown
        text = re.sub(r"(?m)^```\w*+$", "", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)  # such as no-break spaces and wide digits
        for plain, others in _LOOKALIKES.items():
            for other in others:
                text = text.replace(other, plain)
    return text.removesuffix("\x1a")  # DOS's end of file
