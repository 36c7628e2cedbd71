"""Draws the wording of a job from `words.yaml`, and lays out its documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

from dualexam.loading.yaml_file import read_yaml

from ..documents import PdfPage, pdf, text
from ..drawings import png
from ..generation import TaskRandom, Wording, words
from .rendering import SLIPS_PER_SCAN, Slip, scan

_T = TypeVar("_T")
_ROWS_PER_PAGE = 15


@cache
def wording() -> Wording:
    """Return the contents of `words.yaml`."""
    return Wording.model_validate(read_yaml(Path(__file__).with_name("words.yaml")).data)


class JobRandom(TaskRandom):
    """A random generator that draws from one job's phrases, and from the office's and the desktop's word lists."""

    def __init__(self, seed: int, task: str) -> None:
        Random.__init__(self, seed)
        self._phrases = wording().tasks[task]

    def some(self, kind: str, count: int) -> list[str]:
        return self.sample((words().lists | wording().lists)[kind], count)

    def one(self, kind: str) -> str:
        return self.some(kind, 1)[0]

    def alike(self, heads: str, tails: str, count: int) -> list[str]:
        """Draw `count` different names from two lists, in pairs that begin with the same word."""
        names = [f"{head} {tail}" for head in self.some(heads, (count + 1) // 2) for tail in self.some(tails, 2)]
        return sorted(names[:count])


@dataclass(frozen=True)
class Paper:
    """A document that has to be read."""

    data: bytes
    pages: int = 1


def money(cents: int) -> str:
    """Format an amount of cents, such as `12.40`."""
    return f"{cents / 100:.2f}"


def rounded(numerator: int, denominator: int) -> int:
    """Divide and round to a whole number, with halves going up."""
    return (2 * numerator + denominator) // (2 * denominator)


def table_pages(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> list[PdfPage]:
    """Spread a table over as many pages as it needs."""
    written = [[str(cell) for cell in row] for row in rows]
    return [PdfPage(title=title, table=[headings, *part]) for part in _parts(written, _ROWS_PER_PAGE)]


def report(sender: str, pages: Sequence[PdfPage]) -> Paper:
    """Return a PDF with these pages."""
    return Paper(pdf(sender, pages), len(pages))


def note(lines: Sequence[str]) -> Paper:
    """Return a text file, whose lines must fit on one screen."""
    return Paper(text(lines))


def scans(rng: Random, stem: str, slips: Sequence[Slip]) -> dict[str, Paper]:
    """Return numbered pictures that hold the slips, by file name."""
    parts = enumerate(_parts(slips, SLIPS_PER_SCAN), 1)
    return {f"{stem} {number}.png": Paper(png(scan(rng, part))) for number, part in parts}


def _parts(things: Sequence[_T], size: int) -> Iterator[Sequence[_T]]:
    return (things[at : at + size] for at in range(0, len(things), size))
