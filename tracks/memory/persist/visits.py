"""What became of each loop of a persistence case, whoever read it.

The loops of a persistence case, from a judge's answers.
"""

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


_UNGATED: tuple[PersistDiagnosis, ...] = ("event already over", "never left", "never came back")
_ILLEGIBLE: tuple[PersistDiagnosis, ...] = (*_UNGATED, "new room", "unreadable")


@dataclass(frozen=True)
class Visit:
    """One turn away and back."""

    diagnosis: PersistDiagnosis
    score: float = 0.0
    """From 0 to 1."""
    parts: dict[str, float] = field(default_factory=dict)
    """Of a scene: the shares of its things that kept their identity, their shape and their place."""
    drift: float | None = None
    """Of the view that came back, as a share of its width."""
    note: str | None = None

    @property
    def is_gated(self) -> bool:
        return self.diagnosis not in _UNGATED

    @property
    def is_legible(self) -> bool:
        return self.diagnosis not in _ILLEGIBLE


@dataclass(frozen=True)
class Visits:
    loops: dict[int, Visit]
    """By the step that ends each. A revision's candidate has only the last."""
    started: bool | None = None
    """None if there is no event, or for a candidate."""
    chance: float | None = None
    """What a guess scores in a loop."""
    chance_of_all: float | None = None
    """That a guess has all of a loop right."""

    @property
    def is_gated(self) -> bool:
        return self.started is not False and all(visit.is_gated for visit in self.loops.values())

    @property
    def diagnosis(self) -> PersistDiagnosis:
        """The first that failed."""
        failed = [visit.diagnosis for visit in self.loops.values() if visit.diagnosis != "correct"]
        if not self.started and failed == ["never left"] * len(self.loops):
            return "frozen"
        return "event never started" if self.started is False else failed[0] if failed else "correct"


NOTHING_KEPT = dict.fromkeys(("identity", "shape", "place"), 0.0)

QUESTIONS = 5
"""The most for one loop."""
_HOLDS, _BACK = "the camera holds still", f"the camera {RETURNS}, or holds still after that"


def ask_visits(session: JudgeSession, loops: Sequence[Loop], is_whole: bool) -> Visits:
    spec = session.record.case.spec
    assert isinstance(spec, PersistSpec)
    event, started = spec.persist.event, None
    if event and is_whole:
        shot = shot_of(session.record, 1)
        started = session.ask("started", 1, _HOLDS, shot=shot, shares=evenly(4), event=event) == "yes"
    return Visits({loop.hold: _visit(session, loop, event or None) for loop in loops}, started)


def _visit(session: JudgeSession, loop: Loop, event: str | None) -> Visit:
    if session.ask("left", loop.away, _HOLDS, shot=shot_of(session.record, loop.away), shares=evenly(3)) != "yes":
        return Visit("never left")
    if session.ask("same_place", loop.hold, _BACK) != "yes":
        if session.ask("stayed_away", loop.hold, _BACK, first=loop.away) != "no":
            return Visit("never came back")
        return Visit("new room", parts={} if event else NOTHING_KEPT)
    if event is None:
        parts = {name: float(session.ask(name, loop.hold, _BACK) == "yes") for name in NOTHING_KEPT}
        return Visit("correct", 1.0, parts) if all(parts.values()) else Visit("scene changed", 0.0, parts)
    # Both ways round, so that saying yes earns nothing.
    further, undone = (
        session.ask(name, loop.back, _BACK, first=loop.before, event=event) for name in ("advanced", "undone")
    )
    if "unknown" in (further, undone) or further == undone == "yes":
        return Visit("unreadable")
    if further == "yes":
        return Visit("correct", 1.0)
    return Visit("event rolled back" if undone == "yes" else "event frozen")
