"""What doctest does not cover in the manual: its shell commands and its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.skipif(os.name != "posix", reason="the commands are written for a POSIX shell")
def test_each_command_prints_what_the_page_shows(tmp_path):
    transcript = "".join(blocks_of(ROOT / "docs" / "command-line.md", "console"))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", transcript)
    assert len(steps) > 5
    for command, shown in steps:
        line = command.replace("minesweep ", f"'{sys.executable}' -m minesweep_np ")
        printed = subprocess.check_output(line, shell=True, cwd=tmp_path, encoding="utf-8")
        assert printed == shown


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link
