"""The result of each loop of a persistence case, and the questions with which a judge finds it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from dualexam.core.persist import RETURNS
from dualexam.core.record import shot_of

from ..clips import evenly
from ..questions import JudgeSession
from .spec import Loop, PersistSpec

PersistDiagnosis = Literal[
    "correct",
    "frozen",
    "event never started",
    "event already over",
    "never left",
    "never came back",
    "new room",
    "scene changed",
    "unreadable",
    "event frozen",
    "event rolled back",
]


_FAILS_A_GATE: tuple[PersistDiagnosis, ...] = ("event already over", "never left", "never came back")
"""The diagnoses of a loop that failed a gate, and so could not test memory."""
_ILLEGIBLE: tuple[PersistDiagnosis, ...] = (*_FAILS_A_GATE, "new room", "unreadable")

NOTHING_KEPT = dict.fromkeys(("identity", "shape", "place"), 0.0)
"""The `parts` of a visit in which nothing of the scene was kept."""
QUESTIONS = 5
"""The most questions that a judge is asked about one loop."""
_HOLD_PROMPT, _RETURN_PROMPT = "the camera holds still", f"the camera {RETURNS}, or holds still after that"
"""The words that describe a step to the judge, in place of its prompt."""


@dataclass(frozen=True)
class Visit:
    """The result of one loop, in which the camera turns away and comes back."""

    diagnosis: PersistDiagnosis
    score: float = 0.0
    """Its score, from 0 to 1."""
    parts: dict[str, float] = field(default_factory=dict)
    """The shares of a scene's things that kept their identity, their shape and their place. An event has none."""
    drift: float | None = None
    """How far off the view is when it comes back, as a share of its width."""
    note: str | None = None

    @property
    def is_gated(self) -> bool:
        """Whether the loop passed its gates, so that its score says something about memory."""
        return self.diagnosis not in _FAILS_A_GATE

    @property
    def is_legible(self) -> bool:
        """Whether the camera left and came back to the same place, and what it then shows can be read."""
        return self.diagnosis not in _ILLEGIBLE


@dataclass(frozen=True)
class Visits:
    """The results of an episode's loops."""

    loops: dict[int, Visit]
    """The result of each loop, by the step that ends it. A revision's candidate has only the last."""
    started: bool | None = None
    """Whether the event began in the first step. It is None if there is no event, or for a candidate."""
    chance: float | None = None
    """The mean score of a guess in one loop."""
    chance_of_all: float | None = None
    """The probability that a guess gets all of a loop right."""

    @property
    def is_gated(self) -> bool:
        """Whether any event started, and every loop passed its gates."""
        return self.started is not False and all(visit.is_gated for visit in self.loops.values())

    @property
    def diagnosis(self) -> PersistDiagnosis:
        """The diagnosis of the first gate or loop that failed, or `correct`."""
        failed = [visit.diagnosis for visit in self.loops.values() if visit.diagnosis != "correct"]
        if not self.started and failed == ["never left"] * len(self.loops):
            return "frozen"
        return "event never started" if self.started is False else failed[0] if failed else "correct"


def ask_visits(session: JudgeSession, loops: Sequence[Loop], is_whole: bool) -> Visits:
    """Have a judge diagnose each loop, and also whether any event started if the episode `is_whole`."""
    spec = session.record.case.spec
    assert isinstance(spec, PersistSpec)
    event, started = spec.persist.event, None
    if event and is_whole:
        shot = shot_of(session.record, 1)
        started = session.ask("started", 1, _HOLD_PROMPT, shot=shot, shares=evenly(4), event=event) == "yes"
    return Visits({loop.hold: _visit(session, loop, event or None) for loop in loops}, started)


def _visit(session: JudgeSession, loop: Loop, event: str | None) -> Visit:
    if session.ask("left", loop.away, _HOLD_PROMPT, shot=shot_of(session.record, loop.away), shares=evenly(3)) != "yes":
        return Visit("never left")
    if session.ask("same_place", loop.hold, _RETURN_PROMPT) != "yes":
        if session.ask("stayed_away", loop.hold, _RETURN_PROMPT, first=loop.away) != "no":
            return Visit("never came back")
        return Visit("new room", parts={} if event else NOTHING_KEPT)
    if event is None:
        parts = {name: float(session.ask(name, loop.hold, _RETURN_PROMPT) == "yes") for name in NOTHING_KEPT}
        return Visit("correct", 1.0, parts) if all(parts.values()) else Visit("scene changed", 0.0, parts)
    # The question is asked in both directions, so that always saying yes earns nothing.
    further, undone = (
        session.ask(name, loop.back, _RETURN_PROMPT, first=loop.before, event=event) for name in ("advanced", "undone")
    )
    if "unknown" in (further, undone) or further == undone == "yes":
        return Visit("unreadable")
    if further == "yes":
        return Visit("correct", 1.0)
    return Visit("event rolled back" if undone == "yes" else "event frozen")
