"""Keep a user's text from acting on the terminal that shows it."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """With control characters, other than tabs and line ends, spelled out."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)
