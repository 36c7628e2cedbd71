"""The persistence suite: the camera looks away and comes back, and the world must have gone on meanwhile."""

from collections.abc import Mapping

from dualexam.core import Analysis, Case, Environment, Grade, GradedRun, ReaderContext, Readings, Record, Spec
from dualexam.core.spec import script_lengths
from dualexam.grading.trace import Trace

from ..exam import RevisableExam
from . import report, scoring
from .spec import EVENT, PersistSpec, loops_in
from .visits import QUESTIONS


class PersistExam(RevisableExam):
    """Tests whether a scene stays, and an event goes on, while they are out of view."""

    title = "Memory, persist"
    spec_type = PersistSpec
    faults = {
        "reference": None,
        "never-back": "never-back",
        "new-room": "new-room",
        "forgetful": "new-room",
        "thing-moved": "thing-moved",
        "thing-replaced": "thing-replaced",
        "event-frozen": "event-frozen",
        "event-rolled-back": "event-rolled-back",
        "guessing": "guess",
        "suggestible": "guess",
    }
    generator_controls = (*faults, "frozen", "noise")
    default_generators = ("reference", "frozen", "new-room", "event-frozen", "event-rolled-back")

    def expected(self, case: Case) -> Mapping[str, str]:
        both = {"reference": "correct", "frozen": "frozen", "never-back": "never came back", "new-room": "new room"}
        if case.spec.category == EVENT:
            return both | {"event-frozen": "event frozen", "event-rolled-back": "event rolled back"}
        return both | {"thing-moved": "scene changed", "thing-replaced": "scene changed"}

    def questions(self, case: Case, *, is_whole: bool) -> int:
        return QUESTIONS * (len(loops_in(max(script_lengths(case.spec)))) if is_whole else 1)

    def read(self, record: Record, context: ReaderContext) -> Readings:
        return scoring.read(record, context)

    def grade(self, record: Record, readings: Readings) -> Grade:
        return scoring.grade(Trace(record, readings))

    def analyse(self, run: GradedRun) -> Analysis:
        return report.analyse(run)

    def check_spec(self, spec: Spec, environment: type[Environment]) -> str | None:
        assert isinstance(spec, PersistSpec)
        return spec.persist.fault(spec, environment)
