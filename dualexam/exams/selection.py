"""Which cases a command takes, and in what order."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import translate
from pathlib import Path
from typing import Any, cast, get_args

from ..core import Case, InputError, Spec
from ..core.case import PUBLIC, case_id
from ..core.catalogue import Heading, headings_in, shipped_headings
from ..core.errors import unknown
from ..core.inventory import inventory
from ..core.spec_files import cases_of
from ..core.words import MEMORY_SUITES, Exam, Track, digest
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
    memory_suite: Exam | None = None
    given: Sequence[Case] = ()
    """Cases that have no file, to take in place of all others."""
    split: str | None = None
    """A name from which each case draws another seed."""

    @classmethod
    def of(cls, exam: Exam, *rest: Any, split: str | None = None) -> "Selection":
        if exam in MEMORY_SUITES:
            return replace(cls("memory", *rest), memory_suite=exam, split=split)
        return replace(cls(cast(Track, exam), *rest), split=split)


def select(selection: Selection) -> list[Case]:
    """In one seeded order that interleaves categories. Only the environments of chosen cases are imported."""
    if selection.split is not None and not (isinstance(selection.split, str) and selection.split.strip()):
        raise InputError("a split needs a name. Leave out --split for the public cases.")
    if selection.given:
        given = {case.id: case for case in selection.given}
        order = _interleaved([(case.spec, case.index) for case in selection.given], selection.given[0].split)
        return [given[each] for each in order[: selection.limit]]
    track = selection.track
    listed = headings_in(map(Path, selection.specs)) if selection.specs else shipped_headings()
    specs = [spec for spec in listed if track in (None, spec.track) and selection.memory_suite in (None, spec.exam)]
    if not specs:
        its, this = command_of(listed[0].exam), command_of(selection.memory_suite or track or "")
        raise listed[0].read()[1].error(("track",), f"this spec is for `dualexam {its}`, not `dualexam {this}`")
    if selection.categories:
        _check_categories(selection.categories, specs, track)
        specs = [spec for spec in specs if {spec.category, spec.environment} & set(selection.categories)]
    elif not selection.specs and not selection.cases:  # What is outside its inventory is taken only by name.
        specs = [spec for spec in specs if inventory(spec.track).domain_of(spec.category)]
    places = {case_id(spec.id, index): (spec, index) for spec in specs for index in range(1, spec.cases + 1)}
    ids = list(places)
    chosen = matching(ids, selection.cases or ["*"])
    if selection.suite:
        suites = [inventory(each).suites for each in ((track,) if track else get_args(Track))]
        if not (globs := [glob for each in suites for glob in each.get(selection.suite, ())]):
            raise InputError(unknown("suite", selection.suite, set().union(*suites)), code="unknown_name")
        chosen &= {case for glob in globs for case in _matches(ids, glob)}
    if selection.limit is not None and not (isinstance(selection.limit, int) and selection.limit > 0):
        raise InputError("the limit must be a whole number from 1")
    if not chosen:
        raise InputError("these options leave no case to take", code="no_cases")
    split = selection.split or PUBLIC
    order = _interleaved([places[each] for each in chosen], split)[: selection.limit]
    wanted = {places[each][0].id for each in (chosen if selection.specs else order)}  # A user's are all checked.
    if selection.memory_suite == "reveal":
        clusters = {spec.cluster for spec in specs if spec.id in wanted} - {None}
        wanted |= {spec.id for spec in specs if spec.cluster in clusters}
    cases = {case.id: case for spec in specs if spec.id in wanted for case in cases_of(*spec.read(), read_image, split)}
    taken = [cases[each] for each in order]
    return _with_twins(taken, cases.values()) if selection.memory_suite == "reveal" else taken


def command_of(exam: str) -> str:
    return f"memory {exam}" if exam in MEMORY_SUITES else exam


def _with_twins(taken: Sequence[Case], among: Iterable[Case]) -> list[Case]:
    """A case earns memory credit only with its twin, so each brings the other."""
    twins: dict[str, list[Case]] = {}
    for case in among:
        twins.setdefault(case.cluster, []).append(case)
    return [twin for cluster in dict.fromkeys(case.cluster for case in taken) for twin in twins[cluster]]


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
    return list(filter(re.compile(f"{translate(glob)}|{translate(glob.rstrip('/') + '/*')}").match, ids))


def _check_categories(names: Sequence[str], specs: Sequence[Heading], track: Track | None) -> None:
    present = sorted({name for spec in specs for name in (spec.category, spec.environment) if name})
    tracks: tuple[Track, ...] = (track,) if track else get_args(Track)
    declared = [category for each in tracks for category in inventory(each).counts]
    for name in names:
        if name not in (*present, *declared):
            kind = "scenario" if track in ("wm", "pilot") else "category"
            raise InputError(unknown(kind, name, [*present, *declared]), code="unknown_name")
        if name not in present:
            raise InputError(f"{name!r} has no cases here. These have: {', '.join(present)}.", code="no_cases")


def _interleaved(places: Iterable[tuple[Spec | Heading, int]], split: str) -> list[str]:
    """The ids of these specs' cases of these numbers."""
    by_category: dict[tuple[str, str], list[tuple[int, str, str]]] = {}
    for spec, index in places:
        case = case_id(spec.id, index)
        by_category.setdefault((spec.track, spec.category), []).append((index, digest(split, case), case))
    rounds = itertools.zip_longest(*(sorted(by_category[key]) for key in sorted(by_category, key=digest)))
    return [each[2] for one_round in rounds for each in one_round if each]
