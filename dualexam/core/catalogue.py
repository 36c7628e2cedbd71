"""What specs there are, and enough of each to choose among them. Parsing all the shipped ones would take seconds."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, cast

from .shipped import shipped
from .spec import Spec
from .spec_files import read_specs, spec_files
from .words import MEMORY_SUITES, Exam, Track
from .yamlfile import Document

_TOP_LEVEL = re.compile(r'^(\w+): *"?(.*?)"?$', re.MULTILINE)


class Heading(NamedTuple):
    id: str
    track: Track
    exam: Exam
    category: str
    environment: str | None
    cluster: str | None
    cases: int
    read: Callable[[], tuple[Spec, Document]]


def headings_in(paths: Iterable[Path]) -> list[Heading]:
    def heading(spec: Spec, document: Document) -> Heading:
        named = spec.category, spec.environment, spec.cluster
        return Heading(spec.id, spec.track, spec.exam, *named, spec.cases, lambda: (spec, document))

    return [heading(*each) for each in read_specs(paths)]


@cache
def shipped_headings() -> Sequence[Heading]:
    """Skimmed, since the shipped files are known to give each of these keys a plain line."""
    return tuple(map(_skimmed, spec_files([shipped("specs")])))


def _skimmed(path: Path) -> Heading:
    keys = dict(_TOP_LEVEL.findall(path.read_text(encoding="utf-8")))
    track = cast(Track, keys["track"])
    exam = next((suite for suite in MEMORY_SUITES if suite in keys), cast(Exam, track))
    named = keys["category"], keys.get("environment"), keys.get("cluster")
    return Heading(keys["id"], track, exam, *named, int(keys.get("cases", 1)), partial(_parsed, path))


@cache
def _parsed(path: Path) -> tuple[Spec, Document]:
    return read_specs([path])[0]
