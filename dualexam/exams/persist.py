"""How persistence is taken."""

from collections.abc import Mapping

from ..core import Case
from ..core.persist import EVENT, loops_in
from ..core.tasks import steps_of
from ..grading.persist.judged import QUESTIONS
from .revision import Revisable


class Persistence(Revisable):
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
    controls = (*faults, "frozen", "noise")
    shown = ("reference", "frozen", "new-room", "event-frozen", "event-rolled-back")

    def expected(self, case: Case) -> Mapping[str, str]:
        both = {"reference": "correct", "frozen": "frozen", "never-back": "never came back", "new-room": "new room"}
        if case.spec.category == EVENT:
            return both | {"event-frozen": "event frozen", "event-rolled-back": "event rolled back"}
        return both | {"thing-moved": "scene changed", "thing-replaced": "scene changed"}

    def questions(self, case: Case, *, is_whole: bool) -> int:
        return QUESTIONS * (len(loops_in(max(steps_of(case.spec)))) if is_whole else 1)


CONDUCT = Persistence()
