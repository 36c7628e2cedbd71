"""Reads the code blocks of the manual's pages."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


class Block(NamedTuple):
    language: str
    title: str | None
    """The name of the file that a reader saves it as."""
    text: str


def blocks_of(page):
    """Return the fenced code blocks of a page, whose path may be relative to the repository."""
    fence = r'^```(\w+)(?: title="(.*?)")?[^\n]*\n(.*?)^```'
    found = re.finditer(fence, (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [Block(*each.groups()) for each in found]


def texts(page, language):
    """Return the text of each block of one language on a page."""
    return [block.text for block in blocks_of(page) if block.language == language]


def files(*pages):
    """Return the text of each block that has a title, by that title. A later block replaces an earlier one."""
    return {block.title: block.text for page in pages for block in blocks_of(page) if block.title}


def command_lines(block):
    """Return the commands in a block, with continued lines joined."""
    return [line for line in block.text.replace("\\\n", " ").splitlines() if line.strip()]
