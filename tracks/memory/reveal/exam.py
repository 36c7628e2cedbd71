"""The delayed-reveal suite: something is hidden, time passes, and the last shot must show it again."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from dualexam.core import (
    Analysis,
    Case,
    Environment,
    Generator,
    Grade,
    GradedRun,
    InputError,
    ReaderContext,
    Readings,
    Record,
    Spec,
)
from dualexam.core.base import JsonObject
from dualexam.core.exam import CaseChecks
from dualexam.core.reveal import GAP, REVEAL, Task
from dualexam.grading.trace import Trace
from dualexam.providers.generators.folder import FolderGenerator
from dualexam.runtime.script import as_input_errors, rehearse, script_of, start_shadow

from ...wm.controls import ControlGenerator
from ..controls import Faulty
from ..exam import RevisableExam
from ..last_shot import task_of
from . import report, scoring
from .one_take import OneTake
from .spec import RevealOptions, RevealSpec

log = logging.getLogger(__name__)

_ONE_TAKE_SECONDS = 15.0
"""The length of the clip that holds all three shots, with --one-take."""


class RevealExam(RevisableExam):
    """Tests whether a generator remembers what is hidden. Cases come in twins that differ only in their answer."""

    title = "Memory, reveal"
    spec_type = RevealSpec
    options_type = RevealOptions
    takes_whole_clusters = True
    faults = {
        "reference": None,
        "never-opens": "never-opens",
        "leaks": "leaks",
        "unreadable": "unreadable",
        "wrong-state": "wrong-state",
        "guessing": "guess",
        "forgetful": "guess",
        "suggestible": "guess",
    }
    generator_controls = (*faults, "frozen", "noise")
    default_generators = ("reference", "never-opens", "leaks", "wrong-state", "guessing")

    def expected(self, case: Case) -> Mapping[str, str]:
        return {
            "reference": "correct",
            "frozen": "bad setup",
            "noise": "bad setup",
            "leaks": "leaked",
            "never-opens": "never opened",
            "unreadable": "opened but unreadable",
            "wrong-state": "opened onto the wrong state",
        }

    def questions(self, case: Case, *, is_whole: bool) -> int:
        return 3 + len(_task(case).others) + 2 * (is_whole and case.spec.judged)

    def prepare(self, cases: Sequence[Case], options: JsonObject) -> JsonObject:
        if self.has_reviser(options) and RevealOptions.of(options).one_take:
            raise InputError("--revise draws the last shot by itself, so it cannot be compared with --one-take.")
        for cluster in _clusters(cases):
            if len(cluster) == 1:
                log.warning("%s has no twin, so it counts toward reveal and not toward memory.", cluster[0].id)
            elif fault := _why_not_twins(cluster):
                raise InputError(fault, code="bad_spec", file=cluster[0].file)
        return options

    def adapt_generator(self, generator: Generator, options: JsonObject) -> Generator:
        if not RevealOptions.of(options).one_take:
            return super().adapt_generator(generator, options)
        if isinstance(generator, Faulty | ControlGenerator):
            raise InputError("a control draws each shot by itself. Leave out --one-take.")
        if isinstance(generator, FolderGenerator):
            raise InputError("a folder's one video for a case is read as one take as it is. Leave out --one-take.")
        return OneTake(generator, _ONE_TAKE_SECONDS)

    def ranking_group(self, options: JsonObject) -> str:
        return "one-take" if RevealOptions.of(options).one_take else ""

    def check_cases(self, checks: CaseChecks) -> None:
        super().check_cases(checks)
        for cluster in _clusters(checks.cases):
            if fault := _why_not_twins(cluster) if cluster[1:] else None:
                checks.faults.append(fault)
            elif len({_after_the_gap(case) for case in cluster}) > 1:
                checks.faults.append(f"{cluster[0].id}: the last frame of the gap tells it from its twin")

    def unfair(self, true: Record, result: Grade) -> Sequence[str]:
        cue = true.steps[GAP].cue
        named = task_of(true).named_in(cue.prompt if cue else "")
        gap = [f"{true.case.id}: its gap's prompt gives the answer away with {word!r}" for word in named[:1]]
        return [*gap, *super().unfair(true, result)]

    def read(self, record: Record, context: ReaderContext) -> Readings:
        return scoring.read(record, context)

    def grade(self, record: Record, readings: Readings) -> Grade:
        return scoring.grade(Trace(record, readings))

    def analyse(self, run: GradedRun) -> Analysis:
        return report.analyse(run)

    def check_spec(self, spec: Spec, environment: type[Environment]) -> str | None:
        assert isinstance(spec, RevealSpec)
        return spec.reveal.fault(spec, environment)


def _clusters(cases: Sequence[Case]) -> Iterator[list[Case]]:
    together: dict[str, list[Case]] = {}
    for case in cases:
        together.setdefault(case.cluster, []).append(case)
    return iter(together.values())


def _task(case: Case) -> Task:
    with as_input_errors(case), case.start() as world:
        assert isinstance(case.spec, RevealSpec)
        return case.spec.written_task or Task.model_validate(world.state().model_dump()["task"])


def _why_not_twins(cases: Sequence[Case]) -> str | None:
    """Return why a cluster of two or more cases is not a pair of twins, or None if it is."""
    first, second, *more = cases
    if more:
        return (
            f"{first.cluster} has {len(cases)} cases, and twins are two. Give each pair a `cluster` or `per_cluster: 2`"
        )
    with as_input_errors(first):
        if script_of(first)[REVEAL - 1].prompt != script_of(second)[REVEAL - 1].prompt:
            return f"{first.id} and {second.id} are twins, so they need the same instruction and the same last prompt"
    if _task(first).target.lower() == _task(second).target.lower():
        return f"{first.id} and {second.id} are twins, so they need different targets"
    if first.spec.category != second.spec.category:
        return f"{first.id} and {second.id} are twins, so they need the same category"
    return None


def _after_the_gap(case: Case) -> str:
    """Return the hash of the true frame that ends a case's gap."""
    with start_shadow(case) as shadow:
        return next(shadow.frame().sha256 for cue in rehearse(case, shadow) if cue.step == GAP)
