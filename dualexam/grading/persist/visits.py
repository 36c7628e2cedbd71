"""What became of each loop of a persistence case, whoever read it."""

from dataclasses import dataclass, field

from ...core.persist import Diagnosis

_UNGATED: tuple[Diagnosis, ...] = ("event already over", "never left", "never came back")
_ILLEGIBLE: tuple[Diagnosis, ...] = (*_UNGATED, "new room", "unreadable")


@dataclass(frozen=True)
class Visit:
    """One turn away and back."""

    diagnosis: Diagnosis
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
    def diagnosis(self) -> Diagnosis:
        """The first that failed."""
        failed = [visit.diagnosis for visit in self.loops.values() if visit.diagnosis != "correct"]
        if not self.started and failed == ["never left"] * len(self.loops):
            return "frozen"
        return "event never started" if self.started is False else failed[0] if failed else "correct"


NOTHING_KEPT = dict.fromkeys(("identity", "shape", "place"), 0.0)
