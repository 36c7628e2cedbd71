"""Runs `dualexam cases check`: a case must be solvable, must not be open to gaming, and must enforce its rules."""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from statistics import fmean

from gymnasium.utils.env_checker import check_env
from pydantic import Field

from ..core import Case, Frozen, Grade, Readings, Record, Shadow
from ..core.errors import describe_crash
from ..core.exam import CaseChecks, exam_named
from ..grading.readings import grade_readings, read_record
from ..grading.trace import value_at
from ..loading.specs import read_specs
from ..runtime.episode import CannotRestoreError, Episode
from ..vision.reader import FrameInView, ProbeReader

MOST_FOR_NOTHING = 10.0
"""The mean score that random play, dumping and shortcuts must each stay below."""

_WORLDS_PER_LEVEL = 4
"""The number of cases of each level, each in a world of its own, whose difficulty is averaged."""

_NO_ORACLE = "it has no oracle, so nothing shows that it can be solved; the other checks were made"


class SpecCheck(Frozen):
    """The result of checking one spec."""

    spec: str
    cases: int
    scores: dict[str, float] = {}
    """The mean score of each way of playing that was tried."""
    difficulty: dict[int, float] = Field(default={}, exclude_if=lambda difficulty: not difficulty)
    """The solver's mean measure of difficulty at each level. Only the check of a whole family has it."""
    faults: tuple[str, ...] = ()
    skipped: str | None = None


def check_cases(cases: Sequence[Case]) -> Iterator[SpecCheck]:
    """Check the cases spec by spec, and yield each spec's result. A crash is reported as a fault of its spec.

    Each family with levels then has one more result, which says whether it gets harder from each level to the next.
    """
    for spec, group in itertools.groupby(sorted(cases, key=lambda case: case.id), lambda case: case.spec):
        same = list(group)
        if spec.judged:
            yield SpecCheck(spec=spec.id, cases=len(same), skipped="only a judge can grade it")
            continue
        checker = Checker(CaseChecks(same))
        try:
            checker.run()
        except Exception as error:
            checker.faults.append(describe_crash(error))
        scores = {name: fmean(each.score or 0.0 for each in grades) for name, grades in checker.grades.items()}
        faults, skipped = tuple(dict.fromkeys(checker.faults)), None if same[0].environment.has_oracle else _NO_ORACLE
        yield SpecCheck(spec=spec.id, cases=len(same), scores=scores, faults=faults, skipped=skipped)
    families = {case.spec.family: case for case in cases if case.spec.family != case.spec.id}
    yield from (check_levels(case) for _, case in sorted(families.items()) if not case.environment.missing())


def check_levels(member: Case) -> SpecCheck:
    """Check that the solver's measure of difficulty grows with the level, in the family that a case belongs to."""
    specs, means, faults = [spec for spec, _ in read_specs([member.file])], dict[int, float](), list[str]()
    try:
        for spec in specs:
            measures = []
            for world in range(_WORLDS_PER_LEVEL):
                index = 1 + world * (spec.per_cluster or 1)
                with member.model_copy(update={"spec": spec, "index": index}).start() as environment:
                    measures.append(environment.difficulty())
            if None in measures:
                faults.append(f"{spec.environment} has no `difficulty`, so nothing shows that its levels get harder")
                break
            means[spec.level or 0] = fmean(each or 0.0 for each in measures)
    except Exception as error:
        faults.append(describe_crash(error))
    for (lower, before), (level, now) in itertools.pairwise(means.items()):
        if now <= before:
            faults.append(f"level {level} is no harder than level {lower}: its difficulty is {now:g}, after {before:g}")
    cases = _WORLDS_PER_LEVEL * len(specs)
    return SpecCheck(spec=member.spec.family, cases=cases, difficulty=means, faults=tuple(faults))


class Checker:
    """Checks the cases of one spec, and adds the grades and faults that it finds to a `CaseChecks`."""

    def __init__(self, checks: CaseChecks) -> None:
        self._checks, self.spec = checks, checks.cases[0].spec
        self.cases, self.faults, self.grades = checks.cases, checks.faults, checks.grades

    def run(self) -> None:
        """Make the checks that every spec must pass, and those of its exam."""
        if lacking := self.cases[0].environment.missing():
            self.faults += [f"cannot run here: {each}" for each in lacking]
            return
        with Episode(self.cases[0]) as episode:  # Plays never observe, so observing is tested here.
            episode.begin()
            for seat in episode.due:
                episode.observe(seat)
        exam_named(self.spec.exam).check_cases(self._checks)
        with self.cases[0].start() as environment, warnings.catch_warnings(action="ignore"):
            check_env(environment, skip_render_check=True)
        for constraint in self.spec.constraints:
            every = (result for grades in self.grades.values() for each in grades for result in each.failed)
            if constraint.id not in {result.check for result in every} and self.spec.is_played:
                self.faults.append(f"no play breaks {constraint.id!r}, so nothing shows that breaking it is caught")

    def grade(self, name: str, record: Record) -> tuple[Grade, Readings]:
        """Grade a record, and keep the grade under `name`. Add a fault if it has no score or ended in an error."""
        readings = read_record(record)
        result = grade_readings(record, readings)
        self.grades.setdefault(name, []).append(result)
        if result.outcome != "scored" or result.ending == "error":
            self.faults.append(f"{record.case.id}, with {name}: {result.reason}")
        return result, readings

    def expect(self, name: str, record: Record, score: float) -> Readings:
        """Grade a record and return its readings. Add a fault unless it gets `score`, with success only at 100."""
        result, readings = self.grade(name, record)
        if result.score is not None and (result.score != score or result.success != (score == 100)):
            failed = "".join(f"; {each.check} is {each.verdict} at step {each.step}" for each in result.failed[:1])
            refused = [move.refused for stepped in record.steps for move in stepped.moves.values() if move.refused]
            failed += "".join(f"; an action was refused: {message}" for message in refused[:1])
            self.faults.append(f"{record.case.id}: {name} scores {result.score:.1f}, not {score:g}{failed}")
        return readings

    def check_replay(self, record: Record) -> None:
        """Add a fault if replaying the record's actions does not restore the episode."""
        if record.case.environment.replay == "none":
            return
        try:
            with Episode(record.case, past=record.prefix(len(record.steps))) as episode:
                episode.begin()  # It takes the past steps again, and compares each state with the recorded one.
        except CannotRestoreError as error:
            self.faults.append(f"{record.case.id}: {error}")

    def check_fairness(self, case: Case) -> None:
        """Add a fault for each way in which a case is unfair.

        The environment says whether the answer can be deduced. Its probes, if it has any, show that the first frame is
        legible.
        """
        with case.start() as environment:
            self.faults += [f"{case.id}: {reason}" for reason in environment.unfair()]
            if isinstance(environment, Shadow) and (view := environment.view()):
                state = environment.state().model_dump(mode="json")
                facts = ProbeReader().read(FrameInView(frame=environment.frame(), view=view)).facts
                if illegible := [path for path in view.paths if facts.get(path) != value_at(state, path)]:
                    self.faults.append(f"{case.id}: the first frame does not show {illegible[0]} as it is")
