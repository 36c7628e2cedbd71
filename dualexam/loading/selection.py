"""Decides which cases a command takes, and in what order."""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import partial
from pathlib import Path

from ..core import Case, InputError, Spec
from ..core.base import digest
from ..core.case import PUBLIC, case_id
from ..core.errors import unknown
from ..core.exam import exam_named
from ..core.plugins import exam_entries, exam_entry
from ..media.images import read_image
from .specs import Heading, benchmark_headings, cases_of, headings_in, inventory, shipped_headings


@dataclass(frozen=True)
class Selection:
    """The options that choose cases."""

    exam: str | None = None
    """The name of an exam, or of a track with several. None takes every exam."""
    categories: Sequence[str] = ()
    """The names of categories, scenarios or environments."""
    cases: Sequence[str] = ()
    """Globs over case ids. A spec's id stands for all its cases."""
    specs: Sequence[Path | str] = ()
    """Files or folders to use in place of the shipped specs."""
    suite: str | None = None
    limit: int | None = None
    split: str | None = None
    """The name of a private split, which gives each case another seed."""
    given: Sequence[Case] = ()
    """Cases that have no file, to take in place of all others."""
    level: int | None = None
    """The one level at which to take every family that has it, in place of each family's own mix of levels."""
    benchmark: str | None = None
    """The name of a known benchmark, whose specs are used in place of the shipped ones."""

    @property
    def exams(self) -> list[str]:
        """The names of the exams that it covers. Raises `InputError` if none is installed."""
        names = [each.name for each in exam_entries().values() if self.exam in (None, each.name, each.track)]
        return names or [exam_entry(str(self.exam)).name]


def select(selection: Selection) -> list[Case]:
    """Return the selected cases, in a seeded order that interleaves categories.

    Only the environments of the chosen cases are imported. Raises `InputError` if a name is unknown, a spec is wrong,
    or no case is left.
    """
    if selection.split is not None and not (isinstance(selection.split, str) and selection.split.strip()):
        raise InputError("a split needs a name. Leave out --split for the public cases.")
    if selection.given:
        given = {case.id: case for case in selection.given}
        order = _interleaved([(case.spec, case.index) for case in selection.given], selection.given[0].split)
        return [given[each] for each in order[: selection.limit]]
    exams = selection.exams
    if selection.benchmark and selection.specs:
        raise InputError("give --benchmark or --spec, not both")
    own = benchmark_headings(selection.benchmark) if selection.benchmark else headings_in(map(Path, selection.specs))
    listed = own or shipped_headings()
    specs = [spec for spec in listed if spec.exam in exams]
    if not specs and not own:
        raise InputError(f"{selection.exam} ships no cases. Name your own with --spec.", code="no_cases")
    if not specs:
        its, this = command_of(listed[0].exam), command_of(selection.exam or "")
        raise listed[0].read()[1].error(("track",), f"this spec is for `dualexam {its}`, not `dualexam {this}`")
    if selection.categories:
        _check_categories(selection.categories, specs, exams)
        specs = [spec for spec in specs if {spec.category, spec.environment} & set(selection.categories)]
    elif not own and not selection.cases:  # A spec outside the inventory is taken only by name.
        specs = [spec for spec in specs if inventory(spec.exam).domain_of(spec.category)]
        if not specs:
            problem = f"the inventory.yaml of {selection.exam} lists none of its specs' categories"
            raise InputError(f"{problem}. Add them there, or name cases with --case.", code="no_cases")
    places = {case_id(spec.id, index): (spec, index) for spec in specs for index in range(1, spec.cases + 1)}
    chosen = _chosen_ids(places, selection)
    if selection.limit is not None and not (isinstance(selection.limit, int) and selection.limit > 0):
        raise InputError("the limit must be a whole number from 1")
    if not chosen:
        raise InputError("these options leave no case to take", code="no_cases")
    split = selection.split or PUBLIC
    order = _interleaved([places[each] for each in chosen], split)[: selection.limit]
    # A user's own specs are all checked, even those that the limit leaves out.
    wanted = {places[each][0].id for each in (chosen if selection.specs else order)}
    takes_whole_clusters = len(exams) == 1 and exam_named(exams[0]).takes_whole_clusters
    if takes_whole_clusters:
        clusters = {spec.cluster for spec in specs if spec.id in wanted} - {None}
        wanted |= {spec.id for spec in specs if spec.cluster in clusters}
    cases = {case.id: case for spec in specs if spec.id in wanted for case in cases_of(*spec.read(), read_image, split)}
    taken = [cases[each] for each in order]
    return _with_their_clusters(taken, cases.values()) if takes_whole_clusters else taken


def command_of(exam: str) -> str:
    """Return the words after `dualexam` that run an exam or a track."""
    return exam_entries()[exam].command if exam in exam_entries() else exam


def select_one(selection: Selection) -> Case:
    """Return the one case that is selected. Raises `InputError` if there are several."""
    first, *others = select(selection)
    if others:
        message = f"{selection.cases[0]!r} is {len(others) + 1} cases. Name one, such as {first.id!r}."
        raise InputError(message, code="unknown_name")
    return first


