"""The public face: names, signatures and what prints."""

import inspect
import re
from pathlib import Path

import pytest

import minesweep_np as ms

FUNCTIONS = [name for name in ms.__all__ if inspect.isfunction(getattr(ms, name))]


def test_every_exported_name_is_in_the_manual():
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    assert set(ms.__all__) <= set(re.findall(r"\w+", page))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_shows_a_readable_signature(name):
    signature = str(inspect.signature(getattr(ms, name)))
    assert len(signature) < 320
    assert not re.search(r"\bAny\b|numpy\._typing", signature)


def test_everything_prints_on_an_ascii_console():
    games = ms.Game("beginner"), ms.Game((400, 400, 1)), ms.GameBatch("beginner", 2)
    assert repr([*games, ms.survey("beginner", 9)]).isascii()
