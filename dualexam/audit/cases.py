"""Runs `dualexam cases check`: a case must be solvable, must not be open to gaming, and must enforce its rules."""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from statistics import fmean

from gymnasium.utils.env_checker import check_env

from ..core import Case, Frozen, Grade, Readings, Record, Shadow
from ..core.errors import describe_crash
from ..core.exam import CaseChecks, exam_named
from ..grading.readings import grade_readings, read_record
from ..grading.trace import value_at
from ..runtime.episode import CannotRestoreError, Episode
from ..vision.reader import FrameInView, ProbeReader

MOST_FOR_NOTHING = 10.0
"""The mean score that random play, dumping and shortcuts must each stay below."""

_NO_ORACLE = "it has no oracle, so nothing shows that it can be solved; the other checks were made"


class SpecCheck(Frozen):
    """The result of checking one spec."""

    spec: str
    cases: int
    scores: dict[str, float] = {}
    """The mean score of each way of playing that was tried."""
    faults: tuple[str, ...] = ()
    skipped: str | None = None


def check_cases(cases: Sequence[Case]) -> Iterator[SpecCheck]:
    """Check the cases spec by spec, and yield each spec's result. A crash is reported as a fault of its spec."""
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
