"""How delayed reveal is taken."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..core import Case, Generator, InputError, Record
from ..core.grade import Grade
from ..core.options import Options
from ..core.reveal import GAP, REVEAL
from ..core.tasks import Task
from ..grading.last_shot import task_of
from ..models.generators.folder import FolderGenerator
from .controls import ControlGenerator
from .faults import Faulty
from .one_take import OneTake
from .revision import Revisable
from .script import previewing, rehearse, script_of, start_shadow

if TYPE_CHECKING:
    from .check import Checker

log = logging.getLogger(__name__)
_TAKE = 15.0


class DelayedReveal(Revisable):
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
    controls = (*faults, "frozen", "noise")
    shown = ("reference", "never-opens", "leaks", "wrong-state", "guessing")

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

    def prepare(self, cases: Sequence[Case], options: Options) -> Options:
        if options.revise and options.one_take:
            raise InputError("--revise draws the last shot by itself, so it cannot be compared with --one-take.")
        for cluster in _clusters(cases):
            if len(cluster) == 1:
                log.warning("%s has no twin, so it counts toward reveal and not toward memory.", cluster[0].id)
            elif fault := _not_twins(cluster):
                raise InputError(fault, code="bad_spec", file=cluster[0].file)
        return options

    def fit(self, generator: Generator, options: Options) -> Generator:
        if options.one_take and isinstance(generator, Faulty | ControlGenerator):
            raise InputError("a control draws each shot by itself. Leave out --one-take.")
        if options.one_take and isinstance(generator, FolderGenerator):
            raise InputError("a folder's one video for a case is read as one take as it is. Leave out --one-take.")
        return OneTake(generator, _TAKE) if options.one_take else super().fit(generator, options)

    def group(self, options: Options) -> str:
        return "one-take" * options.one_take

    def check(self, checker: "Checker") -> None:
        super().check(checker)
        for cluster in _clusters(checker.cases):
            if fault := _not_twins(cluster) if cluster[1:] else None:
                checker.faults.append(fault)
            elif len({_after_the_gap(case) for case in cluster}) > 1:
                checker.faults.append(f"{cluster[0].id}: the last frame of the gap tells it from its twin")

    def unfair(self, true: Record, result: Grade) -> Sequence[str]:
        cue = true.steps[GAP].cue
        named = task_of(true).named_in(cue.prompt if cue else "")
        gap = [f"{true.case.id}: its gap's prompt gives the answer away with {word!r}" for word in named[:1]]
        return [*gap, *super().unfair(true, result)]


def _clusters(cases: Sequence[Case]) -> Iterator[list[Case]]:
    together: dict[str, list[Case]] = {}
    for case in cases:
        together.setdefault(case.cluster, []).append(case)
    return iter(together.values())


def _task(case: Case) -> Task:
    with previewing(case), case.start() as world:
        return (case.spec.reveal and case.spec.reveal.task) or Task.model_validate(world.state().model_dump()["task"])


def _not_twins(cases: Sequence[Case]) -> str | None:
    first, second, *more = cases
    if more:
        return (
            f"{first.cluster} has {len(cases)} cases, and twins are two. Give each pair a `cluster` or `per_cluster: 2`"
        )
    with previewing(first):
        if script_of(first)[REVEAL - 1].prompt != script_of(second)[REVEAL - 1].prompt:
            return f"{first.id} and {second.id} are twins, so they need the same instruction and the same last prompt"
    if _task(first).target.lower() == _task(second).target.lower():
        return f"{first.id} and {second.id} are twins, so they need different targets"
    if first.spec.category != second.spec.category:
        return f"{first.id} and {second.id} are twins, so they need the same category"
    return None


def _after_the_gap(case: Case) -> str:
    with start_shadow(case) as shadow:
        return next(shadow.frame().sha256 for cue in rehearse(case, shadow) if cue.step == GAP)


CONDUCT = DelayedReveal()
