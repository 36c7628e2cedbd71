"""Which cases a command takes, and in what order."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from ..core import Case, InputError, Spec
from ..core.errors import unknown
from ..core.inventory import inventory
from ..core.spec_files import cases_of, read_specs, shipped_specs
from ..core.words import Track, digest
from ..media.images import read_image


@dataclass(frozen=True)
class Selection:
    track: Track | None = None
    categories: Sequence[str] = ()
    """Categories, scenarios or environments."""
    cases: Sequence[str] = ()
    """Globs over case ids. A spec's id stands for all its cases."""
    specs: Sequence[Path | str] = ()
    """Files or folders to use in place of the shipped specs."""
    suite: str | None = None
    limit: int | None = None


def select(selection: Selection) -> list[Case]:
    """In one seeded order that interleaves categories. Only the environments of chosen cases are imported."""
    track = selection.track
    loaded = read_specs(map(Path, selection.specs)) if selection.specs else shipped_specs()
    documents = {spec.id: document for spec, document in loaded}
    specs = [spec for spec, _ in loaded if track in (None, spec.track)]
    if not specs:
        other, document = loaded[0]
        raise document.error(("track",), f"this spec is for `dualexam {other.track}`, not `dualexam {track}`")
    if selection.categories:
        _check_categories(selection.categories, specs, track)
        specs = [spec for spec in specs if {spec.category, spec.environment} & set(selection.categories)]
    ids = [f"{spec.id}/{index:02d}" for spec in specs for index in range(1, spec.cases + 1)]
    chosen = matching(ids, selection.cases or ["*"])
    if selection.suite and track:
        suites = inventory(track).suites
        if selection.suite not in suites:
            raise InputError(unknown("suite", selection.suite, suites), code="unknown_name")
        chosen &= {case for glob in suites[selection.suite] for case in _matches(ids, glob)}
    if selection.limit is not None and not (isinstance(selection.limit, int) and selection.limit > 0):
        raise InputError("the limit must be a whole number from 1")
    if not chosen:
        raise InputError("these options leave no case to take", code="no_cases")
    wanted = {case.rpartition("/")[0] for case in chosen}
    cases = [case for spec in specs if spec.id in wanted for case in cases_of(spec, documents[spec.id], read_image)]
    return _interleaved([case for case in cases if case.id in chosen])[: selection.limit]


def select_one(selection: Selection) -> Case:
    first, *others = select(selection)
    if others:
        message = f"{selection.cases[0]!r} is {len(others) + 1} cases. Name one, such as {first.id!r}."
        raise InputError(message, code="unknown_name")
    return first


def matching(ids: Sequence[str], globs: Sequence[str]) -> set[str]:
    """A glob that matches nothing is a mistake."""
    if unmatched := [glob for glob in globs if not _matches(ids, glob)]:
        raise InputError(unknown("case", unmatched[0], ids), code="unknown_name")
    return {case for glob in globs for case in _matches(ids, glob)}


def _matches(ids: Sequence[str], glob: str) -> list[str]:
    return [case for case in ids if fnmatchcase(case, glob) or fnmatchcase(case, f"{glob.rstrip('/')}/*")]


def _check_categories(names: Sequence[str], specs: Sequence[Spec], track: Track | None) -> None:
    present = sorted({name for spec in specs for name in (spec.category, spec.environment) if name})
    tracks: tuple[Track, ...] = (track,) if track else ("agent", "wm")
    declared = [category for each in tracks for category in inventory(each).counts]
    for name in names:
        if name not in (*present, *declared):
            kind = "scenario" if track == "wm" else "category"
            raise InputError(unknown(kind, name, [*present, *declared]), code="unknown_name")
        if name not in present:
            raise InputError(f"{name!r} has no cases yet. These have: {', '.join(present)}.", code="no_cases")


def _interleaved(cases: Sequence[Case]) -> list[Case]:
    by_category: dict[tuple[str, str], list[Case]] = {}
    for case in sorted(cases, key=lambda case: (case.index, digest(case.split, case.id))):
        by_category.setdefault((case.spec.track, case.spec.category), []).append(case)
    rounds = itertools.zip_longest(*(by_category[key] for key in sorted(by_category, key=digest)))
    return [case for each in rounds for case in each if case]