def matching(ids: Sequence[str], globs: Sequence[str]) -> set[str]:
    """Return the case ids that match any of the globs. Raises `InputError` if a glob matches nothing."""
    if unmatched := [glob for glob in globs if not _matches(ids, glob)]:
        raise InputError(unknown("case", unmatched[0], ids), code="unknown_name")
    return {case for glob in globs for case in _matches(ids, glob)}


def _chosen_ids(places: Mapping[str, tuple[Heading, int]], selection: Selection) -> set[str]:
    """Return the ids that a selection's categories, globs, suite and level take among these cases.

    Each name is looked for in the default inventory first. Only if it is not there, it is looked for among the families
    with levels, in their mix and then at any level. So the cases that a name takes never grow with a new family.
    """
    inventories = [inventory(each) for each in selection.exams]
    levelled_suites = {each.levelled.suite for each in inventories if each.levelled}
    mix = [case for case, (spec, index) in places.items() if index <= spec.in_mix]
    levelled = [case for case in mix if places[case][0].level]
    if selection.level is not None:
        pools = [_at_level(places, selection.level)]
    elif selection.specs or selection.benchmark:
        pools = [mix, list(places)]
    elif selection.suite in levelled_suites:
        pools = [levelled]
    else:
        pools = [[case for case in mix if not places[case][0].level], levelled, list(places)]

    def first_found(find: Callable[[Sequence[str]], list[str]]) -> list[str]:
        return next(filter(None, map(find, pools)), [])

    def named(name: str, ids: Sequence[str]) -> list[str]:
        return [case for case in ids if name in (places[case][0].category, places[case][0].environment)]

    by_glob = {glob: first_found(partial(_matches, glob=glob)) for glob in selection.cases}
    if unmatched := [glob for glob, found in by_glob.items() if not found]:
        raise InputError(unknown("case", unmatched[0], pools[-1]), code="unknown_name")
    by_name = [first_found(partial(named, name)) for name in selection.categories]
    chosen = set[str]().union(*(by_glob.values() or by_name or pools[:1]))
    if selection.suite and selection.suite not in levelled_suites:
        suites = [each.suites for each in inventories]
        if not (globs := [glob for each in suites for glob in each.get(selection.suite, ())]):
            raise InputError(unknown("suite", selection.suite, levelled_suites.union(*suites)), code="unknown_name")
        if selection.level and not selection.specs:
            raise InputError(f"the cases of the suite {selection.suite!r} have no levels. Leave out --suite.")
        chosen &= {case for glob in globs for case in _matches(pools[0], glob)}
    return chosen


def _at_level(places: Mapping[str, tuple[Heading, int]], level: int) -> list[str]:
    """Return the ids of all cases at a level. Raises `InputError` if there are none."""
    if found := [case for case, (spec, _) in places.items() if spec.level == level]:
        return found
    levels = sorted({spec.level for spec, _ in places.values() if spec.level})
    there_are = f"Their levels are {', '.join(map(str, levels))}." if levels else "They have no levels."
    raise InputError(f"none of these specs has level {level!r}. {there_are}", code="no_cases")


def _with_their_clusters(taken: Sequence[Case], among: Iterable[Case]) -> list[Case]:
    """Return every case in the clusters of those that were taken."""
    clusters: dict[str, list[Case]] = {}
    for case in among:
        clusters.setdefault(case.cluster, []).append(case)
    return [case for cluster in dict.fromkeys(case.cluster for case in taken) for case in clusters[cluster]]


def _matches(ids: Sequence[str], glob: str) -> list[str]:
    return list(filter(re.compile(f"{translate(glob)}|{translate(glob.rstrip('/') + '/*')}").match, ids))


def _check_categories(names: Sequence[str], specs: Sequence[Heading], exams: Sequence[str]) -> None:
    """Raise `InputError` if a category is unknown, or has no cases among these specs."""
    present = sorted({name for spec in specs for name in (spec.category, spec.environment) if name})
    tracks = {exam_entry(each).track for each in exams}
    related = [entry.name for entry in exam_entries().values() if entry.track in tracks]
    declared = [category for each in related for category in inventory(each).counts]
    for name in names:
        if name not in (*present, *declared):
            kind = "scenario" if len(exams) == 1 and exam_named(exams[0]).world == "generator" else "category"
            raise InputError(unknown(kind, name, [*present, *declared]), code="unknown_name")
        if name not in present:
            raise InputError(f"{name!r} has no cases here. These have: {', '.join(present)}.", code="no_cases")


def _interleaved(places: Iterable[tuple[Spec | Heading, int]], split: str) -> list[str]:
    """Return the ids of these cases, each given as a spec and a number, taking one from each category in turn."""
    by_category: dict[tuple[str, str], list[tuple[int, str, str]]] = {}
    for spec, index in places:
        case = case_id(spec.id, index)
        by_category.setdefault((spec.track, spec.category), []).append((index, digest(split, case), case))
    rounds = itertools.zip_longest(*(sorted(by_category[key]) for key in sorted(by_category, key=digest)))
    return [each[2] for one_round in rounds for each in one_round if each]
